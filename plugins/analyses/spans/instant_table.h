/* The table `instants`: the values of instant markers, as samples with a series for each event. */
#ifndef DC_INSTANT_TABLE_H
#define DC_INSTANT_TABLE_H

#include "runs.h"
#include "sorter.h"

struct dc_instant_table {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_sorter *sorter; /* NULL if the table is not wanted */
};

void dc_instant_table_open(struct dc_instant_table *instants, struct dc_host *host);
void dc_instant_table_add(struct dc_instant_table *instants, const struct dc_marker *marker);
void dc_instant_table_emit(struct dc_instant_table *instants, const struct dc_runs *runs);
void dc_instant_table_close(struct dc_instant_table *instants);

#endif
