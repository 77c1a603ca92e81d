/* What the tests use of POSIX, for those that are built for Windows and run under Wine. */
#ifndef WINDOWS_SYS_WAIT_H
#define WINDOWS_SYS_WAIT_H

#include <stdlib.h>

/* The command goes to the shell of the Linux below Wine. Returns its exit status, or -1. */
int run_in_linux_shell(const char *command);
#define system(command) run_in_linux_shell(command)
#define WIFEXITED(status) ((status) >= 0)
#define WEXITSTATUS(status) (status)

#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#define gmtime_r(time, parts) (gmtime_s(parts, time) ? NULL : (parts))

/* These always fail, so a case that needs them must be left out. */
#define fork() (-1)
#define waitpid(child, status, options) (-1)

#endif
