/* The calling thread's hardware counters, through perf_event_open. */
#ifndef DCM_POSIX_COUNTERS_H
#define DCM_POSIX_COUNTERS_H

#include <stddef.h>
#include <stdint.h>

enum { DCM_MOST_HOST_COUNTERS = 3 };

struct dcm_counters {
    uint8_t mask; /* of dcm_counter */
    size_t count;
    int descriptors[DCM_MOST_HOST_COUNTERS];
    uint64_t reading[1 + DCM_MOST_HOST_COUNTERS]; /* the last that succeeded, after its count */
};

/* Opens those that the machine has and allows, which may be none. */
void dcm_counters_open(struct dcm_counters *counters);
void dcm_counters_read(struct dcm_counters *counters, uint64_t *values);
void dcm_counters_close(struct dcm_counters *counters);

#endif
