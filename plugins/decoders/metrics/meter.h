/* Evaluates the metrics that a capture's events serve, for a block of samples at a time. */
#ifndef DC_METER_H
#define DC_METER_H

#include "catalog.h"
#include "samples.h"

enum { DC_LISTED_BITS = 5 };

struct dc_meter {
    size_t count;
    const struct dc_metric *metrics[DC_MAX_METRICS];

    /* The rest is of the block last measured. Where events rotate, each variable and metric is
     * known in some rows only, and no work is done on the others. */
    double (*variables)[DC_BLOCK_STRIDE];
    struct dc_row_set variable_rows[DC_VARIABLES];
    uint16_t known_variables[DC_VARIABLES]; /* those that some row has */
    size_t known_count;
    double (*values)[DC_BLOCK_STRIDE]; /* of each metric; NaN after a division by zero */
    struct dc_row_set metric_rows[DC_MAX_METRICS]; /* that have a value, or all its variables */

    /* Many metrics have the same rows, so the latest lists are kept. */
    struct dc_listed_rows {
        struct dc_row_set set;
        struct dc_row_list list;
    } listed[1 << DC_LISTED_BITS];
};

/* Marks the sample's variables in an array of DC_VARIABLES. */
void dc_note_variables(bool *variables, const struct dc_pmu_sample *sample);
/* True if a capture with these variables has a column for the metric. */
bool dc_is_shown(const struct dc_metric *metric, const bool *variables);

/* Returns false on failure. */
bool dc_meter_open(struct dc_meter *meter, const struct dc_catalog *catalog, const bool *variables);
void dc_meter_measure(struct dc_meter *meter, const struct dc_samples *samples);
/* The list is valid until the next call. */
const struct dc_row_list *dc_meter_list(struct dc_meter *meter, struct dc_row_set rows);
/* Returns the count of metrics if it has none of this name. */
size_t dc_meter_find(const struct dc_meter *meter, const char *name);
void dc_meter_free(struct dc_meter *meter);

#endif
