/* Parquet's page headers and footer. Each number in metadata.c is the id of a field in the format's
 * parquet.thrift, whose name stands beside it. */
#ifndef PARQUET_METADATA_H
#define PARQUET_METADATA_H

#include "bounds.h"
#include "encodings.h"

struct page {
    bool is_dictionary;
    enum encoding encoding;
    size_t count; /* of rows, or of the dictionary's entries */
    size_t plain_bytes, compressed_bytes;
};

struct chunk {
    enum encoding encoding;
    uint64_t offset, data_offset; /* in the file; they differ if a dictionary comes first */
    uint64_t plain_bytes, compressed_bytes;
    struct bounds bounds; /* valid until the column is emptied */
};

void put_page_header(struct buffer *out, struct page page);

/* A row group is described by its start, a chunk for each column, and its end. */
void put_row_group_start(struct buffer *out, size_t column_count);
void put_chunk(struct buffer *out, const struct column *column, const struct chunk *chunk);
void put_row_group_end(struct buffer *out, size_t rows, uint64_t plain_bytes);

/* The footer is its start, the descriptions of the row groups, and its end. */
void put_footer_start(struct buffer *out, const struct dc_typed_table *table,
                      const struct column *columns, uint64_t rows, size_t row_groups);
void put_footer_end(struct buffer *out, const struct dc_typed_table *table);

#endif
