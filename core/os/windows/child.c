#include "child.h"

#include "system.h"

#include <psapi.h>

enum { STANDARD_STREAMS = 3, MOST_AWAITED = MAXIMUM_WAIT_OBJECTS / 2, GLANCE_MS = 2 };

struct dc_child {
    HANDLE process, orders, answers, has_answered;
    volatile struct dc_vitals *vitals;
    char ending[64];
};

static void close_handle(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

static HANDLE inheritable_copy(HANDLE handle)
{
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    return DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS) ? copy : NULL;
}

/* The child inherits copies of these handles and of the standard streams, and nothing else. */
static bool spawn(struct dc_child *child, const char *program, const char *folder,
                  const HANDLE *passed)
{
    HANDLE copies[DC_PASSED_HANDLES + STANDARD_STREAMS];
    size_t count = 0;
    wchar_t command[256] = L"diagconv-worker";
    for (; count < DC_PASSED_HANDLES; count++) {
        copies[count] = inheritable_copy(passed[count]);
        _ltow(HandleToLong(copies[count]), wcschr(wcscat(command, L" "), 0), 10);
    }
    STARTUPINFOEXW start = {{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES}};
    HANDLE *streams[] = {&start.StartupInfo.hStdInput, &start.StartupInfo.hStdOutput,
                         &start.StartupInfo.hStdError};
    for (DWORD index = 0; index < STANDARD_STREAMS; index++) {
        HANDLE stream = GetStdHandle(STD_INPUT_HANDLE - index);
        if (stream != INVALID_HANDLE_VALUE && (*streams[index] = inheritable_copy(stream)))
            copies[count++] = *streams[index];
    }

    uint64_t attributes[32];
    start.lpAttributeList = (void *)attributes;
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | (GetConsoleCP() ? 0 : DETACHED_PROCESS);
    PROCESS_INFORMATION started = {0};
    bool is_started = dc_succeeded(
        InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0,
                                          &(SIZE_T){sizeof attributes}) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  copies, count * sizeof *copies, NULL, NULL) &&
        CreateProcessW(dc_wide_path(program).text, command, NULL, NULL, TRUE, flags, NULL,
                       folder && *folder ? dc_wide_path(folder).text : NULL, &start.StartupInfo,
                       &started));
    child->process = started.hProcess;
    close_handle(&started.hThread);
    while (count)
        close_handle(&copies[--count]);
    return is_started;
}

struct dc_child *dc_child_start(const char *program, const char *folder)
{
    struct dc_child *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    child->has_answered = CreateEventW(NULL, FALSE, FALSE, NULL);
    HANDLE passed[DC_PASSED_HANDLES] = {
        [DC_HAS_ANSWERED] = child->has_answered,
        [DC_VITALS] = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                         sizeof(struct dc_vitals), NULL),
        [DC_PARENT] = GetCurrentProcess()};
    child->vitals = MapViewOfFile(passed[DC_VITALS], FILE_MAP_WRITE, 0, 0, 0);
    bool is_started =
        dc_succeeded(child->has_answered && child->vitals &&
                     CreatePipe(&passed[DC_ORDERS], &child->orders, NULL, DC_PIPE_BYTES) &&
                     CreatePipe(&child->answers, &passed[DC_ANSWERS], NULL, DC_PIPE_BYTES)) &&
        spawn(child, program, folder, passed);
    close_handle(&passed[DC_ORDERS]);
    close_handle(&passed[DC_ANSWERS]);
    close_handle(&passed[DC_VITALS]);
    if (is_started)
        return child;
    dc_child_free(child);
    return NULL;
}

size_t dc_child_room(void)
{
    return 1024; /* handles have no limit that matters, and the C library has 2,048 descriptors */
}

volatile struct dc_vitals *dc_child_vitals(const struct dc_child *child)
{
    return child->vitals;
}

uint64_t dc_child_megabytes(const struct dc_child *child)
{
    PROCESS_MEMORY_COUNTERS memory = {0};
    K32GetProcessMemoryInfo(child->process, &memory, sizeof memory);
    return memory.WorkingSetSize / 1000000;
}

void dc_child_send(struct dc_child *child, const void *bytes, size_t length)
{
    if (length)
        WriteFile(child->orders, bytes, (DWORD)length, &(DWORD){0}, NULL);
}

void dc_child_stop_sending(struct dc_child *child)
{
    close_handle(&child->orders);
}

static bool has_ended(const struct dc_child *child)
{
    return WaitForSingleObject(child->process, 0) != WAIT_TIMEOUT;
}

static DWORD waiting_bytes(const struct dc_child *child)
{
    DWORD count = 0;
    return PeekNamedPipe(child->answers, NULL, 0, NULL, &count, NULL) ? count : 0;
}

ptrdiff_t dc_child_receive(struct dc_child *child, void *out, size_t length)
{
    bool was_over = has_ended(child); /* first, so that its last words are not missed */
    DWORD count = waiting_bytes(child);
    if (count && ReadFile(child->answers, out, (DWORD)min(length, count), &count, NULL))
        return (ptrdiff_t)count;
    return was_over ? DC_CHILD_HAS_ENDED : 0;
}

/* A pipe cannot be waited for, so a child sets an event after each write. */
void dc_children_wait(struct dc_child *const *children, size_t count, int milliseconds)
{
    HANDLE awaited[2 * MOST_AWAITED];
    DWORD awaited_count = 0;
    for (size_t index = 0; index < count; index++) {
        if (waiting_bytes(children[index]))
            return;
        if (index < MOST_AWAITED) {
            awaited[awaited_count++] = children[index]->has_answered;
            awaited[awaited_count++] = children[index]->process;
        }
    }
    if (count)
        WaitForMultipleObjects(awaited_count, awaited, FALSE,
                               count > MOST_AWAITED ? GLANCE_MS : (DWORD)milliseconds);
    else
        Sleep((DWORD)milliseconds);
}

const char *dc_child_end(struct dc_child *child)
{
    static const struct {
        DWORD code;
        const char *words;
    } crashes[] = {{EXCEPTION_ACCESS_VIOLATION, "Access violation"},
                   {EXCEPTION_ILLEGAL_INSTRUCTION, "Illegal instruction"},
                   {EXCEPTION_INT_DIVIDE_BY_ZERO, "Division by zero"},
                   {EXCEPTION_STACK_OVERFLOW, "Stack overflow"},
                   {STATUS_FATAL_APP_EXIT, "Aborted"}};
    DWORD code = 0;
    if (TerminateProcess(child->process, EXIT_FAILURE) || GetLastError() == ERROR_ACCESS_DENIED)
        WaitForSingleObject(child->process, INFINITE);
    GetExitCodeProcess(child->process, &code);
    snprintf(child->ending, sizeof child->ending,
             code > UINT16_MAX ? "crashed (0x%lX)" : "ended its process with status %lu", code);
    for (size_t index = 0; index < ARRAYSIZE(crashes); index++) {
        if (code == crashes[index].code)
            snprintf(child->ending, sizeof child->ending, "crashed (%s)", crashes[index].words);
    }
    return child->ending;
}

void dc_child_free(struct dc_child *child)
{
    if (!child)
        return;
    if (child->process)
        dc_child_end(child);
    close_handle(&child->process);
    close_handle(&child->orders);
    close_handle(&child->answers);
    close_handle(&child->has_answered);
    UnmapViewOfFile((void *)child->vitals);
    free(child);
}
