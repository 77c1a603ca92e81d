/* A row of one of our tables, read by the names of its columns. */
#ifndef SDK_ROW_H
#define SDK_ROW_H

#include "table.h"

struct row {
    const struct dc_table *table; /* may be NULL */
    const struct dc_cell *cells;
};

/* DC_NO_COLUMN if there is none. */
int column_named(const struct dc_table *table, const char *name);
/* An empty cell if there is no such column. Too slow for each sample. */
struct dc_cell cell_named(struct row row, const char *name);
/* Seconds for DC_SECONDS, and 0 for an empty cell. */
double number_at(struct row row, int column);
double number_named(struct row row, const char *name);

bool is_table(const struct dc_table *table, const char *name);
bool cell_is(struct dc_cell cell, const char *text);

#endif
