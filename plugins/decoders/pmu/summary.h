/* `time_summary`, `metric_summary` and `event_summary`: of the whole run, and by island mode,
 * marker and STID. */
#ifndef PMU_SUMMARY_H
#define PMU_SUMMARY_H

#include "regions.h"
#include "stids.h"
#include "tally.h"

enum {
    RUN_SCOPE,
    FIRST_MODE_SCOPE,
    FIRST_MARKER_SCOPE = FIRST_MODE_SCOPE + 2,
    FIRST_STID_SCOPE = FIRST_MARKER_SCOPE + MARKERS,
    SCOPES = FIRST_STID_SCOPE + STIDS,
};

struct summary {
    struct dc_host *host;
    struct dc_meter *meter;
    const struct dc_catalog *catalog;
    const struct stids *stids;
    bool is_by_mode; /* which says nothing new without island time */
    uint64_t samples;
    struct tally *tallies[SCOPES]; /* NULL for a scope with no sample */
};

/* The meter must have measured the block. */
void summary_add(struct summary *summary, const struct dc_samples *samples, struct dc_row_set rows);
/* The run's DSP usage in percent with its sleep counted too. NaN if it is unknown. */
double summary_usage_with_sleep(const struct summary *summary);
void summary_emit(const struct summary *summary);
void summary_free(struct summary *summary);

#endif
