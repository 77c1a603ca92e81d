#include "log_answer.h"

#include "huge_counter.h"
#include "sql_query.h"
#include "text.h"
#include "utc_text.h"

#include <stdlib.h>

struct answering {
    struct dc_query query;
    struct dc_log *log;
};

static void tell_of_log(struct dc_query *query, const struct dc_result *result)
{
    struct dc_log *log = ((struct answering *)query)->log;
    dc_log_add_outcome(log, result);
    dc_pass_on(&query->error, &log->error);
}

static void tell(struct dc_query *query, const char *news)
{
    struct dc_log *log = ((struct answering *)query)->log;
    if (query->fault.failed)
        dc_fail(&log->error, "the query is faulty: %s; %s", query->fault.cause, news);
    else
        dc_log_add_news(log, "", "doubt", news);
}

/* ---- Types ---- */

enum value_kind {
    SMALL = 1,        /* an integer from 0 that a real holds exactly */
    NEGATIVE = 2,     /* the same, below 0 */
    LARGE = 4,        /* an integer that a real would round */
    HUGE_COUNTER = 8, /* see huge_counter.h */
    REAL = 16,
    UTC = 32,
    TEXT = 64,
    BYTES = 128,
};

static unsigned kind_of(sqlite3_stmt *statement, int at, const struct dc_known_column *origin)
{
    const int64_t most_exact = 1LL << 53;
    int type = sqlite3_column_type(statement, at);
    if (type == SQLITE_NULL || type == SQLITE_FLOAT)
        return type == SQLITE_FLOAT ? REAL : 0;
    if (type == SQLITE_INTEGER) {
        int64_t number = sqlite3_column_int64(statement, at);
        return (number < 0 ? NEGATIVE : SMALL) |
               (number < -most_exact || number > most_exact ? LARGE : 0);
    }
    const char *data = sqlite3_column_blob(statement, at);
    size_t length = (size_t)sqlite3_column_bytes(statement, at);
    if (type == SQLITE_BLOB)
        return (!origin || origin->type != DC_BYTES) && dc_huge_counter_in(data, length)
                   ? HUGE_COUNTER
                   : BYTES;
    return (!origin || origin->type == DC_UTC) && dc_is_our_utc(data, length) &&
                   dc_read_utc(data, length, &(int64_t){0})
               ? UTC
               : TEXT;
}

/* The first type that holds all of a column's values exactly. */
static enum dc_type type_for(unsigned kinds, const struct dc_known_column *origin)
{
    static const struct {
        enum dc_type type;
        unsigned kinds;
    } choices[] = {
        {DC_INT, SMALL | NEGATIVE | LARGE}, {DC_UINT, SMALL | LARGE | HUGE_COUNTER},
        {DC_REAL, SMALL | NEGATIVE | REAL}, {DC_UTC, UTC},
        {DC_TEXT, ~(unsigned)BYTES},        {DC_BYTES, ~0U},
    };
    if (!kinds)
        return origin ? origin->type : DC_REAL;
    size_t index = 0;
    while (kinds & ~choices[index].kinds)
        index++;
    enum dc_type type = choices[index].type;
    bool is_as_origin = origin && !strcmp(dc_arrow_format(origin->type), dc_arrow_format(type));
    return is_as_origin ? origin->type : type;
}

/* ---- Copying the answer ---- */

struct answer_column {
    const struct dc_known_column *origin;
    unsigned kinds;
};

/* As in JSON, a second column named a becomes a:2, since data frames take no name twice. */
static void add_column(struct dc_log *log, struct dc_log_table *table, sqlite3_stmt *statement,
                       int at, struct answer_column found)
{
    const char *name = sqlite3_column_name(statement, at);
    int number = 1;
    for (int earlier = 0; name && earlier < at; earlier++)
        number += sqlite3_stricmp(sqlite3_column_name(statement, earlier), name) == 0;
    char *own =
        dc_allocated(&log->error, sqlite3_mprintf(number > 1 ? "%z:%d" : "%z",
                                                  dc_unmarked_heading(statement, at), number));
    const struct dc_column column = {own, type_for(found.kinds, found.origin),
                                     .unit = found.origin ? found.origin->unit : "",
                                     .description = found.origin ? found.origin->description : ""};
    if (own)
        dc_log_add_column(log, table, &column);
    if (!log->error.failed && found.kinds & HUGE_COUNTER && *table->columns[at].format == 'l')
        table->columns[at].format = DC_UNSIGNED_FORMAT;
    sqlite3_free(own);
}

static sqlite3_stmt *create_answer(struct dc_log *log, int count)
{
    struct dc_database *answer = &log->answer;
    if (!dc_database_open(answer, &log->error, "", "the answer's temporary database"))
        return NULL;
    sqlite3_str *names = sqlite3_str_new(NULL);
    sqlite3_str *values = sqlite3_str_new(NULL);
    for (int at = 0; at < count; at++) {
        sqlite3_str_appendf(names, "%sc%d", at ? "," : "", at);
        sqlite3_str_appendall(values, at ? ",?" : "?");
    }
    dc_database_run(answer, "CREATE TABLE answer (%z)", sqlite3_str_finish(names));
    return dc_database_prepare(answer, "INSERT INTO answer VALUES (%z)",
                               sqlite3_str_finish(values));
}

static void copy_answer(struct dc_log *log, struct dc_query *query, sqlite3_stmt *statement)
{
    int count = sqlite3_column_count(statement);
    struct dc_log_table *table = dc_log_table(log, "answer");
    struct answer_column *columns = dc_allocate(&log->error, (size_t)count * sizeof *columns);
    sqlite3_stmt *insertion = create_answer(log, count);
    for (int at = 0; columns && at < count; at++)
        columns[at].origin = dc_query_origin(&query->database, statement, at);
    int result = SQLITE_DONE;
    while (columns && !log->error.failed && (result = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int at = 0; at < count; at++) {
            dc_database_check(
                &log->answer,
                sqlite3_bind_value(insertion, at + 1, sqlite3_column_value(statement, at)));
            columns[at].kinds |= kind_of(statement, at, columns[at].origin);
        }
        dc_database_check(&log->answer, sqlite3_step(insertion));
        sqlite3_reset(insertion);
        table->shown.row_count++;
    }
    if (result != SQLITE_DONE && result != SQLITE_ROW)
        dc_query_explain(query, result);
    for (int at = 0; columns && at < count && !log->error.failed; at++)
        add_column(log, table, statement, at, columns[at]);
    sqlite3_finalize(insertion);
    free(columns);
}

void dc_answer_query(struct dc_log *log, const char *sql)
{
    struct answering self = {{.sql = sql, .tell_of_log = tell_of_log, .tell = tell}, log};
    struct dc_query *query = &self.query;
    struct dc_pass pass;
    query->search.error = &query->error;
    log->answer_lock = dc_allocated(&query->error, sqlite3_mutex_alloc(SQLITE_MUTEX_FAST));
    bool is_loaded = dc_pass_open(&pass, log, &query->search) && dc_query_load(query, &pass.job);
    if (pass.lease)
        dc_log_add_skipped_plugins(log, &pass);
    dc_pass_close(&pass, is_loaded);
    sqlite3_stmt *statement = is_loaded ? dc_query_prepare(query) : NULL;
    if (statement)
        copy_answer(log, query, statement);
    sqlite3_finalize(statement);
    if (dc_pass_on(&log->error, &query->error) && query->fault.failed)
        dc_query_tell_tables(query);
    if (dc_pass_on(&log->error, &query->fault))
        dc_query_tell_doubts(query);
    dc_query_close(query);
}

/* ---- Streams ---- */

struct answer_stream {
    struct dc_stream stream;
    struct dc_log *log;
    sqlite3_stmt *statement;
    bool is_over;
    char *text;
    size_t text_capacity;
};

static void put_value(struct answer_stream *self, struct dc_arrow_batch *batch, int at)
{
    sqlite3_stmt *statement = self->statement;
    int type = sqlite3_column_type(statement, at);
    char format = *self->stream.table->columns[at].format;
    struct dc_cell cell = dc_int(type == SQLITE_INTEGER ? sqlite3_column_int64(statement, at) : 0);
    if (type == SQLITE_NULL)
        return;
    if (format == 'g') {
        double real = sqlite3_column_double(statement, at);
        cell = dc_real_if(isfinite(real), real);
    } else if (type != SQLITE_INTEGER || format == 'U' || format == 'Z') {
        const char *data = sqlite3_column_blob(statement, at);
        cell = dc_data(data ? data : "", (size_t)sqlite3_column_bytes(statement, at));
    }
    if (format == 't')
        dc_read_utc(cell.as.text, cell.length, &cell.as.i);
    if (format == 'L' && type == SQLITE_BLOB)
        cell = dc_uint(dc_huge_counter_in(cell.as.text, cell.length));
    if (format == 'U') { /* SQL can make any bytes a text */
        char *text = dc_grow(batch->error, self->text, &self->text_capacity,
                             (size_t)cell.length * DC_ESCAPE_GROWTH + 1, 1);
        if (!text)
            return;
        cell = dc_data(self->text = text, dc_text_escape(text, cell.as.text, cell.length));
    }
    if (format == 'U' || format == 'Z')
        dc_arrow_put_data(batch, (size_t)at, batch->row_count, cell);
    else
        dc_arrow_put_number(batch, (size_t)at, batch->row_count, cell);
}

static void fill(struct dc_stream *stream, struct dc_arrow_batch *batch)
{
    struct answer_stream *self = (struct answer_stream *)stream;
    const struct dc_log *log = self->log;
    if (log->request.goes_on && !log->request.goes_on(log->request.context))
        dc_fail(batch->error, DC_INTERRUPTED);
    sqlite3_mutex_enter(log->answer_lock);
    int result = self->statement ? SQLITE_OK
                                 : sqlite3_prepare_v2(log->answer.handle, "SELECT * FROM answer",
                                                      -1, &self->statement, NULL);
    while (self->statement && !self->is_over && dc_arrow_wants_rows(batch)) {
        result = sqlite3_step(self->statement);
        self->is_over = result != SQLITE_ROW;
        for (size_t index = 0; !self->is_over && index < stream->table->column_count; index++)
            put_value(self, batch, (int)index);
        batch->row_count += !self->is_over;
    }
    sqlite3_mutex_leave(log->answer_lock);
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        dc_fail(batch->error, "cannot read the answer's temporary database: %s",
                sqlite3_errstr(result));
}

static void close_stream(struct dc_stream *stream)
{
    struct answer_stream *self = (struct answer_stream *)stream;
    sqlite3_mutex_enter(self->log->answer_lock);
    sqlite3_finalize(self->statement);
    sqlite3_mutex_leave(self->log->answer_lock);
    free(self->text);
    dc_log_release(self->log);
}

struct dc_stream *dc_answer_stream(struct dc_log *log, const struct dc_log_table *table)
{
    struct answer_stream *self = calloc(1, sizeof *self);
    if (self)
        *self = (struct answer_stream){{&table->shown, .fill = fill, .close = close_stream}, log};
    return (struct dc_stream *)self;
}
