/* The tables that say what a capture is of: `capture`, `events` and `metrics`. */
#ifndef PMU_OVERVIEW_H
#define PMU_OVERVIEW_H

#include "capture.h"
#include "catalog.h"

struct overview {
    uint64_t samples; /* ordinary ones, like all but `island_variables` */
    uint16_t flags;   /* that any has */
    uint16_t first_events[DC_PMU_COUNTERS];
    bool events_rotate, uses_eight_counters;
    bool variables[DC_VARIABLES], island_variables[DC_VARIABLES];
};

void overview_add(struct overview *overview, const struct dc_pmu_sample *sample);
void overview_emit(const struct overview *overview, struct dc_host *host,
                   const struct dc_capture *capture, const struct dc_catalog *catalog);

#endif
