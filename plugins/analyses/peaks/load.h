/* The load of a core over time: sysMon's trusted samples, held back and replayed in order. */
#ifndef LOAD_H
#define LOAD_H

#include "figures.h"
#include "sources.h"

struct load {
    struct dc_host *host;
    struct dc_spool *samples; /* NULL while there is none */
    struct sources captures;
    double unknown_ns;            /* of the samples in the window whose clock is unknown */
    const char *next, *end;       /* what is left of the run that is being replayed */
    const struct source *capture; /* of that run */
    int64_t reached_ns;           /* in it */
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
