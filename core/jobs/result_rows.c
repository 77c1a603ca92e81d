#include "result_rows.h"

#include "parent.h"
#include "row.h"
#include "selection.h"

enum { SENT_AT_ONCE_BYTES = 64 << 10 };

/* The validity and values of a column that is not sent. */
static const uint64_t zeros[DC_MAX_ARRAY_ROWS];

/* ---- Both directions ---- */

static void marshal_array(struct dc_marshal *marshal, struct dc_array *array, size_t row_count)
{
    size_t word_count = (row_count + 63) / 64;
    size_t offset_count = array->offsets ? array->entry_count + 1 : 0;
    DC_MARSHAL_ARRAY(marshal, array->values, row_count);
    DC_MARSHAL_ARRAY(marshal, array->validity, word_count);
    DC_MARSHAL_ARRAY(marshal, array->offsets, offset_count);
    size_t data_bytes = array->offsets && offset_count ? array->offsets[offset_count - 1] : 0;
    DC_MARSHAL_ARRAY(marshal, array->data, data_bytes);
    if (!array->data)
        array->data = "";
}

/* ---- Writing ---- */

struct sent_table {
    size_t number;     /* among those that were sent */
    bool *has_columns; /* which of them the job selects */
};

struct result_sink {
    struct dc_sink sink;
    const struct dc_selection *selection;
    struct dc_marshal messages;
    size_t sent_count;
    struct sent_table tables[DC_MAX_TABLES];
};

static void send_messages(struct result_sink *self)
{
    bool was_waiting = dc_heartbeat->is_waiting;
    dc_heartbeat->is_waiting = true;
    if (!self->messages.error->failed)
        dc_parent_send(self->messages.bytes, self->messages.length);
    dc_heartbeat->is_waiting = was_waiting;
    self->messages.length = 0;
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct result_sink *self = (struct result_sink *)sink;
    struct sent_table *sent = &self->tables[table->index];
    bool is_selected = dc_selects_table(self->selection, table);
    if (!is_selected && table->is_internal)
        return false;
    struct dc_table described = *table;
    if (!is_selected && !self->selection->describes_all_tables)
        described.column_count = 0;
    size_t start = dc_message_begin(&self->messages, DC_TABLE_MESSAGE);
    dc_marshal_table(&self->messages, &described);
    dc_message_end(&self->messages, start);

    sent->number = self->sent_count++;
    sent->has_columns = is_selected ? dc_allocate(self->messages.error, table->column_count) : NULL;
    for (size_t index = 0; sent->has_columns && index < table->column_count; index++)
        sent->has_columns[index] = dc_selects_column(self->selection, table->columns[index]);
    return sent->has_columns != NULL;
}

static void write_part(struct result_sink *self, const struct dc_columns *given)
{
    struct dc_marshal *marshal = &self->messages;
    struct sent_table *sent = &self->tables[given->table->index];
    struct dc_columns part = *given;
    size_t column_count = part.table->column_count;
    DC_MARSHAL_VALUE(marshal, sent->number);
    dc_marshal_array(marshal, &part, &(size_t){1}, sizeof part);
    DC_MARSHAL_ARRAY(marshal, part.places, part.row_count);
    DC_MARSHAL_ARRAY(marshal, sent->has_columns, column_count);
    DC_MARSHAL_ARRAY(marshal, part.arrays, column_count);
    for (size_t index = 0; index < column_count; index++) {
        struct dc_array array = part.arrays[index];
        if (sent->has_columns[index])
            marshal_array(marshal, &array, part.row_count);
    }
}

static bool has_huge_counter(const struct dc_row_batch *batch)
{
    for (size_t index = 0; index < batch->part_count; index++) {
        for (size_t column = 0; column < batch->parts[index]->table->column_count; column++) {
            if (dc_has_huge_counter(batch->parts[index], column))
                return true;
        }
    }
    return false;
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *given)
{
    struct result_sink *self = (struct result_sink *)sink;
    struct dc_row_batch batch = *given;
    if (self->selection->wants_only_huge_counters && !has_huge_counter(given))
        return;
    size_t start = dc_message_begin(&self->messages, DC_ROWS_MESSAGE);
    DC_MARSHAL_VALUE(&self->messages, self->sent_count);
    dc_marshal_array(&self->messages, batch.parts, &batch.part_count, sizeof(void *));
    for (size_t index = 0; index < batch.part_count; index++)
        write_part(self, batch.parts[index]);
    dc_message_end(&self->messages, start);
    if (self->messages.length >= SENT_AT_ONCE_BYTES)
        send_messages(self);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    (void)overview;
    send_messages((struct result_sink *)sink);
}

static void free_sink(struct dc_sink *sink)
{
    struct result_sink *self = (struct result_sink *)sink;
    for (size_t index = 0; index < DC_MAX_TABLES; index++)
        free(self->tables[index].has_columns);
    free(self->messages.bytes);
    free(self);
}

struct dc_sink *dc_result_sink(struct dc_error *error, const struct dc_selection *selection)
{
    struct result_sink *self = dc_allocate(error, sizeof *self);
    if (self) {
        self->sink = (struct dc_sink){open_table,
                                      NULL,
                                      finish,
                                      free_sink,
                                      .takes_internal_tables = true,
                                      .take_batch = take_batch};
        self->selection = selection;
        self->messages.error = error;
    }
    return (struct dc_sink *)self;
}

/* ---- Reading ---- */

static const struct dc_columns *read_part(struct dc_marshal *marshal,
                                          const struct dc_result *result)
{
    size_t number = 0;
    size_t column_count = 0;
    DC_MARSHAL_VALUE(marshal, number);
    struct dc_columns *part = dc_marshal_array(marshal, NULL, &(size_t){0}, sizeof *part);
    if (!part)
        return NULL;
    DC_MARSHAL_ARRAY(marshal, part->places, part->row_count);
    const bool *has_columns = dc_marshal_array(marshal, NULL, &column_count, sizeof(bool));
    struct dc_array *arrays = dc_marshal_array(marshal, NULL, &column_count, sizeof *arrays);
    for (size_t index = 0; index < column_count; index++) {
        if (has_columns[index])
            marshal_array(marshal, &arrays[index], part->row_count);
        else
            arrays[index] = (struct dc_array){zeros, zeros, part->row_count};
    }
    part->table = result->tables[number < result->table_count ? number : 0];
    part->arrays = arrays;
    return part;
}

struct dc_result_rows dc_read_result_rows(struct dc_result *result, struct dc_message *message)
{
    struct dc_marshal marshal = dc_message_open(&result->model.error, message);
    struct dc_result_rows rows = {.batch.size = sizeof rows.batch};
    size_t count = 0;
    DC_MARSHAL_VALUE(&marshal, rows.table_count);
    const struct dc_columns **parts = dc_marshal_array(&marshal, NULL, &count, sizeof(void *));
    for (size_t index = 0; index < count; index++)
        parts[index] = read_part(&marshal, result);
    rows.batch.parts = parts;
    rows.batch.part_count = marshal.error->failed ? 0 : count;
    return rows;
}
