/* The names that a query mentions, so that no other table is decoded and no other column stored.
 *
 * Which tables there are is known only once the logs are decoded, so SQLite cannot be asked. This
 * looks at the query's words instead, and errs on the side of too many. */
#ifndef DC_MENTIONS_H
#define DC_MENTIONS_H

#include "job.h"
#include "typed_table.h"

#include <sqlite3.h>

/* Zeroed, it mentions nothing. */
struct dc_mentions {
    struct dc_map words;
    bool takes_all_columns;        /* as SELECT * does */
    bool has_quoted_code;          /* such as '0xB0C0', which equals no number */
    struct dc_selection selection; /* for the job */
};

bool dc_mentions_read(struct dc_mentions *mentions, struct dc_error *error, const char *sql);
void dc_mentions_free(struct dc_mentions *mentions);

/* A computed time, such as max(time_utc), is plain text to SQLite. So each time that a query writes
 * out or takes from a date function gets the collation of times, which then rules the comparison.
 * The results of both calls are for sqlite3_free, and NULL if memory runs out. */
char *dc_mark_times(const char *sql);
/* The name of an answer's column, as the query had it before it was marked. */
char *dc_unmarked_heading(sqlite3_stmt *statement, int column);

/* How often the name stands where a table's can. */
size_t dc_mentions_of_table(const struct dc_mentions *mentions, const char *name);
bool dc_mentions_column(const struct dc_mentions *mentions, const char *name);

/* A flag for each column that the query may read, to be freed. NULL if it does not mention the
 * table, or on failure. SQL has no table without columns, so one flag is always set. */
bool *dc_mentioned_columns(const struct dc_mentions *mentions, struct dc_error *error,
                           const struct dc_typed_table *table);

#endif
