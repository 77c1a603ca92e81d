/* The cells of an array that have a value, 64 at a time. */
#ifndef DC_PRESENCE_H
#define DC_PRESENCE_H

#include "row.h"

/* The validity of up to 64 of the `left` rows from `first` on. */
static inline uint64_t dc_presence_from(const struct dc_array *array, size_t first, size_t left)
{
    uint64_t word = array->validity[first / 64] >> first % 64;
    if (first % 64 && first % 64 + left > 64)
        word |= array->validity[first / 64 + 1] << (64 - first % 64);
    return word & dc_rows_mask(left);
}

/* Puts the validity of `count` rows behind that of `held` others, in every `stride`th word. It may
 * overwrite one further word. */
static inline void dc_append_presence(uint64_t *words, size_t stride, size_t held,
                                      const uint64_t *validity, size_t count)
{
    const size_t shift = held % 64;
    words += held / 64 * stride;
    uint64_t carry = shift ? *words : 0;
    for (size_t word = 0; word * 64 < count; word++, words += stride) {
        *words = carry | validity[word] << shift;
        carry = validity[word] >> 1 >> (63 - shift);
    }
    *words = carry;
}

/* Copies the values of the first `count` rows without the empty cells, and returns their number. */
static inline size_t dc_copy_present(uint64_t *values, const struct dc_array *array, size_t count)
{
    uint64_t *out = values;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t rows = array->validity[first / 64];
        if (rows == UINT64_MAX)
            out = mempcpy(out, array->values + first, 64 * sizeof *out);
        for (rows = rows == UINT64_MAX ? 0 : rows; rows; rows &= rows - 1)
            *out++ = array->values[first + (size_t)__builtin_ctzll(rows)];
    }
    return (size_t)(out - values);
}

#endif
