#include "stop_signal.h"

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t noted;

static void note(int number)
{
    noted = number;
}

static void handle_with(void (*handler)(int))
{
    static const int stops[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t index = 0; index < sizeof stops / sizeof *stops; index++) {
        struct sigaction earlier;
        if (sigaction(stops[index], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
            sigaction(stops[index],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void dc_defer_stop_signals(void)
{
    handle_with(note);
}

bool dc_is_asked_to_stop(void)
{
    return noted != 0;
}

void dc_obey_stop_signals(void)
{
    handle_with(SIG_DFL);
    if (noted) {
        fflush(stdout);
        raise(noted);
    }
}

void dc_survive_failed_writes(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it was ignored, no worker's end could be explained */
}
