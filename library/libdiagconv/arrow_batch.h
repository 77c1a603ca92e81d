/* A table as an Arrow stream: its schema, and batches that a source of rows fills.
 *
 * The cells are copied once. The workers' batches are too small for data frames, their times are
 * nanoseconds, and a campaign's logs differ in their columns. */
#ifndef DC_ARROW_BATCH_H
#define DC_ARROW_BATCH_H

#include "typed_table.h"

#include <diagconv/diagconv.h>

/* Counters are signed, so that differences are right. A column with one of 2^63 or more has this
 * format instead, which keeps it exact. */
#define DC_UNSIGNED_FORMAT "L"

/* All its cells are empty until they are put. */
struct dc_arrow_column {
    uint64_t *validity;
    /* Of text and bytes: the offsets, so row n ends at values[n + 1]. NULL until a cell is put, as
     * many columns have none. */
    uint64_t *values;
    char *data;
    size_t data_bytes, data_capacity;
    const void *buffers[3];
};

struct dc_arrow_batch {
    struct dc_error *error;
    struct dc_arrow_column **columns;
    size_t row_count, data_bytes;
    size_t wanted_rows; /* there is room for DC_MAX_BATCH_ROWS more */
};

struct dc_stream {
    const struct diagconv_table *table;
    struct dc_error error;
    /* Adds rows while the batch wants them. Adding none ends the stream. */
    void (*fill)(struct dc_stream *, struct dc_arrow_batch *);
    void (*close)(struct dc_stream *);
    uint64_t given_rows;
};

const char *dc_arrow_format(enum dc_type type);
/* Releasing `out` closes the stream and frees it. */
void dc_stream_export(struct dc_stream *stream, struct ArrowArrayStream *out);

bool dc_arrow_wants_rows(const struct dc_arrow_batch *batch);
/* A column's texts must be put in the order of their rows. */
void dc_arrow_put_data(struct dc_arrow_batch *batch, size_t index, size_t row, struct dc_cell cell);
/* Takes the 64 bits of an integer or a real. */
void dc_arrow_put_number(struct dc_arrow_batch *batch, size_t index, size_t row,
                         struct dc_cell cell);
/* Puts a column of a part behind the batch's rows. */
void dc_arrow_put_column(struct dc_arrow_batch *batch, size_t index, const struct dc_columns *part,
                         size_t index_in_part);

#endif
