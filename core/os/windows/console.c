/* The console, and the Ctrl-C that comes from it. */
#include "console.h"

#include "held_signals.h"
#include "stop_signal.h"
#include "system.h"

#include <stdatomic.h>

static atomic_bool is_deferring, is_noted;
static atomic_int holds;

int dc_console_columns(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode = 0;
    bool can_draw = GetConsoleMode(console, &mode) &&
                    GetConsoleScreenBufferInfo(console, &screen) &&
                    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return can_draw ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

bool dc_standard_output_is_terminal(void)
{
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &(DWORD){0});
}

/* It is asked after a write has failed, and to a pipe that has no other cause. */
bool dc_standard_output_is_closed_pipe(void)
{
    return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE;
}

/* Windows runs this in a thread of its own, and ends the program if it returns FALSE. */
static BOOL WINAPI take_stop(DWORD event)
{
    is_noted = is_deferring;
    /* Once the window is closed, a return ends the program too, so it is given time to tidy up. */
    if (is_noted && event == CTRL_CLOSE_EVENT)
        Sleep(INFINITE);
    while (holds)
        Sleep(1);
    return is_noted;
}

static void listen_for_stops(void)
{
    static atomic_flag is_listening = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_listening))
        SetConsoleCtrlHandler(take_stop, TRUE);
}

void dc_defer_stop_signals(void)
{
    listen_for_stops();
    is_deferring = true;
}

bool dc_is_asked_to_stop(void)
{
    return is_noted;
}

void dc_obey_stop_signals(void)
{
    is_deferring = false;
    if (is_noted)
        exit((int)STATUS_CONTROL_C_EXIT);
}

void dc_survive_failed_writes(void)
{
    /* No failed write ends a program on Windows. */
}

struct dc_held_signals dc_hold_signals(void)
{
    listen_for_stops();
    holds++;
    return (struct dc_held_signals){0};
}

void dc_release_signals(const struct dc_held_signals *held)
{
    (void)held;
    holds--;
}
