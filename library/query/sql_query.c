#include "sql_query.h"

#include "huge_counter.h"
#include "percentile.h"
#include "statement.h"
#include "utc_text.h"

enum { CACHE_MB = 16, MOST_VALUE_MB = 8, STEPS_BETWEEN_ASKING = 10000 };
/* A query that is faulty whatever the logs hold should not wait for a whole campaign. */
enum { LOGS_READ_FOR_FAULTY_QUERY = 8 };

#define SCHEMA_QUERY                                                                               \
    "SELECT table_name, column_name, type, unit, description FROM ("                               \
    "SELECT table_name, NULL column_name, kind type, NULL unit, description, 0 place FROM \"%w\" " \
    "UNION ALL SELECT *, rowid FROM \"%w\") ORDER BY table_name, place"

/* ---- Before the answer ---- */

static int is_interrupted(void *search)
{
    return !dc_log_search_goes_on(search);
}

static bool open_database(struct dc_query *self)
{
    struct dc_database *database = &self->database;
    if (!dc_database_open(database, &self->error, "", "the query's temporary database"))
        return false;
    dc_database_run(database, "PRAGMA cache_size = -%d", CACHE_MB << 10);
    if (self->search.goes_on)
        sqlite3_progress_handler(database->handle, STEPS_BETWEEN_ASKING, is_interrupted,
                                 &self->search);
    database->utc_collation = DC_UTC_COLLATION;
    dc_database_check(database, dc_add_utc_collation(database->handle, &self->saw_no_time));
    return dc_database_check(database, dc_add_percentiles(database->handle, &self->saw_fraction));
}

static sqlite3_stmt *prepare_query(struct dc_query *self, struct dc_error *fault)
{
    sqlite3_stmt *statement = dc_prepare_query(self->database.handle, fault, self->sql);
    if (!statement && sqlite3_errcode(self->database.handle) == SQLITE_NOMEM)
        dc_fail(&self->error, "out of memory");
    return statement;
}

static void look_for_early_fault(struct dc_query *self)
{
    struct dc_error fault = {0};
    sqlite3_finalize(prepare_query(self, &fault));
    if (dc_lacks_table(&fault) || dc_pass_on(&self->fault, &fault))
        dc_mentions_read(&self->mentions, &self->error, self->sql);
}

static bool lacks_table(struct dc_query *self)
{
    struct dc_error fault = {0};
    if (self->sql && !self->error.failed && !self->fault.failed)
        sqlite3_finalize(prepare_query(self, &fault));
    return dc_lacks_table(&fault);
}

static bool is_first_reader_of_family(const struct dc_plugins *plugins, size_t index)
{
    const struct dc_plugin *plugin = &plugins->libraries[index].plugin;
    bool is_first = plugin->kind == DC_READER;
    while (is_first && index--) {
        const struct dc_plugin *other = &plugins->libraries[index].plugin;
        is_first = other->kind != DC_READER || strcmp(other->family, plugin->family) != 0;
    }
    return is_first;
}

struct listing {
    struct dc_client client;
    const struct dc_plugins *plugins;
    size_t next;
};

static bool give_reader(struct dc_client *client, struct dc_job_file *file)
{
    struct listing *self = (struct listing *)client;
    while (self->next < self->plugins->count &&
           !is_first_reader_of_family(self->plugins, self->next))
        self->next++;
    if (self->next == self->plugins->count)
        return false;
    file->input.name = self->plugins->libraries[self->next++].plugin.name;
    return true;
}

/* So that a query over a campaign does not fail where no log happens to have one of its tables. */
static void load_tables_of_no_log(struct dc_query *self, struct dc_job job)
{
    job.scope = DC_LIST_TABLES;
    job.merged_files = NULL;
    struct listing listing = {{give_reader}, job.plugins};
    dc_runner_begin(self->search.runner, &job, &listing.client);
    for (const struct dc_result *result; (result = dc_runner_next(self->search.runner));)
        dc_load_listing(&self->loading, result);
}

static void take_log(struct dc_query *self, struct dc_result *result)
{
    const struct dc_model *model = &result->model;
    if (!model->error.failed)
        dc_load_log(&self->loading, self->search.runner, result);
    if (self->error.failed)
        return;
    self->tell_of_log(self, result);
    if (model->error.failed || !model->log_count)
        ++*(model->error.failed ? &self->failed_count : &self->read_count);
    for (size_t index = 0; index < model->log_count && !model->error.failed; index++)
        ++*(model->logs[index].failure ? &self->failed_count : &self->read_count);
}

static void load_logs(struct dc_query *self, struct dc_job job)
{
    job.selection = self->mentions.selection;
    job.selection.describes_all_tables = true;
    dc_log_search_begin(&self->search, &job);
    size_t count = 0;
    for (struct dc_result *result; (result = dc_log_search_next(&self->search));) {
        self->has_unread_logs = self->fault.failed && count++ == LOGS_READ_FOR_FAULTY_QUERY;
        if (self->has_unread_logs)
            break;
        take_log(self, result);
    }
    dc_log_search_close(&self->search);
    if (self->read_count && lacks_table(self))
        load_tables_of_no_log(self, job);
    dc_loading_finish(&self->loading);
}

bool dc_query_load(struct dc_query *self, const struct dc_job *job)
{
    self->search.error = &self->error;
    self->loading = (struct dc_loading){&self->database, &self->mentions, self->sql};
    if (open_database(self) && self->sql)
        look_for_early_fault(self);
    if (!self->error.failed)
        load_logs(self, *job);
    return !self->error.failed && !self->fault.failed && self->read_count &&
           !dc_runner_has_failed(self->search.runner);
}

/* ---- The answer ---- */

/* A faulty query is tried again as it was written, so that its message has the user's words. */
static sqlite3_stmt *prepare_with_marked_times(struct dc_query *self)
{
    char *marked = dc_allocated(&self->error, dc_mark_times(self->sql));
    if (!marked)
        return NULL;
    sqlite3_stmt *statement =
        dc_prepare_query(self->database.handle, &(struct dc_error){0}, marked);
    sqlite3_free(marked);
    return statement ? statement : prepare_query(self, &self->fault);
}

sqlite3_stmt *dc_query_prepare(struct dc_query *self)
{
    struct dc_database *database = &self->database;
    dc_database_run(database, "PRAGMA query_only = ON");
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, MOST_VALUE_MB << 20);
    if (self->sql)
        return prepare_with_marked_times(self);
    return dc_database_prepare(database, SCHEMA_QUERY,
                               dc_database_own_name(database, "tables").text,
                               dc_database_own_name(database, "columns").text);
}

const struct dc_known_column *dc_query_origin(const struct dc_database *database,
                                              sqlite3_stmt *statement, int column)
{
    const char *table = sqlite3_column_table_name(statement, column);
    const char *name = sqlite3_column_origin_name(statement, column);
    return table && name ? dc_database_column(database, table, name) : NULL;
}

void dc_query_explain(struct dc_query *self, int result)
{
    const char *message = sqlite3_errmsg(self->database.handle);
    int heap_mb = (int)(sqlite3_hard_heap_limit64(-1) >> 20);
    if (result == SQLITE_NOMEM && heap_mb)
        dc_fail(&self->error, "the query ran out of memory, of which it may take %d MB", heap_mb);
    else if (result == SQLITE_NOMEM)
        dc_fail(&self->error, DC_OUT_OF_MEMORY);
    else if (result == SQLITE_TOOBIG)
        dc_fail(&self->fault, "%s: a value may have up to %d MB", message, MOST_VALUE_MB);
    else if (result == SQLITE_IOERR || result == SQLITE_FULL || result == SQLITE_CANTOPEN)
        dc_fail(&self->error, "the query's temporary files failed (see TMPDIR): %s", message);
    else
        dc_fail(&self->fault, "%s", message);
}

/* ---- After the answer ---- */

static void tell_formatted(struct dc_query *self, char *news)
{
    if (news)
        self->tell(self, news);
    sqlite3_free(news);
}

void dc_query_tell_tables(struct dc_query *self)
{
    struct dc_database *database = &self->database;
    struct dc_path tables = dc_database_own_name(database, "tables");
    sqlite3_stmt *names = dc_database_prepare(
        database,
        "SELECT group_concat(column1, ', ') FROM "
        "(VALUES (%Q), (%Q), (%Q) UNION SELECT table_name FROM \"%w\" ORDER BY 1)",
        tables.text, dc_database_own_name(database, "columns").text,
        dc_database_own_name(database, "problems").text, tables.text);
    if (names && sqlite3_step(names) == SQLITE_ROW)
        tell_formatted(
            self, sqlite3_mprintf("the %s have these tables (--schema lists their columns): %s",
                                  self->has_unread_logs ? "first logs" : "inputs",
                                  sqlite3_column_text(names, 0)));
    sqlite3_finalize(names);
}

void dc_query_tell_doubts(struct dc_query *self)
{
    const struct {
        bool applies;
        const char *text;
    } doubts[] = {
        {self->database.huge_count > 0, DC_HUGE_ADVICE},
        {dc_loading_mixes_clocks(&self->loading),
         "the query uses the times of tables from different logs, and each log counts from its own "
         "start; --merge puts them on one clock"},
        {self->saw_fraction, "percentile(X, P) takes P from 0 to 100: write 99, not 0.99"},
        {self->saw_no_time,
         "a time of day met a value that is no time, so the two were compared as text: write "
         "'2025-03-04 12:00', or compare unixepoch(time_utc) with a number"},
        {self->mentions.has_quoted_code,
         "a column of codes holds numbers, which equal no text: write 0xB0C0, not '0xB0C0'"},
    };
    for (size_t index = 0; index < DC_COUNT(doubts); index++) {
        if (doubts[index].applies)
            self->tell(self, doubts[index].text);
    }
    for (const char *name = NULL; (name = dc_map_next(&self->loading.empty_tables, name));) {
        if (dc_query_reads(self->database.handle, self->sql, name))
            tell_formatted(self,
                           sqlite3_mprintf("no input has the table %s, so it is empty", name));
    }
}

void dc_query_close(struct dc_query *self)
{
    dc_loading_free(&self->loading);
    dc_database_close(&self->database);
    dc_mentions_free(&self->mentions);
}
