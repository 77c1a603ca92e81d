/* CSV text as rows of trimmed cells, split by libcsv. Rows with nothing in them are left out. */
#ifndef DC_GRID_H
#define DC_GRID_H

#include "error.h"

#include <stdint.h>

struct dc_grid_row {
    uint32_t first_cell, width, line;
};

struct dc_grid {
    char *text;
    uint32_t *cells; /* offsets into text */
    struct dc_grid_row *rows;
    size_t text_length, cell_count, row_count;
    size_t text_capacity, cell_capacity, row_capacity;
    uint32_t open_quote_line; /* of a quote that is never closed, or 0 */
};

/* Splits the text at the separator under which it makes most sense. `fit` says how well a grid fits
 * what the caller expects, from 0 for not at all. If none fits, the grid is empty. */
bool dc_grid_parse(struct dc_grid *grid, struct dc_error *error, const char *text,
                   size_t (*fit)(const struct dc_grid *, const void *context), const void *context);
/* "" beyond the row's width. */
const char *dc_grid_cell(const struct dc_grid *grid, size_t row, size_t column);
void dc_grid_free(struct dc_grid *grid);

#endif
