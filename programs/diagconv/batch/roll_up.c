/* Loads the logs' summaries into a spool, so that memory does not grow with them. */
#include "roll_up.h"

#include "roll_up_table.h"
#include "summaries.h"
#include "summary_keys.h"
#include "title.h"

#include <errno.h>

/* Two tables are left for the index itself and for its findings. */
enum { MOST_ROLL_UPS = DC_MAX_EXPORTED_TABLES - 2 };
/* A row must fit a spool. This is room for any path of call_tree, with every byte spelled out. */
enum { MOST_KEY_BYTES = 32 << 10 };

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
    struct dc_error *error;
    struct dc_spool *rows;
    uint64_t row_count;
    struct dc_text_buffer packed; /* the latest row */
    struct dc_roll_up_table *roll_ups[MOST_ROLL_UPS];
    int count;
    struct dc_map tables; /* of the logs, which hold the texts of the roll-ups */
    const struct dc_census *census;
    size_t log; /* that is being read */
    /* Where the last row went. The next is mostly of the same table. */
    const struct dc_column *const *last_columns;
    struct dc_roll_up_table *last_roll_up;
    int places[DC_MAX_COLUMNS];
};

/* ---- Tables and columns, as the logs bring them ---- */

/* Returns NULL on failure. */
static struct dc_roll_up_table *roll_up_of(struct loading *self, const struct dc_table *table)
{
    struct dc_error *error = self->error;
    for (int index = 0; index < self->count; index++) {
        if (strcmp(self->roll_ups[index]->name, table->name) == 0)
            return self->roll_ups[index];
    }
    if (self->count == MOST_ROLL_UPS)
        dc_fail(error, "its logs have more than %d tables to roll up", MOST_ROLL_UPS);
    struct dc_roll_up_table *roll_up = error->failed ? NULL : dc_allocate(error, sizeof *roll_up);
    if (!roll_up)
        return NULL;
    *roll_up = (struct dc_roll_up_table){self->count, table->name, table->title};
    return self->roll_ups[self->count++] = roll_up;
}

/* Adds the column if it is new. Returns DC_NO_COLUMN if it is no key and no roll-up, or if another
 * log gave its name to a different column. */
static int place_of(struct dc_roll_up_table *roll_up, const struct dc_column *column)
{
    int place = 0;
    while (place < roll_up->column_count && strcmp(roll_up->columns[place].name, column->name) != 0)
        place++;
    if (place == DC_MAX_COLUMNS ||
        (!column->is_key && (!column->roll_up || column->type == DC_TEXT)))
        return DC_NO_COLUMN;
    struct dc_column *known = &roll_up->columns[place];
    if (place == roll_up->column_count) {
        roll_up->columns[roll_up->column_count++] = *column;
        known->weight = NULL; /* the roll-up need not have that column */
    }
    if (known->type != column->type || known->roll_up != column->roll_up ||
        known->is_key != column->is_key || strcmp(known->unit, column->unit) != 0)
        return DC_NO_COLUMN;
    if (column->is_headline && !known->is_headline) {
        known->is_headline = true;
        known->description = column->description;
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

static struct dc_share share_of(struct dc_row row, int index, bool has_broken_counter)
{
    const struct dc_column *column = row.table->columns[index];
    const struct dc_cell cell = row.cells[index];
    if (!cell.present && !column->is_key && is_lost(row, column, has_broken_counter))
        return (struct dc_share){DC_LOST_SHARE};
    if (cell.present && column->type == DC_TEXT)
        return dc_share_of(dc_text_within(cell, MOST_KEY_BYTES), DC_TEXT);
    if (!cell.present || column->roll_up != DC_ROLL_MEAN)
        return dc_share_of(cell, column->type);
    const int weights = dc_column_named(row.table, column->weight);
    if (weights != DC_NO_COLUMN && !row.cells[weights].present)
        return (struct dc_share){DC_LOST_SHARE};
    const double weight = weights == DC_NO_COLUMN ? 1 : dc_number_at(row, weights);
    return (struct dc_share){
        DC_WEIGHTED_SHARE, {.as.real = weight * dc_number_at(row, index)}, weight};
}

static void turn_to_table(struct loading *self, const struct dc_table *table)
{
    struct dc_roll_up_table *roll_up = self->last_roll_up = roll_up_of(self, table);
    self->last_columns = table->columns;
    for (size_t index = 0; roll_up && index < table->column_count; index++) {
        /* A row's unit is shown like a key, though rows are not matched by it. */
        struct dc_column column = *table->columns[index];
        column.is_key |= (int)index == dc_unit_column(table);
        self->places[index] = place_of(roll_up, &column);
    }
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
    if (!roll_up || self->error->failed)
        return;

    /* A log that lacks a figure's column may well have had what it counts, so its share is lost. */
    struct dc_share shares[DC_LEADING_SHARES + DC_MAX_COLUMNS];
    const size_t count = DC_LEADING_SHARES + (size_t)roll_up->column_count;
    memset(shares, 0, count * sizeof *shares);
    shares[DC_LOG_SHARE] = dc_share_of(dc_uint(self->log), DC_UINT);
    shares[DC_ORDER_SHARE] = dc_share_of(dc_uint(self->row_count++), DC_UINT);
    for (int index = 0; index < (int)row.table->column_count; index++) {
        if (self->places[index] != DC_NO_COLUMN)
            shares[DC_LEADING_SHARES + self->places[index]] =
                share_of(row, index, self->census->outputs[self->log].has_broken_counter);
    }
    const struct dc_hash digest = digest_of_keys(row);
    const struct dc_key key = {{(uint64_t)roll_up->number, digest.high, digest.low}};
    dc_append_shares(self->rows, &key, &self->packed, self->error, shares, count);
}

static void load_log(struct loading *self, const struct dc_listed_output *log)
{
    struct dc_error *error = self->error;
    FILE *file =
        fopen(dc_state_path(self->census->state->output, "summaries", log->key).text, "re");
    if (file && !dc_summaries_read(file, &self->tables, take_row, self))
        dc_fail(error, "the summary of %s is damaged: convert it again, with --force", log->input);
    else if (file ? !feof(file) : errno != ENOENT)
        dc_fail(error, "cannot read the summary of %s: %s", log->input, strerror(errno));
    if (file)
        fclose(file);
}

void dc_roll_ups_emit(struct dc_model *model, const struct dc_census *census)
{
    struct loading self = {&model->error, dc_spool_open(&model->error, DC_SPOOL_MEMORY),
                           .census = census};
    struct dc_roll_up_table *spans = roll_up_of(&self, &dc_span_roll_up);
    for (size_t index = 0; spans && index < DC_COUNT(span_columns); index++)
        spans->early_count = place_of(spans, span_columns[index]);
    for (; self.log < census->count && !model->error.failed; self.log++) {
        if (census->outputs[self.log].counted_logs)
            load_log(&self, &census->outputs[self.log]);
    }
    dc_spool_replay(self.rows);
    struct dc_logs_rows rows = {self.rows};
    rows.has_next = dc_spool_next(self.rows, &rows.next);
    for (int index = 0; index < self.count; index++) {
        dc_roll_up_emit(model, &rows, self.roll_ups[index], census);
        free(self.roll_ups[index]);
    }
    dc_spool_close(self.rows);
    free(self.packed.text);
    dc_summary_tables_free(&self.tables);
}
