#include "console.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80 };

int dc_console_columns(void)
{
    const char *kind = getenv("TERM");
    struct winsize size = {0};
    if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

bool dc_standard_output_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

bool dc_standard_output_is_closed_pipe(void)
{
    struct pollfd output = {STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && output.revents & POLLERR;
}
