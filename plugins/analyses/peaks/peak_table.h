/* The table `peaks`, longest first, and the findings that tell of them. */
#ifndef PEAK_TABLE_H
#define PEAK_TABLE_H

#include "blame.h"

/* What the core has done since the start. */
struct progress {
    double awake_ns, cycles;
};

struct peak {
    const struct source *capture;
    struct dc_interval time_ns;
    struct totals totals;
    enum cause cause;
    struct culprits culprits;

    /* These serve to find a series, and to blame one whose peaks are too short for TLP. */
    struct progress progress; /* at its start */
    double sample_ns;
    struct culprits suspects;
    double suspects_rate;
    double awake_calm_rate; /* the core's cycles for each nanosecond awake around it, or 0 */

    /* These are 0 unless it is a series of peaks. Its totals are of the peaks alone.
     * The period is 0 too if the samples do not show it. */
    uint64_t count;
    double period_ns, first_ns, busy_ns;
};

struct peak_table {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_spool *rows;
};

void peak_table_declare(struct peak_table *peaks, struct dc_host *host);
void peak_table_add(struct peak_table *peaks, const struct peak *peak);
/* With `names_captures`, each finding says which capture it is of. */
void peak_table_emit(struct peak_table *peaks, bool names_captures);

#endif
