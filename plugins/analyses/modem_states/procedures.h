/* Follows the procedures of one SIM.
 *
 * A phone runs one procedure of RRC and one of mobility management at a time, so there is a place
 * for each. The addition of an NR leg, an authentication and the sessions run beside those. A
 * procedure keeps its place after it has ended, until the next one needs it, because later messages
 * can still change its outcome. For example:
 *
 *   0.00  rrcConnectionReconfiguration, a handover   the handover is open
 *   0.02  rrcConnectionReconfigurationComplete       ok for now, as it is logged before it is sent
 *   0.90  rrcConnectionReestablishmentRequest,       the handover has failed after all, and
 *         with the cause handoverFailure             leaves its place to the re-establishment
 */
#ifndef MODEM_PROCEDURES_H
#define MODEM_PROCEDURES_H

#include "procedure_table.h"

enum place { RRC_PLACE, LEG_PLACE, MOBILITY_PLACE, AUTHENTICATION_PLACE, FIRST_SESSION_PLACE };
enum { PLACES = FIRST_SESSION_PLACE + 16 };

struct procedures {
    struct procedure_table *table;
    uint32_t subscription;
    struct procedure places[PLACES];
    bool has_rrc[NR + 1], is_nb_iot;
    bool is_registered;
};

/* What the other parts of the analysis know of the phone as a message comes. */
struct situation {
    struct cell cell;
    const struct radio_link *link;
    bool adds_leg; /* the message adds an NR leg */
};

void follow_procedures(struct procedures *self, const struct message *message,
                       const struct situation *situation);
/* Call this when the EMM state changes. */
void follow_emm_in_procedures(struct procedures *self, enum emm_state state, struct moment now);
/* Call this instead for the first EMM state behind damage, which may or may not be a change. */
void follow_emm_after_damage(struct procedures *self, enum emm_state state, struct moment now,
                             int64_t damage_end_ns);
/* Call this where the log is damaged. `latest` is the last moment before that. */
void doubt_procedures(struct procedures *self, struct moment latest);
/* For the end of the log, and for the start of a silence or a missing file. */
void end_procedures(struct procedures *self, struct moment end_of_log);

#endif
