/* Follows the EPS bearers and the PDU sessions of one SIM, as states of the layer `bearer`. */
#ifndef MODEM_BEARERS_H
#define MODEM_BEARERS_H

#include "state_table.h"

enum { BEARER_IDS = 16 };

struct bearers {
    struct state_table *table;
    uint32_t subscription;
    struct state of[2][BEARER_IDS]; /* those of LTE, and those of NR */
};

void follow_bearers(struct bearers *self, const struct message *message);
/* A phone that is deregistered has no EPS bearer. */
void follow_emm_in_bearers(struct bearers *self, enum emm_state state, struct moment now);
/* A bearer with a guaranteed bit rate, such as a call's, does not outlive its connection for long,
 * and may then be dropped with no message. `rrc` is the current state of that layer. */
void follow_rrc_in_bearers(struct bearers *self, const struct state *rrc, struct moment now);
void date_bearers(struct bearers *self, struct moment now);
/* For the end of the log, and for the start of a gap in it. */
void end_bearers(struct bearers *self, struct moment end);

#endif
