/* A table with a row for each sample and a column for each metric, such as `samples`. */
#ifndef DC_METRIC_TABLE_H
#define DC_METRIC_TABLE_H

#include "meter.h"

enum { DC_METRIC_DECIMALS = 6 };

/* It starts zeroed. */
struct dc_metric_table {
    struct dc_table *table;
    const struct dc_meter *meter;
    size_t count;
    uint16_t metrics[DC_MAX_METRICS]; /* the meter's number of each */
};

/* The table has those of the meter's metrics that these variables serve. */
void dc_metric_table_declare(struct dc_metric_table *self, struct dc_host *host, const char *name,
                             const char *description, const struct dc_meter *meter,
                             const bool *variables);
/* The meter must have measured this block. */
void dc_metric_table_emit(const struct dc_metric_table *self, struct dc_host *host,
                          const struct dc_samples *samples, struct dc_row_set rows);

#endif
