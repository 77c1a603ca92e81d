#include "summaries.h"

#include "json.h"
#include "manifest.h"
#include "speller.h"
#include "state.h"
#include "summary_keys.h"
#include "title.h"

#include <ctype.h>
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
    struct dc_text_buffer line;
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

/* Integers and texts are most of the file, and jansson takes long over them. */
static void add_value(struct summaries_sink *self, struct dc_cell cell, enum dc_type type)
{
    char *const start = dc_text_buffer_room(&self->line, self->error,
                                            DC_NUMBER_BYTES + DC_JSON_GROWTH * (size_t)cell.length);
    if (!start)
        return;
    char *out = stpcpy(start, self->line.length ? "," : "[");
    if (!cell.present) {
        out = stpcpy(out, "null");
    } else if (type == DC_TEXT) {
        out = stpcpy(dc_put_json_escaped(stpcpy(out, "\""), cell), "\"");
    } else if (type == DC_REAL) {
        json_t *real = dc_allocated(self->error, json_real(cell.as.real));
        out += json_dumpb(real, out, DC_NUMBER_BYTES, JSON_ENCODE_ANY);
        json_decref(real);
    } else {
        out = dc_put_number(out, &(struct dc_column){.type = DC_INT}, &cell);
    }
    self->line.length += (size_t)(out - start);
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
    self->line.length = 0;
    add_value(self, dc_int(stored->number), DC_INT);
    for (size_t index = 0; index < table->column_count; index++) {
        if (stored->is_stored[index])
            add_value(self, cells[index], table->columns[index]->type);
    }
    if (self->error->failed)
        return;
    if (!is_well || !fwrite(self->line.text, self->line.length, 1, self->file) ||
        fputs("]\n", self->file) == EOF)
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
    free(((struct summaries_sink *)sink)->line.text);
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

/* Reads a value and the character behind it, which must be `closing`. Returns where the next one
 * starts, or NULL if the line is damaged. A text is left in the line, with a NUL behind it. */
static char *read_cell(char *at, enum dc_type type, char closing, struct dc_cell *cell)
{
    char *end = at;
    /* Nearly all are integers, or texts with no escape. Jansson would take most of the time. */
    if (type == DC_TEXT && *at == '"' && *(end = at + 1 + strcspn(at + 1, "\"\\")) == '"') {
        *cell = dc_data(at + 1, (size_t)(end - at - 1));
        *end++ = '\0';
    } else if (type != DC_TEXT && type != DC_REAL && (*at == '-' || isdigit((unsigned char)*at))) {
        *cell = dc_int(strtoll(at, &end, 10));
    } else {
        json_error_t place;
        json_t *value = json_loads(at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &place);
        if (!value)
            return NULL;
        end = at + place.position;
        *cell = dc_real_if(type == DC_REAL && json_is_number(value), json_number_value(value));
        if (type == DC_TEXT && json_is_string(value)) /* it is shorter than with its quotes */
            *cell = dc_text(memcpy(at, json_string_value(value), json_string_length(value) + 1));
        json_decref(value);
    }
    return end > at && *end == closing ? end + 1 : NULL;
}

static bool read_row(struct reading *reading, char *line)
{
    struct dc_cell number;
    char *at = read_cell(line + 1, DC_INT, ',', &number);
    if (!at || number.as.u >= reading->table_count)
        return false;
    const struct dc_table *table = &reading->tables[number.as.u].table;
    for (size_t index = 0; at && index < table->column_count; index++)
        at = read_cell(at, table->columns[index]->type, index + 1 < table->column_count ? ',' : ']',
                       &reading->cells[index]);
    if (!at || at[strspn(at, " \r\n")])
        return false;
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
        json_t *line = *text == '[' ? NULL : json_loads(text, 0, NULL);
        is_sound = *text == '[' ? read_row(&reading, text) : read_description(&reading, line);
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
