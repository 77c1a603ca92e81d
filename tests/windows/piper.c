/* piper COMMAND: runs the command, and hands it our standard input through a pipe of Windows. Wine
 * cannot tell a program whether a pipe of Linux has bytes waiting. */
#include <windows.h>

int main(int count, char **arguments)
{
    HANDLE feed = NULL;
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    if (!CreatePipe(&start.hStdInput, &feed, NULL, 0) ||
        !SetHandleInformation(start.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessA(NULL, arguments[count - 1], NULL, NULL, TRUE, 0, NULL, NULL, &start,
                        &child))
        return 1;
    char bytes[4096];
    DWORD length = 0;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &length, NULL) && length)
        WriteFile(feed, bytes, length, &length, NULL);
    CloseHandle(feed);
    return WaitForSingleObject(child.hProcess, INFINITE) != WAIT_OBJECT_0;
}
