/* A user's SQL, made into a statement that can only read. */
#ifndef DC_STATEMENT_H
#define DC_STATEMENT_H

#include "error.h"

#include <sqlite3.h>

/* Returns NULL if the query is faulty, and `fault` then says why. */
sqlite3_stmt *dc_prepare_query(sqlite3 *handle, struct dc_error *fault, const char *sql);
/* True if the fault could go away once the logs' tables are there. */
bool dc_lacks_table(const struct dc_error *fault);
/* Takes a query that dc_prepare_query has accepted. */
bool dc_query_reads(sqlite3 *handle, const char *sql, const char *table);

#endif
