/* How the key columns of a summary match its rows between logs. */
#ifndef DC_SUMMARY_KEYS_H
#define DC_SUMMARY_KEYS_H

#include "row.h"

/* True for a key that tells the rows of one log apart. The input of a merged run is none. */
bool dc_is_key(const struct dc_column *column);

/* True if two key columns are the id and the name of one thing: x_id and x, x and x_name, or id and
 * name. Ids change from build to build, so such a row is matched by its name if it has one. */
bool dc_is_id_of(const struct dc_column *id, const struct dc_column *name);
/* True if this column is such an id, and the row has the name. */
bool dc_is_id_with_name(struct dc_row row, size_t id);

/* True if the summary's first key is `table`: each row sums up a part of the table of that name. */
bool dc_sums_up_tables(const struct dc_table *summary);

#endif
