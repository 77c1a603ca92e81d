#include "result.h"

#include "merge/input_problems.h"
#include "temporary.h"

static void add_table(struct dc_result *result, struct dc_marshal *message)
{
    struct dc_model *model = &result->model;
    struct dc_table *table = dc_marshal_table(message, NULL);
    if (!table || table->index >= DC_MAX_TABLES || result->table_count == DC_MAX_TABLES)
        return;
    result->tables[result->table_count++] = table;
    /* A table that an analysis declares as it is offered another comes before that other. */
    if (table->index < DC_MAX_EXPORTED_TABLES)
        model->tables[table->index] = table;
    while (model->table_count < DC_MAX_EXPORTED_TABLES && model->tables[model->table_count])
        model->table_count++;
}

static void add_description(struct dc_result *result, struct dc_error *error,
                            struct dc_message *message)
{
    struct dc_marshal marshal = dc_message_open(error, message);
    message->next = result->descriptions;
    result->descriptions = message;
    if (message->header.kind == DC_TABLE_MESSAGE) {
        add_table(result, &marshal);
        return;
    }
    dc_marshal_end(&marshal, &result->outcome, &result->model);
    if (!error->failed)
        dc_list_input_problems(&result->model);
}

static void add_to_overflow(struct dc_result *result, const struct dc_message *message,
                            const char *folder)
{
    struct dc_error *error = &result->model.error;
    size_t size = sizeof message->header + message->header.length;
    if (!result->overflow && !error->failed)
        result->overflow = dc_open_temporary_stream(error, folder);
    if (!error->failed && fwrite(&message->header, 1, size, result->overflow) != size)
        dc_fail(error, "cannot write a temporary file in %s: %s", folder, strerror(errno));
    result->overflow_bytes += size;
}

void dc_result_add(struct dc_result *result, struct dc_error *error, struct dc_message *message,
                   const char *overflow_folder)
{
    if (message->header.kind != DC_ROWS_MESSAGE) {
        add_description(result, error, message);
    } else if (overflow_folder && result->row_bytes >= DC_RESULT_BUFFER_BYTES) {
        add_to_overflow(result, message, overflow_folder);
        free(message);
    } else {
        *(result->rows ? &result->last_rows->next : &result->rows) = message;
        result->last_rows = message;
        result->row_bytes += message->header.length;
    }
}

static struct dc_message *read_overflow(struct dc_result *result)
{
    struct dc_error *error = &result->model.error;
    FILE *file = result->overflow;
    struct dc_message_header header;
    bool is_read = (result->is_reading_overflow || fseek(file, 0, SEEK_SET) == 0) &&
                   fread(&header, sizeof header, 1, file) == 1;
    result->is_reading_overflow = true;
    struct dc_message *message = is_read ? dc_message_create(error, header) : NULL;
    if (message && fread(message->bytes, 1, header.length, file) == header.length) {
        result->overflow_bytes -= sizeof header + header.length;
        return message;
    }
    dc_fail(error, "cannot use a temporary file: %s", strerror(errno));
    free(message);
    return NULL;
}

struct dc_message *dc_result_take_rows(struct dc_result *result)
{
    struct dc_message *message = result->rows;
    if (!message)
        return result->overflow_bytes && !result->model.error.failed ? read_overflow(result) : NULL;
    result->rows = message->next;
    result->row_bytes -= message->header.length;
    message->next = NULL;
    return message;
}

void dc_result_close(struct dc_result *result)
{
    free(result->model.input_problems);
    dc_messages_free(result->descriptions);
    dc_messages_free(result->rows);
    if (result->overflow)
        fclose(result->overflow);
}
