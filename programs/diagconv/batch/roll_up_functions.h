/* Aggregate functions for the roll-ups' SQL. SQLite's own would need five for each sum, and a
 * second pass to find the log with an extreme.
 *
 *     exact_sum(c)      of integers; NULL if one is lost, or if it does not fit into 64 bits
 *     unsigned_sum(c)   the same for integers whose top bit is no sign
 *     least(c), greatest(c)                          DC_LOST if one is lost
 *     log_of_least(c, log), log_of_greatest(c, log)  the first log that has that value
 *
 * All leave out NULL, and give NULL if there is nothing else. */
#ifndef DC_ROLL_UP_FUNCTIONS_H
#define DC_ROLL_UP_FUNCTIONS_H

#include "database.h"

/* An empty BLOB. */
#define DC_LOST "x''"

void dc_add_roll_up_functions(struct dc_database *database);

#endif
