/* Linked into each of our programs, and not into a DLL. It runs before main. */
#include "process.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

static UINT earlier_code_page;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(earlier_code_page);
}

__attribute__((constructor)) static void start(void)
{
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        _setmode(descriptor, _O_BINARY);
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);

    static struct dc_path program;
    program = dc_own_program();
    char *name = basename(program.text);
    *strchrnul(name, '.') = '\0';
    program_invocation_short_name = name;
}
