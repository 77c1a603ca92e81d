#include "roll_up_query.h"

#include "summary_keys.h"

#include <math.h>

/* The columns of the query. The summary's own come behind these. */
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

/* ---- The query ---- */

/* Appends `sql`, in which each # stands for the place of a column. */
static void put(sqlite3_str *query, int place, const char *sql)
{
    for (; *sql; sql++) {
        if (*sql == '#')
            sqlite3_str_appendf(query, "%d", place);
        else
            sqlite3_str_appendchar(query, 1, *sql);
    }
}

static const char *figure_of(const struct dc_column *column)
{
    if (column->roll_up == DC_ROLL_MEAN)
        return "CASE WHEN greatest(c#) IS NOT " DC_LOST " AND total(w#) > 0"
               " THEN total(c#) / total(w#) END";
    if (column->roll_up != DC_ROLL_SUM)
        return column->roll_up == DC_ROLL_LEAST ? "nullif(least(c#), " DC_LOST ")"
                                                : "nullif(greatest(c#), " DC_LOST ")";
    if (column->type == DC_REAL)
        return "CASE WHEN greatest(c#) IS NOT " DC_LOST " THEN sum(c#) END";
    return column->type == DC_UINT ? "unsigned_sum(c#)" : "exact_sum(c#)";
}

/* A least value may be of those few spans that a broken counter left. So it is also lost if a
 * greatest value of its unit is. */
static void put_figure(sqlite3_str *query, const struct dc_roll_up_table *roll_up, int place)
{
    const struct dc_column *column = &roll_up->columns[place];
    put(query, place, ", CASE WHEN 0 THEN NULL");
    for (int other = 0; column->roll_up == DC_ROLL_LEAST && other < roll_up->column_count;
         other++) {
        if (roll_up->columns[other].roll_up == DC_ROLL_GREATEST &&
            strcmp(roll_up->columns[other].unit, column->unit) == 0)
            put(query, other, " WHEN greatest(c#) = " DC_LOST " THEN NULL");
    }
    put(query, place, dc_path(" ELSE %s END AS f#", figure_of(column)).text);
    if (is_bad_extreme(column))
        put(query, place,
            column->roll_up == DC_ROLL_LEAST ? ", log_of_least(c#, log) AS log#"
                                             : ", log_of_greatest(c#, log) AS log#");
}

/* A row's worst case is the first extreme on the bad side that it has. This appends a CASE that
 * gives `sql` for that column, or, without `sql`, a number that is the lower the worse it is. */
static void put_for_worst_case(sqlite3_str *query, const struct dc_roll_up_table *roll_up,
                               const char *sql)
{
    sqlite3_str_appendall(query, "CASE WHEN 0 THEN NULL");
    for (int place = 0; place < roll_up->column_count; place++) {
        const struct dc_column *column = &roll_up->columns[place];
        const char *reversed = column->type == DC_REAL ? "-f#" : "~f#";
        const char *rank = column->roll_up == DC_ROLL_LEAST ? "f#" : reversed;
        if (is_bad_extreme(column))
            put(query, place, dc_path(" WHEN f# NOTNULL THEN %s", sql ? sql : rank).text);
    }
    sqlite3_str_appendall(query, " END");
}

/* Keys are shown as the first log has them: beside a single min(), SQLite takes plain columns from
 * the row that has it. Rows that are equally bad go by their id, or else as they came. */
static sqlite3_stmt *prepare_query(struct dc_database *database,
                                   const struct dc_roll_up_table *roll_up)
{
    const int count = roll_up->column_count;
    const int longest = first_bad_extreme(roll_up, true);
    sqlite3_str *query = sqlite3_str_new(NULL);
    put(query, 0,
        "WITH sums AS (SELECT high, low, min(rowid) AS start, count(DISTINCT log) AS logs");
    for (int place = 0; place < count; place++) {
        if (roll_up->columns[place].is_key)
            put(query, place, ", c# AS f#");
        else
            put_figure(query, roll_up, place);
    }
    put(query, roll_up->number, " FROM loaded# GROUP BY high, low) SELECT logs, ");
    put_for_worst_case(query, roll_up, "log#");
    put(query, longest,
        longest < count ? ", NULL, CASE WHEN f# NOTNULL THEN log# END, NULL"
                        : ", NULL, NULL, NULL");
    for (int place = 0; place < count; place++)
        put(query, place, ", f#");
    put(query, 0, " FROM sums ORDER BY ifnull(");
    put_for_worst_case(query, roll_up, "#");
    put(query, count, ", #), ");
    put_for_worst_case(query, roll_up, NULL);
    bool has_id = count > 1 && dc_is_id_of(&roll_up->columns[1], &roll_up->columns[0]);
    put(query, 1, has_id ? ", ifnull(f#, 0), high, low" : ", start");
    return dc_database_prepare(database, "%z",
                               dc_allocated(database->error, sqlite3_str_finish(query)));
}

/* ---- Its answer, as a table: the keys, the count of logs, the figures, and the worst logs ---- */

struct layout {
    const struct dc_roll_up_table *roll_up;
    struct dc_column columns[DC_MAX_COLUMNS];
    int sources[DC_MAX_COLUMNS]; /* the column of the query that fills each */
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

static struct dc_cell own_cell(sqlite3_stmt *answer, int source, const struct dc_column *column)
{
    const int type = sqlite3_column_type(answer, source);
    if (type == SQLITE_NULL || column->type == DC_TEXT)
        return dc_text((const char *)sqlite3_column_text(answer, source));
    double real = sqlite3_column_double(answer, source);
    if (column->type == DC_REAL)
        return dc_real_if(isfinite(real), real);
    if (column->roll_up != DC_ROLL_MEAN)
        return dc_uint_if(type == SQLITE_INTEGER,
                          (uint64_t)sqlite3_column_int64(answer, source) ^ dc_flipped_bit(column));
    real *= column->type == DC_SECONDS ? 1e9 : 1;
    return fabs(real) < 9e18 ? dc_int(llround(real)) : dc_text(NULL);
}

static struct dc_cell log_cell(sqlite3_stmt *answer, int source, const struct dc_census *census)
{
    bool is_report = source == WORST_REPORT || source == LONGEST_REPORT;
    const int64_t number = sqlite3_column_int64(answer, source - is_report);
    if (source == LOGS)
        return dc_int(number);
    if (sqlite3_column_type(answer, source - is_report) == SQLITE_NULL)
        return dc_text(NULL);
    return dc_text(is_report ? census->outputs[number].report : census->outputs[number].input);
}

void dc_roll_up_emit(struct dc_model *model, struct dc_database *database,
                     const struct dc_roll_up_table *roll_up, const struct dc_census *census)
{
    struct layout layout = {roll_up};
    struct dc_table *table = model->error.failed ? NULL : declare(model, &layout);
    sqlite3_stmt *answer = table && roll_up->stored_count ? prepare_query(database, roll_up) : NULL;
    int step = SQLITE_DONE;
    while (answer && (step = sqlite3_step(answer)) == SQLITE_ROW) {
        struct dc_cell cells[DC_MAX_COLUMNS];
        for (size_t index = 0; index < layout.count; index++) {
            const int source = layout.sources[index];
            cells[index] = source < FIRST_OWN ? log_cell(answer, source, census)
                                              : own_cell(answer, source, &layout.columns[index]);
        }
        dc_model_emit(model, table, cells);
    }
    dc_database_check(database, step);
    sqlite3_finalize(answer);
}
