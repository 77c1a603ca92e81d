/* The SQL that adds up the rows of one summary. They wait in a temporary table, `loaded0` for the
 * first summary, which has these columns:
 *
 *     high     a digest of the row's keys
 *     low      its other half
 *     log      the number of its log in the census
 *     c0, ...  its cells. NULL adds nothing. DC_LOST makes the figure over all logs unknown.
 *     w0, ...  for a mean: its weight. The cell is then the mean times that weight.
 */
#ifndef DC_ROLL_UP_QUERY_H
#define DC_ROLL_UP_QUERY_H

#include "census.h"
#include "model.h"
#include "roll_up_functions.h"

/* It has the keys and roll-ups that any log has in the summary of this name. */
struct dc_roll_up_table {
    int number;
    const char *name, *title;
    struct dc_column columns[DC_MAX_COLUMNS];
    int column_count;
    int stored_count; /* of those that the temporary table has; it is made for the first row */
    int early_count;  /* if not 0, the columns from this one on stand behind those that name logs */
    sqlite3_stmt *insertion;
};

/* SQLite's integers are signed, so an unsigned extreme has its top bit flipped while it is there.
 */
static inline uint64_t dc_flipped_bit(const struct dc_column *column)
{
    bool is_extreme = column->roll_up == DC_ROLL_LEAST || column->roll_up == DC_ROLL_GREATEST;
    return is_extreme && column->type == DC_UINT ? 1ULL << 63 : 0;
}

void dc_roll_up_emit(struct dc_model *model, struct dc_database *database,
                     const struct dc_roll_up_table *roll_up, const struct dc_census *census);

#endif
