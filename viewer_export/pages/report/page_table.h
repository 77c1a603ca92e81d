/* One table, as the page holds it: its rows in tiles, a pyramid for each axis, and histograms.
 *
 * A tile of rows has a start and a length for each of the table's axes, as the timeline draws them,
 * and then the table's own columns. Those that hold a start, an end or a length are stored less
 * what the first columns say of them, which leaves the same number in row after row. A cell that
 * the name of the row's line tells, such as its thread, is stored as an empty one. */
#ifndef DC_PAGE_TABLE_H
#define DC_PAGE_TABLE_H

#include "lines.h"
#include "pyramid.h"

struct dc_row_tile {
    uint64_t number, first_row;
};

struct dc_page_table {
    struct dc_tile_store *store;
    const struct dc_table *table;
    struct dc_kept_column *columns;
    size_t column_count;
    struct dc_kept_column *series;
    size_t series_count;
    int utc_column;

    void *picked; /* room for the arrays of some of a part's rows */
    size_t picked_capacity;
    struct dc_lines lines;
    struct dc_pyramid pyramids[DC_AXIS_COUNT];
    struct dc_tile tile;
    struct dc_tile_group row_group, histogram_group;
    struct dc_row_tile *row_tiles;
    size_t row_tile_count, row_tile_capacity, most_rows_in_tile;
    uint64_t row_count, first_row_of_tile;
    size_t text_bytes;                 /* of the rows in the tile */
    size_t latest_place;               /* of its latest row, in the batch at hand */
    struct dc_interval utc_at_zero_us; /* as each row's time of day and time_s have it */
    uint32_t histogram_tile;
};

bool dc_page_shows(const struct dc_table *table);
/* Returns NULL on failure. `json_budget` is as for dc_lines_open. */
struct dc_page_table *dc_page_table_open(struct dc_tile_store *store, const struct dc_table *table,
                                         size_t *json_budget);
/* Adds some of the part's rows from `row` on, at most until the tile is full, and returns the next
 * one. A full tile must be ended before further rows are added. */
size_t dc_page_table_add(struct dc_page_table *self, const struct dc_columns *part, size_t row);
bool dc_page_table_is_full(const struct dc_page_table *self);
void dc_page_table_end_tile(struct dc_page_table *self);
/* Stores the last tiles. */
void dc_page_table_finish(struct dc_page_table *self);
/* Takes NULL. */
void dc_page_table_close(struct dc_page_table *self);

#endif
