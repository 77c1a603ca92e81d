/* Text always goes through a dictionary, and so do numbers that take few distinct values, such as a
 * thread's id. Other integers are mostly counters, so their steps are stored. Other doubles are
 * stored as they are: BYTE_STREAM_SPLIT would make them smaller, but fewer readers know it. */
#include "chunk.h"

#include <stdlib.h>

/* Compression takes much of the time, so its level is the lowest that still codes each byte by its
 * frequency. Where values do not recur, zstd also gets only a tiny table to look for repeats in. */
enum { ZSTD_LEVEL = 1, TINY_HASH_BITS = 6, LONGEST_MIN_MATCH = 7 };
/* A page that shrinks by less than a twelfth was not worth that. The column's next few then get a
 * level that codes no bytes, and is several times as quick. */
enum { LEAST_GAIN_DIVISOR = 12, HASTY_LEVEL = -1, HASTY_PAGES = 7 };
enum { MOST_DISTINCT_NUMBERS = 255, SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

void chunk_encoder_open(struct chunk_encoder *encoder, struct dc_error *error)
{
    *encoder =
        (struct chunk_encoder){dc_allocated(error, ZSTD_createCCtx()), {error}, {error}, {error}};
}

void chunk_encoder_close(struct chunk_encoder *encoder)
{
    ZSTD_freeCCtx(encoder->compressor);
    free(encoder->page.bytes);
    free(encoder->compressed.bytes);
    free(encoder->pages.bytes);
}

static void expect_repeats(struct chunk_encoder *encoder, bool are_likely, int level)
{
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_compressionLevel, level);
    /* 0 stands for what the level has. */
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_hashLog, are_likely ? 0 : TINY_HASH_BITS);
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_minMatch,
                           are_likely ? 0 : LONGEST_MIN_MATCH);
}

/* Compresses the encoder's page, and adds it to the chunk. */
static void end_page(struct chunk_encoder *encoder, struct chunk *chunk, struct page page)
{
    struct dc_error *error = encoder->page.error;
    size_t most = ZSTD_compressBound(encoder->page.length);
    uint8_t *compressed = buffer_room(&encoder->compressed, most);
    if (error->failed)
        return;
    page.plain_bytes = encoder->page.length;
    page.compressed_bytes = ZSTD_compress2(encoder->compressor, compressed, most,
                                           encoder->page.bytes, page.plain_bytes);
    if (ZSTD_isError(page.compressed_bytes)) {
        dc_fail(error, "zstd failed: %s", ZSTD_getErrorName(page.compressed_bytes));
        return;
    }
    encoder->page.length = 0;
    put_page_header(&encoder->pages, page);
    chunk->plain_bytes += encoder->pages.length - chunk->compressed_bytes + page.plain_bytes;
    put_bytes(&encoder->pages, compressed, page.compressed_bytes);
    chunk->compressed_bytes = encoder->pages.length;
}

/* ---- Dictionaries ---- */

struct distinct_numbers {
    uint64_t values[MOST_DISTINCT_NUMBERS];
    size_t count;
    uint8_t slots[SLOTS]; /* a hash table of one more than the index of each value */
};

/* MOST_DISTINCT_NUMBERS if the value is new, and there is no room for it. */
static size_t index_of(struct distinct_numbers *distinct, uint64_t value)
{
    size_t slot = value * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
    for (; distinct->slots[slot]; slot = (slot + 1) % SLOTS) {
        if (distinct->values[distinct->slots[slot] - 1] == value)
            return distinct->slots[slot] - 1U;
    }
    if (distinct->count == MOST_DISTINCT_NUMBERS)
        return MOST_DISTINCT_NUMBERS;
    distinct->values[distinct->count++] = value;
    distinct->slots[slot] = (uint8_t)distinct->count;
    return distinct->count - 1;
}

/* Returns false, with the values as they were, if too many of them differ. A single distinct
 * value needs no indexes. */
static bool replace_by_indexes(struct distinct_numbers *distinct, uint64_t *values, size_t count)
{
    /* Most numbers that do not count something never change at all. */
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) == 0) {
        index_of(distinct, values[0]);
        return true;
    }
    for (size_t done = 0; done < count; done++) {
        size_t index = index_of(distinct, values[done]);
        if (index == MOST_DISTINCT_NUMBERS) {
            while (done--)
                values[done] = distinct->values[values[done]];
            return false;
        }
        values[done] = index;
    }
    return true;
}

/* Ends the dictionary page that the encoder holds. Returns its count. */
static size_t end_dictionary(struct chunk_encoder *encoder, struct chunk *chunk, size_t count)
{
    expect_repeats(encoder, true, ZSTD_LEVEL);
    end_page(encoder, chunk, (struct page){true, PLAIN, count});
    chunk->encoding = RLE_DICTIONARY;
    chunk->data_offset += chunk->compressed_bytes;
    return count;
}

/* ---- Values ---- */

/* These two set the encoding and the bounds, and return the size of the dictionary, or 0. */
static size_t prepare_texts(struct chunk_encoder *encoder, struct chunk *chunk,
                            const struct dc_map *texts)
{
    for (const struct distinct_text *text = NULL; (text = dc_map_next(texts, text));) {
        put_u32(&encoder->page, text->length);
        put_bytes(&encoder->page, text_of(text).as.text, text->length);
    }
    chunk->bounds = bounds_of_texts(texts);
    return end_dictionary(encoder, chunk, dc_map_count(texts));
}

static size_t prepare_numbers(struct chunk_encoder *encoder, struct chunk *chunk,
                              struct column *column)
{
    const struct dc_column schema = *column->schema;
    bool is_double = physical_type_of(&schema) == DOUBLE;
    struct distinct_numbers distinct = {0};
    bool are_few = replace_by_indexes(&distinct, column->values, column->value_count);
    uint64_t *values = are_few ? distinct.values : column->values;
    size_t count = are_few ? distinct.count : column->value_count;
    dc_copy_as_written(values, values, count, &schema);
    chunk->bounds = bounds_of_numbers(&schema, values, count);
    chunk->encoding = is_double ? PLAIN : DELTA_BINARY_PACKED;
    if (!are_few)
        return 0;
    encode_plain(&encoder->page, values, count);
    return end_dictionary(encoder, chunk, count);
}

static void encode_values(struct buffer *page, enum encoding encoding, const struct column *column,
                          size_t entry_count)
{
    if (encoding == RLE_DICTIONARY)
        encode_indexes(page, column->values, column->value_count, entry_count);
    else if (encoding == DELTA_BINARY_PACKED)
        encode_deltas(page, column->values, column->value_count);
    else
        encode_plain(page, column->values, column->value_count);
}

struct chunk encode_chunk(struct chunk_encoder *encoder, struct column *column, uint64_t offset)
{
    struct chunk chunk = {PLAIN, offset, offset};
    size_t entry_count = 0;
    encoder->pages.length = 0;
    if (column->value_count && physical_type_of(column->schema) == BYTE_ARRAY)
        entry_count = prepare_texts(encoder, &chunk, &column->texts);
    else if (column->value_count)
        entry_count = prepare_numbers(encoder, &chunk, column);
    encode_levels(&encoder->page, column->validity, column->row_count, column->value_count);
    encode_values(&encoder->page, chunk.encoding, column, entry_count);
    bool is_position = column->schema->role == DC_START || column->schema->role == DC_END;
    expect_repeats(encoder, chunk.encoding != DELTA_BINARY_PACKED && !is_position,
                   column->hasty_pages ? HASTY_LEVEL : ZSTD_LEVEL);
    end_page(encoder, &chunk, (struct page){false, chunk.encoding, column->row_count});
    if (column->hasty_pages)
        column->hasty_pages--;
    else if (chunk.compressed_bytes > chunk.plain_bytes - chunk.plain_bytes / LEAST_GAIN_DIVISOR &&
             column->value_count > MOST_DISTINCT_NUMBERS && !entry_count)
        column->hasty_pages = HASTY_PAGES;
    return chunk;
}
