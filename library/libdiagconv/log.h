/* What stands behind a diagconv_log. Once it is open, only its count of users changes. */
#ifndef DC_LOG_H
#define DC_LOG_H

#include "arrow_batch.h"
#include "database.h"
#include "lease.h"
#include "log_search.h"

#include <stdatomic.h>

struct dc_log_table {
    struct diagconv_table shown;
    struct diagconv_column *columns;
    size_t column_capacity;
    const char *merged_name; /* by which a job selects it */
    const char *conflict;    /* why the logs' tables of this name cannot be united, or NULL */
};

struct dc_log {
    struct diagconv_log shown;
    atomic_size_t user_count; /* the program, and each stream */
    struct dc_error error;
    struct dc_map texts, tables;
    struct diagconv_problem *problems;
    size_t problem_capacity;

    struct dc_log
        *quick; /* that this one completes, and that owns the following fields up to `files` */
    struct diagconv_request request; /* without its lists */
    char **inputs;
    size_t input_count;
    struct dc_log_options options;
    struct dc_names names;
    /* Both are as they were at the opening, so that the program may change its working folder. */
    struct dc_path working_folder;
    struct dc_log_list files;

    size_t read_count; /* of logs, where a merged run is one */
    uint64_t damage_count;
    struct dc_map left_out; /* the names of those that failed */
    bool is_single;         /* a log or a merged run, whose tables are then as in its CSV files */

    struct dc_database answer; /* of a query */
    sqlite3_mutex *answer_lock;
};

/* Ends one use of the log. The last frees it. Takes NULL. */
void dc_log_release(struct dc_log *log);

/* One pass over the inputs of a log. */
struct dc_pass {
    struct dc_log_search *search;
    struct dc_lease *lease;
    struct dc_job job;
};

/* Borrows a runner, makes the job, and fills in the search, whose error must be set. */
bool dc_pass_open(struct dc_pass *pass, const struct dc_log *log, struct dc_log_search *search);
/* Passes the runner's failure on to the search. Workers that are not finished are ended. */
void dc_pass_close(struct dc_pass *pass, bool is_finished);

/* A printable copy that lasts as long as the log, or "" on failure. */
const char *dc_log_text(struct dc_log *log, const char *text);
/* Finds the table, or adds it with no columns. Returns NULL on failure. */
struct dc_log_table *dc_log_table(struct dc_log *log, const char *name);
void dc_log_add_column(struct dc_log *log, struct dc_log_table *table,
                       const struct dc_column *column);
void dc_log_add_news(struct dc_log *log, const char *input, const char *kind, const char *meaning);
void dc_log_add_skipped_plugins(struct dc_log *log, const struct dc_pass *pass);
/* Takes the problems of one input, or its failure. */
void dc_log_add_outcome(struct dc_log *log, const struct dc_result *result);

#endif
