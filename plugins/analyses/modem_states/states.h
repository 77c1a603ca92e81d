/* Follows the states of one SIM on four layers: its EMM state, its RRC connection, its cell and
 * the NR leg of an LTE connection.
 *
 * The modem logs its EMM state. The others are inferred from the messages: a setup begins a
 * connection and a release ends it, and a message on a paging or control channel shows that the
 * phone is on that cell. Where the log does not tell a state, as while the phone finds no cell, the
 * layer has no span. */
#ifndef MODEM_STATES_H
#define MODEM_STATES_H

#include "outages.h"
#include "state_table.h"

struct states {
    struct state_table *table;
    uint32_t subscription;
    struct state current[LAYERS];
    bool has_begun[LAYERS];
    struct moment latest_connected; /* the latest sign that the connection still stood */
    struct cell connected_cell;     /* where that sign came from */
    bool is_emm_in_doubt;           /* damage lies behind the latest EMM state */
    bool is_leg_in_doubt;           /* the same for the latest message about the leg */
    struct outages outages;
};

/* True for a message of NR while that is only added to a connection of LTE. */
bool is_of_added_nr(const struct states *self, const struct message *message);
/* Returns whether the message adds an NR leg. */
bool follow_states(struct states *self, const struct message *message);
/* The cell that a message belongs to. One of NAS does not name it. */
struct cell cell_for(const struct states *self, const struct message *message);
/* Returns whether the state has changed, and not just the substate. */
bool follow_emm(struct states *self, struct emm_status status, struct moment now);
/* For the modem's own word on its serving cell. */
void follow_cell(struct states *self, enum layer layer, struct cell cell, struct moment now);
/* Call this after each message and status. A state that began before the modem had the time, and
 * still holds, is then taken as first seen now, so that it has a place in the chart. */
void date_states(struct states *self, struct moment now);
/* Call this where the log is damaged. `latest` is the last moment before that. */
void doubt_states(struct states *self, struct moment latest);
/* These two are for the end of the log, and for the start of a gap in it. */
void end_states(struct states *self, struct moment end);
void end_measured_cell(struct states *self, struct moment end);

#endif
