/* What the modem's numbers for its EMM states mean (3GPP TS 24.301, section 5.1.3.2). */
#ifndef MODEM_EMM_NAMES_H
#define MODEM_EMM_NAMES_H

#include "phrases.h"

/* The other states last only while a procedure runs, so their substates tell nothing new. */
static inline bool has_substates(uint32_t state)
{
    return state == EMM_DEREGISTERED || state == EMM_REGISTERED;
}

/* Takes the cells of a row of lte_emm_state. Each is a name, or else the modem's number. Returns
 * false if the state is empty. */
bool read_emm_status(struct emm_status *status, struct dc_cell state, struct dc_cell substate);
bool is_without_cell(struct emm_status status);
/* Such as "attaching", "registered" or "registered, no cell". */
struct phrase emm_phrase(struct emm_status status);

#endif
