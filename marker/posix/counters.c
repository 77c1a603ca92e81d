#include "counters.h"

#include <diagconv/marker.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool refresh(struct dcm_counters *counters)
{
    int users_errno = errno;
    bool is_read = read(counters->descriptors[0], counters->reading, sizeof counters->reading) > 0;
    errno = users_errno;
    return is_read;
}

/* A pinned group is never shared in time with others, so its counts are whole or it is unreadable.
 */
static int open_event(uint64_t event, int leader)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = event,
        .read_format = PERF_FORMAT_GROUP,
        .pinned = leader < 0,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

void dcm_counters_open(struct dcm_counters *counters)
{
    static const struct {
        enum dcm_counter counter;
        uint64_t event;
    } wanted[DCM_MOST_HOST_COUNTERS] = {
        {DCM_CYCLES, PERF_COUNT_HW_CPU_CYCLES},
        {DCM_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS},
        {DCM_STALL_CYCLES, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    };
    for (size_t index = 0; index < DCM_MOST_HOST_COUNTERS; index++) {
        int descriptor =
            open_event(wanted[index].event, counters->count ? *counters->descriptors : -1);
        if (descriptor >= 0) {
            counters->descriptors[counters->count++] = descriptor;
            counters->mask |= (uint8_t)wanted[index].counter;
        }
    }
    if (counters->count && !refresh(counters))
        dcm_counters_close(counters);
}

void dcm_counters_read(struct dcm_counters *counters, uint64_t *values)
{
    refresh(counters);
    memcpy(values, counters->reading + 1, counters->count * sizeof *values);
}

void dcm_counters_close(struct dcm_counters *counters)
{
    while (counters->count)
        close(counters->descriptors[--counters->count]);
    counters->mask = 0;
}
