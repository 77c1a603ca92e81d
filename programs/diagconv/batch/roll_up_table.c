#include "roll_up_table.h"

#include "summary_keys.h"

#include <math.h>

/* The cells of a summed row. The summary's own come behind these. */
enum { LOGS, WORST_INPUT, WORST_REPORT, LONGEST_INPUT, LONGEST_REPORT, FIRST_OWN };

static const struct dc_column log_columns[FIRST_OWN] = {
    {"logs", DC_UINT, .description = "How many logs have this row."},
    {"worst_input", DC_TEXT, .description = "The log with the worst case.", .title = "worst log"},
    {"worst_report", DC_TEXT, .description = "The report of that log."},
    {"longest_input", DC_TEXT, .description = "The log with the longest case in time.",
     .title = "longest log"},
    {"longest_report", DC_TEXT, .description = "The report of that log."},
};

static bool is_bad_extreme(const struct dc_column *column)
{
    return column->roll_up ==
           (column->worse == DC_LOWER_IS_WORSE ? DC_ROLL_LEAST : DC_ROLL_GREATEST);
}

/* Returns the count of columns if there is none. */
static int first_bad_extreme(const struct dc_roll_up_table *roll_up, bool is_of_time)
{
    int place = 0;
    while (place < roll_up->column_count &&
           !(is_bad_extreme(&roll_up->columns[place]) &&
             (!is_of_time || roll_up->columns[place].type == DC_SECONDS)))
        place++;
    return place;
}

/* ---- The rows of one key ---- */

struct sum {
    bool is_lost;
    double real, weight;
    struct dc_cell cell; /* the extreme, or the sum of integers; present once a log has added */
    uint64_t log;        /* the first that has the extreme */
};

/* A number that is the lower the further the cell lies on the side that its column looks for. */
static uint64_t rank_of(const struct dc_column *column, struct dc_cell cell)
{
    const uint64_t top_bit = 1ULL << 63;
    if (column->type == DC_REAL)
        cell.as.real += 0.0; /* -0 becomes 0 */
    const uint64_t flipped = column->type == DC_UINT                    ? 0
                             : column->type == DC_REAL && cell.as.i < 0 ? UINT64_MAX
                                                                        : top_bit;
    return column->roll_up == DC_ROLL_LEAST ? cell.as.u ^ flipped : ~(cell.as.u ^ flipped);
}

static void add_share(struct sum *sum, const struct dc_column *column, struct dc_share share,
                      uint64_t log)
{
    const struct dc_cell cell = share.cell;
    sum->is_lost |= share.form == DC_LOST_SHARE;
    if (!cell.present)
        return;
    if (column->roll_up == DC_ROLL_LEAST || column->roll_up == DC_ROLL_GREATEST) {
        if (!sum->cell.present || rank_of(column, cell) < rank_of(column, sum->cell)) {
            sum->cell = cell;
            sum->log = log;
        }
    } else if (column->roll_up == DC_ROLL_MEAN || column->type == DC_REAL) {
        sum->real += cell.as.real;
        sum->weight += share.weight;
    } else {
        const bool is_huge = column->type == DC_UINT && (sum->cell.as.u | cell.as.u) > INT64_MAX;
        sum->is_lost |= is_huge && sum->cell.present;
        sum->is_lost |= __builtin_add_overflow(sum->cell.as.i, cell.as.i, &sum->cell.as.i);
    }
    sum->cell.present = true;
}

/* A least value may be of those few spans that a broken counter left. So it is also lost if a
 * greatest value of its unit is. */
static bool is_lost(const struct dc_roll_up_table *roll_up, const struct sum *sums, int place)
{
    const struct dc_column *column = &roll_up->columns[place];
    for (int other = 0; column->roll_up == DC_ROLL_LEAST && other < roll_up->column_count;
         other++) {
        if (sums[other].is_lost && roll_up->columns[other].roll_up == DC_ROLL_GREATEST &&
            strcmp(roll_up->columns[other].unit, column->unit) == 0)
            return true;
    }
    return sums[place].is_lost;
}

/* A figure that does not fit its type is an empty cell. */
static struct dc_cell figure_of(const struct dc_column *column, const struct sum *sum)
{
    if (column->roll_up == DC_ROLL_MEAN) {
        double mean = sum->weight > 0 ? sum->real / sum->weight : NAN;
        if (column->type == DC_REAL)
            return dc_real_if(isfinite(mean), mean);
        mean *= column->type == DC_SECONDS ? 1e9 : 1;
        return fabs(mean) < 9e18 ? dc_int(llround(mean)) : dc_text(NULL);
    }
    if (column->roll_up == DC_ROLL_SUM && column->type == DC_REAL)
        return dc_real_if(sum->cell.present && isfinite(sum->real), sum->real);
    return sum->cell;
}

struct summing {
    const struct dc_roll_up_table *roll_up;
    struct dc_error *error;
    struct sum sums[DC_MAX_COLUMNS];
    struct dc_share shares[DC_LEADING_SHARES + DC_MAX_COLUMNS], row[FIRST_OWN + DC_MAX_COLUMNS];
    struct dc_text_buffer first, packed;
};

/* Takes the rows of the next key, and makes their summed row, whose keys are as the first log has
 * them. Returns where the first of them stood among all that were loaded. */
static uint64_t sum_rows(struct summing *self, struct dc_logs_rows *rows)
{
    const struct dc_roll_up_table *roll_up = self->roll_up;
    const size_t count = (size_t)roll_up->column_count;
    const struct dc_item first = rows->next;
    char *kept = dc_text_buffer_room(&self->first, self->error, first.length);
    if (!kept)
        return 0;
    memcpy(kept, first.data, first.length);
    memset(self->sums, 0, count * sizeof *self->sums);
    uint64_t log_count = 0;
    for (uint64_t log = UINT64_MAX; rows->has_next && !dc_key_less(&first.key, &rows->next.key);
         rows->has_next = dc_spool_next(rows->spool, &rows->next)) {
        dc_unpack_shares(self->shares, DC_LEADING_SHARES + count, rows->next.data,
                         rows->next.length);
        log_count += log != self->shares[DC_LOG_SHARE].cell.as.u;
        log = self->shares[DC_LOG_SHARE].cell.as.u;
        for (size_t place = 0; place < count; place++) {
            if (!roll_up->columns[place].is_key)
                add_share(&self->sums[place], &roll_up->columns[place],
                          self->shares[DC_LEADING_SHARES + place], log);
        }
    }
    dc_unpack_shares(self->shares, DC_LEADING_SHARES + count, kept, first.length);
    for (int place = 0; place < FIRST_OWN; place++)
        self->row[place] = dc_share_of(dc_uint_if(place == LOGS, log_count), DC_UINT);
    for (int place = 0; place < (int)count; place++) {
        const struct dc_column *column = &roll_up->columns[place];
        self->row[FIRST_OWN + place] = dc_share_of(
            column->is_key                        ? self->shares[DC_LEADING_SHARES + place].cell
            : is_lost(roll_up, self->sums, place) ? dc_text(NULL)
                                                  : figure_of(column, &self->sums[place]),
            column->type);
    }
    return self->shares[DC_ORDER_SHARE].cell.as.u;
}

static void name_log(struct summing *self, int first_cell, int place)
{
    if (place < self->roll_up->column_count && self->row[FIRST_OWN + place].cell.present)
        self->row[first_cell] = self->row[first_cell + 1] =
            dc_share_of(dc_uint(self->sums[place].log), DC_UINT);
}

/* A row's worst case is the first extreme on the bad side that it has. Rows that are equally bad go
 * by their id, or else as they came. */
static void rank_row(struct summing *self, struct dc_spool *ranked, uint64_t order)
{
    const struct dc_roll_up_table *roll_up = self->roll_up;
    const struct dc_share *own = self->row + FIRST_OWN;
    int worst = 0;
    while (worst < roll_up->column_count &&
           !(is_bad_extreme(&roll_up->columns[worst]) && own[worst].cell.present))
        worst++;
    name_log(self, WORST_INPUT, worst);
    name_log(self, LONGEST_INPUT, first_bad_extreme(roll_up, true));
    const bool has_id = roll_up->column_count > 1 && roll_up->columns[1].type != DC_TEXT &&
                        dc_is_id_of(&roll_up->columns[1], &roll_up->columns[0]);
    const struct dc_key key = {
        {(uint64_t)worst,
         worst < roll_up->column_count ? rank_of(&roll_up->columns[worst], own[worst].cell) : 0,
         has_id ? own[1].cell.as.u ^ 1ULL << 63 : order}};
    dc_append_shares(ranked, &key, &self->packed, self->error, self->row,
                     FIRST_OWN + (size_t)roll_up->column_count);
}

/* ---- The table: the keys, the count of logs, the figures, and the worst logs ---- */

struct layout {
    const struct dc_roll_up_table *roll_up;
    struct dc_column columns[DC_MAX_COLUMNS];
    int sources[DC_MAX_COLUMNS]; /* the cell of a summed row that fills each */
    size_t count;
};

static void add_column(struct layout *layout, const struct dc_column *column, int source)
{
    if (layout->count < DC_MAX_COLUMNS) {
        layout->sources[layout->count] = source;
        layout->columns[layout->count++] = *column;
    }
}

static void add_own_columns(struct layout *layout, bool keys, int first, int end)
{
    for (int place = first; place < end; place++) {
        if (layout->roll_up->columns[place].is_key == keys)
            add_column(layout, &layout->roll_up->columns[place], FIRST_OWN + place);
    }
}

/* A plugin's column keeps its name, and ours of that name is left out. */
static void add_log_columns(struct layout *layout, int first, int last)
{
    for (int source = first; source <= last; source++) {
        bool is_taken = false;
        for (int place = 0; place < layout->roll_up->column_count; place++)
            is_taken |= strcmp(layout->roll_up->columns[place].name, log_columns[source].name) == 0;
        if (!is_taken)
            add_column(layout, &log_columns[source], source);
    }
}

static struct dc_table *declare(struct dc_model *model, struct layout *layout)
{
    const struct dc_roll_up_table *roll_up = layout->roll_up;
    const int count = roll_up->column_count;
    const int early_count = roll_up->early_count ? roll_up->early_count : count;
    const int worst = first_bad_extreme(roll_up, false);
    const int longest = first_bad_extreme(roll_up, true);
    add_own_columns(layout, true, 0, early_count);
    add_log_columns(layout, LOGS, LOGS);
    add_own_columns(layout, false, 0, early_count);
    if (worst < count)
        add_log_columns(layout, WORST_INPUT, WORST_REPORT);
    if (longest < count && longest != worst)
        add_log_columns(layout, LONGEST_INPUT, LONGEST_REPORT);
    add_own_columns(layout, true, early_count, count);
    add_own_columns(layout, false, early_count, count);

    /* The index has its own tables of these names. */
    bool is_taken = strcmp(roll_up->name, "index") == 0 || strcmp(roll_up->name, "findings") == 0;
    const struct dc_path name = dc_path("%s%s", roll_up->name, is_taken ? "_of_logs" : "");
    struct dc_schema schema = DC_SCHEMA(name.text, DC_SUMMARY, layout->columns);
    schema.column_count = layout->count;
    schema.title = roll_up->title;
    return dc_model_declare(model, &schema);
}

static void emit_row(struct dc_model *model, struct dc_table *table, const struct layout *layout,
                     const struct dc_share *row, const struct dc_census *census)
{
    struct dc_cell cells[DC_MAX_COLUMNS];
    for (size_t index = 0; index < layout->count; index++) {
        const int source = layout->sources[index];
        cells[index] = row[source].cell;
        if (source == LOGS || source >= FIRST_OWN || !cells[index].present)
            continue;
        const struct dc_listed_output *log = &census->outputs[cells[index].as.u];
        cells[index] =
            dc_text(source == WORST_REPORT || source == LONGEST_REPORT ? log->report : log->input);
    }
    dc_model_emit(model, table, cells);
}

void dc_roll_up_emit(struct dc_model *model, struct dc_logs_rows *rows,
                     const struct dc_roll_up_table *roll_up, const struct dc_census *census)
{
    struct dc_error *error = &model->error;
    struct layout layout = {roll_up};
    struct dc_table *table = error->failed ? NULL : declare(model, &layout);
    struct summing *self = table ? dc_allocate(error, sizeof *self) : NULL;
    if (!self)
        return;
    self->roll_up = roll_up;
    self->error = error;
    struct dc_spool *ranked = dc_spool_open(error, DC_SPOOL_MEMORY);
    while (rows->has_next && rows->next.key.word[0] == (uint64_t)roll_up->number && !error->failed)
        rank_row(self, ranked, sum_rows(self, rows));
    dc_spool_replay(ranked);
    for (struct dc_item item; !error->failed && dc_spool_next(ranked, &item);) {
        dc_unpack_shares(self->row, FIRST_OWN + (size_t)roll_up->column_count, item.data,
                         item.length);
        emit_row(model, table, &layout, self->row, census);
    }
    dc_spool_close(ranked);
    free(self->first.text);
    free(self->packed.text);
    free(self);
}
