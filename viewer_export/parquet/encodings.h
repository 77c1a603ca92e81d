/* The ways in which a page spells its values, as Parquet's Encodings.md gives them. */
#ifndef PARQUET_ENCODINGS_H
#define PARQUET_ENCODINGS_H

#include "buffer.h"

enum encoding { PLAIN = 0, RLE = 3, DELTA_BINARY_PACKED = 5, RLE_DICTIONARY = 8 };

/* RLE: which rows have a value. */
void encode_levels(struct buffer *out, const uint64_t *validity, size_t rows, size_t present);

void encode_plain(struct buffer *buffer, const uint64_t *values, size_t count);
/* The next two need at least one value. */
void encode_deltas(struct buffer *out, const uint64_t *values, size_t count);
/* RLE_DICTIONARY: places in a dictionary of `entry_count` entries. */
void encode_indexes(struct buffer *out, const uint64_t *indexes, size_t count, size_t entry_count);

#endif
