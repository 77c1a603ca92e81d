/* The answer to a query as a table.
 *
 * A column of SQLite can hold values of any type, but Arrow must know its one type before the first
 * row. So the answer is first copied into a temporary database, from which any stream then reads.
 */
#ifndef DC_LOG_ANSWER_H
#define DC_LOG_ANSWER_H

#include "log.h"

/* Fills in the log's one table, and its problems. */
void dc_answer_query(struct dc_log *log, const char *sql);
/* Returns NULL if memory runs out. Closing the stream releases the log. */
struct dc_stream *dc_answer_stream(struct dc_log *log, const struct dc_log_table *table);

#endif
