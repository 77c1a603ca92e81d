/* The table `markers`: every marker in time order, run after run. */
#ifndef DC_MARKER_TABLE_H
#define DC_MARKER_TABLE_H

#include "runs.h"
#include "sorter.h"

struct dc_marker_table {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_gatherer *rows; /* NULL if no cells are needed */
    struct dc_sorter *sorter;
};

void dc_marker_table_open(struct dc_marker_table *markers, struct dc_host *host);
/* Call this before the first marker. */
void dc_marker_table_begin(struct dc_marker_table *markers);
void dc_marker_table_add(struct dc_marker_table *markers, const struct dc_runs *runs,
                         const struct dc_point *points, size_t count);
void dc_marker_table_emit(struct dc_marker_table *markers, const struct dc_runs *runs);
void dc_marker_table_close(struct dc_marker_table *markers);

#endif
