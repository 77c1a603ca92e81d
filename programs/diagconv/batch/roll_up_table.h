/* Adds up the rows that the logs have in one summary. Those wait in a spool, whose key is the
 * number of the summary and a digest of the row's keys, so that the rows of one key come together,
 * log by log. An item is a row of shares: the two that lead, and then its cells. */
#ifndef DC_ROLL_UP_TABLE_H
#define DC_ROLL_UP_TABLE_H

#include "census.h"
#include "model.h"
#include "shares.h"

/* The number of the row's log in the census, and how many rows were loaded before it. */
enum { DC_LOG_SHARE, DC_ORDER_SHARE, DC_LEADING_SHARES };

/* It has the keys and roll-ups that any log has in the summary of this name. */
struct dc_roll_up_table {
    int number;
    const char *name, *title;
    struct dc_column columns[DC_MAX_COLUMNS];
    int column_count;
    int early_count; /* if not 0, the columns from this one on stand behind those that name logs */
};

/* The spool as it is replayed. */
struct dc_logs_rows {
    struct dc_spool *spool;
    struct dc_item next;
    bool has_next;
};

/* Takes the summary's rows, which are the next ones, and emits their sums with the worst first. */
void dc_roll_up_emit(struct dc_model *model, struct dc_logs_rows *rows,
                     const struct dc_roll_up_table *roll_up, const struct dc_census *census);

#endif
