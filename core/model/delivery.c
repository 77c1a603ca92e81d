#include "delivery.h"

static bool takes(const struct dc_connection *connection, const struct dc_batch_part *part)
{
    return connection->takes[part->columns.table->index] &&
           (part->is_in_window || dc_is_analysis(connection));
}

/* NULL if the sink takes no part of the batch. */
static const struct dc_table *first_taken(const struct dc_connection *connection,
                                          const struct dc_batch_builder *batch)
{
    for (size_t index = 0; index < batch->part_count; index++) {
        if (takes(connection, batch->parts[index]))
            return batch->parts[index]->columns.table;
    }
    return NULL;
}

/* `parts` has room for DC_MOST_BATCH_PARTS. */
static struct dc_row_batch pick_parts(const struct dc_columns **parts,
                                      const struct dc_connection *connection,
                                      const struct dc_batch_builder *batch, size_t slot)
{
    struct dc_row_batch taken = {sizeof taken, parts, .slot = slot};
    for (size_t index = 0; index < batch->part_count; index++) {
        if (takes(connection, batch->parts[index]))
            parts[taken.part_count++] = &batch->parts[index]->columns;
    }
    return taken;
}

static void give_batch(struct dc_connection *connection, const struct dc_batch_builder *batch,
                       size_t slot)
{
    const struct dc_columns *parts[DC_MOST_BATCH_PARTS];
    const struct dc_row_batch taken = pick_parts(parts, connection, batch, slot);
    if (!taken.part_count)
        return;
    connection->stage->most_products = batch->most_products;
    connection->is_busy = true;
    dc_sink_take(connection->sink, connection->stage->error, &taken);
    connection->is_busy = false;
}

/* ---- Exporters, and a program's sinks ---- */

static bool run_sinks(struct dc_queue *queue, void *message)
{
    struct dc_sink_queue *self = (struct dc_sink_queue *)queue;
    struct dc_batch_builder *batch = message;
    struct dc_visit visit = dc_heartbeat_enter(self->stage->heartbeat, NULL);
    for (struct dc_connection *each = self->delivery->connections; batch && each;
         each = each->next) {
        if (each->queue == self)
            give_batch(each, batch, queue->first);
    }
    if (batch)
        dc_batch_release(batch);
    else
        self->finish(self);
    dc_heartbeat_leave(visit);
    return !self->stage->error->failed;
}

_Static_assert(DC_QUEUE_CAPACITY <= DC_BATCH_SLOTS, "a place in the queue is a batch's slot");

static void encode_ahead(struct dc_queue *queue, void *message, size_t slot)
{
    const struct dc_sink_queue *self = (struct dc_sink_queue *)queue;
    const struct dc_columns *parts[DC_MOST_BATCH_PARTS];
    for (const struct dc_connection *each = self->delivery->connections; message && each;
         each = each->next) {
        if (each->queue == self && each->sink->encode_batch && first_taken(each, message)) {
            const struct dc_row_batch taken = pick_parts(parts, each, message, slot);
            each->sink->encode_batch(each->sink, &taken);
        }
    }
}

void dc_delivery_connect(struct dc_delivery *delivery, struct dc_connection *connection)
{
    if (connection->queue && connection->sink->encode_batch)
        connection->queue->queue.work_ahead = encode_ahead;
    connection->next = delivery->connections;
    delivery->connections = connection;
}

void dc_sink_queue_open(struct dc_sink_queue *self, struct dc_delivery *delivery,
                        struct dc_stage *stage, void (*finish)(struct dc_sink_queue *))
{
    *self = (struct dc_sink_queue){{run_sinks, DC_EXPORTING_DEPTH}, delivery, stage, finish};
}

void dc_sink_queue_finish(struct dc_sink_queue *self)
{
    dc_queue_post(&self->queue, NULL);
    dc_queues_hurry();
}

static void post_to_sinks(struct dc_sink_queue *self, struct dc_batch_builder *batch)
{
    dc_batch_hold(batch);
    if (!dc_queue_post(&self->queue, batch))
        dc_pass_on(&self->delivery->error, self->stage->error);
}

/* ---- Analyses ---- */

static void give_to_analysis(struct dc_delivery *delivery, struct dc_connection *analysis,
                             const struct dc_batch_builder *batch)
{
    if (analysis->is_busy || analysis->is_finished) {
        dc_fail(&delivery->error, "analyses take each other's tables in a circle, at table %s",
                first_taken(analysis, batch)->name);
        return;
    }
    give_batch(analysis, batch, 0);
    dc_pass_on(&delivery->error, analysis->stage->error);
}

static bool run_delivery(struct dc_queue *queue, void *message)
{
    struct dc_delivery *delivery = (struct dc_delivery *)queue;
    struct dc_batch_builder *batch = message;
    const struct dc_sink_queue *served = NULL; /* the sinks of one queue stand together */
    for (struct dc_connection *each = delivery->connections; each && !delivery->error.failed;
         each = each->next) {
        if (each->stage == batch->source || !first_taken(each, batch))
            continue;
        if (dc_is_analysis(each)) {
            give_to_analysis(delivery, each, batch);
        } else if (each->queue != served) {
            served = each->queue;
            post_to_sinks(each->queue, batch);
        }
    }
    dc_batch_release(batch);
    return !delivery->error.failed;
}

void dc_delivery_open(struct dc_delivery *delivery)
{
    *delivery = (struct dc_delivery){{run_delivery, DC_ANALYSES_DEPTH}};
}

void dc_deliver(struct dc_delivery *delivery, struct dc_batch_builder *batch,
                struct dc_error *error)
{
    bool is_well = batch->has_rows_for_analysis && !delivery->is_immediate
                       ? dc_queue_post(&delivery->queue, batch)
                       : dc_queue_post_cheap(&delivery->queue, batch);
    if (!is_well)
        dc_pass_on(error, &delivery->error);
}

void dc_delivery_settle(struct dc_delivery *delivery, struct dc_error *error)
{
    dc_queues_hurry();
    dc_queue_drain(&delivery->queue);
    for (const struct dc_connection *each = delivery->connections; each; each = each->next) {
        if (each->queue && !dc_queue_drain(&each->queue->queue))
            dc_pass_on(&delivery->error, each->stage->error);
    }
    dc_pass_on(error, &delivery->error);
}
