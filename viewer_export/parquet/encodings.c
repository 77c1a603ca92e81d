#include "encodings.h"

enum { BLOCK_VALUES = 256, MINIBLOCKS = 4, MINIBLOCK_VALUES = BLOCK_VALUES / MINIBLOCKS };

static unsigned width_of(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint8_t *put_word(uint8_t *out, uint64_t word)
{
    return mempcpy(out, &(uint64_t){htole64(word)}, sizeof word);
}

/* Gives each value `width` bits, filling each byte from its lowest bit, and pads with zeros to a
 * multiple of eight values. So 1, 2 and 3 in two bits are the bytes 00111001 and 00000000. */
static void pack_bits(struct buffer *buffer, const uint64_t *values, size_t count, unsigned width)
{
    size_t length = (count + 7) / 8 * width;
    uint8_t *out = width ? buffer_room(buffer, length + sizeof(uint64_t)) : NULL;
    if (!out)
        return;
    const uint8_t *end = out + length;
    uint64_t word = 0;
    unsigned filled = 0;
    for (size_t index = 0; index < count; index++) {
        word |= values[index] << filled;
        filled += width;
        if (filled >= 64) {
            out = put_word(out, word);
            filled -= 64;
            word = filled ? values[index] >> (width - filled) : 0;
        }
    }
    for (; out < end; word = 0)
        out = put_word(out, word);
    buffer->length += length;
}

/* Parquet's RLE is a sequence of runs, each of which repeats one byte or packs groups of eight
 * values. One run a page is enough here, as zstd finds the repeats in a packed one. */
static void put_repeated_run(struct buffer *out, size_t count, unsigned value)
{
    put_varint(out, count << 1);
    put_byte(out, value);
}

static void start_packed_run(struct buffer *out, size_t count)
{
    put_varint(out, (count + 7) / 8 << 1 | 1);
}

void encode_levels(struct buffer *out, const uint64_t *validity, size_t rows, size_t present)
{
    put_u32(out, 0); /* the length, which is known afterwards */
    size_t start = out->length;
    if (present == 0 || present == rows) {
        put_repeated_run(out, rows, present > 0);
    } else {
        start_packed_run(out, rows);
        encode_plain(out, validity, (rows + 63) / 64);
        out->length -= out->error->failed ? 0 : (63 - (rows + 63) % 64) / 8; /* its spare bytes */
    }
    uint32_t length = htole32((uint32_t)(out->length - start));
    if (!out->error->failed)
        memcpy(out->bytes + start - sizeof length, &length, sizeof length);
}

void encode_plain(struct buffer *buffer, const uint64_t *values, size_t count)
{
    uint8_t *out = buffer_room(buffer, count * sizeof *values);
    if (!out)
        return;
    for (size_t index = 0; index < count; index++)
        out = put_word(out, values[index]);
    buffer->length += count * sizeof *values;
}

void encode_indexes(struct buffer *out, const uint64_t *indexes, size_t count, size_t entry_count)
{
    unsigned width = width_of((entry_count - 1) | 1);
    put_byte(out, width);
    if (entry_count == 1) {
        put_repeated_run(out, count, 0);
    } else {
        start_packed_run(out, count);
        pack_bits(out, indexes, count, width);
    }
}

/* Writes the `count` steps that follow values[0]. A block holds its least step, and then by how
 * much each step exceeds that, in as few bits as its miniblock needs. For 100, 107, 112 and 120 the
 * steps are 7, 5 and 8, so it holds 5, and then 2, 0 and 3 in two bits each. Steps wrap around at
 * 2^64. */
static void put_delta_block(struct buffer *out, const uint64_t *values, size_t count)
{
    int64_t least = INT64_MAX;
    for (size_t index = 0; index < count; index++) {
        int64_t step = (int64_t)(values[index + 1] - values[index]);
        least = step < least ? step : least;
    }
    uint64_t excess[BLOCK_VALUES];
    for (size_t index = 0; index < count; index++)
        excess[index] = values[index + 1] - values[index] - (uint64_t)least;
    memset(excess + count, 0, (BLOCK_VALUES - count) * sizeof *excess);

    uint8_t widths[MINIBLOCKS];
    for (size_t mini = 0; mini < MINIBLOCKS; mini++) {
        uint64_t bits = 0;
        for (size_t index = 0; index < MINIBLOCK_VALUES; index++)
            bits |= excess[mini * MINIBLOCK_VALUES + index];
        widths[mini] = (uint8_t)width_of(bits);
    }
    put_zigzag(out, least);
    put_bytes(out, widths, sizeof widths);
    for (size_t mini = 0; mini < MINIBLOCKS; mini++)
        pack_bits(out, excess + mini * MINIBLOCK_VALUES, MINIBLOCK_VALUES, widths[mini]);
}

void encode_deltas(struct buffer *out, const uint64_t *values, size_t count)
{
    put_varint(out, BLOCK_VALUES);
    put_varint(out, MINIBLOCKS);
    put_varint(out, count);
    put_zigzag(out, (int64_t)values[0]);
    for (size_t first = 0; first + 1 < count; first += BLOCK_VALUES) {
        size_t left = count - 1 - first;
        put_delta_block(out, values + first, left < BLOCK_VALUES ? left : BLOCK_VALUES);
    }
}
