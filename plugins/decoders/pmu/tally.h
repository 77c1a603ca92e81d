/* The sums of a set of samples, from which its averages follow. */
#ifndef PMU_TALLY_H
#define PMU_TALLY_H

#include "meter.h"
#include "time_summary.h"

struct variable_tally {
    uint64_t samples;
    uint64_t count;       /* of an event, exactly */
    double timed_sum, us; /* over the samples whose length is known */
};

/* Over the samples that have all its variables. */
struct metric_tally {
    uint64_t samples;
    double us, least, most;
    double
        sums[DC_MAX_STEPS / 2]; /* one for each variable of its formula, unless that has a sum() */
};

struct tally {
    struct dc_time_spent time;
    uint64_t latest_number;
    double longest_sleep_us;
    struct variable_tally variables[DC_VARIABLES];
    struct metric_tally metrics[]; /* as in the meter */
};

/* One block, for the caller to free. NULL if the conversion has failed. */
struct tally *tally_create(struct dc_host *host, const struct dc_meter *meter);
/* The meter must have measured the block. `numbers` has each row's among all samples, from 1. */
void tally_add(struct tally *tally, struct dc_meter *meter, const struct dc_samples *samples,
               struct dc_row_set rows, const uint64_t *numbers);

struct average {
    double value;      /* NaN if there is none */
    double with_sleep; /* the same over the elapsed time, which changes rates but no ratio */
    bool is_estimated; /* from the rates of events that were not all watched at once */
    bool is_rate;      /* more sleep would lower it */
};

struct average tally_average(const struct tally *tally, const struct dc_meter *meter,
                             size_t metric);

#endif
