#include "parent.h"

#include "heartbeat.h"
#include "system.h"
#include "threading.h"

#include <signal.h>

static HANDLE handles[DC_PASSED_HANDLES];

static void *end_with_parent(void *unused)
{
    WaitForSingleObject(handles[DC_PARENT], INFINITE);
    TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    return unused;
}

static void mark_stage(void)
{
    dc_heartbeat->has_crashed = true;
}

/* It ends at once, with no dialog and no report to Microsoft. */
static LONG WINAPI take_fault(EXCEPTION_POINTERS *fault)
{
    mark_stage();
    return TerminateProcess(GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
}

/* Too little stack may be left to search for a handler, so this fault is taken before that. */
static LONG WINAPI take_overflow(EXCEPTION_POINTERS *fault)
{
    return fault->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW
               ? take_fault(fault)
               : EXCEPTION_CONTINUE_SEARCH;
}

static void take_abort(int number)
{
    (void)number;
    mark_stage();
    TerminateProcess(GetCurrentProcess(), STATUS_FATAL_APP_EXIT);
}

bool dc_parent_connect(int count, char **arguments)
{
    if (count != 1 + DC_PASSED_HANDLES)
        return false;
    for (size_t index = 0; index < DC_PASSED_HANDLES; index++) {
        handles[index] = LongToHandle(strtol(arguments[1 + index], NULL, 10));
        SetHandleInformation(handles[index], HANDLE_FLAG_INHERIT, 0);
    }
    void *vitals = MapViewOfFile(handles[DC_VITALS], FILE_MAP_WRITE, 0, 0, 0);
    if (!vitals)
        return false;
    dc_vitals_share(vitals);
    /* Ctrl-C reaches all processes of a console, and the parent decides what it means. */
    SetConsoleCtrlHandler(NULL, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(take_fault);
    AddVectoredExceptionHandler(TRUE, take_overflow);
    signal(SIGABRT, take_abort);
    dc_start_thread(end_with_parent, 0);
    return true;
}

void dc_mark_crashes(void)
{
    atexit(mark_stage);
}

bool dc_parent_receive(void *out, size_t length)
{
    DWORD got = 0;
    for (char *next = out; length; next += got, length -= got) {
        if (!ReadFile(handles[DC_ORDERS], next, (DWORD)min(length, DC_PIPE_BYTES), &got, NULL))
            return false;
    }
    return true;
}

/* No piece is larger than the pipe, as the parent is woken only once a piece is in it. */
void dc_parent_send(const void *bytes, size_t length)
{
    static SRWLOCK sending = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&sending);
    DWORD sent = 0;
    for (const char *next = bytes; length; next += sent, length -= sent) {
        if (!WriteFile(handles[DC_ANSWERS], next, (DWORD)min(length, DC_PIPE_BYTES / 2), &sent,
                       NULL))
            TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
        SetEvent(handles[DC_HAS_ANSWERED]);
    }
    ReleaseSRWLockExclusive(&sending);
}
