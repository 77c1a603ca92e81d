/* The tables of the inputs themselves. One pass learns what they are, and each stream is another.
 */
#ifndef DC_LOG_TABLES_H
#define DC_LOG_TABLES_H

#include "log.h"

/* Fills in the log's tables and problems. */
void dc_survey_tables(struct dc_log *log);
/* Returns NULL if memory runs out. Closing the stream releases the log. */
struct dc_stream *dc_table_stream(struct dc_log *log, const struct dc_log_table *table);

#endif
