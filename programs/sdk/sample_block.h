/* A block of samples, from which the SDK's files take their lines. The decoders emit a block's raw
 * rows and then its metrics, which may come in another batch, so both are copied to here. */
#ifndef SDK_SAMPLE_BLOCK_H
#define SDK_SAMPLE_BLOCK_H

#include "block.h"

enum { COUNTERS = 8 };

struct held_column {
    dc_block_column values; /* 0 for an empty cell */
    struct dc_row_set present;
    enum dc_type type;
    bool is_constant;
};

/* It starts zeroed. */
struct sample_block {
    const struct dc_table *raw, *metrics;
    struct held_column *columns;  /* of the raw table, and then of the metrics */
    struct held_column *counters; /* among those: the pairs of event and count */
    size_t count, half_count;     /* of samples, and of the halves in the rows after them */
    struct dc_row_set trusted;

    /* Columns that only the SDK has. */
    struct held_column nothing, bus_latency_ns;
    struct held_column marker_changes; /* the markers of the next sample above its own */
};

/* Returns false if the tables are not a decoder's raw table and metrics, or on failure. */
bool sample_block_open(struct sample_block *block, struct dc_error *error,
                       const struct dc_table *raw, const struct dc_table *metrics);
/* Of the raw table, or else of the metrics, or else `nothing`. */
struct held_column *column_named(struct sample_block *block, const char *name);

/* Takes the raw rows or their metrics. */
void sample_block_take(struct sample_block *block, struct dc_error *error,
                       const struct dc_columns *part);
/* Takes the metrics of halves, and gives each the raw row of the sample in `parents`. */
void sample_block_take_halves(struct sample_block *block, const struct dc_columns *part,
                              const uint16_t *parents);
/* Sorts each row's counters by event, and works out the rest. */
void sample_block_complete(struct sample_block *block, uint64_t next_markers);

/* The cell as a number: seconds for DC_SECONDS, and 0 if it is empty. */
static inline double number_at(const struct held_column *column, size_t row)
{
    return dc_number_of(column->type, dc_uint(column->values[row]));
}

#endif
