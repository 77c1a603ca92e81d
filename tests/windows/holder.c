/* holder FILE [SHARING]: holds a file open for writing and lets others only read it, as Excel and
 * loggers do, unless SHARING gives other FILE_SHARE_ bits. It prints a line once it has the file,
 * and appends its standard input until that ends. */
#include <stdlib.h>
#include <windows.h>

int main(int count, char **arguments)
{
    DWORD sharing = count > 2 ? strtoul(arguments[2], NULL, 10) : FILE_SHARE_READ;
    HANDLE file =
        CreateFileA(arguments[1], FILE_APPEND_DATA, sharing, NULL, OPEN_EXISTING, 0, NULL);
    DWORD length = 0;
    if (file == INVALID_HANDLE_VALUE ||
        !WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "held\n", 5, &length, NULL))
        return 1;
    char bytes[4096];
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &length, NULL) && length)
        WriteFile(file, bytes, length, &length, NULL);
    return 0;
}
