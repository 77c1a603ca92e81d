#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Signals that we were started to ignore, as by nohup, stay ignored. */
static sigset_t awaited_signals(void)
{
    static const int stops[] = {SIGHUP, SIGINT, SIGTERM};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t index = 0; index < sizeof stops / sizeof *stops; index++) {
        struct sigaction action;
        if (sigaction(stops[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, stops[index]);
    }
    return signals;
}

static struct dc_outcome await(pid_t worker, const sigset_t *signals)
{
    struct dc_outcome outcome = {.exit_status = -1};
    int status = 0;
    pid_t ended = 0;
    while (!ended) {
        int received = 0;
        sigwait(signals, &received);
        if (received != SIGCHLD) {
            outcome.stop_signal = received;
            kill(worker, SIGKILL);
        }
        ended = waitpid(worker, &status, WNOHANG);
    }
    if (ended == worker && WIFEXITED(status))
        outcome.exit_status = WEXITSTATUS(status);
    if (ended == worker && WIFSIGNALED(status))
        outcome.fatal_signal = WTERMSIG(status);
    return outcome;
}

struct dc_outcome dc_run_worker(struct dc_error *error, int (*work)(void *), void *context)
{
    sigset_t signals = awaited_signals();
    sigset_t before;
    signal(SIGCHLD, SIG_DFL); /* if it was ignored, there would be no child to wait for */
    sigprocmask(SIG_BLOCK, &signals, &before);
    fflush(NULL);

    struct dc_outcome outcome = {.exit_status = -1};
    pid_t worker = fork();
    if (worker == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        int status = work(context);
        fflush(NULL);
        _exit(status);
    }
    if (worker < 0)
        dc_fail(error, "cannot start a worker process: %s", strerror(errno));
    else
        outcome = await(worker, &signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return outcome;
}
