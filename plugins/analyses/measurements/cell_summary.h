/* The table cell_summary: the signal of each cell, from cell_measurements. */
#ifndef MEASUREMENTS_CELL_SUMMARY_H
#define MEASUREMENTS_CELL_SUMMARY_H

#include "groups.h"
#include "source.h"

struct cell_summary {
    struct source source;
    struct dc_table *table;
    struct groups cells;
};

/* Returns whether it takes the rows of that table. */
bool open_for_cell_summary(struct cell_summary *summary, struct dc_host *host,
                           const struct dc_table *table);
void add_measurement(struct cell_summary *summary, struct source_row row);
void emit_cell_summary(struct cell_summary *summary);

#endif
