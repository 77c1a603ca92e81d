/* The table `modem_states`. */
#ifndef MODEM_STATE_TABLE_H
#define MODEM_STATE_TABLE_H

#include "cell_stays.h"

struct state_table {
    struct dc_host *host;
    struct dc_table *rows;
    struct dc_spool *spool; /* puts them into the order in which they began */
    uint64_t begun;
    bool has_signalled_cells;
    struct cell_stays stays;
};

/* Declares the tables, and returns whether anybody wants one of them. */
bool declare_state_tables(struct state_table *table, struct dc_host *host);
/* Adds the state to the table, if it is known, and clears it. */
void end_state(struct state_table *table, struct state *state, struct moment end, bool has_end);
void emit_states(struct state_table *table);

#endif
