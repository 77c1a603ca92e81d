/* A stretch of time in one state. */
#ifndef MODEM_STATE_H
#define MODEM_STATE_H

#include "observation.h"

enum layer {
    EMM_LAYER,
    RRC_LAYER,
    CELL_LAYER,
    MEASURED_CELL_LAYER, /* stands in for CELL_LAYER where no message or status names a cell */
    LEG_LAYER,
    BEARER_LAYER, /* the one layer with several states at a time */
    LAYERS,
};

enum rrc_state { RRC_IDLE, RRC_CONNECTED, RRC_REESTABLISHING };

struct state {
    enum layer layer;
    uint32_t subscription;
    uint64_t order; /* among the states of all SIMs */
    /* On EMM, RRC and bearers only its technology is set. It has none if there is no state. */
    struct cell cell;
    struct emm_status emm;
    enum rrc_state rrc;
    int16_t bearer, linked_bearer, qci; /* the last two may be DC_NO_NUMBER */
    /* Of a cell: more than paging shows it. A second SIM's paging may come with no tag. */
    bool is_confirmed;
    bool has_start, has_end; /* false if it was only first or last seen then */
    struct shown_times {
        int64_t start_utc_us, start_ns, duration_ns, end_ns;
    } shown; /* in its row; set as it ends */

    /* Once it has ended, only a stay on a cell needs the rest. */
    struct moment start, end;
    struct moment latest; /* of a cell: when the log last showed it */
    int64_t elapsed_ns;   /* its length with any setting back of the clock undone, or DC_NO_TIME */
};

static inline bool is_known(const struct state *state)
{
    return state->cell.technology != NO_TECHNOLOGY;
}

/* A state that began before the modem had the time is taken as first seen once it has. */
static inline void date_state(struct state *state, struct moment now)
{
    if (is_known(state) && !is_timed(state->start) && is_timed(now)) {
        state->start = now;
        state->has_start = false;
    }
}

#endif
