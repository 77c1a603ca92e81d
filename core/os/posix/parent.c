#include "parent.h"

#include "file.h"
#include "heartbeat.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int channel = -1;
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;

static const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };
static struct sigaction earlier_actions[FAULT_COUNT];

static void mark_stage(void)
{
    dc_heartbeat->has_crashed = true;
}

/* After it has returned, a fault happens again, and is then taken as it would have been. */
static void take_fault(int number, siginfo_t *cause, void *context)
{
    (void)context;
    /* A half-copied plugin faults as it is opened, and this process should simply die of that. */
    const struct sigaction dying = {.sa_handler = SIG_DFL};
    mark_stage();
    for (size_t index = 0; index < FAULT_COUNT; index++)
        sigaction(faults[index], dc_vitals->opened_plugin[0] ? &dying : &earlier_actions[index],
                  NULL);
    if (cause->si_code <= 0) /* it was sent, and would not come again by itself */
        raise(number);
}

static void catch_faults(void)
{
    struct sigaction action = {.sa_sigaction = take_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t index = 0; index < FAULT_COUNT; index++)
        sigaction(faults[index], &action, NULL);
}

/* The kernel's own signal for a parent's death comes as soon as the thread that started us ends,
 * which a program that uses the library may well let happen. So a thread watches the channel. */
static void *end_with_parent(void *unused)
{
    while (poll(&(struct pollfd){channel, 0}, 1, -1) < 0)
        continue;
    _exit(EXIT_FAILURE);
    return unused;
}

bool dc_parent_connect(int count, char **arguments)
{
    if (count != 3)
        return false;
    channel = (int)strtol(arguments[1], NULL, 10);
    int file = (int)strtol(arguments[2], NULL, 10);
    void *vitals =
        mmap(NULL, sizeof(struct dc_vitals), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (vitals == MAP_FAILED || fcntl(channel, F_SETFD, FD_CLOEXEC) != 0)
        return false;
    close(file);
    dc_vitals_share(vitals);

    /* Ctrl-C reaches all processes of a terminal, and the parent decides what it means. */
    signal(SIGINT, SIG_IGN);
    for (size_t index = 0; index < FAULT_COUNT; index++)
        sigaction(faults[index], NULL, &earlier_actions[index]);
    catch_faults();
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, end_with_parent, NULL) == 0)
        pthread_detach(watcher);
    return true;
}

void dc_mark_crashes(void)
{
    catch_faults(); /* again, as a plugin may have set handlers when it was loaded */
    atexit(mark_stage);
}

bool dc_parent_receive(void *out, size_t length)
{
    for (char *next = out; length;) {
        ssize_t got = read(channel, next, length);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        next += got > 0 ? got : 0;
        length -= got > 0 ? (size_t)got : 0;
    }
    return true;
}

void dc_parent_send(const void *bytes, size_t length)
{
    pthread_mutex_lock(&sending);
    if (!dc_write_all(channel, bytes, length))
        _exit(EXIT_FAILURE);
    pthread_mutex_unlock(&sending);
}
