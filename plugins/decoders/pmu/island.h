/* What a capture holds of island mode, in which the core runs from its own memory: the short
 * samples that are taken there, and each stay. */
#ifndef PMU_ISLAND_H
#define PMU_ISLAND_H

#include "metric_table.h"

struct island {
    struct dc_spool *stays; /* held back, as their axes depend on all samples */
    struct dc_episode stay;
    struct dc_table *raw_table;
    struct dc_metric_table metric_table;
};

/* Takes every sample as it is read. */
void island_add(struct island *island, struct dc_host *host, const struct dc_pmu_sample *sample);
/* Declares the tables, for the variables that the short samples have, and emits the stays. */
void island_open_tables(struct island *island, struct dc_host *host,
                        const struct dc_capture *capture, const struct dc_meter *meter,
                        const bool *variables);
/* The meter must have measured this block. */
void island_emit(const struct island *island, struct dc_host *host,
                 const struct dc_samples *samples);

#endif
