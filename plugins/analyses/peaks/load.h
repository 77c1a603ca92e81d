/* The load of a core over time: sysMon's trusted samples, held back and replayed in order. */
#ifndef LOAD_H
#define LOAD_H

#include "figures.h"
#include "sources.h"

/* What the samples of one run have in common. */
struct run_head {
    struct source *capture;
    uint32_t upper_length; /* the upper half of their lengths in nanoseconds */
    float clock_mhz;
};

struct load {
    struct dc_host *host;
    struct dc_spool *samples; /* NULL while there is none */
    struct sources captures;
    double unknown_ns; /* of the samples in the window whose clock is unknown */

    /* The run that is being replayed. */
    struct run_head head;
    const uint32_t *next, *end;
    int64_t reached_ns;
};

struct load_sample {
    const struct source *capture;
    int64_t start_ns, end_ns;
    struct metrics metrics;
};

void load_add(struct load *load, const struct metric_columns *columns,
              const struct dc_columns *part);
/* Gives the sample before the first, for `load_next`. */
struct load_sample load_replay(struct load *load);
/* Replaces `sample` with the next one: capture by capture, and none overlapping the one before. */
bool load_next(struct load *load, struct load_sample *sample);
void load_free(struct load *load);

#endif
