#include "tile.h"

#include "json.h"
#include "presence.h"

#include <stdlib.h>

enum { NONE_PRESENT, ALL_PRESENT, SOME_PRESENT };
enum { DIGIT_BITS = 6, MOST_DIGITS = 11, AS_DOUBLES = 16 };

/* clang-format off */
#define DIGIT(n) ('>' + (n) + ('>' + (n) >= '\\'))
#define PAIR(low, high) {DIGIT(low), DIGIT(high)},
#define EIGHT(n, high) \
    PAIR(n, high) PAIR((n) + 1, high) PAIR((n) + 2, high) PAIR((n) + 3, high) \
    PAIR((n) + 4, high) PAIR((n) + 5, high) PAIR((n) + 6, high) PAIR((n) + 7, high)
#define ROW(high) \
    EIGHT(0, high) EIGHT(8, high) EIGHT(16, high) EIGHT(24, high) \
    EIGHT(32, high) EIGHT(40, high) EIGHT(48, high) EIGHT(56, high)
#define ROWS(n) \
    ROW(n) ROW((n) + 1) ROW((n) + 2) ROW((n) + 3) ROW((n) + 4) ROW((n) + 5) ROW((n) + 6) ROW((n) + 7)

static const char digit_pairs[1 << 2 * DIGIT_BITS][2] = {
    ROWS(0) ROWS(8) ROWS(16) ROWS(24) ROWS(32) ROWS(40) ROWS(48) ROWS(56)};
/* clang-format on */

/* ---- Blocks of values ---- */

/* It may overwrite one more byte. It is inlined, for a loop of each number of pairs. */
DC_INLINE char *put_in_pairs(char *out, const uint64_t *numbers, size_t count, size_t width,
                             size_t pairs)
{
    for (size_t index = 0; index < count; index++, out += width) {
        const uint64_t number = numbers[index];
        for (size_t pair = 0; pair < pairs; pair++)
            memcpy(out + 2 * pair,
                   digit_pairs[(number >> pair * 2 * DIGIT_BITS) % DC_COUNT(digit_pairs)], 2);
    }
    return out;
}

static char *put_numbers(char *out, const uint64_t *numbers, size_t count, size_t width)
{
    switch ((width + 1) / 2) {
    case 0:
        return out;
    case 1:
        return put_in_pairs(out, numbers, count, width, 1);
    case 2:
        return put_in_pairs(out, numbers, count, width, 2);
    case 3:
        return put_in_pairs(out, numbers, count, width, 3);
    default:
        return put_in_pairs(out, numbers, count, width, (width + 1) / 2);
    }
}

/* Returns false if one is 2^51 or more away from 0. Adding `shifter` rounds a smaller number, and
 * leaves it in the low bits. Unlike llrint, that is done for several numbers at once. */
static bool scale_to_integers(uint64_t *restrict integers, const uint64_t *reals, size_t count,
                              double scale)
{
    const struct dc_cell shifter = {.as.real = 0x1.8p52};
    uint64_t reach = 0;
    for (size_t index = 0; index < count; index++) {
        double shifted = 0;
        memcpy(&shifted, &reals[index], sizeof shifted);
        shifted = shifted * scale + shifter.as.real;
        memcpy(&integers[index], &shifted, sizeof shifted);
        integers[index] -= shifter.as.u;
        reach |= integers[index] + (1ULL << 51);
    }
    return scale > 0 && reach < 1ULL << 52;
}

/* Those that fit are still rounded, as the page would round a tie the other way. */
static void round_as_doubles(uint64_t *doubles, const uint64_t *reals, size_t count, double scale)
{
    for (size_t index = 0; index < count; index++) {
        struct dc_cell cell = dc_uint(reals[index]);
        if (scale > 0 && fabs(cell.as.real) * scale < 0x1p53)
            cell.as.real = (double)llrint(cell.as.real * scale) / scale;
        doubles[index] = cell.as.u;
    }
}

static void put_block(struct dc_tile *tile, struct dc_tile_column *column, const uint64_t *values,
                      size_t count)
{
    if (!count)
        return;
    uint64_t converted[DC_TILE_BLOCK];
    const bool are_doubles =
        column->is_real && !scale_to_integers(converted, values, count, column->scale);
    if (are_doubles)
        round_as_doubles(converted, values, count, column->scale);
    if (column->is_real)
        values = converted;

    uint64_t codes[DC_TILE_BLOCK];
    uint64_t step = values[0] - column->latest;
    uint64_t bits = codes[0] = step << 1 ^ (0 - (step >> 63));
    for (size_t index = 1; index < count; index++) {
        step = values[index] - values[index - 1];
        bits |= codes[index] = step << 1 ^ (0 - (step >> 63));
    }
    column->latest = values[count - 1];
    const size_t width = bits ? (size_t)(63 - __builtin_clzll(bits)) / DIGIT_BITS + 1 : 0;
    char *out = dc_text_buffer_room(&column->digits, tile->error, 1 + count * width);
    if (!out)
        return;
    *out = digit_pairs[width + (are_doubles ? AS_DOUBLES : 0)][0];
    column->digits.length += (size_t)(put_numbers(out + 1, codes, count, width) - out);
}

static void put_waiting(struct dc_tile *tile, struct dc_tile_column *column)
{
    if (column->waiting_count)
        put_block(tile, column, column->waiting, column->waiting_count);
    column->waiting_count = 0;
}

/* Blocks are always filled up, so that a tile does not depend on how its rows came in. */
static void put_values(struct dc_tile *tile, struct dc_tile_column *column, const uint64_t *values,
                       size_t count)
{
    for (size_t taken = 0; count; values += taken, count -= taken) {
        const size_t room = DC_TILE_BLOCK - column->waiting_count;
        taken = count < room ? count : room;
        if (taken == DC_TILE_BLOCK) {
            put_block(tile, column, values, taken);
            continue;
        }
        memcpy(column->waiting + column->waiting_count, values, taken * sizeof *values);
        column->waiting_count += taken;
        if (taken == room)
            put_waiting(tile, column);
    }
}

/* ---- Columns ---- */

/* Notes which cells of the next column have a value, and returns how many do. `*values` then leads
 * to those, which may have been copied to `room`. */
static size_t take_cells(struct dc_tile *tile, const struct dc_array *array,
                         const uint64_t **values, uint64_t *room)
{
    const size_t count = tile->new_row_count;
    uint64_t all[DC_MAX_ARRAY_ROWS / 64];
    uint64_t missing = 0;
    for (size_t word = 0; word * 64 < count; word++) {
        all[word] = dc_rows_mask(count - word * 64);
        missing |= array->validity ? array->validity[word] ^ all[word] : 0;
    }
    dc_append_presence(tile->validity + tile->next_column++, tile->column_count,
                       tile->row_count - count, missing ? array->validity : all, count);
    *values = missing ? room : array->values;
    return missing ? dc_copy_present(room, array, count) : count;
}

void dc_tile_put_integers(struct dc_tile *tile, const struct dc_array *array)
{
    struct dc_tile_column *column = &tile->columns[tile->next_column];
    uint64_t room[DC_MAX_ARRAY_ROWS];
    const uint64_t *values = NULL;
    size_t count = take_cells(tile, array, &values, room);
    put_values(tile, column, values, count);
}

void dc_tile_put_reals(struct dc_tile *tile, const struct dc_array *array, double scale)
{
    tile->columns[tile->next_column].is_real = true;
    tile->columns[tile->next_column].scale = scale;
    dc_tile_put_integers(tile, array);
}

static struct dc_cell in_hex(char *digits, struct dc_cell bytes)
{
    bool is_cut = bytes.length > DC_MOST_SHOWN_BYTES;
    char *end = dc_put_hex(digits, bytes.as.text, is_cut ? DC_MOST_SHOWN_BYTES : bytes.length);
    return dc_data(digits, (size_t)(stpcpy(end, is_cut ? "…" : "") - digits));
}

/* Texts are numbered from 1, as they first appear. */
static uint32_t number_of(struct dc_tile *tile, struct dc_tile_column *column, struct dc_cell text,
                          enum dc_type type)
{
    char digits[2 * DC_MOST_SHOWN_BYTES + sizeof "…"];
    if (type == DC_BYTES)
        text = in_hex(digits, text);
    struct dc_map *numbers = &column->text_numbers;
    uint32_t *number = dc_map_find(numbers, text.as.text, text.length);
    if (number)
        return *number;
    number =
        dc_allocated(tile->error, dc_map_add(numbers, text.as.text, text.length, sizeof *number));
    char *out = dc_text_buffer_room(&column->texts, tile->error,
                                    DC_JSON_GROWTH * (size_t)text.length + sizeof ",\"\"");
    if (!number || !out)
        return 1;
    column->texts.length +=
        (size_t)(stpcpy(dc_put_json_escaped(stpcpy(out, ",\""), text), "\"") - out);
    return *number = (uint32_t)dc_map_count(numbers);
}

void dc_tile_put_data(struct dc_tile *tile, const struct dc_array *array, enum dc_type type)
{
    struct dc_tile_column *column = &tile->columns[tile->next_column];
    uint64_t numbers[DC_MAX_ARRAY_ROWS];
    const uint64_t *entries = NULL;
    size_t count = take_cells(tile, array, &entries, numbers);
    uint32_t number_of_entry[DC_MAX_ARRAY_ROWS];
    memset(number_of_entry, 0, array->entry_count * sizeof *number_of_entry);
    for (size_t index = 0; index < count; index++) {
        uint32_t *number = &number_of_entry[entries[index]];
        if (!*number)
            *number = number_of(tile, column, dc_entry_at(array, entries[index]), type);
        numbers[index] = *number;
    }
    put_values(tile, column, numbers, count);
}

/* ---- Tiles ---- */

void dc_tile_open(struct dc_tile *tile, struct dc_error *error, size_t column_count)
{
    *tile = (struct dc_tile){error};
    tile->columns = dc_allocate(error, (column_count + 1) * sizeof *tile->columns);
    tile->column_count = tile->columns ? column_count + 1 : 0;
}

bool dc_tile_begin_rows(struct dc_tile *tile, const uint64_t *strips, size_t count)
{
    uint64_t *validity =
        dc_grow(tile->error, tile->validity, &tile->validity_capacity,
                ((tile->row_count + count) / 64 + 2) * tile->column_count, sizeof *validity);
    tile->validity = validity ? validity : tile->validity;
    if (!validity || tile->error->failed)
        return false;
    tile->row_count += count;
    tile->new_row_count = count;
    tile->next_column = 0;
    dc_tile_put_integers(tile, &(struct dc_array){strips});
    return true;
}

static char *put_validity(char *out, const struct dc_tile *tile, size_t column)
{
    for (size_t first = 0; first < tile->row_count; first += 64) {
        const uint64_t word = tile->validity[first / 64 * tile->column_count + column];
        const int form = !word                                           ? NONE_PRESENT
                         : word == dc_rows_mask(tile->row_count - first) ? ALL_PRESENT
                                                                         : SOME_PRESENT;
        *out++ = digit_pairs[form][0];
        if (form == SOME_PRESENT)
            out = put_numbers(out, &word, 1, MOST_DIGITS);
    }
    return out;
}

static char *move_text(char *out, struct dc_text_buffer *buffer)
{
    out = buffer->length ? mempcpy(out, buffer->text, buffer->length) : out;
    buffer->length = 0;
    return out;
}

void dc_tile_pack(struct dc_tile *tile, struct dc_text_buffer *json)
{
    size_t room = DC_NUMBER_BYTES;
    for (size_t index = 0; index < tile->column_count; index++) {
        struct dc_tile_column *column = &tile->columns[index];
        put_waiting(tile, column);
        room += sizeof ",[\"\",\"\"]" + (tile->row_count / 64 + 1) * (1 + MOST_DIGITS) +
                column->digits.length + column->texts.length;
    }
    json->length = 0;
    char *out = dc_text_buffer_room(json, tile->error, room);
    if (!out)
        return;
    out = dc_put_uint(stpcpy(out, "["), tile->row_count);
    for (size_t index = 0; index < tile->column_count; index++) {
        struct dc_tile_column *column = &tile->columns[index];
        out = stpcpy(put_validity(stpcpy(out, ",[\""), tile, index), "\",\"");
        out = stpcpy(move_text(stpcpy(move_text(out, &column->digits), "\""), &column->texts), "]");
        dc_map_clear(&column->text_numbers);
        column->latest = 0;
    }
    json->length = (size_t)(stpcpy(out, "]") - json->text);
    tile->row_count = 0;
}

void dc_tile_close(struct dc_tile *tile)
{
    for (size_t index = 0; index < tile->column_count; index++) {
        free(tile->columns[index].digits.text);
        free(tile->columns[index].texts.text);
        dc_map_clear(&tile->columns[index].text_numbers);
    }
    free(tile->columns);
    free(tile->validity);
}
