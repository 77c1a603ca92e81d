/* The cells of one column, held back until their row group is written. */
#ifndef PARQUET_COLUMN_H
#define PARQUET_COLUMN_H

#include "buffer.h"
#include "typed_table.h"

enum physical_type { INT64 = 2, DOUBLE = 5, BYTE_ARRAY = 6 };

enum physical_type physical_type_of(const struct dc_column *column);

/* A distinct text or string of bytes. The bytes follow it, as its key in the map. */
struct distinct_text {
    uint32_t index, length;
};

static inline struct dc_cell text_of(const struct distinct_text *text)
{
    return dc_data(text + 1, text->length);
}

struct column {
    const struct dc_column *schema;
    uint64_t *validity; /* as in a dc_array */
    uint64_t *values;   /* for each cell that is not empty: its number, or the index of its text */
    size_t row_count, value_count;
    struct dc_map texts;
    unsigned hasty_pages; /* see chunk.c */
    bool is_unsigned;     /* as it has a counter of 2^63 or more. All others are signed */
};

enum { COLUMN_BYTES_PER_ROW = 1 + sizeof(uint64_t) };

bool column_reserve(struct column *column, struct dc_error *error, size_t rows);
/* Takes `count` cells of the array. The room must be reserved. */
void column_add_cells(struct column *column, struct dc_error *error, const struct dc_array *array,
                      size_t first, size_t count);
/* For a column that has one text in all its rows. It needs no room, as it is written as a count. */
void column_repeat_text(struct column *column, struct dc_error *error, struct dc_cell text,
                        size_t count);
/* Forgets the cells, and keeps the room. */
void column_empty(struct column *column);
/* Gives the room back too. The column can be used again. */
void column_release(struct column *column);

#endif
