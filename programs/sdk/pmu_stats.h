/* pmuStats.csv: each event's total, scaled to the shortest time for which one was watched. */
#ifndef SDK_PMU_STATS_H
#define SDK_PMU_STATS_H

#include "sample_block.h"

enum { EVENTS = 1024 };

struct pmu_stats {
    double seconds, pcycles;
    struct event_total {
        bool occurs;
        double count, seconds;
        char *name, *unit, *description;
    } events[EVENTS];
};

/* From the table `events`. */
void pmu_stats_describe(struct pmu_stats *stats, struct dc_error *error, struct dc_row event);
/* Adds the trusted samples of a complete block. */
void pmu_stats_add(struct pmu_stats *stats, struct sample_block *block);
void pmu_stats_write(const struct pmu_stats *stats, struct dc_error *error, const char *folder);
void pmu_stats_free(struct pmu_stats *stats);

#endif
