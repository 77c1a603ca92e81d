/* How a batch of rows gets to the sinks that take it.
 *
 * All batches of a model pass through one queue, in which the analyses take them. What an analysis
 * emits meanwhile is delivered on the spot. Then the batch goes on, without being copied, to the
 * queue of each exporter, or of each group of a program's sinks. So every sink sees the rows in one
 * and the same order, however many threads there are. A failure travels back up with the next
 * batch. */
#ifndef DC_DELIVERY_H
#define DC_DELIVERY_H

#include "queue.h"
#include "sink.h"
#include "stage.h"

/* What a model knows about one of its sinks. */
struct dc_connection {
    struct dc_sink *sink;
    struct dc_stage *stage;
    /* NULL for an analysis. That runs in the delivery's own queue, and also gets the rows outside
     * the window. */
    struct dc_sink_queue *queue;

    bool takes[DC_MAX_TABLES];
    bool is_busy, is_finished;
    struct dc_connection *next;
};

static inline bool dc_is_analysis(const struct dc_connection *connection)
{
    return !connection->queue;
}

/* The queue in which one or several sinks take their batches. */
struct dc_sink_queue {
    struct dc_queue queue;
    struct dc_delivery *delivery;
    struct dc_stage *stage;                 /* of its sinks */
    void (*finish)(struct dc_sink_queue *); /* for dc_sink_queue_finish */
};

struct dc_delivery {
    struct dc_queue queue;
    struct dc_error error; /* the first failure of a sink */
    struct dc_connection *connections;
    bool is_immediate; /* each batch is taken on the thread that delivers it */
};

void dc_delivery_open(struct dc_delivery *delivery);
void dc_delivery_connect(struct dc_delivery *delivery, struct dc_connection *connection);
/* Takes over the batch, until its count of users is 0 again. */
void dc_deliver(struct dc_delivery *delivery, struct dc_batch_builder *batch,
                struct dc_error *error);
/* Waits until all rows are taken, after which the sinks can be looked at and called. A sink's
 * failure goes to `error`. */
void dc_delivery_settle(struct dc_delivery *delivery, struct dc_error *error);

void dc_sink_queue_open(struct dc_sink_queue *self, struct dc_delivery *delivery,
                        struct dc_stage *stage, void (*finish)(struct dc_sink_queue *));
/* Has its `finish` called behind its last rows. dc_delivery_settle waits for that. */
void dc_sink_queue_finish(struct dc_sink_queue *self);

#endif
