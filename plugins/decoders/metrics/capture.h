/* Follows the records of a sysMon capture, and gives both kinds of sample one shape. */
#ifndef DC_CAPTURE_H
#define DC_CAPTURE_H

#include "activity.h"
#include "clock_history.h"
#include "formula.h"
#include "sample_status.h"

enum { DC_PACKETS_EVENT = 0x03 };

struct dc_pmu_sample {
    struct dc_pmu_reading reading;
    struct dc_clocks clocks;       /* in force at its end */
    double mean_core_khz;          /* over its length; 0 if unknown */
    struct dc_sample_extent place; /* starts where it ends if its length is unknown */
    uint64_t gap_ticks;            /* since the sample before, in which the core slept */
    uint64_t offset;               /* of its record */
    enum dc_sample_status status;
    bool has_length;
    bool is_short_form; /* an island sample, and not an ordinary one taken in island mode */
    bool follows_on;    /* the sample before is known, and time has not jumped */
};

struct dc_capture {
    bool has_header;
    struct dc_sysmon_header header; /* the first */
    struct dc_clocks clocks;
    struct dc_clock_history core_clock;
    bool lacks_packets; /* some sample did not count them */
    uint64_t packets, cycles;

    struct dc_pmu_reading island_setup;
    bool has_island_setup;
    bool has_latest, has_island_start;
    uint64_t latest_ticks, island_start_ticks;
};

/* Takes every record. Returns whether it was a sample, and then fills that in. */
bool dc_capture_take(struct dc_capture *capture, const struct dc_record *record,
                     struct dc_pmu_sample *sample);

static inline bool dc_is_in_island(const struct dc_pmu_sample *sample)
{
    return sample->reading.flags & DC_IS_IN_ISLAND;
}

/* True if the two halves of the counters count different threads. */
static inline bool dc_is_split(const struct dc_pmu_sample *sample)
{
    return sample->reading.stids[0] != sample->reading.stids[1];
}

#endif
