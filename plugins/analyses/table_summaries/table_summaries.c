/* Sums up the spans and samples of users' layouts and plugins, so that `summary` shows them and
 * `compare` judges them. It also counts the failures among a log's findings. */
#include "plugin_support.h"
#include "row.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROWS = 10000, MOST_NAME_BYTES = 255 };

/* clang-format off */
#define TABLE_COLUMN {"table", DC_TEXT, .text_form = DC_KEYWORDS, .description = "The table that it sums up.", .is_key = true}
#define COSTS(name, measure, places, gating) \
    {"mean_" name, DC_REAL, .decimals = (places), .unit = (measure), .worse = DC_HIGHER_IS_WORSE, \
     .description = "The mean of a span.", .gate = (gating), .is_headline = true}, \
    {"max_" name, DC_REAL, .decimals = (places), .unit = (measure), .worse = DC_HIGHER_IS_WORSE, \
     .description = "The most of a span.", .roll_up = DC_ROLL_GREATEST, .is_headline = true}, \
    {"total_" name, DC_REAL, .decimals = (places), .unit = (measure), .worse = DC_HIGHER_IS_WORSE, \
     .description = "The sum over all its spans.", .roll_up = DC_ROLL_SUM}

static const enum dc_axis axes[] = {DC_PACKETS, DC_CYCLES, DC_TIME};
static const struct dc_column label_columns[] = {
    TABLE_COLUMN,
    {"span", DC_TEXT, .description = "The label of the spans.", .is_key = true},
    {"count", DC_UINT, .description = "How many whole spans have it.", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    COSTS("packets", "packets", 3, DC_GATED),
    COSTS("cycles", "cycles", 3, DC_GATED_STAND_IN),
    COSTS("time_s", "s", 9, DC_GATED_STAND_IN),
};
static const struct dc_column sample_columns[] = {
    TABLE_COLUMN,
    {"lane", DC_TEXT, .description = "The lane of the samples, if they have one.", .is_key = true},
    {"metric", DC_TEXT, .text_form = DC_KEYWORDS, .description = "The name of the column.", .is_key = true},
    {"average", DC_REAL, .decimals = 6, .description = "The mean of its values.", .gate = DC_GATED,
     .is_headline = true},
    {"min", DC_REAL, .decimals = 6, .description = "Its least value.", .roll_up = DC_ROLL_LEAST,
     .is_headline = true},
    {"max", DC_REAL, .decimals = 6, .description = "Its greatest value.",
     .roll_up = DC_ROLL_GREATEST, .is_headline = true},
    {"unit", DC_TEXT, .description = "The unit of those three."},
};
static const struct dc_column failure_columns[] = {
    {"finding", DC_TEXT, .description = "What went wrong.", .is_key = true},
    {"failures", DC_UINT, .description = "How often it did.", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
};

/* Our own tables have summaries of their own, or need none. A column that each has tells it from a
 * user's table of the same name. */
static const char *const own_tables[][2] = {
    {"spans", "self_packets"}, {"flows", "end_thread"}, {"instants", "event_id"},
    {"peaks", "cause"}, {"modem_states", "layer"}, {"procedures", "procedure"},
    {"handovers", "source_pci"}, {"throughput", "failed_blocks"}, {"cell_measurements", "arfcn"},
    {"random_access", "attempts"}, {"link_quality", "t310_running"},
    {"channel_quality", "packet"}, {"lte_pusch_blocks", "time_s"}, {"lte_rlc_pdus", "time_s"},
    {"nr_pdsch_blocks", "time_s"},
};
/* clang-format on */
static const char *const own_formats[] = {"sysmon", "tlp"};

static const struct dc_schema label_schema =
    DC_SCHEMA_WITH("label_summary", DC_SUMMARY, label_columns, .yields_name = true,
                   .description = "The spans of one label, in a table of a plugin.");
static const struct dc_schema sample_schema =
    DC_SCHEMA_WITH("sample_summary", DC_SUMMARY, sample_columns, .yields_name = true,
                   .description = "One column of the samples of a layout or plugin.");
static const struct dc_schema failure_schema =
    DC_SCHEMA_WITH("failure_count", DC_SUMMARY, failure_columns, .yields_name = true,
                   .is_internal = true, .description = "The failures of one kind, for the gate.");
static const struct dc_problem too_many_rows = {
    "too_many_labels", "tables have over 10000 labels or lanes; further ones are in no summary",
    true};

struct tally {
    double count, sum, least, most;
};

/* The spans of one label, with a tally for each axis; or the samples of one lane, with one for each
 * column; or the failures of one finding. */
struct group {
    const struct dc_table *table;
    char name[MOST_NAME_BYTES + 1];
    uint64_t count;
    struct tally tallies[];
};

struct analysis {
    struct dc_table *labels, *samples, *failure_count; /* NULL until there is something to sum up */
    const struct dc_table *findings;
    struct dc_map groups;
    size_t row_count;
};

static bool is_ours(const struct dc_host *host, const struct dc_table *table)
{
    bool found = table->is_internal;
    for (size_t index = 0; index < DC_COUNT(own_formats); index++)
        found |= strcmp(host->rows->overview->format, own_formats[index]) == 0;
    for (size_t index = 0; index < DC_COUNT(own_tables); index++)
        found |= dc_has_id(table, own_tables[index][0]) &&
                 dc_column_named(table, own_tables[index][1]) != DC_NO_COLUMN;
    return found;
}

static bool is_metric(const struct dc_table *table, size_t index)
{
    const struct dc_column *column = table->columns[index];
    bool is_shown = column->role == DC_COUNTER || (!column->role && column->is_headline);
    return dc_is_quantity(column) && (column->worse || (table->kind == DC_SAMPLES && is_shown));
}

static size_t metric_count(const struct dc_table *table)
{
    size_t count = 0;
    for (size_t index = 0; index < table->column_count; index++)
        count += is_metric(table, index);
    return count;
}

static bool is_wanted(struct dc_host *host, struct dc_table **summary,
                      const struct dc_schema *schema)
{
    *summary = *summary ? *summary : host->declare(host, schema);
    return *summary && host->wanted(host, *summary);
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct analysis *self = host->state;
    bool has_spans = table->kind == DC_SPANS;
    if (dc_has_id(table, "findings") && dc_column_named(table, "severity") != DC_NO_COLUMN) {
        self->findings = table;
        return is_wanted(host, &self->failure_count, &failure_schema);
    }
    if (table->kind == DC_SUMMARY || is_ours(host, table) || (!has_spans && !metric_count(table)))
        return false;
    return has_spans ? is_wanted(host, &self->labels, &label_schema)
                     : is_wanted(host, &self->samples, &sample_schema);
}

/* NULL if there is no room for another. */
static struct group *group_of(struct dc_host *host, const struct dc_row *row)
{
    struct analysis *self = host->state;
    const struct dc_table *table = row->table;
    bool has_spans = table->kind == DC_SPANS;
    int column = table->role_column[has_spans ? DC_LABEL : DC_LANE_NAME][DC_TIME];
    if (!has_spans && (column == DC_NO_COLUMN || !row->cells[column].present))
        column = table->role_column[DC_LANE][DC_TIME];
    if (table == self->findings)
        column = dc_column_named(table, "finding");
    struct dc_cell name =
        dc_text(column == DC_NO_COLUMN ? "" : host->rows->spell(host, row, (size_t)column));
    struct {
        size_t table;
        char name[MOST_NAME_BYTES];
    } key = {table->index};
    size_t length = dc_text_within(name, MOST_NAME_BYTES).length;
    memcpy(key.name, name.present ? name.as.text : "", length);
    struct group *group = dc_map_find(&self->groups, &key, sizeof key.table + length);
    if (group)
        return group;
    if (self->row_count >= MOST_ROWS) {
        host->report(host, &too_many_rows, 0, 1, 0);
        return NULL;
    }
    size_t tallies = has_spans ? DC_COUNT(axes) : metric_count(table);
    self->row_count += has_spans ? 1 : tallies;
    group = dc_map_value(host, &self->groups, &key, sizeof key.table + length,
                         sizeof *group + tallies * sizeof *group->tallies);
    if (group) {
        group->table = table;
        memcpy(group->name, key.name, length);
    }
    return group;
}

static void add_value(struct tally *tally, double value)
{
    tally->least = tally->count > 0 ? fmin(tally->least, value) : value;
    tally->most = tally->count > 0 ? fmax(tally->most, value) : value;
    tally->sum += value;
    tally->count++;
}

static void add_span(struct group *group, const struct dc_row *row)
{
    group->count++;
    for (size_t index = 0; index < DC_COUNT(axes); index++) {
        struct dc_extent extent = dc_row_extent(row->table, row->cells, axes[index]);
        int column = row->table->role_column[DC_LENGTH][axes[index]];
        int64_t length = (int64_t)(extent.end.as.u - extent.start.as.u);
        if (column != DC_NO_COLUMN && row->cells[column].present)
            add_value(&group->tallies[index], dc_number_at(*row, column));
        else if (extent.start.present && extent.end.present && length >= 0)
            add_value(&group->tallies[index], (double)length / (axes[index] == DC_TIME ? 1e9 : 1));
    }
}

static void add_sample(struct group *group, const struct dc_row *row)
{
    struct tally *tally = group->tallies;
    for (size_t index = 0; index < row->table->column_count; index++) {
        if (is_metric(row->table, index) && row->cells[index].present)
            add_value(tally, dc_number_at(*row, (int)index));
        tally += is_metric(row->table, index);
    }
}

static bool counts(const struct dc_host *host, const struct dc_row *row)
{
    struct dc_cell status = dc_role_cell(row->table, row->cells, DC_STATUS, DC_TIME);
    struct dc_extent time = dc_row_extent(row->table, row->cells, DC_TIME);
    int64_t start_ns = time.start.present ? time.start.as.i : DC_NO_TIME;
    return (!status.present || dc_cell_is(status, "ok")) &&
           dc_is_in_window(host, start_ns, time.end.present ? time.end.as.i : start_ns);
}

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    struct analysis *self = host->state;
    for (const struct dc_row *row = rows; row < rows + count; row++) {
        bool is_finding = row->table == self->findings;
        bool is_taken =
            is_finding ? dc_cell_is(dc_cell_named(*row, "severity"), "failure") : counts(host, row);
        struct group *group = is_taken ? group_of(host, row) : NULL;
        if (group && is_finding)
            group->count += dc_cell_named(*row, "count").as.u;
        else if (group)
            (row->table->kind == DC_SPANS ? add_span : add_sample)(group, row);
    }
}

static void emit_label(struct dc_host *host, struct dc_table *table, const struct group *group)
{
    struct dc_cell row[DC_COUNT(label_columns)] = {dc_text(group->table->name),
                                                   dc_text(group->name), dc_uint(group->count)};
    struct dc_cell *cell = row + 3;
    for (const struct tally *tally = group->tallies; tally < group->tallies + DC_COUNT(axes);
         tally++) {
        *cell++ = dc_real_if(tally->count > 0, tally->sum / fmax(1, tally->count));
        *cell++ = dc_real_if(tally->count > 0, tally->most);
        *cell++ = dc_real_if(tally->count > 0, tally->sum);
    }
    host->emit(host, table, row);
}

static void emit_lane(struct dc_host *host, struct dc_table *table, const struct group *group)
{
    const struct tally *tally = group->tallies;
    for (size_t index = 0; index < group->table->column_count; index++) {
        const struct dc_column *column = group->table->columns[index];
        if (is_metric(group->table, index) && tally->count > 0)
            host->emit(host, table,
                       (const struct dc_cell[]){
                           dc_text(group->table->name), dc_text(group->name), dc_text(column->name),
                           dc_real_if(true, tally->sum / tally->count),
                           dc_real_if(true, tally->least), dc_real_if(true, tally->most),
                           dc_text(column->unit)});
        tally += is_metric(group->table, index);
    }
}

static void finish(struct dc_host *host)
{
    struct analysis *self = host->state;
    for (const struct group *group = NULL; (group = dc_map_next(&self->groups, group));) {
        if (group->table == self->findings)
            host->emit(host, self->failure_count,
                       (const struct dc_cell[]){dc_text(group->name), dc_uint(group->count)});
        else if (group->table->kind == DC_SPANS)
            emit_label(host, self->labels, group);
        else
            emit_lane(host, self->samples, group);
    }
}

static void release(struct dc_host *host)
{
    dc_map_clear(&((struct analysis *)host->state)->groups);
}

DC_PLUGIN(.name = "table_summaries", .version = DC_VERSION, .is_reusable = true,
          .kind = DC_ANALYSIS,
          .description = "sums up the spans and samples of layouts and other plugins",
          .state_size = sizeof(struct analysis), .open_table = open_table, .take_rows = take_rows,
          .finish = finish, .release = release);
