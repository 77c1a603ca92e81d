/* Marker regions and HVX activity, as spans. */
#ifndef PMU_REGIONS_H
#define PMU_REGIONS_H

#include "meter.h"

enum { MARKERS = 32 }; /* 0 is not one */

static inline uint32_t markers_of(const struct dc_samples *samples, size_t row)
{
    return (uint32_t)samples->fields[DC_MARKERS_FIELD][row] & ~1U;
}

struct regions {
    struct dc_activity activity;
    struct dc_episode markers[MARKERS], hvx;
    uint32_t open_markers;
    size_t hvx_metric;
    uint64_t packets, cycles; /* that the core has run so far */
};

void regions_open(struct regions *regions, struct dc_host *host, const struct dc_capture *capture,
                  const struct dc_meter *meter);
/* The meter must have measured this block. */
void regions_add(struct regions *regions, const struct dc_samples *samples,
                 const struct dc_meter *meter);
void regions_end_all(struct regions *regions);

#endif
