/* A DLF file, or a series of them, that all threads append to. Call all but dcm_log_file_fail
 * behind the shield. */
#ifndef DCM_POSIX_LOG_FILE_H
#define DCM_POSIX_LOG_FILE_H

#include "descriptor.h"

#include <limits.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

/* The first marker that only a buffer holds puts an opening packet into the file, and a closing
 * packet follows once all buffers are written. A reader thus sees if the process ended between. */
enum dcm_backlog {
    DCM_ALL_WRITTEN,  /* the next marker needs an opening packet */
    DCM_CATCHING_UP,  /* the buffers are being written, and no marker has come since that began */
    DCM_SOME_PENDING, /* a closing packet is owed */
    DCM_RUN_ENDED,    /* further markers are no part of the log */
};

struct dcm_log_file {
    uint32_t run_id;
    uint32_t ticket; /* which all threads share, since they share the log; see dcm_draw_ticket */
    struct dcm_descriptor descriptor;
    uint64_t most_bytes;
    atomic_uint_least64_t bytes;
    atomic_bool is_rotating;
    atomic_bool is_unwritten; /* the run has no record yet */
    atomic_int first_errno;
    _Atomic enum dcm_backlog backlog;

    /* It guards the rest, and changes to `descriptor`. Appending markers does not take it. */
    pthread_mutex_t lock;
    /* Relative names start from this folder, whatever the working folder becomes. */
    struct dcm_descriptor folder;
    char folder_path[PATH_MAX];
    char stem[PATH_MAX]; /* of the names in a series */
    char name[PATH_MAX + sizeof "-4294967295.dlf"];
    unsigned number;
    uint16_t log_code; /* of the opening packet */
    /* Records of names, repeated in each file so that it can be read alone. They only grow. */
    atomic_size_t names_length;
    uint8_t names[256 << 10];
};

/* Each starts a new run. They return false with errno. */
bool dcm_log_file_open_series(struct dcm_log_file *file, const char *prefix, uint64_t most_bytes);
bool dcm_log_file_open_single(struct dcm_log_file *file, const char *path, bool may_replace);

/* Stamps the record with the time of day. */
bool dcm_log_file_write(struct dcm_log_file *file, uint8_t *record, size_t length);
/* Call this before a marker goes into a buffer, if `backlog` is below DCM_SOME_PENDING. */
void dcm_log_file_expect_markers(struct dcm_log_file *file, uint16_t log_code);
/* Call the first before writing all buffers, and the second after it, with DCM_ALL_WRITTEN or
 * DCM_RUN_ENDED. */
void dcm_log_file_begin_catching_up(struct dcm_log_file *file);
void dcm_log_file_end_catching_up(struct dcm_log_file *file, enum dcm_backlog outcome);
/* Notes that markers were lost. The first cause stays. */
void dcm_log_file_fail(struct dcm_log_file *file, int cause);
/* Closes a forked child's copy. The names stay, for a log that the child may open. */
void dcm_log_file_leave_to_parent(struct dcm_log_file *file);

#endif
