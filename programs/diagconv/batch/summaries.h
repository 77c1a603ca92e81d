/* The file in the state that holds a log's summaries, so that the roll-ups need no log to be read
 * again. It has a line of JSON for each table and for each row. A table is described before its
 * first row, and a row starts with the number of its table, counted from 0:
 *
 *     {"table":"jobs","columns":[{"name":"queue","type":3,"is_key":true,...},...]}
 *     [0,"audio",12,null]
 *
 * The rows of a merged run end with the name of their log.
 */
#ifndef DC_SUMMARIES_H
#define DC_SUMMARIES_H

#include "map.h"
#include "model.h"

#include <stdio.h>

/* Takes the summaries that have keys and roll-ups. It creates the file at `path`, which must
 * outlive it, only if they have rows. */
struct dc_sink *dc_summaries_sink(struct dc_error *error, const char *path);
/* Returns false if the file is damaged. Most logs have the same tables, so those are kept in
 * `tables`, which starts zeroed, and stay valid until dc_summary_tables_free(). */
bool dc_summaries_read(FILE *file, struct dc_map *tables,
                       void (*take_row)(void *context, struct dc_row), void *context);
void dc_summary_tables_free(struct dc_map *tables);

#endif
