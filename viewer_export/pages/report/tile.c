#include "tile.h"

#include "hash.h"
#include "number.h"

#include <stdlib.h>

enum { EMPTY_TOKEN = 0, TEXT_TOKEN = 2, DOUBLE_TOKEN = 4 };
enum { VARINT_BYTES = 10, TOKEN_ROOM = 5 * VARINT_BYTES };

/* The difference of two integers below this is exact in a double. */
#define INTEGER_LIMIT (1LL << 52)

/* For values below 2^56. It takes no branch on their length, which would be hard to predict, and
 * overwrites eight bytes. */
DC_INLINE uint8_t *put_varint(uint8_t *out, uint64_t bits)
{
    unsigned last = (unsigned)(63 - __builtin_clzll(bits | 1)) * 37 >> 8; /* divides by 7 */
    /* Each step moves groups of bits apart, until every byte has seven. */
    bits += (bits & 0x00FFFFFFF0000000) * 15;
    bits += (bits & 0x0FFFC0000FFFC000) * 3;
    bits += bits & 0x3F803F803F803F80;
    bits |= 0x0080808080808080U >> (56 - 8 * last);
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; byte++)
        out[byte] = (uint8_t)(bits >> 8 * byte);
    return out + last + 1;
}

/* Returns the column's end with room for `length` bytes, or NULL. */
static uint8_t *room_in(struct dc_tile *tile, struct dc_packed_column *column, size_t length)
{
    uint8_t *bytes =
        dc_grow(tile->error, column->bytes, &column->capacity, column->length + length, 1);
    column->bytes = bytes ? bytes : column->bytes;
    return bytes ? bytes + column->length : NULL;
}

DC_INLINE uint8_t *put_repeats(uint8_t *out, uint64_t *repeats)
{
    uint64_t token = 2 * *repeats + DOUBLE_TOKEN;
    *out = (uint8_t)token;
    out = token < 0x80 ? out + (*repeats != 0) : put_varint(out, token);
    *repeats = 0;
    return out;
}

static uint8_t *put_text_token(uint8_t *out, const char *text, size_t length)
{
    return mempcpy(put_varint(put_varint(out, TEXT_TOKEN), length), text, length);
}

__attribute__((noinline)) static uint8_t *put_rare(uint8_t *out, enum dc_packed_as form,
                                                   int64_t value)
{
    if (form == DC_AS_DIGITS) {
        char digits[DC_NUMBER_BYTES];
        const struct dc_cell cell = dc_int(value);
        const char *end = dc_put_number(digits, &(struct dc_column){.type = DC_INT}, &cell);
        return put_text_token(out, digits, (size_t)(end - digits));
    }
    *out++ = DOUBLE_TOKEN;
    for (int shift = 0; shift < 64; shift += 8)
        *out++ = (uint8_t)((uint64_t)value >> shift);
    return out;
}

static inline int64_t last_integer(const struct dc_prediction *prediction)
{
    return prediction->form <= DC_AS_INTEGER ? prediction->value : 0;
}

DC_INLINE uint8_t *put_empty(uint8_t *out, uint64_t *repeats, struct dc_prediction *prediction)
{
    if (prediction->form == DC_AS_EMPTY) {
        ++*repeats;
        return out;
    }
    out = put_repeats(out, repeats);
    *out = EMPTY_TOKEN;
    /* The last integer stays, as the next one is likely to be near it. */
    *prediction = (struct dc_prediction){last_integer(prediction), 0, DC_AS_EMPTY};
    return out + 1;
}

DC_INLINE uint8_t *put_number(uint8_t *out, uint64_t *repeats, struct dc_prediction *prediction,
                              enum dc_packed_as form, int64_t value)
{
    if (prediction->form == form && prediction->value == value) {
        ++*repeats;
        return out;
    }
    out = put_repeats(out, repeats);
    if (form == DC_AS_INTEGER) {
        int64_t step = value - last_integer(prediction);
        out = put_varint(out, 2 * ((uint64_t)step << 1 ^ (step < 0 ? UINT64_MAX : 0)) + 1);
    } else {
        out = put_rare(out, form, value);
    }
    *prediction = (struct dc_prediction){value, 0, form};
    return out;
}

DC_INLINE uint8_t *put_cell(uint8_t *out, uint64_t *repeats, struct dc_prediction *prediction,
                            struct dc_cell cell, bool is_real, double scale)
{
    if (!is_real && cell.as.i < INTEGER_LIMIT && cell.as.i > -INTEGER_LIMIT)
        return put_number(out, repeats, prediction, DC_AS_INTEGER, cell.as.i);
    if (is_real && scale > 0 && fabs(cell.as.real * scale) < (double)(INTEGER_LIMIT - 1))
        return put_number(out, repeats, prediction, DC_AS_INTEGER, llrint(cell.as.real * scale));
    return put_number(out, repeats, prediction, is_real ? DC_AS_DOUBLE : DC_AS_DIGITS, cell.as.i);
}

DC_INLINE uint8_t *put_empties(uint8_t *out, uint64_t *repeats, struct dc_prediction *prediction,
                               size_t count)
{
    if (count) {
        out = put_empty(out, repeats, prediction);
        *repeats += count - 1;
    }
    return out;
}

/* It is inlined, for a loop of each kind of cell. */
DC_INLINE void put_numbers(struct dc_tile *tile, const uint64_t *values, const uint64_t *validity,
                           bool are_real, double scale)
{
    struct dc_prediction *const predictions = tile->predictions + tile->next_column;
    struct dc_packed_column *column = &tile->columns[tile->next_column++];
    const size_t stride = tile->column_count;
    const struct dc_tile_row *const rows = tile->new_rows;
    const size_t count = tile->new_row_count;
    uint8_t *out = room_in(tile, column, count * TOKEN_ROOM);
    if (!out)
        return;
    uint64_t repeats = column->repeats;
    if (tile->is_one_run) {
        /* Where events rotate, most cells are empty, so this goes from value to value. */
        struct dc_prediction prediction = predictions[rows->strip * stride];
        size_t next = rows->index;
        const size_t end = next + count;
        for (size_t first = next; first < end; first = (first | 63) + 1) {
            uint64_t present = (validity ? validity[first / 64] : UINT64_MAX) >> first % 64;
            for (present &= dc_rows_mask(end - first); present; present &= present - 1) {
                size_t index = first + (size_t)__builtin_ctzll(present);
                out = put_empties(out, &repeats, &prediction, index - next);
                out = put_cell(out, &repeats, &prediction, dc_uint(values[index]), are_real, scale);
                next = index + 1;
            }
        }
        out = put_empties(out, &repeats, &prediction, end - next);
        predictions[rows->strip * stride] = prediction;
    } else {
        for (const struct dc_tile_row *row = rows; row < rows + count; row++) {
            struct dc_prediction *prediction = &predictions[row->strip * stride];
            const struct dc_cell cell = dc_uint(values[row->index]);
            bool is_present = !validity || validity[row->index / 64] >> row->index % 64 & 1;
            out = is_present ? put_cell(out, &repeats, prediction, cell, are_real, scale)
                             : put_empty(out, &repeats, prediction);
        }
    }
    column->repeats = repeats;
    column->length = (size_t)(out - column->bytes);
}

void dc_tile_put_integers(struct dc_tile *tile, const struct dc_array *array)
{
    if (array->validity)
        put_numbers(tile, array->values, array->validity, false, 0);
    else
        put_numbers(tile, array->values, NULL, false, 0);
}

void dc_tile_put_reals(struct dc_tile *tile, const struct dc_array *array, double scale)
{
    put_numbers(tile, array->values, array->validity, true, scale);
}

void dc_tile_put_nothing(struct dc_tile *tile)
{
    static const uint64_t zeros[DC_MAX_ARRAY_ROWS];
    if (tile->columns[tile->next_column].length)
        dc_tile_put_integers(tile, &(struct dc_array){zeros, zeros});
    else /* it has had no value in this tile, so that every strip predicts an empty cell */
        tile->columns[tile->next_column++].repeats += tile->new_row_count;
}

static struct dc_cell in_hex(char *digits, struct dc_cell bytes)
{
    bool is_cut = bytes.length > DC_MOST_SHOWN_BYTES;
    char *end = dc_put_hex(digits, bytes.as.text, is_cut ? DC_MOST_SHOWN_BYTES : bytes.length);
    return dc_data(digits, (size_t)(stpcpy(end, is_cut ? "…" : "") - digits));
}

void dc_tile_put_data(struct dc_tile *tile, const struct dc_array *array, enum dc_type type)
{
    struct dc_prediction *const predictions = tile->predictions + tile->next_column;
    struct dc_packed_column *column = &tile->columns[tile->next_column++];
    for (const struct dc_tile_row *row = tile->new_rows; row < tile->new_rows + tile->new_row_count;
         row++) {
        struct dc_prediction *prediction = &predictions[row->strip * tile->column_count];
        struct dc_cell cell = dc_cell_at(array, row->index);
        char digits[DC_TILE_BYTES_TEXT + 1];
        if (type == DC_BYTES && cell.present)
            cell = in_hex(digits, cell);
        if (cell.present ? prediction->form == DC_AS_TEXT && prediction->length == cell.length &&
                               dc_are_bytes_equal(column->bytes + prediction->value, cell.as.text,
                                                  cell.length)
                         : prediction->form == DC_AS_EMPTY) {
            column->repeats++;
            continue;
        }
        uint8_t *out = room_in(tile, column, TOKEN_ROOM + (size_t)cell.length);
        if (!out)
            return;
        out = cell.present
                  ? put_text_token(put_repeats(out, &column->repeats), cell.as.text, cell.length)
                  : put_empty(out, &column->repeats, prediction);
        column->length = (size_t)(out - column->bytes);
        if (cell.present)
            *prediction = (struct dc_prediction){(int64_t)(column->length - cell.length),
                                                 cell.length, DC_AS_TEXT};
        tile->text_bytes += cell.length;
    }
}

void dc_tile_open(struct dc_tile *tile, struct dc_error *error, size_t column_count)
{
    *tile = (struct dc_tile){error};
    tile->columns = dc_allocate(error, (column_count + 1) * sizeof *tile->columns);
    tile->column_count = tile->columns ? column_count + 1 : 0;
}

static bool add_strips(struct dc_tile *tile, size_t count)
{
    size_t strip_bytes = tile->column_count * sizeof *tile->predictions;
    char *predictions =
        dc_grow(tile->error, tile->predictions, &tile->strip_capacity, count, strip_bytes);
    if (!predictions)
        return false;
    memset(predictions + tile->strip_count * strip_bytes, 0,
           (count - tile->strip_count) * strip_bytes);
    tile->predictions = (struct dc_prediction *)predictions;
    tile->strip_count = count;
    return true;
}

bool dc_tile_begin_rows(struct dc_tile *tile, const struct dc_tile_row *rows, size_t count)
{
    uint8_t *out = tile->error->failed ? NULL : room_in(tile, tile->columns, count * TOKEN_ROOM);
    bool is_one_strip = true;
    for (const struct dc_tile_row *row = rows; out && row < rows + count; row++) {
        is_one_strip &= row->strip == rows->strip;
        if (row->strip >= tile->strip_count && !add_strips(tile, row->strip + 1))
            return false;
        out =
            put_number(out, &tile->columns->repeats, tile->predictions, DC_AS_INTEGER, row->strip);
    }
    if (!out)
        return false;
    tile->columns->length = (size_t)(out - tile->columns->bytes);
    tile->row_count += count;
    tile->is_one_run = is_one_strip && rows[count - 1].index - rows->index == count - 1;
    tile->new_rows = rows;
    tile->new_row_count = count;
    tile->next_column = 1;
    return true;
}

size_t dc_tile_pack(struct dc_tile *tile, uint8_t **buffer, size_t *capacity)
{
    struct dc_packed_column *const end = tile->columns + tile->column_count;
    size_t room = (tile->column_count + 2) * VARINT_BYTES;
    for (struct dc_packed_column *column = tile->columns; column < end; column++) {
        uint8_t *out = room_in(tile, column, TOKEN_ROOM);
        if (!out)
            return 0;
        column->length = (size_t)(put_repeats(out, &column->repeats) - column->bytes);
        room += column->length;
    }
    uint8_t *packed = dc_grow(tile->error, *buffer, capacity, room, 1);
    if (!packed)
        return 0;
    *buffer = packed;
    uint8_t *out = put_varint(put_varint(packed, tile->row_count), tile->column_count);
    for (const struct dc_packed_column *column = tile->columns; column < end; column++)
        out = put_varint(out, column->length);
    for (struct dc_packed_column *column = tile->columns; column < end; column++) {
        out = mempcpy(out, column->bytes, column->length);
        column->length = 0;
    }
    tile->row_count = tile->text_bytes = tile->strip_count = 0;
    return (size_t)(out - packed);
}

void dc_tile_close(struct dc_tile *tile)
{
    for (size_t index = 0; index < tile->column_count; index++)
        free(tile->columns[index].bytes);
    free(tile->columns);
    free(tile->predictions);
}
