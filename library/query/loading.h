/* Moves the results of a query's job into the database that the query runs on. */
#ifndef DC_LOADING_H
#define DC_LOADING_H

#include "database.h"
#include "mentions.h"
#include "packed_table.h"
#include "runner.h"

/* Starts zeroed but for its first three fields. */
struct dc_loading {
    struct dc_database *database;
    const struct dc_mentions *mentions;
    const char *sql; /* may be NULL */

    bool has_loaded_log;
    struct dc_packed_table *packed; /* NULL unless the query only scans one table */
    struct dc_map timed_tables;     /* that have rows, and whose time the query mentions */
    size_t most_timed_in_a_log;
    struct dc_map empty_tables; /* that only a listing has given; each value is the name again */
};

/* Takes the runner's latest result, which must be whole. If the log does not fit the earlier ones,
 * nothing of it is loaded, and its model's error says why. Other failures go to the database's. */
void dc_load_log(struct dc_loading *loading, struct dc_runner *runner, struct dc_result *result);
/* Adds the tables of a listing that the query mentions and that no log has. They stay empty. */
void dc_load_listing(struct dc_loading *loading, const struct dc_result *listing);
/* Indexes the tables as the query needs it, and finishes the database. */
void dc_loading_finish(struct dc_loading *loading);
/* True if the query uses the times of several tables, of which no two come from one log. */
bool dc_loading_mixes_clocks(const struct dc_loading *loading);
void dc_loading_free(struct dc_loading *loading);

#endif
