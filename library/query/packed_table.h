/* A quicker home for the rows of a query that only scans one table, as most GROUP BY queries do.
 * It takes a third of the time of an ordinary table, as SQLite need neither insert nor sort each
 * row.
 *
 * The rows are packed into blocks, and only the blocks are stored in the database. The query reads
 * them through a virtual table of the same name and columns. If it groups by plain columns, all
 * rows of a block are of one group, and an index gives the blocks group by group:
 *
 *     rows     fft 1, fir 2, fft 3,   fir 4, fft 5
 *     blocks   [fft 1, fft 3] [fir 2]   [fir 4] [fft 5]      which are read as 1 3 5 2 4
 *
 * All other queries need ordinary tables, because SQLite indexes only those for a join. */
#ifndef DC_PACKED_TABLE_H
#define DC_PACKED_TABLE_H

#include "database.h"

/* True if the query, which must be sound, reads nothing but one table from start to end. */
bool dc_query_only_scans(sqlite3 *handle, const char *sql);

/* Takes the place of an empty table that the query only scans. That table stays until the end, and
 * may get further columns. Returns NULL on failure. */
struct dc_packed_table *dc_packed_table_open(struct dc_database *database, const char *name,
                                             const char *sql);
bool dc_packed_table_has_name(const struct dc_packed_table *self, const char *name);
/* Before the rows of each log. `is_kept` is as for dc_database_create. */
void dc_packed_table_begin_log(struct dc_packed_table *self, const struct dc_typed_table *table,
                               const bool *is_kept);
void dc_packed_table_add(struct dc_packed_table *self, const struct dc_columns *part);
/* After the last log. The query can then be prepared. */
void dc_packed_table_finish(struct dc_packed_table *self);
/* After the query. Takes NULL. */
void dc_packed_table_free(struct dc_packed_table *self);

#endif
