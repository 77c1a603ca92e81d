/* A sink takes rows. It is the one way in which rows leave a model: the host wraps each analysis
 * and exporter in a sink, our exporters are each built around one, and a program can add its own.
 * A sink records its failure in the error that it was made with. */
#ifndef DC_SINK_H
#define DC_SINK_H

#include "error.h"
#include "interval.h"
#include "row.h"

#include <stdlib.h>

struct dc_sink {
    /* Returns whether it takes this table's rows. */
    bool (*open_table)(struct dc_sink *, const struct dc_table *);
    /* The simple way to take rows. NULL if the sink has `take_batch`. */
    void (*write_row)(struct dc_sink *, const struct dc_table *, const struct dc_cell *row);
    /* May be NULL. It is only called if nothing has failed. */
    void (*finish)(struct dc_sink *, const struct dc_overview *);
    /* NULL for a sink that is one block from malloc. */
    void (*free)(struct dc_sink *);
    bool takes_internal_tables;
    /* May be NULL. While a log is followed, it writes out what it has buffered. */
    void (*flush)(struct dc_sink *);
    /* Takes rows as columns. The batch has only the parts that are for this sink. */
    void (*take_batch)(struct dc_sink *, const struct dc_row_batch *);
    /* May be NULL. This is `encode_batch` of plugin.h, and must not use the sink's error. */
    void (*encode_batch)(struct dc_sink *, const struct dc_row_batch *);
};

/* Gives the batch to the sink, in whichever way that takes it. */
void dc_sink_take(struct dc_sink *sink, const struct dc_error *error,
                  const struct dc_row_batch *batch);

struct dc_row_in_batch {
    uint16_t part, row;
};

/* Lists the batch's rows in their order, for which `order` has room for DC_MAX_BATCH_ROWS. Returns
 * their number. */
size_t dc_list_rows(struct dc_row_in_batch *order, const struct dc_row_batch *batch);

/* Turns a batch into rows, and gives them to `take` in order, some at a time, until `error`
 * fails. */
void dc_give_as_rows(const struct dc_row_batch *batch, const struct dc_error *error,
                     void (*take)(void *context, const struct dc_row *rows, size_t count),
                     void *context);

/* Takes NULL. */
static inline void dc_sink_free(struct dc_sink *sink)
{
    if (sink && sink->free)
        sink->free(sink);
    else
        free(sink);
}

#endif
