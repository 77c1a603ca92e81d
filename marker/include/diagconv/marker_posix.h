/* The marker library's port to Linux hosts. It gives each thread a buffer, reads cycles,
 * instructions and stall cycles where perf_event_open allows, and writes DLF files. A host has no
 * packet counter. */
#ifndef DIAGCONV_MARKER_POSIX_H
#define DIAGCONV_MARKER_POSIX_H

#include "marker_meter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is a good value for each. */
struct dcm_posix_options {
    /* Files are PREFIX-20250304T120000Z-PID-0001.dlf and so on. NULL means "markers". */
    const char *prefix;
    uint64_t file_bytes; /* after which the next file starts; 0 means 256 MiB */
    size_t buffer_bytes; /* of each thread; 0 means 64 KiB */
    uint16_t log_code;
    bool flushes_by_hand;
    bool without_counters; /* which saves two system calls for each marker */
};

#ifndef DIAGCONV_NO_MARKERS
#pragma GCC visibility push(default)

/* Once in a process. `options` may be NULL. Returns false with errno.
 *
 * A child of fork or daemon has no log until it calls this too. The dcm_thread of the thread that
 * forked then writes to the child's log, and the names given so far hold there.
 *
 * If DIAGCONV_MARKERS names a file, that is the log of the process and of its children. This call
 * then only sets the options of the threads that have not marked yet. */
bool dcm_posix_open(const struct dcm_posix_options *options);
/* The same, but writes just the regular file `path`, so `prefix` and `file_bytes` do not apply. It
 * replaces what the file holds, unless another process is logging to it: then it appends. */
bool dcm_posix_open_file(const char *path, const struct dcm_posix_options *options);
/* The calling thread, which is set up on its first call and written out when it ends. NULL while
 * no log is open. It stays valid as long as the thread runs, also in its destructors. */
struct dcm_thread *dcm_posix_thread(void);
/* Writes out all threads, also those that still run. It is called at exit if not before. Returns
 * false, with errno, if a record could not be written, or with EBADF in a child that marked
 * without a log of its own. */
bool dcm_posix_close(void);

/* dcm_meter_open for the calling thread, with or without a log. Returns false if there is no
 * memory. Close it to give its counters back. */
bool dcm_posix_meter_open(struct dcm_meter *meter);
void dcm_posix_meter_close(struct dcm_meter *meter);

#pragma GCC visibility pop
#else
#define dcm_posix_open(options) dcm_nothing(sizeof((const struct dcm_posix_options *)(options)))
#define dcm_posix_open_file(path, options)                                                         \
    dcm_nothing(sizeof *(path) + sizeof((const struct dcm_posix_options *)(options)))
#define dcm_posix_thread() ((struct dcm_thread *)NULL)
#define dcm_posix_close() dcm_nothing(1)
#define dcm_posix_meter_open(meter) dcm_nothing(sizeof *(meter))
#define dcm_posix_meter_close(meter) dcm_meter_start(meter)
#endif

#ifdef __cplusplus
}
#endif

#endif
