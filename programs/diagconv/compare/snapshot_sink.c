#include "snapshot_sink.h"

#include "number.h"
#include "summary_keys.h"

#include <math.h>

/* Why a table is taken. */
struct source {
    size_t table; /* in the snapshot */
    bool is_gated, has_headlines, is_named, counts_failures, sums_up_tables;
    int last_key, id_column;
};

struct snapshot_sink {
    struct dc_sink sink;
    struct dc_error *error;
    struct dc_snapshot *snapshot;
    const struct dc_rules *rules;
    bool has_gated_row;
    struct source sources[DC_MAX_TABLES];
    const struct source *of_table[DC_MAX_TABLES]; /* by the snapshot's numbers */
};

#define COPY_TEXT(field, text)                                                                     \
    memcpy(field, text, dc_text_within(dc_text(text), sizeof(field) - 1).length)

static bool is_measure(const struct dc_column *column)
{
    return dc_is_quantity(column) && !column->is_key;
}

static struct source source_of(const struct dc_table *table)
{
    struct source source = {.last_key = DC_NO_COLUMN, .id_column = DC_NO_COLUMN};
    for (int index = 0; index < (int)table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        bool is_id =
            source.last_key != DC_NO_COLUMN && dc_is_id_of(column, table->columns[source.last_key]);
        if (dc_is_key(column) && !is_id)
            source.last_key = index;
        source.is_gated |= is_measure(column) && column->gate == DC_GATED;
        source.has_headlines |= is_measure(column) && column->is_headline && column->worse;
        source.counts_failures |=
            !strcmp(column->name, "failures") && column->is_headline && column->worse;
    }
    source.sums_up_tables = dc_sums_up_tables(table);
    for (int index = 0; index < (int)table->column_count && source.last_key >= 0; index++) {
        if (dc_is_id_of(table->columns[index], table->columns[source.last_key]))
            source.id_column = index;
    }
    return source;
}

static struct dc_measure *add_measure(struct snapshot_sink *self, const struct dc_column *column)
{
    struct dc_measure *measure = dc_snapshot_add(self->snapshot, self->error, DC_MEASURES_PART, 1);
    if (!measure)
        return NULL;
    *measure = (struct dc_measure){.title = dc_column_title(column),
                                   .worse = column->worse,
                                   .gate = column->gate,
                                   .roll_up = column->roll_up,
                                   .is_headline = column->is_headline};
    COPY_TEXT(measure->name, column->name);
    COPY_TEXT(measure->unit, column->type == DC_SECONDS ? "s" : column->unit);
    return measure;
}

/* The rows of a gated table are called after their key, such as "thread" for thread_name. */
static void name_kind(char *kind, const struct dc_table *table, const struct source *source)
{
    const char *name =
        source->is_gated ? table->columns[source->last_key]->name : table->merged_name;
    const char *suffix = strrchr(name, '_');
    bool has_suffix = source->is_gated && suffix && strcmp(suffix, "_name") == 0;
    snprintf(kind, DC_MAX_NAME_BYTES + 1, "%.*s",
             has_suffix ? (int)(suffix - name) : DC_MAX_NAME_BYTES, name);
}

static void add_table(struct snapshot_sink *self, const struct dc_table *table,
                      struct source *source)
{
    source->table = self->snapshot->parts[DC_TABLES_PART].count;
    self->of_table[source->table] = source;
    struct dc_snapshot_table *added =
        dc_snapshot_add(self->snapshot, self->error, DC_TABLES_PART, 1);
    if (!added)
        return;
    COPY_TEXT(added->name, table->merged_name);
    COPY_TEXT(added->key, table->columns[source->last_key]->name);
    name_kind(added->kind, table, source);
    added->first_measure = self->snapshot->parts[DC_MEASURES_PART].count;
    added->has_rows_as_measures = table->columns[source->last_key]->type == DC_TEXT;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        struct dc_measure *measure = is_measure(column) ? add_measure(self, column) : NULL;
        if (!measure)
            continue;
        added->measure_count++;
        added->has_rows_as_measures &= !column->worse;
        if (!source->is_gated)
            measure->gate = column->is_headline && column->worse ? DC_GATED : DC_NOT_GATED;
    }
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct snapshot_sink *self = (struct snapshot_sink *)sink;
    struct source *source = &self->sources[table->index];
    *source = source_of(table);
    if (table->kind != DC_SUMMARY || source->last_key == DC_NO_COLUMN)
        return false;
    source->is_named = dc_rules_name_table(self->rules, table->merged_name);
    /* A gated table may stay empty, as that of markers does in a modem's log. */
    source->has_headlines &= !table->is_internal;
    if (!source->is_gated && !source->has_headlines && !source->is_named &&
        !source->counts_failures)
        return false;
    add_table(self, table, source);
    return !self->error->failed;
}

static void add_text(struct snapshot_sink *self, const char *text, size_t length)
{
    char *room = dc_snapshot_add(self->snapshot, self->error, DC_TEXTS_PART, length);
    if (room)
        memcpy(room, text, length);
}

/* Returns its place among the texts. */
static size_t add_name(struct snapshot_sink *self, struct dc_row row, bool is_in_words)
{
    size_t place = self->snapshot->parts[DC_TEXTS_PART].count;
    int units = dc_unit_column(row.table);
    bool is_first = true;
    for (size_t index = 0; index < row.table->column_count; index++) {
        const struct dc_column *column = row.table->columns[index];
        struct dc_cell cell = row.cells[index];
        char digits[DC_NUMBER_BYTES];
        struct dc_title words;
        if (!dc_is_key(column) || !cell.present || dc_is_id_with_name(row, index))
            continue;
        if (column->type != DC_TEXT)
            cell = dc_data(digits, (size_t)(dc_put_cell(digits, column, &cell) - digits));
        if (is_in_words && dc_text_form_of(column) == DC_KEYWORDS) {
            words = dc_keywords_in_words(cell,
                                         units == DC_NO_COLUMN ? dc_text(NULL) : row.cells[units]);
            cell = dc_text(words.text);
        }
        add_text(self, " ", !is_first && cell.length);
        add_text(self, cell.as.text, cell.length);
        is_first &= !cell.length;
    }
    add_text(self, "", 1);
    return place;
}

/* An event whose spans are all incomplete has a row, but at most an open span to judge. */
static bool has_figures(struct dc_row row, const struct source *source)
{
    for (size_t index = 0; index < row.table->column_count; index++) {
        const struct dc_column *column = row.table->columns[index];
        if (is_measure(column) && row.cells[index].present &&
            (column->gate || !source->is_gated || dc_starts_with(column->name, DC_OPEN_PREFIX)))
            return true;
    }
    return false;
}

/* A metric that no sample has is named after no column, so only its row can give its unit. */
static int add_unit_of(struct snapshot_sink *self, struct dc_row row, const struct source *source)
{
    const struct dc_snapshot_table *table =
        dc_snapshot_item(self->snapshot, DC_TABLES_PART, source->table);
    int column = dc_unit_column(row.table);
    struct dc_measure *measure =
        table->has_rows_as_measures && column != DC_NO_COLUMN && row.cells[column].present
            ? dc_snapshot_add(self->snapshot, self->error, DC_MEASURES_PART, 1)
            : NULL;
    if (!measure)
        return DC_NO_MEASURE;
    struct dc_cell unit = dc_text_within(row.cells[column], sizeof measure->unit - 1);
    memcpy(measure->unit, unit.as.text, unit.length);
    return (int)self->snapshot->parts[DC_MEASURES_PART].count - 1;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct snapshot_sink *self = (struct snapshot_sink *)sink;
    struct dc_snapshot *snapshot = self->snapshot;
    const struct source *source = &self->sources[table->index];
    const struct dc_row row = {table, cells};
    if (!has_figures(row, source) ||
        (self->has_gated_row && !source->is_gated && !source->is_named && !source->counts_failures))
        return;
    self->has_gated_row |= source->is_gated && !source->sums_up_tables;
    if (snapshot->parts[DC_ROWS_PART].count == DC_MOST_COMPARED_ROWS)
        dc_fail(self->error, "it has more than the limit of %d events to compare",
                DC_MOST_COMPARED_ROWS);
    struct dc_snapshot_row *added = dc_snapshot_add(snapshot, self->error, DC_ROWS_PART, 1);
    if (!added)
        return;
    struct dc_cell id =
        source->id_column == DC_NO_COLUMN ? dc_text(NULL) : cells[source->id_column];
    size_t name = add_name(self, row, false);
    *added = (struct dc_snapshot_row){source->table,
                                      snapshot->parts[DC_VALUES_PART].count,
                                      name,
                                      add_name(self, row, true),
                                      add_unit_of(self, row, source),
                                      id.present,
                                      id.present ? id.as.u : 0};
    for (int index = 0; index < (int)table->column_count; index++) {
        double *value = is_measure(table->columns[index])
                            ? dc_snapshot_add(snapshot, self->error, DC_VALUES_PART, 1)
                            : NULL;
        if (value)
            *value = cells[index].present ? dc_number_at(row, index) : NAN;
    }
}

/* A column's name has no space, so it is the last word of the row's. A table's is the first. */
static const struct dc_column *column_named_by(const char *row_name, bool names_table,
                                               const struct dc_overview *overview)
{
    const char *space = strrchr(row_name, ' ');
    for (size_t index = 0; index < overview->table_count; index++) {
        const struct dc_table *table = overview->tables[index];
        int column = table->kind == DC_SUMMARY
                         ? DC_NO_COLUMN
                         : dc_column_named(table, space ? space + 1 : row_name);
        bool is_named =
            dc_starts_with(row_name, table->name) && row_name[strlen(table->name)] == ' ';
        if (column != DC_NO_COLUMN &&
            (names_table ? is_named : dc_is_series(table->columns[column])))
            return table->columns[column];
    }
    return NULL;
}

/* Only now is it known which tables are listed, and are all columns declared. */
static void settle_rows(struct snapshot_sink *self, const struct dc_overview *overview)
{
    struct dc_snapshot *snapshot = self->snapshot;
    struct dc_snapshot_row *rows = snapshot->parts[DC_ROWS_PART].items;
    size_t kept = 0;
    for (size_t index = 0; index < snapshot->parts[DC_ROWS_PART].count; index++) {
        struct dc_snapshot_row row = rows[index];
        const struct source *source = self->of_table[row.table];
        struct dc_snapshot_table *table = dc_snapshot_item(snapshot, DC_TABLES_PART, row.table);
        table->is_listed = source->is_gated || source->counts_failures ||
                           (source->has_headlines && !self->has_gated_row);
        const struct dc_column *own =
            table->has_rows_as_measures
                ? column_named_by(dc_snapshot_item(snapshot, DC_TEXTS_PART, row.name),
                                  source->sums_up_tables, overview)
                : NULL;
        struct dc_measure *measure = own ? add_measure(self, own) : NULL;
        if (measure)
            row.own_measure = (int)snapshot->parts[DC_MEASURES_PART].count - 1;
        if (measure &&
            strcmp(own->name, dc_snapshot_item(snapshot, DC_TEXTS_PART, row.name)) == 0) {
            row.title = snapshot->parts[DC_TEXTS_PART].count;
            add_text(self, measure->title.text, strlen(measure->title.text) + 1);
        }
        if (measure && source->sums_up_tables && measure->worse)
            measure->gate = DC_GATED;
        if (table->is_listed || source->is_named)
            rows[kept++] = row;
    }
    snapshot->parts[DC_ROWS_PART].count = kept;
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct snapshot_sink *self = (struct snapshot_sink *)sink;
    settle_rows(self, overview);
    for (size_t index = 0; index < overview->problem_count; index++) {
        const struct dc_tally *tally = &overview->problems[index];
        struct dc_damage *damage =
            tally->harmless ? NULL
                            : dc_snapshot_add(self->snapshot, self->error, DC_DAMAGE_PART, 1);
        if (!damage)
            continue;
        COPY_TEXT(damage->kind, tally->kind);
        COPY_TEXT(damage->meaning, tally->meaning);
        damage->count = tally->count;
        damage->bytes = tally->bytes;
    }
}

struct dc_sink *dc_snapshot_sink(struct dc_error *error, struct dc_snapshot *snapshot,
                                 const struct dc_rules *rules)
{
    struct snapshot_sink *self = dc_allocate(error, sizeof *self);
    if (self)
        *self = (struct snapshot_sink){
            {open_table, write_row, finish, .takes_internal_tables = true}, error, snapshot, rules};
    return (struct dc_sink *)self;
}

void dc_select_for_snapshot(struct dc_selection *selection, const struct dc_rules *rules)
{
    selection->traits |= DC_JUDGED;
    selection->tables = (struct dc_texts){rules->kinds, rules->count};
    selection->describes_all_tables = true;
}
