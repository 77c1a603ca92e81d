/* A held block is its count of rows, and then for each column its least value, a width in bytes,
 * and each value less the least in that width. So a constant column takes 9 bytes, and the values
 * 1000, 1003 and 1001 become 1000, 1 and the bytes 0, 3 and 1. */
#include "block.h"

#include "plugin_support.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a value starts with its low bytes");

_Static_assert(DC_MOST_BLOCK_COLUMNS * sizeof(dc_block_column) <= DC_MAX_ITEM,
               "a block is an item");

/* Each value is stored and loaded as a whole word, which overlaps the values after it. */
enum { WORD = sizeof(uint64_t) };

static uint8_t *pack(uint8_t *restrict out, const uint64_t *values, size_t count)
{
    int64_t least = (int64_t)values[0];
    int64_t most = least;
    const bool is_constant = dc_is_constant(&(struct dc_array){values}, count);
    for (size_t row = 1; row < count && !is_constant; row++) {
        const int64_t value = (int64_t)values[row];
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    const uint64_t range = (uint64_t)most - (uint64_t)least;
    const size_t width = range ? WORD - (size_t)__builtin_clzll(range) / 8 : 0;
    out = mempcpy(out, &least, WORD);
    *out++ = (uint8_t)width;
    for (size_t row = 0; row < count && width; row++)
        memcpy(out + row * width, &(uint64_t){values[row] - (uint64_t)least}, WORD);
    return out + count * width;
}

static const uint8_t *unpack(uint64_t *restrict values, const uint8_t *in, size_t count)
{
    uint64_t least = 0;
    memcpy(&least, in, WORD);
    const size_t width = in[WORD];
    in += WORD + 1;
    for (size_t row = 0; row < count && !width; row++)
        values[row] = least;
    for (size_t row = 0; row < count && width; row++) {
        uint64_t word = 0;
        memcpy(&word, in + row * width, WORD);
        values[row] = least + (word & dc_rows_mask(8 * width));
    }
    return in + count * width;
}

void dc_hold_block(struct dc_spool *spool, dc_block_column *columns, size_t column_count,
                   size_t row_count)
{
    if (!row_count)
        return;
    uint8_t bytes[DC_MOST_BLOCK_COLUMNS * sizeof *columns];
    uint8_t *out = mempcpy(bytes, &row_count, sizeof row_count);
    for (size_t column = 0; column < column_count; column++)
        out = pack(out, columns[column], row_count);
    memset(out, 0, WORD);
    dc_spool_append(spool, &(struct dc_key){{0}}, bytes, (size_t)(out - bytes) + WORD);
}

size_t dc_next_block(struct dc_spool *spool, dc_block_column *columns, size_t column_count)
{
    struct dc_item item;
    if (!dc_spool_next(spool, &item))
        return 0;
    const size_t row_count = *(const size_t *)item.data;
    const uint8_t *in = (const uint8_t *)item.data + sizeof row_count;
    for (size_t column = 0; column < column_count; column++)
        in = unpack(columns[column], in, row_count);
    return row_count;
}

void dc_list_row_set(struct dc_row_list *list, struct dc_row_set set)
{
    size_t count = 0;
    for (unsigned first = 0; first < DC_BLOCK_ROWS; first += 64) {
        uint64_t rows = set.words[first / 64];
        if (rows == UINT64_MAX) { /* the usual case, which the compiler does 8 rows at a time */
            for (unsigned bit = 0; bit < 64; bit++)
                list->rows[count++] = (uint16_t)(first + bit);
            continue;
        }
        for (; rows; rows &= rows - 1)
            list->rows[count++] = (uint16_t)(first + (unsigned)__builtin_ctzll(rows));
    }
    list->count = count;
}

struct dc_row_set dc_rows_with_bits(const uint64_t *values, size_t row_count, uint64_t bits)
{
    if (dc_is_constant(&(struct dc_array){values}, row_count))
        return dc_first_rows(values[0] & bits ? row_count : 0);
    uint64_t borrows = 0; /* only 0 less 1 has the highest bit */
    for (size_t row = 0; row < row_count; row++)
        borrows |= (values[row] & bits) - 1;
    struct dc_row_set set = dc_first_rows(borrows >> 63 ? 0 : row_count);
    for (size_t row = 0; row < row_count && borrows >> 63; row++)
        dc_add_row_if(values[row] & bits, &set, row);
    return set;
}

/* Moves the listed rows together, in a copy. */
static void emit_listed(struct dc_host *host, const struct dc_table *table,
                        const struct dc_array *arrays, const struct dc_row_list *list)
{
    struct dc_array picked[DC_MAX_COLUMNS];
    struct {
        dc_block_column values;
        struct dc_row_set present;
    } *copies = dc_checked(host, malloc(table->column_count * sizeof *copies));
    for (size_t column = 0; copies && column < table->column_count; column++) {
        const struct dc_array *array = &arrays[column];
        copies[column].present = dc_first_rows(0);
        for (size_t row = 0; row < list->count && array->values; row++) {
            memcpy(&copies[column].values[row], &array->values[list->rows[row]], WORD);
            dc_add_row_if(!array->validity || dc_is_present(array, list->rows[row]),
                          &copies[column].present, row);
        }
        picked[column] = *array;
        picked[column].values = array->values ? copies[column].values : NULL;
        picked[column].validity = copies[column].present.words;
    }
    if (copies)
        host->emit_columns(host, &(struct dc_columns){table, list->count, picked});
    free(copies);
}

void dc_emit_block(struct dc_host *host, const struct dc_table *table,
                   const struct dc_array *arrays, struct dc_row_set rows)
{
    struct dc_row_list list;
    dc_list_row_set(&list, rows);
    if (!list.count || !host->wanted(host, table))
        return;
    if (list.rows[list.count - 1] == list.count - 1)
        host->emit_columns(host, &(struct dc_columns){table, list.count, arrays});
    else
        emit_listed(host, table, arrays, &list);
}
