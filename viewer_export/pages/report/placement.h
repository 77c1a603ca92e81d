/* Where the timeline draws some rows of a table: in which strip, and where on each axis. */
#ifndef DC_PLACEMENT_H
#define DC_PLACEMENT_H

#include "lines.h"

#define DC_MOST_POSITION (1LL << 60)

/* A bit for each row, as in the validity of an array. */
typedef uint64_t dc_row_set[DC_MAX_ARRAY_ROWS / 64];

struct dc_placement {
    struct dc_line *lines[DC_MAX_ARRAY_ROWS];
    uint64_t strips[DC_MAX_ARRAY_ROWS];
    dc_row_set trusted;
    dc_row_set unnamed; /* whose line does not tell their key cells in full */
    struct dc_axis_placement {
        dc_row_set known;
        /* All are 0 where the position is unknown. A start is within DC_MOST_POSITION of 0. On a
         * counter's axis it counts from the origin of the row's line, and `origins` has that. */
        uint64_t starts[DC_MAX_ARRAY_ROWS], lengths[DC_MAX_ARRAY_ROWS], origins[DC_MAX_ARRAY_ROWS];
    } axes[DC_AXIS_COUNT];
};

bool dc_has_axis(const struct dc_table *table, enum dc_axis axis);
/* An array of empty cells if the table has no such column. */
struct dc_array dc_role_array(const struct dc_columns *part, enum dc_role role, enum dc_axis axis);
/* Finds the rows whose cell of this role is empty, or has the text. */
void dc_find_rows_unless_other(dc_row_set rows, const struct dc_columns *part, enum dc_role role,
                               const char *text);

/* Also counts the rows into their lines and histograms. `first_row` is their place in the table. */
void dc_place_rows(struct dc_placement *placed, struct dc_lines *lines,
                   const struct dc_columns *part, uint64_t first_row);

#endif
