#include "file_status.h"
#include "testing.h"

#include <sys/wait.h>
#include <windows.h>

int run_in_linux_shell(const char *command)
{
    FARPROC found = GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
    int (*spawn)(const char *const *words, int waits) = (__typeof__(spawn))(void (*)(void))found;
    /* Wine keeps its working folder to itself. Its drive Z: is the root of Linux. */
    const char *script =
        text_of("cd '%s' && HOME=$PWD && %s", dc_resolved_path(".").text + strlen("Z:"), command);
    return spawn ? spawn((const char *[]){"/bin/sh", "-c", script, NULL}, true) : -1;
}
