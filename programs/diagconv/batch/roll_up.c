/* Loads the logs' summaries into a temporary database, so that memory does not grow with them. */
#include "roll_up.h"

#include "roll_up_query.h"
#include "summaries.h"
#include "summary_keys.h"

#include <errno.h>

/* Two tables are left for the index itself and for its findings. */
enum { MOST_ROLL_UPS = DC_MAX_EXPORTED_TABLES - 2, MOST_KEY_BYTES = 1023 };
enum { HIGH_PARAMETER = 1, LOW_PARAMETER, LOG_PARAMETER, FIRST_CELL_PARAMETER };

#define COLUMN(...) (&(const struct dc_column){__VA_ARGS__})
#define FIGURE(name, type, measure, way) COLUMN(name, type, .unit = (measure), .roll_up = (way))

static const struct dc_column *const span_columns[] = {
    COLUMN("event", DC_TEXT, .unit = "", .is_key = true),
    COLUMN("event_id", DC_UINT, .unit = "", .is_key = true),
    FIGURE("count", DC_UINT, "", DC_ROLL_SUM),
    FIGURE("total_packets", DC_UINT, "packets", DC_ROLL_SUM),
    FIGURE("min_packets", DC_UINT, "packets", DC_ROLL_LEAST),
    COLUMN("mean_packets", DC_REAL, .decimals = 3, .unit = "packets", .roll_up = DC_ROLL_MEAN),
    FIGURE("max_packets", DC_UINT, "packets", DC_ROLL_GREATEST),
    FIGURE("total_cycles", DC_UINT, "cycles", DC_ROLL_SUM),
    FIGURE("max_cycles", DC_UINT, "cycles", DC_ROLL_GREATEST),
    FIGURE("total_time_s", DC_SECONDS, "s", DC_ROLL_SUM),
    FIGURE("max_time_s", DC_SECONDS, "s", DC_ROLL_GREATEST),
    FIGURE("incomplete_count", DC_UINT, "", DC_ROLL_SUM),
};

const struct dc_table dc_span_roll_up = {
    .name = "span_summary", .columns = span_columns, .column_count = DC_COUNT(span_columns)};

struct loading {
    struct dc_database database;
    struct dc_roll_up_table *roll_ups[MOST_ROLL_UPS];
    int count;
    struct dc_map texts; /* of their descriptions */
    const struct dc_census *census;
    size_t log; /* that is being read */
    /* Where the last row went. The next is mostly of the same table. */
    const struct dc_column *const *last_columns;
    struct dc_roll_up_table *last_roll_up;
    int places[DC_MAX_COLUMNS];
};

/* ---- Tables and columns, as the logs bring them ---- */

static const char *keep_text(struct loading *self, const char *text)
{
    text = text ? text : "";
    const char *kept = dc_allocated(self->database.error, dc_map_keep_text(&self->texts, text));
    return kept ? kept : "";
}

/* Returns NULL on failure. */
static struct dc_roll_up_table *roll_up_of(struct loading *self, const struct dc_table *table)
{
    struct dc_error *error = self->database.error;
    for (int index = 0; index < self->count; index++) {
        if (strcmp(self->roll_ups[index]->name, table->name) == 0)
            return self->roll_ups[index];
    }
    if (self->count == MOST_ROLL_UPS)
        dc_fail(error, "its logs have more than %d tables to roll up", MOST_ROLL_UPS);
    struct dc_roll_up_table *roll_up = error->failed ? NULL : dc_allocate(error, sizeof *roll_up);
    if (!roll_up)
        return NULL;
    roll_up->number = self->count;
    roll_up->name = keep_text(self, table->name);
    roll_up->title = keep_text(self, table->title);
    return self->roll_ups[self->count++] = roll_up;
}

static void add_column(struct loading *self, struct dc_roll_up_table *roll_up,
                       const struct dc_column *column)
{
    const int place = roll_up->column_count++;
    roll_up->columns[place] =
        (struct dc_column){keep_text(self, column->name), column->type,
                           .decimals = column->decimals,  .unit = keep_text(self, column->unit),
                           .is_key = column->is_key,      .roll_up = column->roll_up,
                           .worse = column->worse,        .title = keep_text(self, column->title),
                           .text_form = column->text_form};
    sqlite3_finalize(roll_up->insertion);
    roll_up->insertion = NULL;
}

/* Adds the column if it is new. Returns DC_NO_COLUMN if it is no key and no roll-up, or if another
 * log gave its name to a different column. */
static int place_of(struct loading *self, struct dc_roll_up_table *roll_up,
                    const struct dc_column *column)
{
    int place = 0;
    while (place < roll_up->column_count && strcmp(roll_up->columns[place].name, column->name) != 0)
        place++;
    if (place == DC_MAX_COLUMNS ||
        (!column->is_key && (!column->roll_up || column->type == DC_TEXT)))
        return DC_NO_COLUMN;
    if (place == roll_up->column_count)
        add_column(self, roll_up, column);
    struct dc_column *known = &roll_up->columns[place];
    if (known->type != column->type || known->roll_up != column->roll_up ||
        known->is_key != column->is_key || strcmp(known->unit, column->unit) != 0)
        return DC_NO_COLUMN;
    if (column->is_headline && !known->is_headline) {
        known->is_headline = true;
        known->description = keep_text(self, column->description);
    }
    return place;
}

/* ---- Rows ---- */

/* A sum over the keys, so that their order in the table does not matter. */
static struct dc_hash digest_of_keys(struct dc_row row)
{
    struct dc_hash sum = {0};
    for (size_t index = 0; index < row.table->column_count; index++) {
        const struct dc_column *column = row.table->columns[index];
        const struct dc_cell *cell = &row.cells[index];
        if (!column->is_key || !cell->present || dc_is_id_with_name(row, index))
            continue;
        const struct dc_hash parts[] = {dc_hash_of(column->name, strlen(column->name)),
                                        column->type == DC_TEXT
                                            ? dc_hash_of(cell->as.text, cell->length)
                                            : (struct dc_hash){cell->as.u}};
        struct dc_hash hash = dc_hash_of(parts, sizeof parts);
        sum = (struct dc_hash){sum.high + hash.high, sum.low + hash.low};
    }
    return sum;
}

/* An empty cell mostly means that the log did not record the figure, and then it adds nothing. But
 * a total that overflowed is empty too, beside a greatest value of its unit. And after a counter
 * broke, a figure is lost if the row's first sum, which counts what it is of, is not 0. */
static bool is_lost(struct dc_row row, const struct dc_column *empty, bool has_broken_counter)
{
    bool is_total = empty->roll_up == DC_ROLL_SUM || empty->roll_up == DC_ROLL_MEAN;
    int first_sum = DC_NO_COLUMN;
    for (int index = 0; index < (int)row.table->column_count; index++) {
        const struct dc_column *column = row.table->columns[index];
        if (is_total && empty->unit[0] && column->roll_up == DC_ROLL_GREATEST &&
            row.cells[index].present && strcmp(column->unit, empty->unit) == 0)
            return true;
        if (column->roll_up == DC_ROLL_SUM && first_sum == DC_NO_COLUMN)
            first_sum = index;
    }
    return has_broken_counter && (first_sum == DC_NO_COLUMN || dc_number_at(row, first_sum) != 0);
}

/* A mean's weight has the parameter after that of its cell. */
static void bind_cell(sqlite3_stmt *insertion, int parameter, struct dc_row row, int index,
                      bool has_broken_counter)
{
    const struct dc_column *column = row.table->columns[index];
    const struct dc_cell cell = row.cells[index];
    if (!cell.present) {
        if (column->is_key || !is_lost(row, column, has_broken_counter))
            sqlite3_bind_null(insertion, parameter);
    } else if (column->roll_up == DC_ROLL_MEAN) {
        int weights = dc_column_named(row.table, column->weight);
        double weight = weights == DC_NO_COLUMN ? 1 : dc_number_at(row, weights);
        if (weights == DC_NO_COLUMN || row.cells[weights].present)
            sqlite3_bind_double(insertion, parameter, weight * dc_number_at(row, index));
        sqlite3_bind_double(insertion, parameter + 1, weight);
    } else if (column->type == DC_TEXT) {
        sqlite3_bind_text(insertion, parameter, cell.as.text,
                          (int)dc_text_within(cell, MOST_KEY_BYTES).length, SQLITE_STATIC);
    } else if (column->type == DC_REAL) {
        sqlite3_bind_double(insertion, parameter, cell.as.real);
    } else {
        sqlite3_bind_int64(insertion, parameter, (int64_t)(cell.as.u ^ dc_flipped_bit(column)));
    }
}

/* Creates the table, or gives it the columns that are new. The logs that came before, and lacked a
 * figure's column, may well have had what it counts. */
static void store_columns(struct loading *self, struct dc_roll_up_table *roll_up)
{
    const bool is_new = !roll_up->stored_count;
    const struct dc_path lead =
        is_new ? dc_path(",") : dc_path("; ALTER TABLE loaded%d ADD", roll_up->number);
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, is_new ? "CREATE TABLE loaded%d (high, low, log" : " ",
                        roll_up->number);
    for (int place = roll_up->stored_count; place < roll_up->column_count; place++) {
        const struct dc_column *column = &roll_up->columns[place];
        sqlite3_str_appendf(sql, "%s c%d DEFAULT %s", lead.text, place,
                            column->is_key ? "NULL" : DC_LOST);
        if (column->roll_up == DC_ROLL_MEAN)
            sqlite3_str_appendf(sql, "%s w%d", lead.text, place);
    }
    roll_up->stored_count = roll_up->column_count;
    dc_database_run(&self->database, is_new ? "%z)" : "%z",
                    dc_allocated(self->database.error, sqlite3_str_finish(sql)));
}

static void prepare_insertion(struct loading *self, struct dc_roll_up_table *roll_up)
{
    store_columns(self, roll_up);
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT INTO loaded%d VALUES (?1, ?2, ?3", roll_up->number);
    for (int place = 0; place < roll_up->column_count; place++) {
        const int parameter = FIRST_CELL_PARAMETER + 2 * place;
        sqlite3_str_appendf(
            sql, roll_up->columns[place].roll_up == DC_ROLL_MEAN ? ", ?%d, ?%d" : ", ?%d",
            parameter, parameter + 1);
    }
    char *text = dc_allocated(self->database.error, sqlite3_str_finish(sql));
    roll_up->insertion = dc_database_prepare(&self->database, "%z)", text);
}

static void turn_to_table(struct loading *self, const struct dc_table *table)
{
    struct dc_roll_up_table *roll_up = self->last_roll_up = roll_up_of(self, table);
    self->last_columns = table->columns;
    for (size_t index = 0; roll_up && index < table->column_count; index++)
        self->places[index] = place_of(self, roll_up, table->columns[index]);
    if (roll_up && !roll_up->insertion)
        prepare_insertion(self, roll_up);
}

static void take_row(void *context, struct dc_row row)
{
    struct loading *self = context;
    const size_t last = row.table->column_count - 1;
    const bool names_log = row.table->columns[last]->role == DC_INPUT && row.cells[last].present;
    if (!dc_row_counts(&self->census->outputs[self->log], names_log ? row.cells[last].as.text : ""))
        return;
    if (row.table->columns != self->last_columns)
        turn_to_table(self, row.table);
    const struct dc_roll_up_table *roll_up = self->last_roll_up;
    if (!roll_up || self->database.error->failed)
        return;

    sqlite3_stmt *insertion = roll_up->insertion;
    const struct dc_hash key = digest_of_keys(row);
    /* With their top bits flipped, SQLite sorts them as the unsigned numbers that they are. */
    sqlite3_bind_int64(insertion, HIGH_PARAMETER, (int64_t)(key.high ^ 1ULL << 63));
    sqlite3_bind_int64(insertion, LOW_PARAMETER, (int64_t)(key.low ^ 1ULL << 63));
    sqlite3_bind_int64(insertion, LOG_PARAMETER, (int64_t)self->log);
    for (int place = 0; place < roll_up->column_count; place++) { /* all are lost until bound */
        if (!roll_up->columns[place].is_key)
            sqlite3_bind_zeroblob(insertion, FIRST_CELL_PARAMETER + 2 * place, 0);
    }
    for (int index = 0; index < (int)row.table->column_count; index++) {
        if (self->places[index] != DC_NO_COLUMN)
            bind_cell(insertion, FIRST_CELL_PARAMETER + 2 * self->places[index], row, index,
                      self->census->outputs[self->log].has_broken_counter);
    }
    dc_database_check(&self->database, sqlite3_step(insertion));
    sqlite3_reset(insertion);
    sqlite3_clear_bindings(insertion);
}

static void load_log(struct loading *self, const struct dc_listed_output *log)
{
    struct dc_error *error = self->database.error;
    self->last_columns = NULL;
    FILE *file =
        fopen(dc_state_path(self->census->state->output, "summaries", log->key).text, "re");
    if (file && !dc_summaries_read(file, take_row, self))
        dc_fail(error, "the summary of %s is damaged: convert it again, with --force", log->input);
    else if (file ? !feof(file) : errno != ENOENT)
        dc_fail(error, "cannot read the summary of %s: %s", log->input, strerror(errno));
    if (file)
        fclose(file);
}

void dc_roll_ups_emit(struct dc_model *model, const struct dc_census *census)
{
    struct loading self = {.census = census};
    dc_database_open(&self.database, &model->error, "", "the roll-ups");
    dc_add_roll_up_functions(&self.database);
    struct dc_roll_up_table *spans = roll_up_of(&self, &dc_span_roll_up);
    for (size_t index = 0; spans && index < DC_COUNT(span_columns); index++)
        spans->early_count = place_of(&self, spans, span_columns[index]);
    for (; self.log < census->count && !model->error.failed; self.log++) {
        if (census->outputs[self.log].counted_logs)
            load_log(&self, &census->outputs[self.log]);
    }
    for (int index = 0; index < self.count; index++) {
        sqlite3_finalize(self.roll_ups[index]->insertion);
        dc_roll_up_emit(model, &self.database, self.roll_ups[index], census);
        free(self.roll_ups[index]);
    }
    dc_database_close(&self.database);
    dc_map_clear(&self.texts);
}
