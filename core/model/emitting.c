#include "emitting.h"

static bool is_under_window(struct dc_interval window, const struct dc_table *table)
{
    return !dc_is_all_time(window) && table->role_column[DC_START][DC_TIME] != DC_NO_COLUMN;
}

__attribute__((noinline)) static bool
is_in_window(struct dc_interval window, const struct dc_table *table, const struct dc_cell *cells)
{
    struct dc_extent time = dc_row_extent(table, cells, DC_TIME);
    return (time.start.present || time.end.present) &&
           dc_window_keeps(window, time.start.present ? time.start.as.i : INT64_MIN,
                           time.end.present ? time.end.as.i : INT64_MAX);
}

/* Returns false on failure. */
static bool start_next_batch(struct dc_stage *stage)
{
    dc_stage_flush(stage);
    if (!stage->error->failed)
        stage->batch = dc_batch_pool_take(&stage->batches, stage->error);
    return !stage->error->failed;
}

__attribute__((noinline)) static void add_row(struct dc_stage *stage, struct dc_row row,
                                              bool is_kept)
{
    while (!(stage->batch && dc_batch_add_row(stage->batch, stage->error, row, is_kept)) &&
           start_next_batch(stage))
        continue;
}

bool dc_stage_emit(struct dc_stage *stage, const struct dc_table *table,
                   const struct dc_cell *cells)
{
    if (!table || stage->error->failed)
        return false;
    dc_stage_count_products(stage, 1);
    bool is_kept =
        !is_under_window(stage->window, table) || is_in_window(stage->window, table, cells);
    stage->rows[table->index] += is_kept;
    if (is_kept ? table->is_taken : dc_declared(table)->has_analysis)
        add_row(stage, (struct dc_row){table, cells}, is_kept);
    return is_kept;
}

/* The window decides row by row. */
static void emit_each_row(struct dc_stage *stage, const struct dc_columns *columns)
{
    struct dc_cell cells[DC_MAX_COLUMNS];
    for (size_t row = 0; row < columns->row_count; row++) {
        for (size_t column = 0; column < columns->table->column_count; column++) {
            const struct dc_array *array = &columns->arrays[column];
            if (!array->values || (array->validity && !dc_is_present(array, row)))
                cells[column] = dc_text(NULL);
            else if (array->offsets)
                cells[column] = dc_entry_at(array, array->values[row]);
            else
                cells[column] = dc_uint(array->values[row]);
        }
        dc_stage_emit(stage, columns->table, cells);
    }
}

void dc_stage_emit_columns(struct dc_stage *stage, const struct dc_columns *columns)
{
    const struct dc_table *table = columns->table;
    if (columns->row_count > DC_MAX_ARRAY_ROWS)
        dc_fail(stage->error, "up to %d rows can be emitted at once", DC_MAX_ARRAY_ROWS);
    if (!table || !columns->row_count || stage->error->failed)
        return;
    if (is_under_window(stage->window, table)) {
        emit_each_row(stage, columns);
        return;
    }
    dc_stage_count_products(stage, columns->row_count);
    stage->rows[table->index] += columns->row_count;
    while (table->is_taken &&
           !(stage->batch && dc_batch_add_columns(stage->batch, stage->error, columns)) &&
           start_next_batch(stage))
        continue;
}

void dc_stage_flush(struct dc_stage *stage)
{
    struct dc_batch_builder *batch = stage->batch;
    if (!batch || stage->error->failed)
        return;
    stage->batch = NULL;
    dc_batch_seal(batch);
    batch->source = stage;
    batch->most_products = stage->most_products;
    dc_deliver(stage->delivery, batch, stage->error);
}

void dc_stage_settle(struct dc_stage *stage)
{
    dc_stage_flush(stage);
    dc_delivery_settle(stage->delivery, stage->error);
}

void dc_delivery_show_all(struct dc_delivery *delivery, struct dc_error *error)
{
    for (struct dc_connection *each = delivery->connections; each; each = each->next) {
        if (dc_is_analysis(each))
            dc_stage_settle(each->stage);
        else if (each->sink->flush)
            each->sink->flush(each->sink);
        dc_pass_on(error, each->stage->error);
    }
}
