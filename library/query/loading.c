#include "loading.h"

#include "feed.h"
#include "insertion.h"
#include "statement.h"

struct log_table {
    struct dc_typed_table typed;
    bool *is_kept; /* NULL if the query does not mention the table */
    struct dc_insertion insertion;
    bool is_packed, has_rows;
};

struct log {
    struct dc_sink sink;
    struct dc_loading *loading;
    struct dc_error *error;
    struct dc_map names;
    struct log_table tables[DC_MAX_EXPORTED_TABLES];
    size_t table_count;
};

struct timed_table {
    char *name, *time_column;
    char *input_column; /* NULL if the query does not mention it */
};

/* ---- Tables ---- */

static void open_tables(struct log *log, const struct dc_model *model)
{
    for (; log->table_count < model->table_count; log->table_count++) {
        struct log_table *table = &log->tables[log->table_count];
        if (dc_typed_table_open(&table->typed, log->error, model->tables[log->table_count],
                                model->input, &log->names))
            table->is_kept =
                dc_mentioned_columns(log->loading->mentions, log->error, &table->typed);
    }
}

/* Seconds and milliseconds in one column would give plausible figures that are wrong. */
static void find_conflict(const struct dc_database *database, const struct log_table *table,
                          struct dc_error *conflict)
{
    for (size_t index = 0; table->is_kept && index < table->typed.column_count; index++) {
        const struct dc_column *column = dc_typed_column(&table->typed, index);
        const struct dc_known_column *known =
            dc_database_column(database, table->typed.name, column->name);
        if (!known || !table->is_kept[index])
            continue;
        if (known->type != column->type)
            dc_fail(conflict, "its %s.%s is of type %s, but that of an earlier log is of type %s",
                    table->typed.name, column->name, dc_type_name(column->type),
                    dc_type_name(known->type));
        if (known->unit[0] && column->unit[0] && strcmp(known->unit, column->unit) != 0)
            dc_fail(conflict, "its %s.%s is in %s, but that of an earlier log is in %s",
                    table->typed.name, column->name, column->unit, known->unit);
    }
}

/* The first log decides. If the query names what only a later log has, its tables are ordinary. */
static void pack_if_only_scanned(struct log *log)
{
    struct dc_loading *loading = log->loading;
    sqlite3 *handle = loading->database->handle;
    if (loading->has_loaded_log || !loading->sql || log->error->failed)
        return;
    loading->has_loaded_log = true;
    struct dc_error fault = {0};
    sqlite3_finalize(dc_prepare_query(handle, &fault, loading->sql));
    if (fault.failed || !dc_query_only_scans(handle, loading->sql))
        return;
    for (struct log_table *table = log->tables; table < log->tables + log->table_count; table++) {
        if (table->is_kept && !loading->packed &&
            dc_query_reads(handle, loading->sql, table->typed.name))
            loading->packed =
                dc_packed_table_open(loading->database, table->typed.name, loading->sql);
    }
}

static void open_insertions(struct log *log)
{
    struct dc_database *database = log->loading->database;
    for (struct log_table *table = log->tables; table < log->tables + log->table_count; table++) {
        dc_database_describe(database, &table->typed);
        if (table->is_kept)
            dc_database_create(database, &table->typed, table->is_kept);
    }
    pack_if_only_scanned(log);
    /* Only now, as a change to any table makes SQLite prepare each statement anew. */
    for (struct log_table *table = log->tables; table < log->tables + log->table_count; table++) {
        table->is_packed =
            table->is_kept && dc_packed_table_has_name(log->loading->packed, table->typed.name);
        if (table->is_packed)
            dc_packed_table_begin_log(log->loading->packed, &table->typed, table->is_kept);
        else if (table->is_kept)
            dc_insertion_open(&table->insertion, database, &table->typed, table->is_kept);
    }
}

static bool is_kept(struct dc_sink *sink, const struct dc_table *table)
{
    return ((struct log *)sink)->tables[table->index].is_kept != NULL;
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct log *log = (struct log *)sink;
    for (size_t index = 0; index < batch->part_count && !log->error->failed; index++) {
        const struct dc_columns *part = batch->parts[index];
        struct log_table *table = &log->tables[part->table->index];
        if (table->is_packed)
            dc_packed_table_add(log->loading->packed, part);
        else
            dc_insert(&table->insertion, part);
        table->has_rows = true;
    }
}

static char *copy_if_mentioned(const struct log *log, const struct dc_column *column)
{
    return dc_mentions_column(log->loading->mentions, column->name)
               ? dc_copy_text(log->error, column->name)
               : NULL;
}

/* Returns whether the table is a timed one. */
static bool note_time(const struct log *log, const struct log_table *table)
{
    const struct dc_table *source = table->typed.source;
    const char *name = table->typed.name;
    int time = source->role_column[DC_START][DC_TIME];
    int input = source->role_column[DC_INPUT][DC_TIME];
    if (!table->has_rows || time == DC_NO_COLUMN ||
        !dc_mentions_column(log->loading->mentions, source->columns[time]->name))
        return false;
    struct dc_map *timed_tables = &log->loading->timed_tables;
    if (dc_map_find(timed_tables, name, strlen(name)))
        return true;
    struct timed_table *timed =
        dc_allocated(log->error, dc_map_add(timed_tables, name, strlen(name), sizeof *timed));
    if (timed)
        *timed = (struct timed_table){
            dc_copy_text(log->error, name), dc_copy_text(log->error, source->columns[time]->name),
            copy_if_mentioned(log, input == DC_NO_COLUMN ? &table->typed.input_column
                                                         : source->columns[input])};
    return true;
}

static void note_times(const struct log *log)
{
    size_t count = 0;
    for (size_t index = 0; index < log->table_count && !log->error->failed; index++)
        count += note_time(log, &log->tables[index]);
    if (count > log->loading->most_timed_in_a_log)
        log->loading->most_timed_in_a_log = count;
}

/* ---- Logs ---- */

static void close_log(struct dc_sink *sink)
{
    struct log *log = (struct log *)sink;
    note_times(log);
    for (struct log_table *table = log->tables; table < log->tables + log->table_count; table++) {
        dc_insertion_close(&table->insertion);
        free(table->is_kept);
        dc_typed_table_close(&table->typed);
    }
    dc_map_clear(&log->names);
}

void dc_load_log(struct dc_loading *loading, struct dc_runner *runner, struct dc_result *result)
{
    struct dc_database *database = loading->database;
    struct dc_model *model = &result->model;
    struct log log = {
        {is_kept, .free = close_log, .take_batch = take_batch}, loading, database->error};
    open_tables(&log, model);
    for (size_t index = 0; index < log.table_count; index++)
        find_conflict(database, &log.tables[index], &model->error);
    if (model->error.failed || log.error->failed) {
        close_log(&log.sink);
        return;
    }
    open_insertions(&log);
    /* Some of the log's rows may be in the database, so the answer could not be trusted. */
    if (!dc_feed_sinks(runner, result, &(struct dc_sink *){&log.sink}, 1))
        dc_pass_on(database->error, &model->error);
    for (size_t index = 0; index < model->input_problem_count; index++)
        dc_database_add_problem(database, model->input_problems[index].input,
                                model->input_problems[index].tally);
}

void dc_load_listing(struct dc_loading *loading, const struct dc_result *listing)
{
    struct log log = {.loading = loading, .error = loading->database->error};
    open_tables(&log, &listing->model);
    for (struct log_table *table = log.tables; table < log.tables + log.table_count; table++) {
        if (!table->is_kept || dc_database_has_table(loading->database, table->typed.name))
            continue;
        dc_database_describe(loading->database, &table->typed);
        dc_database_create(loading->database, &table->typed, table->is_kept);
        const char *name = table->typed.name;
        char *kept = dc_allocated(
            log.error, dc_map_add(&loading->empty_tables, name, strlen(name), strlen(name) + 1));
        if (kept)
            memcpy(kept, name, strlen(name) + 1);
    }
    close_log(&log.sink);
}

/* ---- The end ---- */

static void create_indexes(struct dc_database *database, const struct timed_table *timed)
{
    dc_database_run(database, "CREATE INDEX \"%w by time\" ON \"%w\" (\"%w\")", timed->name,
                    timed->name, timed->time_column);
    if (timed->input_column)
        dc_database_run(database, "CREATE INDEX \"%w by input\" ON \"%w\" (\"%w\", \"%w\")",
                        timed->name, timed->name, timed->input_column, timed->time_column);
    dc_database_run(database, "ANALYZE \"%w\"", timed->name);
}

/* SQLite makes its own index for a join on equal values, but none for "at that time". Without one,
 * such a join would take the product of two tables' rows. A single table is only ever scanned. */
void dc_loading_finish(struct dc_loading *loading)
{
    const struct dc_map *timed_tables = &loading->timed_tables;
    for (const struct timed_table *timed = NULL; (timed = dc_map_next(timed_tables, timed));) {
        if (dc_map_count(timed_tables) > 1 ||
            dc_mentions_of_table(loading->mentions, timed->name) > 1)
            create_indexes(loading->database, timed);
    }
    if (loading->packed)
        dc_packed_table_finish(loading->packed);
    dc_database_finish(loading->database);
}

bool dc_loading_mixes_clocks(const struct dc_loading *loading)
{
    return dc_map_count(&loading->timed_tables) > 1 && loading->most_timed_in_a_log == 1;
}

void dc_loading_free(struct dc_loading *loading)
{
    for (struct timed_table *timed = NULL; (timed = dc_map_next(&loading->timed_tables, timed));) {
        free(timed->name);
        free(timed->time_column);
        free(timed->input_column);
    }
    dc_map_clear(&loading->timed_tables);
    dc_map_clear(&loading->empty_tables);
    dc_packed_table_free(loading->packed);
}
