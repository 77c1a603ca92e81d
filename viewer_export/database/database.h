/* An SQLite database of the tables of any number of logs, and of three tables that describe them:
 * `tables`, `columns` and `problems`. Tables of one name are united by the names of their columns.
 * A failure sticks in the error, and later calls then do nothing. */
#ifndef DC_DATABASE_H
#define DC_DATABASE_H

#include "path.h"
#include "typed_table.h"

#include <sqlite3.h>

/* A column as the first log that had it declared it. */
struct dc_known_column {
    enum dc_type type;
    int decimals;
    char *unit, *description;
    bool is_stored;
};

struct dc_database {
    struct dc_error *error;
    const char *title; /* for messages */
    sqlite3 *handle;
    sqlite3_vfs files;
    char files_name[32];
    const char *utc_collation; /* of the columns with times of day. May be NULL */
    struct dc_map tables, columns;
    sqlite3_stmt *add_table, *add_column, *add_problem;
    uint64_t huge_count; /* of the counters that were stored as digits: see huge_counter.h */
};

/* With an empty path, the database is a temporary file. Returns false on failure. */
bool dc_database_open(struct dc_database *database, struct dc_error *error, const char *path,
                      const char *title);
/* Lists the table and its columns in `tables` and `columns`, whether or not it will be stored. */
void dc_database_describe(struct dc_database *database, const struct dc_typed_table *table);
/* Creates the table, or adds what it lacks. It must be described. `is_kept` has a flag for each
 * column, and at least one that is set; NULL keeps all. */
void dc_database_create(struct dc_database *database, const struct dc_typed_table *table,
                        const bool *is_kept);
void dc_database_add_problem(struct dc_database *database, const char *input,
                             const struct dc_tally *problem);
/* Commits. Only now do the three tables get their names, as a log's own tables go first. */
void dc_database_finish(struct dc_database *database);
/* Also takes a zeroed database. All statements must be finalized. */
void dc_database_close(struct dc_database *database);

/* `name`, or what one of the three tables is called if a log has a table of that name. */
struct dc_path dc_database_own_name(const struct dc_database *database, const char *name);
bool dc_database_has_table(const struct dc_database *database, const char *name);
/* NULL if no such column is described. */
struct dc_known_column *dc_database_column(const struct dc_database *database, const char *table,
                                           const char *column);

/* Takes the result of a call to SQLite, and returns whether all is still well. */
bool dc_database_check(struct dc_database *database, int result);
/* These two take SQLite's own formats: "%w" quotes a name. The second returns NULL on failure. */
void dc_database_run(struct dc_database *database, const char *format, ...);
sqlite3_stmt *dc_database_prepare(struct dc_database *database, const char *format, ...);

#endif
