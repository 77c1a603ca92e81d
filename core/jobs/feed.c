#include "feed.h"

#include "result_rows.h"

struct feed {
    struct dc_result *result;
    struct dc_sink *const *sinks;
    size_t sink_count;
    size_t offered_count;
    uint32_t takers[DC_MAX_TABLES]; /* a bit for each sink, by the index of the table */
};

static void offer_tables(struct feed *feed, size_t count)
{
    const struct dc_result *result = feed->result;
    for (; feed->offered_count < count && feed->offered_count < result->table_count;
         feed->offered_count++) {
        const struct dc_table *table = result->tables[feed->offered_count];
        for (size_t index = 0; index < feed->sink_count && !result->model.error.failed; index++) {
            struct dc_sink *sink = feed->sinks[index];
            if (sink && table->column_count &&
                (!table->is_internal || sink->takes_internal_tables) &&
                sink->open_table(sink, table))
                feed->takers[table->index] |= 1U << index;
        }
    }
}

static void feed_rows(struct feed *feed, struct dc_message *message)
{
    struct dc_error *error = &feed->result->model.error;
    const struct dc_result_rows rows = dc_read_result_rows(feed->result, message);
    const struct dc_columns **parts = dc_allocate(error, rows.batch.part_count * sizeof(void *));
    offer_tables(feed, rows.table_count);
    for (size_t sink = 0; sink < feed->sink_count && !error->failed; sink++) {
        struct dc_row_batch taken = {sizeof taken, parts};
        for (size_t index = 0; index < rows.batch.part_count; index++) {
            if (feed->takers[rows.batch.parts[index]->table->index] >> sink & 1)
                parts[taken.part_count++] = rows.batch.parts[index];
        }
        if (taken.part_count)
            dc_sink_take(feed->sinks[sink], error, &taken);
    }
    free((void *)parts);
}

bool dc_feed_sinks(struct dc_runner *runner, struct dc_result *result, struct dc_sink *const *sinks,
                   size_t count)
{
    struct dc_error *error = &result->model.error;
    struct feed feed = {result, sinks, count};
    for (struct dc_message *rows; !error->failed && (rows = dc_runner_next_rows(runner));) {
        feed_rows(&feed, rows);
        free(rows);
    }
    if (!result->is_whole)
        dc_fail(error, "the work on it was stopped");
    offer_tables(&feed, result->table_count);
    const struct dc_overview overview = dc_model_overview(&result->model);
    for (size_t index = 0; index < count; index++) {
        if (sinks[index] && sinks[index]->finish && !error->failed)
            sinks[index]->finish(sinks[index], &overview);
    }
    for (size_t index = 0; index < count; index++)
        dc_sink_free(sinks[index]);
    return !error->failed;
}
