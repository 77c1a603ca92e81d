/* Answers SQL about any number of logs, for `diagconv query` and for the library.
 *
 * The query's words tell which tables and columns it can need (mentions.c). Workers decode only
 * those, and the rows go into a temporary SQLite database on disk (loading.c). The query then runs
 * on that (statement.c). */
#ifndef DC_SQL_QUERY_H
#define DC_SQL_QUERY_H

#include "loading.h"
#include "log_search.h"

/* Starts zeroed but for the fields before the gap. */
struct dc_query {
    struct dc_log_search search; /* with its runner and its operands */
    const char *sql;             /* NULL lists the tables and their columns */
    /* Is called for each log, whether it was loaded or has failed. */
    void (*tell_of_log)(struct dc_query *, const struct dc_result *);
    void (*tell)(struct dc_query *, const char *news);

    struct dc_error error; /* of the machine */
    struct dc_error fault; /* of the query */
    struct dc_mentions mentions;
    struct dc_database database;
    struct dc_loading loading;
    size_t read_count, failed_count; /* of logs */
    bool has_unread_logs, saw_fraction, saw_no_time;
};

/* Reads the logs. Returns whether there can be an answer. */
bool dc_query_load(struct dc_query *self, const struct dc_job *job);
/* The statement that gives the answer, for the caller to finalize, or NULL on failure. */
sqlite3_stmt *dc_query_prepare(struct dc_query *self);
/* The column of a table that a column of the answer shows, or NULL if the query computes it. */
const struct dc_known_column *dc_query_origin(const struct dc_database *database,
                                              sqlite3_stmt *statement, int column);
/* Turns what a failed step of that statement returned into the error or the fault. */
void dc_query_explain(struct dc_query *self, int result);
/* After a fault: tells which tables there are. */
void dc_query_tell_tables(struct dc_query *self);
/* After the answer: tells of all that could make it look right when it is not. */
void dc_query_tell_doubts(struct dc_query *self);
void dc_query_close(struct dc_query *self);

#endif
