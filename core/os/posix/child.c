#include "child.h"

#include "folder.h"
#include "path.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SPARE_DESCRIPTORS = 16, MOST_POLLED = 2050 };

struct dc_child {
    pid_t pid; /* 0 once it has ended */
    int channel;
    volatile struct dc_vitals *vitals;
    char ending[64];
};

/* The child finds its end of the channel and its vitals by the numbers in its arguments. */
static int spawn(pid_t *pid, const char *program, const char *folder, int channel, int vitals)
{
    char numbers[2][16];
    snprintf(numbers[0], sizeof numbers[0], "%d", channel);
    snprintf(numbers[1], sizeof numbers[1], "%d", vitals);
    char *arguments[] = {(char *)program, numbers[0], numbers[1], NULL};

    /* To duplicate a descriptor onto itself keeps it open in this child, and in no other. */
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, channel, channel);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, vitals, vitals);
    if (!failure && folder && *folder)
        failure = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!failure)
        failure = posix_spawn(pid, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static volatile struct dc_vitals *map_vitals(int file)
{
    if (file < 0 || ftruncate(file, sizeof(struct dc_vitals)) != 0)
        return NULL;
    void *memory =
        mmap(NULL, sizeof(struct dc_vitals), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

struct dc_child *dc_child_start(const char *program, const char *folder)
{
    struct dc_child *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    int channel[2] = {-1, -1};
    int vitals = memfd_create("diagconv-vitals", MFD_CLOEXEC);
    child->vitals = map_vitals(vitals);
    bool is_ready =
        child->vitals && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0;
    int failure = is_ready ? spawn(&child->pid, program, folder, channel[1], vitals) : errno;
    child->channel = channel[0];
    close(channel[1]);
    close(vitals);
    if (!failure)
        return child;
    child->pid = 0;
    dc_child_free(child);
    errno = failure;
    return NULL;
}

size_t dc_child_room(void)
{
    struct rlimit limit;
    struct dc_listing descriptors;
    dc_list_folder(&descriptors, "/proc/self/fd");
    size_t taken = descriptors.count + SPARE_DESCRIPTORS;
    dc_listing_free(&descriptors);
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return SIZE_MAX;
    return limit.rlim_cur > taken ? (size_t)(limit.rlim_cur - taken) : 0;
}

volatile struct dc_vitals *dc_child_vitals(const struct dc_child *child)
{
    return child->vitals;
}

uint64_t dc_child_megabytes(const struct dc_child *child)
{
    char text[128];
    FILE *file = fopen(dc_path("/proc/%d/statm", (int)child->pid).text, "re");
    const char *resident = file && fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    if (file)
        fclose(file);
    uint64_t pages = resident ? strtoull(resident, NULL, 10) : 0;
    return pages * (uint64_t)getpagesize() / 1000000;
}

void dc_child_send(struct dc_child *child, const void *bytes, size_t length)
{
    for (const char *next = bytes; length;) {
        ssize_t sent = send(child->channel, next, length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        next += sent > 0 ? sent : 0;
        length -= sent > 0 ? (size_t)sent : 0;
    }
}

void dc_child_stop_sending(struct dc_child *child)
{
    shutdown(child->channel, SHUT_WR);
}

/* Returns whether the child has ended. */
static bool reap(struct dc_child *child, int options)
{
    int status = 0;
    pid_t found = 0;
    while (child->pid && (found = waitpid(child->pid, &status, options)) < 0 && errno == EINTR)
        continue;
    if (!found)
        return !child->pid;
    if (found < 0) /* a program that ignores SIGCHLD is told no status */
        snprintf(child->ending, sizeof child->ending, "ended its process");
    else if (WIFSIGNALED(status))
        snprintf(child->ending, sizeof child->ending, "crashed (%s)", strsignal(WTERMSIG(status)));
    else
        snprintf(child->ending, sizeof child->ending, "ended its process with status %d",
                 WEXITSTATUS(status));
    child->pid = 0;
    return true;
}

ptrdiff_t dc_child_receive(struct dc_child *child, void *out, size_t length)
{
    ssize_t got = recv(child->channel, out, length, MSG_DONTWAIT);
    if (got > 0)
        return got;
    if (got == 0 || (errno != EAGAIN && errno != EINTR) || !child->pid)
        return DC_CHILD_HAS_ENDED;
    /* A process that the child has started may keep the channel open after the child's end. */
    reap(child, WNOHANG);
    return 0;
}

void dc_children_wait(struct dc_child *const *children, size_t count, int milliseconds)
{
    struct pollfd polled[MOST_POLLED];
    count = count < MOST_POLLED ? count : MOST_POLLED;
    for (size_t index = 0; index < count; index++)
        polled[index] = (struct pollfd){children[index]->channel, POLLIN};
    poll(polled, count, milliseconds);
}

const char *dc_child_end(struct dc_child *child)
{
    if (!reap(child, WNOHANG) && kill(child->pid, SIGKILL) == 0)
        reap(child, 0);
    return child->ending;
}

void dc_child_free(struct dc_child *child)
{
    if (!child)
        return;
    dc_child_end(child);
    close(child->channel);
    if (child->vitals)
        munmap((void *)child->vitals, sizeof *child->vitals);
    free(child);
}
