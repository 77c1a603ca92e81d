/* The threads of a process and their one log. */
#include "counters.h"
#include "log_file.h"

#include <diagconv/marker_posix.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_BUFFER_BYTES = 64 << 10, DEFAULT_FILE_BYTES = 256 << 20, CLOSING_TRIES = 1000 };

enum { UNOPENED, OPEN, CLOSED };

struct member {
    struct dcm_thread thread;
    struct dcm_counters counters;
    struct member *next;
    uint64_t buffer[];
};

/* The lock is for threads as they come and go, and never taken to mark. */
static struct {
    pthread_mutex_t lock;
    atomic_int state;
    struct dcm_posix_options options;
    uint32_t run_id;
    pthread_key_t key; /* whose destructor tells that a thread ends */
    struct member *members;
} process = {PTHREAD_MUTEX_INITIALIZER};

static struct dcm_log_file log_file;
static bool is_forked_child;
static _Thread_local struct member *current;

static void read_counters(void *context, uint64_t *values)
{
    dcm_counters_read(&((struct member *)context)->counters, values);
}

static uint64_t read_ticks(void *context)
{
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* A child has copies of its parent's buffers, which the parent will write. */
static bool write_record(void *context, uint8_t *record, size_t length)
{
    (void)context;
    return is_forked_child || dcm_log_file_write(&log_file, record, length);
}

static void note_fork(void)
{
    is_forked_child = true;
}

static struct member *join(void)
{
    const struct dcm_posix_options *options = &process.options;
    struct member *member = calloc(1, sizeof *member + options->buffer_bytes);
    if (!member)
        return NULL;
    if (!options->without_counters)
        dcm_counters_open(&member->counters);
    const struct dcm_port port = {read_counters, read_ticks, write_record,          NULL,
                                  member,        1000000000, member->counters.mask, 64};
    const struct dcm_setup setup = {
        .buffer = member->buffer,
        .buffer_bytes = options->buffer_bytes,
        .thread_id = (uint32_t)syscall(SYS_gettid),
        .run_id = process.run_id,
        .log_code = options->log_code,
        .max_record_bytes = UINT16_MAX,
        .flushes_by_hand = options->flushes_by_hand,
    };
    dcm_open(&member->thread, &port, &setup);
    member->next = process.members;
    process.members = member;
    pthread_setspecific(process.key, member);
    return member;
}

static void leave(void *context)
{
    struct member *member = context;
    if (is_forked_child)
        return;
    pthread_mutex_lock(&process.lock);
    dcm_close(&member->thread);
    struct member **link = &process.members;
    while (*link != member)
        link = &(*link)->next;
    *link = member->next;
    pthread_mutex_unlock(&process.lock);
    current = NULL;
    dcm_counters_close(&member->counters);
    free(member);
}

struct dcm_thread *dcm_posix_thread(void)
{
    if (!current && process.state == OPEN && !is_forked_child) {
        pthread_mutex_lock(&process.lock);
        current = process.state == OPEN ? join() : NULL;
        pthread_mutex_unlock(&process.lock);
    }
    return current ? &current->thread : NULL;
}

/* Its owner may be in the middle of a flush. */
static void close_member(struct member *member)
{
    for (int tries = 0;
         !dcm_close(&member->thread) && !log_file.first_errno && tries < CLOSING_TRIES; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

bool dcm_posix_close(void)
{
    if (is_forked_child)
        return true;
    pthread_mutex_lock(&process.lock);
    if (process.state == OPEN) {
        process.state = CLOSED;
        for (struct member *member = process.members; member; member = member->next)
            close_member(member);
    }
    pthread_mutex_unlock(&process.lock);
    if (log_file.first_errno)
        errno = log_file.first_errno;
    return !log_file.first_errno;
}

static void close_at_exit(void)
{
    dcm_posix_close();
}

/* Returns 0, or the cause. */
static int open_log(struct dcm_posix_options options)
{
    if (process.state != UNOPENED)
        return EALREADY;
    options.buffer_bytes = options.buffer_bytes ? options.buffer_bytes : DEFAULT_BUFFER_BYTES;
    if (options.buffer_bytes < DCM_MIN_BYTES || options.buffer_bytes > SIZE_MAX / 2)
        return EINVAL;
    if (getrandom(&process.run_id, sizeof process.run_id, 0) < 0 ||
        !dcm_log_file_open(&log_file, options.prefix ? options.prefix : "markers",
                           options.file_bytes ? options.file_bytes : DEFAULT_FILE_BYTES))
        return errno;
    if (pthread_key_create(&process.key, leave) || pthread_atfork(NULL, NULL, note_fork) ||
        atexit(close_at_exit))
        return ENOMEM;
    process.options = options;
    process.state = OPEN;
    return 0;
}

bool dcm_posix_open(const struct dcm_posix_options *options)
{
    pthread_mutex_lock(&process.lock);
    int cause = open_log(options ? *options : (struct dcm_posix_options){0});
    pthread_mutex_unlock(&process.lock);
    if (cause)
        errno = cause;
    return !cause;
}
