/* diagconv query: answers SQL about any number of logs.
 *
 * The query's words tell which tables and columns it can need (mentions.c). Workers decode only
 * those, and the rows go into a temporary SQLite database on disk (loading.c).
 * The query then runs on that (statement.c), and its rows are printed (answer.c). */
#include "answer.h"
#include "command.h"
#include "huge_counter.h"
#include "loading.h"
#include "log_search.h"
#include "percentile.h"
#include "statement.h"

#include <stdlib.h>
#include <unistd.h>

enum { CACHE_MB = 16, HEAP_MB = 128, MOST_VALUE_MB = 8 };
/* A query that is faulty whatever the logs hold should not wait for a whole campaign. */
enum { LOGS_READ_FOR_FAULTY_QUERY = 8 };

#define SCHEMA_QUERY                                                                               \
    "SELECT table_name, column_name, type, unit, description FROM ("                               \
    "SELECT table_name, NULL column_name, kind type, NULL unit, description, 0 place FROM \"%w\" " \
    "UNION ALL SELECT *, rowid FROM \"%w\") ORDER BY table_name, place"

struct query {
    const struct dc_call *call;
    const char *sql;       /* NULL for --schema */
    struct dc_error error; /* of the machine */
    struct dc_error fault; /* of the query */
    struct dc_mentions mentions;
    struct dc_database database;
    struct dc_loading loading;
    size_t read_count, failed_count; /* of logs */
    bool has_unread_logs, falls_short;
    bool saw_fraction;
};

static void tell(const char *news)
{
    dc_print_line(stderr, "diagconv: %s", news);
}

/* ---- Before the answer ---- */

static bool open_database(struct query *self)
{
    struct dc_database *database = &self->database;
    sqlite3_hard_heap_limit64((sqlite3_int64)HEAP_MB << 20);
    if (!dc_database_open(database, &self->error, "", "the query's temporary database"))
        return false;
    dc_database_run(database, "PRAGMA cache_size = -%d", CACHE_MB << 10);
    return dc_database_check(database, dc_add_percentiles(database->handle, &self->saw_fraction));
}

static sqlite3_stmt *prepare_query(struct query *self, struct dc_error *fault)
{
    sqlite3_stmt *statement = dc_prepare_query(self->database.handle, fault, self->sql);
    if (!statement && sqlite3_errcode(self->database.handle) == SQLITE_NOMEM)
        dc_fail(&self->error, "out of memory");
    return statement;
}

static void look_for_early_fault(struct query *self)
{
    struct dc_error fault = {0};
    sqlite3_finalize(prepare_query(self, &fault));
    if (dc_lacks_table(&fault) || dc_pass_on(&self->fault, &fault))
        dc_mentions_read(&self->mentions, &self->error, self->sql);
}

static bool lacks_table(struct query *self)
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

/* So that a query over a campaign does not fail where no log happens to have one of its tables. */
static void load_tables_of_no_log(struct query *self, struct dc_job job)
{
    job.scope = DC_LIST_TABLES;
    job.merged_files = NULL;
    for (size_t index = 0; index < job.plugins->count; index++) {
        const char *reader = job.plugins->libraries[index].plugin.name;
        const struct dc_result *listing = is_first_reader_of_family(job.plugins, index)
                                              ? dc_run_on(self->call->runner, &job, reader)
                                              : NULL;
        if (listing)
            dc_load_listing(&self->loading, listing);
    }
}

static void take_log(struct query *self, struct dc_result *result)
{
    const struct dc_model *model = &result->model;
    if (!model->error.failed)
        dc_load_log(&self->loading, self->call->runner, result);
    if (self->error.failed)
        return;
    self->falls_short |= dc_conclude(model, self->call->is_strict) != DC_EXIT_DONE;
    if (model->error.failed || !model->log_count)
        ++*(model->error.failed ? &self->failed_count : &self->read_count);
    for (size_t index = 0; index < model->log_count && !model->error.failed; index++)
        ++*(model->logs[index].failure ? &self->failed_count : &self->read_count);
}

static void load_logs(struct query *self, struct dc_job job)
{
    const struct dc_call *call = self->call;
    size_t first = self->sql != NULL;
    struct dc_log_search search = {.runner = call->runner,
                                   .error = &self->error,
                                   .operands = call->operands + first,
                                   .operand_count = call->operand_count - first};
    job.selection = self->mentions.selection;
    job.selection.describes_all_tables = true;
    dc_log_search_begin(&search, &job);
    size_t count = 0;
    for (struct dc_result *result; (result = dc_log_search_next(&search));) {
        self->has_unread_logs = self->fault.failed && count++ == LOGS_READ_FOR_FAULTY_QUERY;
        if (self->has_unread_logs)
            break;
        take_log(self, result);
    }
    dc_log_search_close(&search);
    if (self->read_count && lacks_table(self))
        load_tables_of_no_log(self, job);
    dc_loading_finish(&self->loading);
}

/* ---- The answer ---- */

static sqlite3_stmt *prepare(struct query *self)
{
    struct dc_database *database = &self->database;
    dc_database_run(database, "PRAGMA query_only = ON");
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, MOST_VALUE_MB << 20);
    if (self->sql)
        return prepare_query(self, &self->fault);
    return dc_database_prepare(database, SCHEMA_QUERY,
                               dc_database_own_name(database, "tables").text,
                               dc_database_own_name(database, "columns").text);
}

static void explain_failure(struct query *self, int result)
{
    const char *message = sqlite3_errmsg(self->database.handle);
    if (result == SQLITE_NOMEM)
        dc_fail(&self->error, "the query ran out of memory, of which it may take %d MB", HEAP_MB);
    else if (result == SQLITE_TOOBIG)
        dc_fail(&self->fault, "%s: a value may have up to %d MB", message, MOST_VALUE_MB);
    else if (result == SQLITE_IOERR || result == SQLITE_FULL || result == SQLITE_CANTOPEN)
        dc_fail(&self->error, "the query's temporary files failed (see TMPDIR): %s", message);
    else
        dc_fail(&self->fault, "%s", message);
}

static void print_answer(struct query *self)
{
    sqlite3_stmt *statement = prepare(self);
    struct dc_writer *out = statement ? dc_writer_of_standard_output(&self->error) : NULL;
    struct dc_answer answer = {.result = SQLITE_DONE};
    if (out && dc_answer_open(&answer, &self->database, statement)) {
        if (self->call->wants_json)
            dc_print_answer_as_json(&answer, out);
        else if (self->call->wants_csv || !isatty(STDOUT_FILENO))
            dc_print_answer_as_csv(&answer, out);
        else
            dc_print_answer_aligned(&answer, out);
    }
    dc_writer_close(out);
    if (dc_answer_has_failed(&answer))
        explain_failure(self, answer.result);
    dc_answer_close(&answer);
    sqlite3_finalize(statement);
}

/* ---- After the answer ---- */

static void tell_tables(struct query *self)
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
        dc_print_line(
            stderr, "diagconv: the %s have these tables (--schema lists their columns): %s",
            self->has_unread_logs ? "first logs" : "inputs", sqlite3_column_text(names, 0));
    sqlite3_finalize(names);
}

/* Each of these could make an answer look right that is not. */
static void tell_doubts(const struct query *self)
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
        {self->mentions.has_quoted_code,
         "a column of codes holds numbers, which equal no text: write 0xB0C0, not '0xB0C0'"},
    };
    for (size_t index = 0; index < DC_COUNT(doubts); index++) {
        if (doubts[index].applies)
            tell(doubts[index].text);
    }
}

static void tell_empty_tables(const struct query *self)
{
    for (const char *name = NULL; (name = dc_map_next(&self->loading.empty_tables, name));) {
        if (dc_query_reads(self->database.handle, self->sql, name))
            dc_print_line(stderr, "diagconv: no input has the table %s, so it is empty", name);
    }
}

static enum dc_exit conclude(struct query *self)
{
    if (dc_runner_has_failed(self->call->runner))
        return DC_EXIT_FAILED;
    if (self->error.failed) {
        if (!self->error.is_closed_pipe)
            tell(self->error.cause);
        return DC_EXIT_FAILED;
    }
    if (self->fault.failed) {
        dc_print_line(stderr, "diagconv: the query is faulty: %s", self->fault.cause);
        tell_tables(self);
        return DC_EXIT_WRONG_CALL;
    }
    tell_doubts(self);
    tell_empty_tables(self);
    if (!self->read_count)
        tell("there is no result, as no input could be read");
    else if (self->failed_count)
        dc_print_line(stderr, "diagconv: the result is partial: it lacks %zu of %zu inputs",
                      self->failed_count, self->failed_count + self->read_count);
    return self->falls_short ? DC_EXIT_FAILED : DC_EXIT_DONE;
}

static const char *fault_of_call(const struct dc_call *call)
{
    if (call->wants_csv && call->wants_json)
        return "query takes --csv or --json, not both";
    if (!call->wants_schema && call->operand_count < 2)
        return "usage: diagconv query SQL INPUT..., or diagconv query --schema INPUT...";
    return NULL;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    if (fault_of_call(call)) {
        tell(fault_of_call(call));
        return DC_EXIT_WRONG_CALL;
    }
    struct query self = {call, call->wants_schema ? NULL : call->operands[0],
                         .loading = {&self.database, &self.mentions}};
    if (open_database(&self) && self.sql)
        look_for_early_fault(&self);
    if (!self.error.failed)
        load_logs(&self, *job);
    if (!self.error.failed && !self.fault.failed && self.read_count &&
        !dc_runner_has_failed(call->runner))
        print_answer(&self);
    enum dc_exit status = conclude(&self);
    dc_loading_free(&self.loading);
    dc_database_close(&self.database);
    dc_mentions_free(&self.mentions);
    return status;
}

const struct dc_subcommand dc_query_command = {
    .name = "query",
    .operands = "SQL INPUT...",
    .purpose = "Answer an SQL query about the tables of the logs",
    .examples =
        "  diagconv query 'SELECT event, median(cycles) FROM spans GROUP BY event' run.dlf\n"
        "  diagconv query --schema campaign/\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_QUERYING | DC_MERGING | DC_PARALLEL,
    .leading_operands = 1,
    .run = run,
};
