#include "summaries.h"

#include "json.h"
#include "speller.h"
#include "state.h"
#include "summary_keys.h"
#include "title.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* ---- Writing ---- */

struct stored_table {
    int number; /* from 1, once it is described */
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
        stored->is_stored[index] |= dc_is_key(column) || rolls_up(column) ||
                                    column->role == DC_INPUT || (int)index == dc_unit_column(table);
        if (weight != DC_NO_COLUMN)
            stored->is_stored[weight] |= dc_is_quantity(table->columns[weight]);
    }
    return has_key && has_figure;
}

static void fail_to_write(const struct summaries_sink *self)
{
    dc_fail(self->error, "cannot write its summary for the index: %s", strerror(errno));
}

static void add_markup(struct summaries_sink *self, const char *markup)
{
    char *out = dc_text_buffer_room(&self->line, self->error, strlen(markup) + 1);
    if (out)
        self->line.length += (size_t)(stpcpy(out, markup) - out);
}

/* Integers and texts are most of the file, and jansson takes long over them. */
static void add_value(struct summaries_sink *self, const char *before, struct dc_cell cell,
                      enum dc_type type)
{
    add_markup(self, before);
    char *const start = dc_text_buffer_room(&self->line, self->error,
                                            DC_NUMBER_BYTES + DC_JSON_GROWTH * (size_t)cell.length);
    if (!start)
        return;
    char *out = start;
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

static void add_description_of_column(struct summaries_sink *self, const struct dc_column *column)
{
    add_value(self, "{\"name\":", dc_text(column->name), DC_TEXT);
    add_value(self, ",\"type\":", dc_int(column->type), DC_INT);
    add_value(self, ",\"decimals\":", dc_int(column->decimals), DC_INT);
    add_value(self, ",\"unit\":", dc_text(column->unit), DC_TEXT);
    add_markup(self, dc_is_key(column) ? ",\"is_key\":true" : ",\"is_key\":false");
    add_value(self, ",\"roll_up\":", dc_int(rolls_up(column) ? column->roll_up : DC_NO_ROLL_UP),
              DC_INT);
    add_value(self, ",\"weight\":", dc_text(column->weight), DC_TEXT);
    add_value(self, ",\"worse\":", dc_int(column->worse), DC_INT);
    add_markup(self, column->is_headline ? ",\"is_headline\":true" : ",\"is_headline\":false");
    add_value(self, ",\"description\":", dc_text(column->is_headline ? column->description : ""),
              DC_TEXT);
    add_value(self, ",\"title\":", dc_text(column->title), DC_TEXT);
    add_value(self, ",\"text_form\":", dc_int(dc_text_form_of(column)), DC_INT);
    add_markup(self, column->role == DC_INPUT ? ",\"is_input\":true}" : ",\"is_input\":false}");
}

static void add_description(struct summaries_sink *self, const struct dc_table *table)
{
    add_value(self, "{\"table\":", dc_text(table->merged_name), DC_TEXT);
    add_value(self, ",\"title\":", dc_text(table->title), DC_TEXT);
    const char *before = ",\"columns\":[";
    for (size_t index = 0; index < table->column_count; index++) {
        if (!self->tables[table->index].is_stored[index])
            continue;
        add_markup(self, before);
        add_description_of_column(self, table->columns[index]);
        before = ",";
    }
    add_markup(self, "]}\n");
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct summaries_sink *self = (struct summaries_sink *)sink;
    struct stored_table *stored = &self->tables[table->index];
    self->line.length = 0;
    if (!stored->number) {
        stored->number = ++self->described_count;
        add_description(self, table);
    }
    add_value(self, "[", dc_int(stored->number - 1), DC_INT);
    for (size_t index = 0; index < table->column_count; index++) {
        if (stored->is_stored[index])
            add_value(self, ",", cells[index], table->columns[index]->type);
    }
    add_markup(self, "]\n");
    if (self->error->failed)
        return;
    if (!self->file)
        self->file = fopen(self->path, "we");
    if (!self->file || !fwrite(self->line.text, self->line.length, 1, self->file))
        fail_to_write(self);
}

static void close_and_free(struct dc_sink *sink)
{
    struct summaries_sink *self = (struct summaries_sink *)sink;
    if (self->file && fclose(self->file) != 0)
        fail_to_write(self);
    free(self->line.text);
    free(self);
}

struct dc_sink *dc_summaries_sink(struct dc_error *error, const char *path)
{
    struct summaries_sink *self = dc_allocate(error, sizeof *self);
    if (self)
        *self = (struct summaries_sink){{open_table, write_row, NULL, close_and_free}, error, path};
    return (struct dc_sink *)self;
}

/* ---- Reading ---- */

struct read_table {
    struct dc_table table;
    json_t *description;        /* which holds its texts */
    struct dc_column columns[]; /* and behind them the table's pointers to them */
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

/* Returns NULL if the line is damaged. */
static const struct dc_table *read_description(struct dc_map *tables, const char *line)
{
    struct read_table *read = dc_map_find(tables, line, strlen(line));
    if (read)
        return &read->table;
    json_t *description = json_loads(line, 0, NULL);
    const json_t *columns = json_object_get(description, "columns");
    const size_t count = json_array_size(columns);
    if (count && count <= DC_MAX_COLUMNS)
        read = dc_map_add(tables, line, strlen(line),
                          sizeof *read + count * (sizeof *read->columns + sizeof(void *)));
    if (!read) {
        json_decref(description);
        return NULL;
    }
    const struct dc_column **pointers = (const struct dc_column **)(read->columns + count);
    *read = (struct read_table){{.name = dc_text_in(description, "table"),
                                 .kind = DC_SUMMARY,
                                 .columns = pointers,
                                 .column_count = count,
                                 .title = dc_text_in(description, "title")},
                                description};
    for (size_t index = 0; index < count; index++) {
        if (!read_column(json_array_get(columns, index), &read->columns[index]))
            return NULL;
        pointers[index] = &read->columns[index];
    }
    return &read->table;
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

/* Returns the row's table, which is one of those described so far, or NULL if it is damaged. */
static const struct dc_table *read_row(char *line, const struct dc_table *const *described,
                                       size_t count, struct dc_cell *cells)
{
    char *at = read_cell(line + 1, DC_INT, ',', cells);
    if (!at || cells->as.u >= count)
        return NULL;
    const struct dc_table *table = described[cells->as.u];
    for (size_t index = 0; at && index < table->column_count; index++)
        at = read_cell(at, table->columns[index]->type, index + 1 < table->column_count ? ',' : ']',
                       &cells[index]);
    return at && !at[strspn(at, " \r\n")] ? table : NULL;
}

bool dc_summaries_read(FILE *file, struct dc_map *tables,
                       void (*take_row)(void *context, struct dc_row), void *context)
{
    const struct dc_table *described[DC_MAX_EXPORTED_TABLES];
    struct dc_cell cells[DC_MAX_COLUMNS];
    size_t count = 0;
    char *line = NULL;
    size_t capacity = 0;
    bool is_sound = true;
    while (is_sound && getline(&line, &capacity, file) > 0) {
        const struct dc_table *table =
            *line == '[' ? read_row(line, described, count, cells) : read_description(tables, line);
        is_sound = table && (*line == '[' || count < DC_COUNT(described));
        if (is_sound && *line == '[')
            take_row(context, (struct dc_row){table, cells});
        else if (is_sound)
            described[count++] = table;
    }
    free(line);
    return is_sound;
}

void dc_summary_tables_free(struct dc_map *tables)
{
    for (struct read_table *read = NULL; (read = dc_map_next(tables, read));)
        json_decref(read->description);
    dc_map_clear(tables);
}
