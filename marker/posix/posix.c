/* The threads of a process and their one log.
 *
 * A signal handler may call exit, and so dcm_posix_close, at any time. Two rules keep that from
 * hanging: locks are held only behind the shield, and nothing is allocated or freed under a lock,
 * since the interrupted thread may be inside malloc. */
#include "../buffer.h"
#include "member.h"
#include "shield.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define VARIABLE "DIAGCONV_MARKERS"

enum { DEFAULT_BUFFER_BYTES = 64 << 10, DEFAULT_FILE_BYTES = 256 << 20, CLOSING_TRIES = 1000 };

/* LOG_LEFT_TO_PARENT is the state of a forked child until it opens a log of its own. */
enum log_state { LOG_UNOPENED, LOG_OPEN, LOG_CLOSED, LOG_LEFT_TO_PARENT };

/* The lock is for threads as they come and go, and never taken to mark. */
static struct {
    pthread_mutex_t lock;
    _Atomic enum log_state state;
    struct dcm_posix_options options;
    pthread_key_t key; /* whose destructor tells that a thread ends */
    bool has_hooks;
    char setting[1 + PATH_MAX]; /* "+" and the log's whole path if VARIABLE chose it; else empty */
    struct dcm_member *running;
    struct dcm_member *ending; /* whose other destructors may still mark */
} process = {PTHREAD_MUTEX_INITIALIZER};

static struct dcm_log_file log_file;
static _Thread_local struct dcm_member *current;
/* The thread of `current`, but NULL in a forked child until that has a log. */
static _Thread_local struct dcm_thread *joined;

static void push(struct dcm_member **list, struct dcm_member *member)
{
    member->next = *list;
    *list = member;
}

/* Returns false if the member is not in the list. */
static bool take_out(struct dcm_member **list, const struct dcm_member *member)
{
    while (*list && *list != member)
        list = &(*list)->next;
    if (!*list)
        return false;
    *list = member->next;
    return true;
}

static void for_each_member(void (*visit)(struct dcm_member *member))
{
    for (struct dcm_member *member = process.running; member; member = member->next)
        visit(member);
    for (struct dcm_member *member = process.ending; member; member = member->next)
        visit(member);
}

static void close_member(struct dcm_member *member)
{
    if (member->is_inherited && __atomic_load_n(&member->thread.dropped_after, __ATOMIC_ACQUIRE))
        dcm_log_file_fail(&log_file, EBADF);
    /* Its owner may be in the middle of a flush. */
    for (int tries = 0; !dcm_close(&member->thread) && !log_file.first_errno; tries++) {
        if (tries == CLOSING_TRIES)
            dcm_log_file_fail(&log_file, EBUSY);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

/* No code of ours is sure to run last in a thread, so other threads clear up after it. */
static void free_dead_members(void)
{
    struct dcm_member *dead = NULL;
    pthread_mutex_lock(&process.lock);
    for (struct dcm_member **link = &process.ending, *member; (member = *link);) {
        if (dcm_member_is_dead(member)) {
            close_member(member);
            *link = member->next;
            push(&dead, member);
        } else {
            link = &member->next;
        }
    }
    pthread_mutex_unlock(&process.lock);
    for (struct dcm_member *member; (member = dead);) {
        dead = member->next;
        dcm_member_free(member);
    }
}

static void leave(void *context)
{
    struct dcm_member *member = context;
    dcm_shield(true);
    free_dead_members();
    pthread_mutex_lock(&process.lock);
    dcm_send_entries(&member->thread);
    if (take_out(&process.running, member))
        push(&process.ending, member);
    pthread_mutex_unlock(&process.lock);
    dcm_shield(false);
}

static void join(void)
{
    free_dead_members();
    pthread_mutex_lock(&process.lock);
    const struct dcm_posix_options options = process.options;
    pthread_mutex_unlock(&process.lock);
    struct dcm_member *member = dcm_member_new(options.buffer_bytes);
    if (!member) {
        dcm_log_file_fail(&log_file, ENOMEM);
        return;
    }
    dcm_member_start(member, &log_file, &options);
    pthread_mutex_lock(&process.lock);
    if (process.state == LOG_OPEN)
        push(&process.running, current = member);
    pthread_mutex_unlock(&process.lock);
    joined = current ? &current->thread : NULL;
    if (joined)
        pthread_setspecific(process.key, member);
    else
        dcm_member_free(member);
}

/* The member stays where it is, since the program may hold its dcm_thread from before the fork. */
static void join_again(void)
{
    pthread_mutex_lock(&process.lock);
    joined = process.state == LOG_OPEN ? &current->thread : NULL;
    if (joined)
        dcm_member_start(current, &log_file, &process.options);
    pthread_mutex_unlock(&process.lock);
}

struct dcm_thread *dcm_posix_thread(void)
{
    if (joined)
        return joined;
    static _Thread_local volatile bool is_joining; /* it calls calloc, which may itself be marked */
    if (process.state == LOG_OPEN && !is_joining) {
        dcm_shield(true);
        is_joining = true;
        (current ? join_again : join)();
        is_joining = false;
        dcm_shield(false);
    }
    if (!current && process.state == LOG_LEFT_TO_PARENT)
        dcm_log_file_fail(&log_file, EBADF);
    return current ? &current->thread : NULL;
}

bool dcm_posix_close(void)
{
    dcm_shield(true);
    pthread_mutex_lock(&process.lock);
    if (process.state == LOG_OPEN || process.state == LOG_LEFT_TO_PARENT)
        for_each_member(close_member);
    if (process.state == LOG_OPEN) {
        dcm_log_file_end_catching_up(&log_file, DCM_RUN_ENDED);
        process.state = LOG_CLOSED;
    }
    pthread_mutex_unlock(&process.lock);
    dcm_shield(false);
    if (log_file.first_errno)
        errno = log_file.first_errno;
    return !log_file.first_errno;
}

/* Whoever sets the variable has no return value to look at. */
static void complain(const char *path)
{
    fprintf(stderr, VARIABLE ": cannot write %s: %s\n", path, strerror(errno));
}

/* This runs after the program's own destructors and exit handlers, which may still mark. */
__attribute__((destructor(101))) static void close_at_exit(void)
{
    if (!dcm_posix_close() && *process.setting)
        complain(process.setting + 1);
}

static void send_entries(struct dcm_member *member)
{
    dcm_send_entries(&member->thread);
    /* A full buffer may drop markers, and their count is not written yet. */
    if (!member->is_inherited &&
        __atomic_load_n(&member->thread.next, __ATOMIC_ACQUIRE) >= member->thread.limit)
        dcm_member_expect_markers(member);
}

/* The parent may never get to write its buffers: daemon ends it with _exit. */
static void before_fork(void)
{
    dcm_shield(true);
    pthread_mutex_lock(&process.lock);
    if (process.state == LOG_OPEN) {
        dcm_log_file_begin_catching_up(&log_file);
        for_each_member(send_entries);
        dcm_log_file_end_catching_up(&log_file, DCM_ALL_WRITTEN);
    }
    pthread_mutex_unlock(&process.lock);
    dcm_shield(false);
}

static void after_fork_in_child(void)
{
    dcm_shield(true);
    pthread_mutex_init(&process.lock, NULL); /* its holder may not exist here */
    joined = NULL;
    bool goes_on = process.state == LOG_OPEN && *process.setting;
    if (process.state != LOG_UNOPENED) {
        process.state = LOG_LEFT_TO_PARENT;
        dcm_log_file_leave_to_parent(&log_file);
        for_each_member(dcm_member_inherit);
    }
    if (goes_on && dcm_log_file_open_single(&log_file, process.setting + 1, false)) {
        process.state = LOG_OPEN;
        if (current)
            join_again();
    }
    dcm_shield(false);
}

static void install_hooks(void)
{
    process.has_hooks = !pthread_key_create(&process.key, leave) &&
                        !pthread_atfork(before_fork, NULL, after_fork_in_child);
}

/* Returns 0, or the cause. */
static int open_log(const char *path, bool may_replace, struct dcm_posix_options options)
{
    bool is_open_by_variable = process.state == LOG_OPEN && *process.setting;
    if (!is_open_by_variable && (process.state == LOG_OPEN || process.state == LOG_CLOSED))
        return EALREADY;
    options.buffer_bytes = options.buffer_bytes ? options.buffer_bytes : DEFAULT_BUFFER_BYTES;
    if (options.buffer_bytes < DCM_MIN_BYTES || options.buffer_bytes > SIZE_MAX / 2)
        return EINVAL;
    const char *prefix = options.prefix ? options.prefix : "markers";
    uint64_t file_bytes = options.file_bytes ? options.file_bytes : DEFAULT_FILE_BYTES;
    if (!is_open_by_variable && !(path ? dcm_log_file_open_single(&log_file, path, may_replace)
                                       : dcm_log_file_open_series(&log_file, prefix, file_bytes)))
        return errno;
    process.options = options;
    process.state = LOG_OPEN;
    __atomic_store_n(&dcm_current_thread, dcm_posix_thread, __ATOMIC_RELAXED);
    return 0;
}

/* `path` is NULL for a series of files. */
static bool open_with_hooks(const char *path, bool may_replace,
                            const struct dcm_posix_options *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    dcm_shield(true);
    pthread_once(&once, install_hooks);
    pthread_mutex_lock(&process.lock);
    int cause = process.has_hooks ? open_log(path, may_replace,
                                             options ? *options : (struct dcm_posix_options){0})
                                  : ENOMEM;
    pthread_mutex_unlock(&process.lock);
    if (!cause && current && !joined)
        join_again();
    dcm_shield(false);
    if (cause)
        errno = cause;
    return !cause;
}

bool dcm_posix_open(const struct dcm_posix_options *options)
{
    return open_with_hooks(NULL, true, options);
}

bool dcm_posix_open_file(const char *path, const struct dcm_posix_options *options)
{
    return open_with_hooks(path ? path : "", true, options);
}

/* This runs before the program's own constructors. "+FILE" appends, and child processes inherit
 * that form, so that they never empty the log. Replacing the value of a variable moves no other
 * one, so it is safe also if dlopen runs this beside other threads. */
__attribute__((constructor(101))) static void open_by_variable(void)
{
    int programs_errno = errno;
    const char *setting = secure_getenv(VARIABLE);
    if (!setting) {
        unsetenv(VARIABLE); /* the children of a privileged program must not obey it either */
    } else if (*setting) {
        const char *path = setting + (*setting == '+');
        if (!open_with_hooks(path, *setting != '+', NULL)) {
            complain(path);
        } else if (realpath(path, process.setting + 1)) {
            *process.setting = '+';
            setenv(VARIABLE, process.setting, true);
        }
    }
    errno = programs_errno;
}
