#include "alike_rows.h"

enum { SLOT_BITS = 11 };
_Static_assert(1 << SLOT_BITS > DC_MAX_ARRAY_ROWS, "a slot is always free");

static bool agree(const struct dc_array *const *arrays, size_t count, size_t a, size_t b)
{
    for (const struct dc_array *const *array = arrays; array < arrays + count; array++) {
        if ((*array)->values[a] != (*array)->values[b] ||
            ((*array)->empty_count && dc_is_present(*array, a) != dc_is_present(*array, b)))
            return false;
    }
    return true;
}

void dc_find_alike_rows(uint16_t *first_alike, const struct dc_columns *part, const int *columns,
                        size_t column_count)
{
    const struct dc_array *varying[DC_MAX_COLUMNS];
    size_t count = 0;
    for (const int *column = columns; column < columns + column_count; column++) {
        if (*column != DC_NO_COLUMN && !dc_is_constant(&part->arrays[*column], part->row_count))
            varying[count++] = &part->arrays[*column];
    }
    memset(first_alike, 0, part->row_count * sizeof *first_alike);
    if (!count)
        return;
    uint16_t slots[1 << SLOT_BITS] = {0}; /* a hash table of first rows, plus 1 */
    for (size_t row = 0; row < part->row_count; row++) {
        const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        uint64_t hash = 0;
        for (size_t index = 0; index < count; index++)
            hash = (hash + varying[index]->values[row]) * golden_ratio;
        size_t slot = hash >> (64 - SLOT_BITS);
        while (slots[slot] && !agree(varying, count, slots[slot] - 1U, row))
            slot = (slot + 1) % DC_COUNT(slots);
        if (!slots[slot])
            slots[slot] = (uint16_t)(row + 1);
        first_alike[row] = (uint16_t)(slots[slot] - 1);
    }
}
