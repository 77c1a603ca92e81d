/* A series of DLF files that all threads append to, with no lock. */
#ifndef DCM_POSIX_LOG_FILE_H
#define DCM_POSIX_LOG_FILE_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct dcm_log_file {
    char stem[PATH_MAX]; /* of the files' names */
    int folder;          /* that relative names start from, whatever the working folder becomes */
    int descriptor;
    uint64_t most_bytes;
    atomic_uint_least64_t bytes;
    atomic_bool is_rotating;
    unsigned number;
    atomic_int first_errno;

    /* Records of names, repeated in each file so that it can be read alone. They only grow. */
    pthread_mutex_t names_lock;
    atomic_size_t names_length;
    uint8_t names[256 << 10];
};

/* Returns false with errno. */
bool dcm_log_file_open(struct dcm_log_file *file, const char *prefix, uint64_t most_bytes);
/* Stamps the record with the time of day. */
bool dcm_log_file_write(struct dcm_log_file *file, uint8_t *record, size_t length);

#endif
