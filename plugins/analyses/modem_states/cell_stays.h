/* The summary `cell_stays`, and the finding of quick changes back and forth between two cells. */
#ifndef MODEM_CELL_STAYS_H
#define MODEM_CELL_STAYS_H

#include "state.h"

struct cell_stays {
    struct dc_host *host;
    struct dc_table *summary;
    struct dc_spool *by_cell, *returns_by_pair, *by_time;
    int64_t first_return_ns;
    struct {
        struct state before, latest;
    } of_sim[MOST_SIMS];
};

/* Returns whether anybody wants the table. */
bool declare_cell_stays(struct cell_stays *stays, struct dc_host *host);
/* Takes the stays in the order in which they began. */
void add_stay(struct cell_stays *stays, const struct state *stay);
void emit_cell_stays(struct cell_stays *stays);
void free_cell_stays(struct cell_stays *stays);

#endif
