#include "log_tables.h"

#include "host_program.h"
#include "number.h"
#include "result_rows.h"

#include <stdlib.h>

/* Gives a single log's table the name and the columns of its CSV file, and others those of SQL. */
static bool open_typed(struct dc_typed_table *typed, const struct dc_log *log,
                       struct dc_error *error, const struct dc_table *source, const char *input,
                       struct dc_map *names)
{
    if (!log->is_single)
        return dc_typed_table_open(typed, error, source, input, names);
    *typed = (struct dc_typed_table){source, dc_copy_text(error, source->name),
                                     .column_count = source->column_count};
    return typed->name != NULL;
}

/* Returns the count of columns if there is none of that name. Most stand where they are likely. */
static size_t find_column(const struct diagconv_table *table, const char *name, size_t likely)
{
    if (likely < table->column_count && strcmp(table->columns[likely].name, name) == 0)
        return likely;
    size_t index = 0;
    while (index < table->column_count && strcmp(table->columns[index].name, name) != 0)
        index++;
    return index;
}

/* Seconds and milliseconds in one column would give plausible figures that are wrong. */
static bool fits(const struct diagconv_column *known, const struct dc_column *column)
{
    return strcmp(known->type, dc_type_name(column->type)) == 0 &&
           (!known->unit[0] || !column->unit[0] || strcmp(known->unit, column->unit) == 0);
}

static uint64_t count_damage(const struct dc_model *model)
{
    uint64_t count = 0;
    for (size_t index = 0; index < model->input_problem_count; index++) {
        const struct dc_tally *tally = model->input_problems[index].tally;
        count += tally->harmless ? 0 : tally->count;
    }
    for (size_t index = 0; index < model->log_count; index++)
        count += model->logs[index].failure != NULL;
    return count;
}

static void search_listed_files(struct dc_log_search *search, const struct dc_log *log)
{
    search->listed_files = &log->files;
    search->operand_count = 1;
}

/* ---- The survey ---- */

static void unite_columns(struct dc_log *log, struct dc_log_table *table,
                          const struct dc_typed_table *typed, const char *input)
{
    for (size_t index = 0; index < typed->column_count && !log->error.failed; index++) {
        const struct dc_column *column = dc_typed_column(typed, index);
        size_t place = find_column(&table->shown, column->name, index);
        if (place == table->shown.column_count)
            dc_log_add_column(log, table, column);
        else if (!table->conflict && !fits(&table->columns[place], column))
            table->conflict = dc_log_text(
                log, dc_path("%s: its %s.%s has another type or unit than that of an earlier log",
                             input, typed->name, column->name)
                         .text);
    }
}

static void find_huge_counters(struct dc_log *log, struct dc_log_table *table,
                               const struct dc_columns *part, const char *input)
{
    for (size_t index = 0; index < part->table->column_count; index++) {
        if (!dc_has_huge_counter(part, index))
            continue;
        const char *name = part->table->columns[index]->name;
        struct diagconv_column *column = &table->columns[find_column(&table->shown, name, index)];
        if (strcmp(column->format, DC_UNSIGNED_FORMAT) != 0 && !table->conflict) {
            column->format = DC_UNSIGNED_FORMAT;
            dc_log_add_news(log, input, "doubt",
                            dc_path(DC_UNSIGNED_ADVICE, table->shown.name, name).text);
        }
    }
}

static void survey_log(struct dc_log *log, struct dc_runner *runner, struct dc_result *result)
{
    const struct dc_model *model = &result->model;
    struct dc_log_table *tables[DC_MAX_TABLES] = {0};
    struct dc_map names = {0};
    log->damage_count += count_damage(model);
    log->is_single = log->options.wants_merge ||
                     (log->input_count == 1 && strcmp(model->input, log->inputs[0]) == 0);
    for (size_t index = 0; index < model->table_count && !log->error.failed; index++) {
        const struct dc_table *source = model->tables[index];
        struct dc_typed_table typed;
        struct dc_log_table *table =
            open_typed(&typed, log, &log->error, source, model->input, &names)
                ? dc_log_table(log, typed.name)
                : NULL;
        if (table) {
            table->shown.kind = dc_kind_name(source->kind);
            table->shown.description = dc_log_text(log, source->description);
            table->shown.row_count += log->request.is_quick ? 0 : source->rows;
            table->merged_name = dc_log_text(log, source->merged_name);
            unite_columns(log, table, &typed, model->input);
        }
        tables[source->index] = table;
        dc_typed_table_close(&typed);
    }
    dc_map_clear(&names);
    for (struct dc_message *rows; !log->error.failed && (rows = dc_runner_next_rows(runner));) {
        const struct dc_row_batch batch = dc_read_result_rows(result, rows).batch;
        for (size_t index = 0; index < batch.part_count; index++)
            find_huge_counters(log, tables[batch.parts[index]->table->index], batch.parts[index],
                               model->input);
        free(rows);
    }
}

void dc_survey_tables(struct dc_log *log)
{
    struct dc_log_search search = {.error = &log->error};
    struct dc_pass pass;
    if (dc_pass_open(&pass, log, &search)) {
        dc_log_add_skipped_plugins(log, &pass);
        pass.job.selection = (struct dc_selection){DC_ANY_TABLE, .counts_all_tables = true,
                                                   .wants_only_huge_counters = true};
        if (log->request.is_quick)
            pass.job.selection = (struct dc_selection){.describes_all_tables = true};
        if (log->quick)
            search_listed_files(&search, log);
        dc_log_search_begin(&search, &pass.job);
        for (struct dc_result *result;
             !log->error.failed && (result = dc_log_search_next(&search));) {
            if (!result->model.error.failed)
                survey_log(log, search.runner, result);
            dc_log_add_outcome(log, result);
        }
    }
    dc_pass_close(&pass, true);
}

/* ---- Streams ---- */

struct table_stream {
    struct dc_stream stream;
    struct dc_log *log;
    const char *merged_name;
    struct dc_log_search search;
    struct dc_pass pass;
    bool is_started;
    size_t read_count;
    uint64_t damage_count;

    /* Of the log that is being read. */
    struct dc_result *result;
    struct dc_map names;
    size_t seen_count;           /* of its tables */
    struct dc_typed_table typed; /* has no source until our table is seen */
    size_t *places;              /* of its columns among the stream's */
};

static void refuse_change(struct table_stream *self, const char *input)
{
    dc_fail(&self->stream.error, "%s: %s", input,
            self->log->request.is_quick ? "it holds what a quick opening did not find"
                                        : "it has changed since it was opened");
}

static void place_columns(struct table_stream *self)
{
    const struct diagconv_table *table = self->stream.table;
    self->places = dc_allocate(&self->stream.error, self->typed.column_count * sizeof(size_t));
    for (size_t index = 0; self->places && index < self->typed.column_count; index++) {
        const struct dc_column *column = dc_typed_column(&self->typed, index);
        size_t place = self->places[index] = find_column(table, column->name, index);
        if (place == table->column_count || !fits(&table->columns[place], column))
            refuse_change(self, self->result->input.name);
    }
}

static void forget_table(struct table_stream *self)
{
    dc_typed_table_close(&self->typed);
    self->typed = (struct dc_typed_table){0};
}

static void look_for_table(struct table_stream *self)
{
    const struct dc_result *result = self->result;
    while (!self->typed.source && self->seen_count < result->table_count) {
        if (open_typed(&self->typed, self->log, &self->stream.error,
                       result->tables[self->seen_count++], result->input.name, &self->names) &&
            strcmp(self->typed.name, self->stream.table->name) == 0)
            place_columns(self);
        else
            forget_table(self);
    }
}

static void add_part(struct table_stream *self, struct dc_arrow_batch *batch,
                     const struct dc_columns *part)
{
    size_t added_count = self->typed.added_count;
    for (size_t row = 0; added_count && row < part->row_count; row++)
        dc_arrow_put_data(batch, self->places[0], batch->row_count + row, self->typed.input);
    for (size_t index = 0; index < part->table->column_count; index++) {
        size_t place = self->places[added_count + index];
        dc_arrow_put_column(batch, place, part, index);
        if (strcmp(self->stream.table->columns[place].format, DC_UNSIGNED_FORMAT) != 0 &&
            dc_has_huge_counter(part, index))
            refuse_change(self, self->result->input.name);
    }
    batch->row_count += part->row_count;
}

static void forget_log(struct table_stream *self)
{
    forget_table(self);
    dc_map_clear(&self->names);
    free(self->places);
    self->places = NULL;
    self->result = NULL;
    self->seen_count = 0;
}

static void take_rows(struct table_stream *self, struct dc_arrow_batch *batch)
{
    struct dc_result *result = self->result;
    struct dc_message *message = dc_runner_next_rows(self->search.runner);
    if (!message) {
        if (result->model.error.failed)
            dc_fail(batch->error, "%s: %s", result->input.name, result->model.error.cause);
        self->read_count++;
        self->damage_count += count_damage(&result->model);
        dc_pass_on(batch->error, &self->pass.lease->error);
        forget_log(self);
        return;
    }
    const struct dc_row_batch rows = dc_read_result_rows(result, message).batch;
    look_for_table(self);
    for (size_t index = 0; index < rows.part_count && !batch->error->failed; index++) {
        if (rows.parts[index]->table == self->typed.source)
            add_part(self, batch, rows.parts[index]);
    }
    free(message);
}

/* The opening has made all tables or none, so it has met more or less damage than this stream. */
static bool agrees_with_opening(const struct table_stream *self, uint64_t row_count)
{
    const struct dc_log *log = self->log;
    return self->read_count == log->read_count &&
           (log->request.is_quick ? self->damage_count == log->damage_count
                                  : self->damage_count <= log->damage_count &&
                                        row_count == self->stream.table->row_count);
}

static void take_log(struct table_stream *self, const struct dc_arrow_batch *batch)
{
    struct dc_result *result = dc_log_search_next(&self->search);
    if (!result) {
        dc_pass_close(&self->pass, true);
        if (!agrees_with_opening(self, self->stream.given_rows + batch->row_count))
            refuse_change(self, self->log->input_count == 1 ? self->log->inputs[0] : "an input");
    } else if (!dc_map_find(&self->log->left_out, result->input.name, strlen(result->input.name))) {
        self->result = result;
    }
}

static void begin(struct table_stream *self)
{
    self->is_started = true;
    self->search = (struct dc_log_search){.error = &self->stream.error};
    if (!dc_pass_open(&self->pass, self->log, &self->search))
        return;
    search_listed_files(&self->search, self->log);
    self->pass.job.selection.tables = (struct dc_texts){&self->merged_name, 1};
    self->pass.job.streams_rows = true;
    dc_log_search_begin(&self->search, &self->pass.job);
}

static void fill(struct dc_stream *stream, struct dc_arrow_batch *batch)
{
    struct table_stream *self = (struct table_stream *)stream;
    if (!self->is_started)
        begin(self);
    /* Else this process would take rows away from the one that has the workers. */
    if (self->pass.lease && self->pass.lease->process != dc_process_id())
        dc_fail(&stream->error, "a stream that was begun before a fork belongs to the parent");
    while (self->pass.lease && dc_arrow_wants_rows(batch) && dc_log_search_goes_on(&self->search)) {
        if (self->result)
            take_rows(self, batch);
        else
            take_log(self, batch);
    }
    if (stream->error.failed)
        dc_pass_close(&self->pass, false);
}

static void close_stream(struct dc_stream *stream)
{
    struct table_stream *self = (struct table_stream *)stream;
    forget_log(self);
    dc_pass_close(&self->pass, false);
    dc_log_release(self->log);
}

struct dc_stream *dc_table_stream(struct dc_log *log, const struct dc_log_table *table)
{
    struct table_stream *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct table_stream){
        {&table->shown, .fill = fill, .close = close_stream}, log, table->merged_name};
    if (table->conflict)
        dc_fail(&self->stream.error, "%s", table->conflict);
    return &self->stream;
}
