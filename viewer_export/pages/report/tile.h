/* A tile is some rows of cells, packed column by column. page/tile.js unpacks it.
 *
 * Each row belongs to a strip, such as the spans of one event in one thread. A cell is predicted to
 * repeat the cell of its column in the last row of its strip, and only what differs is stored. Each
 * tile starts with all predictions empty, so that it can be read alone.
 *
 * A tile is its number of rows, its number of columns, the bytes of each column, and then the
 * columns. All numbers are LEB128. A column is a sequence of these tokens:
 *
 *     2 z + 1     the last integer of the strip, plus the difference whose zigzag code is z
 *     0           an empty cell
 *     2           a length, and that many bytes of text
 *     4           a double, in 8 little-endian bytes
 *     2 n + 4     n cells that are as predicted
 *
 * In a tile of one strip, the cells 7, 7, 7, 5 and an empty one so become 29, 8, 7 and 0. Column 0
 * holds the strips, and is itself predicted from the row before. An integer that a double could not
 * hold is stored as text, so that the page shows all its digits. */
#ifndef DC_TILE_H
#define DC_TILE_H

#include "error.h"
#include "row.h"

#include <math.h>

enum dc_packed_as { DC_AS_EMPTY, DC_AS_INTEGER, DC_AS_DOUBLE, DC_AS_DIGITS, DC_AS_TEXT };

struct dc_prediction {
    int64_t value;   /* the bits of a number, or where a text stands in its column */
    uint32_t length; /* of a text */
    enum dc_packed_as form;
};

struct dc_packed_column {
    uint8_t *bytes;
    size_t length, capacity;
    uint64_t repeats; /* that are not written yet */
};

/* A row that is being added: its strip, and where its cells stand in the arrays. */
struct dc_tile_row {
    uint32_t strip, index;
};

struct dc_tile {
    struct dc_error *error;
    size_t column_count, row_count, text_bytes;
    struct dc_packed_column *columns;
    struct dc_prediction *predictions; /* strip by strip */
    size_t strip_count, strip_capacity;

    const struct dc_tile_row *new_rows;
    size_t new_row_count, next_column;
    bool is_one_run; /* the new rows are of one strip, and neighbours in the arrays */
};

/* The most that a cell of DC_BYTES adds to `text_bytes`. */
enum { DC_MOST_SHOWN_BYTES = 64, DC_TILE_BYTES_TEXT = 2 * DC_MOST_SHOWN_BYTES + 3 };

/* `column_count` is without the column of strips. */
void dc_tile_open(struct dc_tile *tile, struct dc_error *error, size_t column_count);
/* Adds 1 to DC_MAX_ARRAY_ROWS rows, whose indexes rise. If this succeeds, a put call must follow
 * for each column. An array of numbers with no validity has no empty cell. */
bool dc_tile_begin_rows(struct dc_tile *tile, const struct dc_tile_row *rows, size_t count);
void dc_tile_put_integers(struct dc_tile *tile, const struct dc_array *array);
/* Stores each value times `scale` as an integer, rounded as in the CSV files. A scale of 0 keeps
 * all the digits. */
void dc_tile_put_reals(struct dc_tile *tile, const struct dc_array *array, double scale);
/* Bytes are stored as the hex digits of their start. */
void dc_tile_put_data(struct dc_tile *tile, const struct dc_array *array, enum dc_type type);
/* For a column whose cells are all empty. */
void dc_tile_put_nothing(struct dc_tile *tile);
/* Packs the rows into a buffer that grows as needed, and returns their length, or 0 on failure. The
 * tile is then empty again. */
size_t dc_tile_pack(struct dc_tile *tile, uint8_t **buffer, size_t *capacity);
void dc_tile_close(struct dc_tile *tile);

#endif
