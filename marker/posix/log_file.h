/* A DLF file, or a series of them, that all threads append to. Call all but dcm_log_file_fail
 * behind the shield. */
#ifndef DCM_POSIX_LOG_FILE_H
#define DCM_POSIX_LOG_FILE_H

#include "descriptor.h"

#include <limits.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

struct dcm_log_file {
    uint32_t run_id;
    uint32_t ticket; /* which all threads share, since they share the log; see dcm_draw_ticket */
    struct dcm_descriptor descriptor;
    uint64_t most_bytes;
    atomic_uint_least64_t bytes;
    atomic_bool is_rotating;
    atomic_bool is_unwritten; /* the run has no record yet */
    atomic_int first_errno;

    /* It guards the rest, and changes to `descriptor`. Appending markers does not take it. */
    pthread_mutex_t lock;
    /* Relative names start from this folder, whatever the working folder becomes. */
    struct dcm_descriptor folder;
    char folder_path[PATH_MAX];
    char stem[PATH_MAX]; /* of the names in a series */
    char name[PATH_MAX + sizeof "-4294967295.dlf"];
    unsigned number;
    /* Records of names, repeated in each file so that it can be read alone. They only grow. */
    atomic_size_t names_length;
    uint8_t names[256 << 10];
};

/* Each starts a new run. They return false with errno. */
bool dcm_log_file_open_series(struct dcm_log_file *file, const char *prefix, uint64_t most_bytes);
bool dcm_log_file_open_single(struct dcm_log_file *file, const char *path, bool may_replace);

/* Stamps the record with the time of day. */
bool dcm_log_file_write(struct dcm_log_file *file, uint8_t *record, size_t length);
/* Notes that markers were lost. The first cause stays. */
void dcm_log_file_fail(struct dcm_log_file *file, int cause);
/* Closes a forked child's copy. The names stay, for a log that the child may open. */
void dcm_log_file_leave_to_parent(struct dcm_log_file *file);

#endif
