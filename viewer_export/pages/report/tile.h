/* A tile is some rows of cells, packed column by column. page/data/tile.js unpacks it.
 *
 * A page that is opened from a file can load nothing but scripts, so a tile is made as JSON at
 * once. It is an array of its number of rows and then its columns, the first of which holds each
 * row's strip (lines.h). A column is an array of strings: which cells have a value, those values,
 * and the distinct texts, if any. The value of a text cell is the number of its text.
 *
 * The first two strings are numbers in base 64, with the lowest digit first. The digits are the
 * characters from > to ~ without the backslash, and so need no escapes.
 *
 *     for 64 rows      0 if all are empty; 1 if none is; else 2, and a bit for each in 11 digits
 *     for 64 values    a width, plus 16 if they are the bits of doubles; then in so many digits for
 *                      each value, how much it differs from the one before, in zigzag code
 *
 * The cells 7, 7, 5 and an empty one so become the digits 2 7 0 0 0 0 0 0 0 0 0 0 and 1 14 0 3. */
#ifndef DC_TILE_H
#define DC_TILE_H

#include "map.h"
#include "row.h"
#include "speller.h"

enum { DC_TILE_BLOCK = 64 };

struct dc_tile_column {
    double scale; /* as for dc_tile_put_reals */
    bool is_real;
    uint64_t latest;                 /* the last value of the last block */
    uint64_t waiting[DC_TILE_BLOCK]; /* the values of the next one */
    size_t waiting_count;
    struct dc_text_buffer digits, texts;
    struct dc_map text_numbers;
};

struct dc_tile {
    struct dc_error *error;
    struct dc_tile_column *columns;
    size_t column_count, row_count;
    uint64_t *validity; /* a word of each column for 64 rows, and then for the next 64 */
    size_t validity_capacity;
    size_t new_row_count, next_column;
};

/* A cell of DC_BYTES is stored as the hex digits of its start. */
enum { DC_MOST_SHOWN_BYTES = 64 };

/* `column_count` is without the column of strips. */
void dc_tile_open(struct dc_tile *tile, struct dc_error *error, size_t column_count);
/* Adds 1 to DC_MAX_ARRAY_ROWS rows. If this succeeds, a put call must follow for each column. An
 * array with no validity has no empty cell. */
bool dc_tile_begin_rows(struct dc_tile *tile, const uint64_t *strips, size_t count);
void dc_tile_put_integers(struct dc_tile *tile, const struct dc_array *array);
/* Stores each value times `scale` as an integer, rounded as in the CSV files. A scale of 0 keeps
 * all the digits. */
void dc_tile_put_reals(struct dc_tile *tile, const struct dc_array *array, double scale);
void dc_tile_put_data(struct dc_tile *tile, const struct dc_array *array, enum dc_type type);
/* Puts the tile's JSON in place of the buffer's text. The tile is then empty again. */
void dc_tile_pack(struct dc_tile *tile, struct dc_text_buffer *json);
void dc_tile_close(struct dc_tile *tile);

#endif
