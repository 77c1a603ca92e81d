#include "summaries.h"

#include "manifest.h"
#include "number.h"
#include "state.h"
#include "summary_keys.h"
#include "title.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Writing ---- */

struct stored_table {
    bool is_described;
    int number;
    bool is_stored[DC_MAX_COLUMNS];
};

struct summaries_sink {
    struct dc_sink sink;
    struct dc_error *error;
    const char *path;
    FILE *file;
    int described_count;
    struct stored_table tables[DC_MAX_EXPORTED_TABLES];
};

static bool rolls_up(const struct dc_column *column)
{
    bool has_order = column->roll_up == DC_ROLL_LEAST || column->roll_up == DC_ROLL_GREATEST;
    return column->roll_up && !column->is_key &&
           (dc_is_quantity(column) || (column->type == DC_UTC && has_order));
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct stored_table *stored = &((struct summaries_sink *)sink)->tables[table->index];
    bool has_key = false;
    bool has_figure = false;
    for (size_t index = 0; index < table->column_count && table->kind == DC_SUMMARY; index++) {
        const struct dc_column *column = table->columns[index];
        int weight = dc_column_named(table, column->weight);
        has_key |= dc_is_key(column);
        has_figure |= rolls_up(column);
        stored->is_stored[index] |=
            dc_is_key(column) || rolls_up(column) || column->role == DC_INPUT;
        if (weight != DC_NO_COLUMN)
            stored->is_stored[weight] |= dc_is_quantity(table->columns[weight]);
    }
    return has_key && has_figure;
}

static void fail_to_write(const struct summaries_sink *self)
{
    dc_fail(self->error, "cannot write its summary for the index: %s", strerror(errno));
}

static json_t *description_of(const struct dc_table *table, const struct stored_table *stored)
{
    json_t *columns = json_array();
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        if (stored->is_stored[index])
            json_array_append_new(
                columns, json_pack("{ss si si ss sb si ss si sb ss ss* si sb}", "name",
                                   column->name, "type", column->type, "decimals", column->decimals,
                                   "unit", column->unit, "is_key", dc_is_key(column), "roll_up",
                                   rolls_up(column) ? column->roll_up : DC_NO_ROLL_UP, "weight",
                                   column->weight, "worse", column->worse, "is_headline",
                                   column->is_headline, "description",
                                   column->is_headline ? column->description : "", "title",
                                   column->title, "text_form", dc_text_form_of(column), "is_input",
                                   column->role == DC_INPUT));
    }
    return json_pack("{ss ss* so}", "table", table->merged_name, "title", table->title, "columns",
                     columns);
}

/* Integers are most of the file, and jansson takes long over them. */
static bool write_value(FILE *file, struct dc_cell cell, enum dc_type type)
{
    if (!cell.present)
        return fputs(",null", file) != EOF;
    if (type != DC_TEXT && type != DC_REAL) {
        char text[DC_NUMBER_BYTES];
        *dc_put_uint(stpcpy(text, cell.as.i < 0 ? ",-" : ","),
                     cell.as.i < 0 ? 0 - cell.as.u : cell.as.u) = '\0';
        return fputs(text, file) != EOF;
    }
    json_t *value =
        type == DC_TEXT ? json_stringn(cell.as.text, cell.length) : json_real(cell.as.real);
    bool is_written = fputc(',', file) != EOF && json_dumpf(value, file, JSON_ENCODE_ANY) == 0;
    json_decref(value);
    return is_written;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct summaries_sink *self = (struct summaries_sink *)sink;
    struct stored_table *stored = &self->tables[table->index];
    bool is_well = self->file || (self->file = fopen(self->path, "we"));
    if (is_well && !stored->is_described) {
        stored->is_described = true;
        stored->number = self->described_count++;
        json_t *description = description_of(table, stored);
        is_well = dc_json_print(description, self->file, JSON_COMPACT);
        json_decref(description);
    }
    is_well = is_well && fprintf(self->file, "[%d", stored->number) > 0;
    for (size_t index = 0; index < table->column_count && is_well; index++) {
        if (stored->is_stored[index])
            is_well = write_value(self->file, cells[index], table->columns[index]->type);
    }
    if (!is_well || fputs("]\n", self->file) == EOF)
        fail_to_write(self);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct summaries_sink *self = (struct summaries_sink *)sink;
    (void)overview;
    if (self->file && fclose(self->file) != 0)
        fail_to_write(self);
    self->file = NULL;
}

static void free_sink(struct dc_sink *sink)
{
    finish(sink, NULL);
    free(sink);
}

struct dc_sink *dc_summaries_sink(struct dc_error *error, const char *path)
{
    struct summaries_sink *self = dc_allocate(error, sizeof *self);
    if (self) {
        self->sink = (struct dc_sink){open_table, write_row, finish, free_sink};
        self->error = error;
        self->path = path;
    }
    return (struct dc_sink *)self;
}

/* ---- Reading ---- */

struct read_table {
    json_t *line; /* which holds its texts */
    struct dc_table table;
    struct dc_column *columns;
};

struct reading {
    struct dc_error error;
    struct read_table *tables;
    size_t table_count, capacity;
    struct dc_cell cells[DC_MAX_COLUMNS];
    void (*take_row)(void *context, struct dc_row);
    void *context;
};

static bool read_column(const json_t *stored, struct dc_column *column)
{
    uint64_t type = dc_count_in(stored, "type");
    uint64_t roll_up = dc_count_in(stored, "roll_up");
    uint64_t worse = dc_count_in(stored, "worse");
    if (type > DC_UTC || type == DC_BYTES || roll_up > DC_ROLL_MEAN || worse > DC_LOWER_IS_WORSE)
        return false;
    *column = (struct dc_column){
        dc_text_in(stored, "name"),
        (enum dc_type)type,
        .role = type == DC_TEXT && dc_flag_in(stored, "is_input") ? DC_INPUT : 0,
        .decimals = (int)dc_count_in(stored, "decimals"),
        .unit = dc_text_in(stored, "unit"),
        .description = dc_text_in(stored, "description"),
        .is_headline = dc_flag_in(stored, "is_headline"),
        .is_key = dc_flag_in(stored, "is_key"),
        .roll_up = (enum dc_roll_up)roll_up,
        .weight = dc_text_in(stored, "weight"),
        .worse = (enum dc_worse)worse,
        .title = dc_text_in(stored, "title"),
        .text_form = type == DC_TEXT && dc_count_in(stored, "text_form") == DC_KEYWORDS
                         ? DC_KEYWORDS
                         : DC_FREE_TEXT,
    };
    return true;
}

static bool read_description(struct reading *reading, json_t *line)
{
    const json_t *columns = json_object_get(line, "columns");
    size_t count = json_array_size(columns);
    if (!count || count > DC_MAX_COLUMNS)
        return false;
    reading->tables = dc_grow(&reading->error, reading->tables, &reading->capacity,
                              reading->table_count + 1, sizeof *reading->tables);
    if (reading->error.failed)
        return false;
    const struct dc_column **pointers = dc_allocate(&reading->error, count * sizeof(void *));
    struct read_table *stored = &reading->tables[reading->table_count++];
    *stored = (struct read_table){json_incref(line),
                                  {.name = dc_text_in(line, "table"),
                                   .columns = pointers,
                                   .column_count = count,
                                   .title = dc_text_in(line, "title")},
                                  dc_allocate(&reading->error, count * sizeof *stored->columns)};
    for (size_t index = 0; index < count; index++) {
        if (reading->error.failed ||
            !read_column(json_array_get(columns, index), &stored->columns[index]))
            return false;
        pointers[index] = &stored->columns[index];
    }
    return true;
}

static struct dc_cell cell_of(const json_t *value, enum dc_type type)
{
    if (type == DC_TEXT)
        return dc_text(json_string_value(value));
    if (type == DC_REAL)
        return dc_real_if(json_is_number(value), json_number_value(value));
    return dc_uint_if(json_is_integer(value), (uint64_t)json_integer_value(value));
}

static bool read_row(struct reading *reading, const json_t *line)
{
    size_t number = (size_t)json_integer_value(json_array_get(line, 0));
    if (number >= reading->table_count)
        return false;
    const struct dc_table *table = &reading->tables[number].table;
    if (json_array_size(line) != table->column_count + 1)
        return false;
    for (size_t index = 0; index < table->column_count; index++)
        reading->cells[index] =
            cell_of(json_array_get(line, index + 1), table->columns[index]->type);
    reading->take_row(reading->context, (struct dc_row){table, reading->cells});
    return true;
}

bool dc_summaries_read(FILE *file, void (*take_row)(void *context, struct dc_row), void *context)
{
    struct reading reading = {.take_row = take_row, .context = context};
    char *text = NULL;
    size_t capacity = 0;
    bool is_sound = true;
    while (is_sound && getline(&text, &capacity, file) > 0) {
        json_t *line = json_loads(text, 0, NULL);
        is_sound = json_is_object(line) ? read_description(&reading, line)
                                        : line && read_row(&reading, line);
        json_decref(line);
    }
    for (size_t index = 0; index < reading.table_count; index++) {
        json_decref(reading.tables[index].line);
        free((void *)reading.tables[index].table.columns);
        free(reading.tables[index].columns);
    }
    free(reading.tables);
    free(text);
    return is_sound;
}
