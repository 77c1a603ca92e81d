#include "log_file.h"

#include "../buffer.h"
#include "diag_log.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_NAME_RECORD_BYTES = DCM_MIN_BYTES, LOCKING_TRIES = 100, SECONDS_PER_DAY = 86400 };

void dcm_log_file_fail(struct dcm_log_file *file, int cause)
{
    atomic_compare_exchange_strong(&file->first_errno, &(int){0}, cause);
}

static int open_folder(const char *path)
{
    return dcm_descriptor_move_up(open(path, O_PATH | O_DIRECTORY | O_CLOEXEC));
}

/* O_NONBLOCK keeps a named pipe from holding the program up, and does nothing to a regular file. */
static int open_to_append(struct dcm_log_file *file, const char *name, int flags)
{
    if (!dcm_descriptor_matches(&file->folder, file->folder.number))
        dcm_descriptor_keep(&file->folder, open_folder(file->folder_path));
    flags |= O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    return dcm_descriptor_move_up(openat(file->folder.number, name, flags, 0666));
}

/* Each process that logs to a file holds a shared lock on it, so that no other one empties it. The
 * wait is for a process that is emptying it just now. */
static void share_file(int descriptor)
{
    for (int tries = 0;
         flock(descriptor, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK && tries < LOCKING_TRIES;
         tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* Opens the file again if the program has closed our descriptor. Returns -1 with errno if the file
 * is gone. The caller holds the lock. */
static int restore_descriptor(struct dcm_log_file *file)
{
    if (dcm_descriptor_matches(&file->descriptor, file->descriptor.number))
        return file->descriptor.number;
    int number = open_to_append(file, file->name, 0);
    if (number >= 0 && !dcm_descriptor_matches(&file->descriptor, number)) {
        close(number);
        number = -1;
        errno = ESTALE;
    }
    if (number >= 0)
        share_file(number);
    file->descriptor.number = number;
    return number;
}

/* A write past the limit on file size raises SIGXFSZ, which would end the program. */
static void discard_size_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    sigtimedwait(&signals, NULL, &(struct timespec){0});
}

/* One write is one piece of the file, however many threads append. */
static bool append(struct dcm_log_file *file, int descriptor, uint8_t *record, size_t length)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t ns = (uint64_t)(now.tv_sec - DC_STAMP_EPOCH) * 1000000000 + (uint64_t)now.tv_nsec;
    dc_log_set_stamp(record, dc_stamp_after(ns, 1000000000 / DC_STEPS_PER_SECOND));
    errno = ENOSPC; /* stands if the write is merely short */
    if (write(descriptor, record, length) == (ssize_t)length)
        return true;
    dcm_log_file_fail(file, errno);
    if (errno == EFBIG)
        discard_size_signal();
    return false;
}

/* The caller holds the lock. */
static void append_empty_packet(struct dcm_log_file *file, int descriptor, uint8_t kind)
{
    uint8_t record[DC_LOG_HEADER_BYTES + DC_MARKER_HEADER_BYTES] = {0};
    uint8_t *header = record + DC_LOG_HEADER_BYTES;
    const uint16_t length_and_code[] = {sizeof record, file->log_code};
    const uint64_t magic_and_version = DC_MARKER_MAGIC | (uint64_t)DC_MARKER_VERSION << 32;
    memcpy(record, length_and_code, sizeof length_and_code);
    memcpy(header, &magic_and_version, sizeof magic_and_version);
    header[DC_MARKER_KIND_OFFSET] = kind;
    memcpy(header + DC_MARKER_RUN_OFFSET, &file->run_id, sizeof file->run_id);
    if (descriptor < 0)
        dcm_log_file_fail(file, errno);
    else
        append(file, descriptor, record, sizeof record);
}

void dcm_log_file_expect_markers(struct dcm_log_file *file, uint16_t log_code)
{
    pthread_mutex_lock(&file->lock);
    if (file->backlog == DCM_ALL_WRITTEN) {
        file->log_code = log_code;
        append_empty_packet(file, restore_descriptor(file), DC_OPENING_PACKET);
    }
    if (file->backlog != DCM_RUN_ENDED)
        file->backlog = DCM_SOME_PENDING;
    pthread_mutex_unlock(&file->lock);
}

void dcm_log_file_begin_catching_up(struct dcm_log_file *file)
{
    atomic_compare_exchange_strong(&file->backlog, &(enum dcm_backlog){DCM_SOME_PENDING},
                                   DCM_CATCHING_UP);
}

void dcm_log_file_end_catching_up(struct dcm_log_file *file, enum dcm_backlog outcome)
{
    pthread_mutex_lock(&file->lock);
    bool is_last = outcome == DCM_RUN_ENDED;
    bool closes =
        file->backlog == DCM_CATCHING_UP || (is_last && file->backlog == DCM_SOME_PENDING);
    if (closes && !file->first_errno)
        append_empty_packet(file, restore_descriptor(file), DC_CLOSING_PACKET);
    if (closes || is_last)
        file->backlog = outcome;
    pthread_mutex_unlock(&file->lock);
}

/* As a thread of its own, so that the real ones keep their sequences when files are joined. */
static void repeat_names(struct dcm_log_file *file, int descriptor)
{
    size_t end = atomic_load(&file->names_length);
    uint64_t thread_and_sequence = UINT32_MAX - file->number;
    for (size_t at = 0, length; at < end; at += length, thread_and_sequence += 1ULL << 32) {
        uint8_t record[MOST_NAME_RECORD_BYTES];
        uint8_t *header = record + DC_LOG_HEADER_BYTES;
        length = dc_u16_at(file->names + at);
        memcpy(record, file->names + at, length);
        memcpy(header + DC_MARKER_THREAD_OFFSET, &thread_and_sequence, sizeof thread_and_sequence);
        memcpy(header + DC_MARKER_RUN_OFFSET, &file->run_id, sizeof file->run_id);
        append(file, descriptor, record, length);
    }
}

/* Returns -1 with errno. */
static int create_next(struct dcm_log_file *file)
{
    char name[sizeof file->name];
    snprintf(name, sizeof name, "%s-%04u.dlf", file->stem, ++file->number);
    int descriptor = open_to_append(file, name, O_CREAT | O_EXCL);
    if (descriptor >= 0)
        memcpy(file->name, name, sizeof name);
    return descriptor;
}

static int days_in(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && is_leap_year);
}

/* Not by gmtime_r, which takes leap seconds off if TZ names a zone such as right/UTC. */
static void name_series(struct dcm_log_file *file, const char *prefix)
{
    time_t now = time(NULL);
    int second = (int)(now % SECONDS_PER_DAY);
    int day = (int)(now / SECONDS_PER_DAY) + 1;
    int month = 1;
    int year = 1970;
    while (day > days_in(year, month)) {
        day -= days_in(year, month);
        year += month == 12;
        month = month % 12 + 1;
    }
    snprintf(file->stem, sizeof file->stem, "%s-%d%02d%02dT%02d%02d%02dZ-%d", prefix, year, month,
             day, second / 3600, second / 60 % 60, second % 60, (int)getpid());
}

static bool prepare_run(struct dcm_log_file *file, uint64_t most_bytes)
{
    if (getrandom(&file->run_id, sizeof file->run_id, 0) < 0)
        return false;
    pthread_mutex_init(&file->lock, NULL);
    file->ticket = dcm_draw_ticket();
    file->most_bytes = most_bytes;
    file->bytes = 0;
    file->is_rotating = false;
    file->number = 0;
    if (!getcwd(file->folder_path, sizeof file->folder_path))
        *file->folder_path = '\0';
    dcm_descriptor_keep(&file->folder, open_folder("."));
    return true;
}

/* `descriptor` is -1, with errno, if the first file could not be opened. */
static bool start_run(struct dcm_log_file *file, int descriptor)
{
    if (descriptor < 0) {
        int cause = errno;
        dcm_descriptor_close(&file->folder);
        errno = cause;
        return false;
    }
    dcm_descriptor_keep(&file->descriptor, descriptor);
    file->first_errno = 0;
    file->is_unwritten = true;
    file->backlog = DCM_ALL_WRITTEN;
    return true;
}

bool dcm_log_file_open_series(struct dcm_log_file *file, const char *prefix, uint64_t most_bytes)
{
    name_series(file, prefix);
    return prepare_run(file, most_bytes) && start_run(file, create_next(file));
}

/* Returns -1 with errno. Only a regular file will do: in a pipe, the records of several threads
 * would mix. */
static int create_single(struct dcm_log_file *file, const char *path, bool may_replace)
{
    int descriptor = open_to_append(file, path, O_CREAT);
    if (descriptor < 0)
        return -1;
    bool is_parents_log = dcm_descriptor_matches(&file->descriptor, descriptor);
    bool replaces = may_replace && !is_parents_log &&
                    (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
    struct stat status;
    errno = EINVAL; /* stands if the file is merely of another kind */
    if (fstat(descriptor, &status) < 0 || !S_ISREG(status.st_mode) ||
        (replaces && ftruncate(descriptor, 0) < 0)) {
        int cause = errno;
        close(descriptor);
        errno = cause;
        return -1;
    }
    share_file(descriptor);
    snprintf(file->name, sizeof file->name, "%s", path);
    return descriptor;
}

bool dcm_log_file_open_single(struct dcm_log_file *file, const char *path, bool may_replace)
{
    return prepare_run(file, UINT64_MAX) && start_run(file, create_single(file, path, may_replace));
}

void dcm_log_file_leave_to_parent(struct dcm_log_file *file)
{
    dcm_descriptor_close(&file->descriptor);
    dcm_descriptor_close(&file->folder);
    file->first_errno = 0;
    file->backlog = DCM_RUN_ENDED;
}

/* Others go on writing meanwhile, and the descriptor changes under them at once. If the next file
 * cannot be made, this one grows on. The next file takes over the debt of a closing packet. */
static void rotate(struct dcm_log_file *file)
{
    pthread_mutex_lock(&file->lock);
    bool owes_closing = file->backlog == DCM_SOME_PENDING || file->backlog == DCM_CATCHING_UP;
    restore_descriptor(file);
    int next = create_next(file);
    if (next >= 0) {
        int number = file->descriptor.number;
        bool is_ours = number != next && dcm_descriptor_matches(&file->descriptor, number);
        if (owes_closing) {
            append_empty_packet(file, next, DC_OPENING_PACKET);
            if (is_ours)
                append_empty_packet(file, number, DC_CLOSING_PACKET);
        }
        repeat_names(file, next);
        if (is_ours && dup3(next, number, O_CLOEXEC) >= 0) {
            close(next);
            next = number;
        }
        dcm_descriptor_keep(&file->descriptor, next);
    }
    atomic_store(&file->bytes, 0);
    pthread_mutex_unlock(&file->lock);
}

/* Threads keep coming in a long run, so their names must leave room for those of events. */
static void remember_name(struct dcm_log_file *file, const uint8_t *record, size_t length)
{
    bool is_threads = record[DC_LOG_HEADER_BYTES + DC_FIRST_WHAT_OFFSET] == DC_NAME_OF_THREAD;
    pthread_mutex_lock(&file->lock);
    size_t end = atomic_load(&file->names_length);
    if (end + length <= (is_threads ? sizeof file->names / 2 : sizeof file->names)) {
        memcpy(file->names + end, record, length);
        atomic_store(&file->names_length, end + length);
    }
    pthread_mutex_unlock(&file->lock);
}

/* A forked child has its parent's names. They wait for its first record, since most children only
 * start another program. */
static void write_inherited_names(struct dcm_log_file *file, int descriptor)
{
    pthread_mutex_lock(&file->lock);
    if (atomic_exchange(&file->is_unwritten, false))
        repeat_names(file, descriptor);
    pthread_mutex_unlock(&file->lock);
}

static bool is_full(struct dcm_log_file *file, size_t length)
{
    uint64_t bytes = atomic_load(&file->bytes);
    return bytes && bytes + length > file->most_bytes;
}

/* Returns -1 with errno. */
static int checked_descriptor(struct dcm_log_file *file)
{
    int number = file->descriptor.number;
    if (!dcm_descriptor_matches(&file->descriptor, number)) {
        pthread_mutex_lock(&file->lock);
        number = restore_descriptor(file);
        pthread_mutex_unlock(&file->lock);
    }
    return number;
}

bool dcm_log_file_write(struct dcm_log_file *file, uint8_t *record, size_t length)
{
    if (is_full(file, length) && !atomic_exchange(&file->is_rotating, true)) {
        if (is_full(file, length)) /* unless another thread has just seen to it */
            rotate(file);
        atomic_store(&file->is_rotating, false);
    }
    int descriptor = checked_descriptor(file);
    if (descriptor < 0)
        dcm_log_file_fail(file, errno);
    else if (file->is_unwritten)
        write_inherited_names(file, descriptor);
    if (record[DC_LOG_HEADER_BYTES + DC_MARKER_KIND_OFFSET] == DC_PACKET_OF_NAMES)
        remember_name(file, record, length);
    bool is_written = descriptor >= 0 && append(file, descriptor, record, length);
    atomic_fetch_add(&file->bytes, is_written ? length : 0);
    return is_written;
}
