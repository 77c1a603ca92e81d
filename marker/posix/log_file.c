#include "log_file.h"

#include "diag_log.h"
#include "marker_packet.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    KIND_OFFSET = DC_LOG_HEADER_BYTES + 5,
    THREAD_OFFSET = DC_LOG_HEADER_BYTES + 8,
    MOST_NAME_RECORD_BYTES = 512,
};

static void note_failure(struct dcm_log_file *file)
{
    atomic_compare_exchange_strong(&file->first_errno, &(int){0}, errno);
}

static int create_next(struct dcm_log_file *file)
{
    char name[PATH_MAX + sizeof "-4294967295.dlf"];
    snprintf(name, sizeof name, "%s-%04u.dlf", file->stem, ++file->number);
    return openat(file->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
}

bool dcm_log_file_open(struct dcm_log_file *file, const char *prefix, uint64_t most_bytes)
{
    char date[sizeof "20250304T120000Z"];
    struct tm parts;
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    snprintf(file->stem, sizeof file->stem, "%s-%s-%d", prefix, date, (int)getpid());
    file->most_bytes = most_bytes;
    file->number = 0;
    file->folder = open(".", O_PATH | O_CLOEXEC);
    file->descriptor = create_next(file);
    if (file->descriptor >= 0)
        return pthread_mutex_init(&file->names_lock, NULL) == 0;
    int cause = errno;
    close(file->folder);
    errno = cause;
    return false;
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
    note_failure(file);
    return false;
}

/* As a thread of its own, so that the real ones keep their sequences when files are joined. */
static void repeat_names(struct dcm_log_file *file, int descriptor)
{
    size_t end = atomic_load(&file->names_length);
    uint64_t thread_and_sequence = UINT32_MAX - file->number;
    for (size_t at = 0, length; at < end; at += length, thread_and_sequence += 1ULL << 32) {
        uint8_t record[MOST_NAME_RECORD_BYTES];
        length = dc_u16_at(file->names + at);
        memcpy(record, file->names + at, length);
        memcpy(record + THREAD_OFFSET, &thread_and_sequence, sizeof thread_and_sequence);
        append(file, descriptor, record, length);
    }
}

/* Others go on writing meanwhile, and the descriptor changes under them at once. If the next file
 * cannot be made, this one grows on. */
static void rotate(struct dcm_log_file *file)
{
    int next = create_next(file);
    if (next >= 0) {
        repeat_names(file, next);
        dup3(next, file->descriptor, O_CLOEXEC);
        close(next);
    }
    atomic_store(&file->bytes, 0);
}

static void remember_name(struct dcm_log_file *file, const uint8_t *record, size_t length)
{
    pthread_mutex_lock(&file->names_lock);
    size_t end = atomic_load(&file->names_length);
    if (length <= sizeof file->names - end) {
        memcpy(file->names + end, record, length);
        atomic_store(&file->names_length, end + length);
    }
    pthread_mutex_unlock(&file->names_lock);
}

static bool is_full(struct dcm_log_file *file, size_t length)
{
    uint64_t bytes = atomic_load(&file->bytes);
    return bytes && bytes + length > file->most_bytes;
}

bool dcm_log_file_write(struct dcm_log_file *file, uint8_t *record, size_t length)
{
    int users_errno = errno;
    if (is_full(file, length) && !atomic_exchange(&file->is_rotating, true)) {
        if (is_full(file, length)) /* unless another thread has just seen to it */
            rotate(file);
        atomic_store(&file->is_rotating, false);
    }
    if (record[KIND_OFFSET] == DC_PACKET_OF_NAMES)
        remember_name(file, record, length);
    bool is_written = append(file, file->descriptor, record, length);
    atomic_fetch_add(&file->bytes, is_written ? length : 0);
    errno = users_errno;
    return is_written;
}
