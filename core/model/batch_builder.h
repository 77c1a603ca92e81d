/* Gathers the rows that a stage emits into a batch of columns (diagconv/columns.h). A batch holds
 * its own copy of every cell, so the plugin can go on at once. Text is made printable here, and
 * what no output can write becomes an empty cell.
 *
 * A batch has a part for each table that it has rows of. A part has a fixed room, which follows
 * how many rows its table has lately had in a batch. A table gets a further part if one is full, or
 * if its rows enter or leave --window, so that an exporter can be given whole parts. */
#ifndef DC_BATCH_BUILDER_H
#define DC_BATCH_BUILDER_H

#include "dictionary.h"
#include "table.h"

#include <stdatomic.h>

enum { DC_MOST_BATCH_PARTS = 256 };

struct dc_batch_part {
    struct dc_columns columns; /* first, so that it leads back here */
    bool is_in_window;
    size_t most_rows;
    uint64_t *values, *validity; /* of one column after the other */
    size_t value_stride, validity_stride;
    struct dc_dictionary *dictionaries; /* one for each of the table's `data` columns */
    size_t dictionary_count;
};

struct dc_batch_builder {
    struct dc_batch_part *parts[DC_MOST_BATCH_PARTS];
    struct dc_batch_part *latest_parts[DC_MAX_TABLES]; /* by the index of their table */
    size_t part_count, row_count, data_bytes;
    char *memory; /* for the parts and their arrays */
    size_t used, capacity;
    bool has_rows_for_analysis;
    /* The memory of its last dictionaries, in reverse order, as the next ones will be alike. */
    struct {
        char *data;
        size_t capacity;
    } spares[32];
    size_t spare_count;

    struct dc_batch_pool *pool;
    const struct dc_stage *source;
    uint64_t most_products; /* as in that stage */
    atomic_uint users;
    struct dc_batch_builder *next;
};

/* The batches of one stage, which are used again and again. It starts zeroed. */
struct dc_batch_pool {
    struct dc_batch_builder *batches;
    uint8_t room_doublings[DC_MAX_TABLES]; /* of each table's next part */
};

/* An empty batch, with the caller as its user. NULL on failure. */
struct dc_batch_builder *dc_batch_pool_take(struct dc_batch_pool *pool, struct dc_error *error);
void dc_batch_pool_free(struct dc_batch_pool *pool);

/* These two return false if the batch is full, and the rows must wait for an empty one. */
bool dc_batch_add_row(struct dc_batch_builder *batch, struct dc_error *error, struct dc_row row,
                      bool is_in_window);
bool dc_batch_add_columns(struct dc_batch_builder *batch, struct dc_error *error,
                          const struct dc_columns *columns);
/* Completes the arrays, after the last row. */
void dc_batch_seal(struct dc_batch_builder *batch);

static inline void dc_batch_hold(struct dc_batch_builder *batch)
{
    atomic_fetch_add(&batch->users, 1);
}

static inline void dc_batch_release(struct dc_batch_builder *batch)
{
    atomic_fetch_sub(&batch->users, 1);
}

#endif
