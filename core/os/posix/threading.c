#include "threading.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>

void dc_start_thread(void *(*work)(void *unused), size_t stack_bytes)
{
    pthread_t thread;
    pthread_attr_t attributes;
    sigset_t from_outside;
    sigset_t before;
    sigfillset(&from_outside);
    static const int own_faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t index = 0; index < sizeof own_faults / sizeof *own_faults; index++)
        sigdelset(&from_outside, own_faults[index]);
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_sigmask(SIG_BLOCK, &from_outside, &before);
    pthread_create(&thread, &attributes, work, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

void dc_sleep(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}
