/* One thread of the program: its buffer, its counters, and the port that joins them to the log. */
#ifndef DCM_POSIX_MEMBER_H
#define DCM_POSIX_MEMBER_H

#include "counters.h"
#include "open_spans.h"
#include "packets.h"
#include "thread_name.h"

#include <diagconv/marker_posix.h>
#include <sys/types.h>

struct dcm_member {
    struct dcm_thread thread;
    struct dcm_counters counters;
    struct dcm_open_spans open_spans;
    struct dcm_packets packets;
    struct dcm_thread_name name;
    pid_t kernel_id;
    bool is_inherited; /* a forked child's copy, which only counts the markers that it drops */
    struct dcm_member *next;
    size_t buffer_bytes;
    uint64_t buffer[];
};

/* NULL if there is no memory. */
struct dcm_member *dcm_member_new(size_t buffer_bytes);
/* Sets a new or an inherited member up for the calling thread. */
void dcm_member_start(struct dcm_member *member, struct dcm_log_file *file,
                      const struct dcm_posix_options *options);
/* Tells the log that it will be incomplete until the thread's buffer is written. */
void dcm_member_expect_markers(struct dcm_member *member);
/* In a forked child: gives up the markers and the counters, which are the parent's. */
void dcm_member_inherit(struct dcm_member *member);
/* True once the thread is gone, so that not even a destructor of it can mark. */
bool dcm_member_is_dead(const struct dcm_member *member);
void dcm_member_free(struct dcm_member *member);

#endif
