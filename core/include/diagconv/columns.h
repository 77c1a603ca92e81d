/* Rows as columns, which is how they travel inside the host. `emit` and `take_rows` are the simple
 * way to give and take rows. A plugin that handles millions of them can use `emit_columns` and
 * `take_batch` with the structs of this header, and spare the host turning them around.
 *
 * The layout is Apache Arrow's. A column whose rows are "fft", an empty cell, "fir" and "fft" is
 *
 *     validity   binary 1101        offsets   0 3 6
 *     values     0 0 1 0            data      fftfir
 */
#ifndef DIAGCONV_COLUMNS_H
#define DIAGCONV_COLUMNS_H

#include "rows.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DC_MAX_ARRAY_ROWS 1024
#define DC_MAX_BATCH_ROWS 4096
#define DC_BATCH_SLOTS 16

/* The cells of one column. */
struct dc_array {
    /* For each row, the 64 bits of its number, or the index of its text or bytes in the dictionary.
     * An empty cell has 0. */
    const uint64_t *values;
    /* Row n has a value if bit n % 64 of word n / 64 is set. Bits after the last row are 0. */
    const uint64_t *validity;
    size_t empty_count;

    /* The dictionary of a DC_TEXT or DC_BYTES column, whose entry n is `data` from offsets[n] to
     * offsets[n + 1]. The host lists each text once. Other columns have no offsets. */
    const uint32_t *offsets;
    const char *data;
    size_t entry_count;
};

/* From 1 to DC_MAX_ARRAY_ROWS rows of one table. */
struct dc_columns {
    const struct dc_table *table;
    size_t row_count;
    const struct dc_array *arrays; /* one for each column */
    /* Where each row stands among all rows of its batch. These rise, and may skip numbers. */
    const uint16_t *places;
};

/* It is valid during the call only. The parts of one table stand in the order of their rows, so
 * only a taker that needs the order between tables looks at their places. */
struct dc_row_batch {
    size_t size;
    const struct dc_columns *const *parts;
    size_t part_count;
    /* Where to keep what `encode_batch` made of it: a number below DC_BATCH_SLOTS, which no other
     * batch has until this one is taken. */
    size_t slot;
};

static inline bool dc_is_present(const struct dc_array *array, size_t row)
{
    return array->validity[row / 64] >> row % 64 & 1;
}

static inline struct dc_cell dc_entry_at(const struct dc_array *array, size_t index)
{
    const uint32_t *offset = array->offsets + index;
    struct dc_cell cell = {{0}, offset[1] - offset[0], true};
    cell.as.text = array->data + offset[0];
    return cell;
}

static inline struct dc_cell dc_cell_at(const struct dc_array *array, size_t row)
{
    bool is_present = dc_is_present(array, row);
    return array->offsets && is_present ? dc_entry_at(array, array->values[row])
                                        : dc_uint_if(is_present, array->values[row]);
}

#ifdef __cplusplus
}
#endif

#endif
