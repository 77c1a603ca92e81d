#include "states.h"

#include "emm_names.h"

static void leave(struct states *self, enum layer layer, struct moment end, bool has_end)
{
    if (layer == RRC_LAYER) /* no leg outlasts its connection */
        end_state(self->table, &self->current[LEG_LAYER], end, has_end);
    end_state(self->table, &self->current[layer], end, has_end);
}

/* What tells a state from the others of its layer. */
struct standing {
    struct cell cell;
    struct emm_status emm;
    enum rrc_state rrc;
};

/* Does nothing if the layer is in that state already. */
static inline void enter(struct states *self, enum layer layer, struct standing next,
                         const struct moment *start, bool has_start)
{
    struct state *state = &self->current[layer];
    if (is_same_cell(state->cell, next.cell) && state->rrc == next.rrc &&
        state->emm.state == next.emm.state && state->emm.substate == next.emm.substate)
        return;
    leave(self, layer, *start, true);
    *state =
        (struct state){layer,    self->subscription, self->table->begun++, next.cell,
                       next.emm, next.rrc,           .start = *start,      .has_start = has_start};
    self->has_begun[layer] = true;
}

/* ---- Cells ---- */

/* Paging and system information of other cells are logged during a connection, so only its own
 * messages count then. Its end may be missing from the log, so this trust does not last for ever.
 */
static bool is_held_by_connection(const struct states *self, struct moment now)
{
    const struct state *rrc = &self->current[RRC_LAYER];
    return is_known(rrc) && rrc->rrc == RRC_CONNECTED &&
           self->latest_connected.damage_count == now.damage_count &&
           least_elapsed_ns(self->latest_connected, now) < SECONDS(300);
}

static void move_to_cell(struct states *self, enum layer layer, struct cell cell, struct moment now,
                         bool is_confirmed)
{
    struct state *stay = &self->current[layer];
    if (layer == CELL_LAYER && !is_same_cell(stay->cell, cell)) {
        end_outage(self->table->host, &self->outages, now);
        if (cell.technology != self->current[RRC_LAYER].cell.technology)
            leave(self, RRC_LAYER, now, true);
    }
    enter(self, layer, (struct standing){cell}, &now, self->has_begun[layer]);
    stay->is_confirmed |= is_confirmed;
    stay->latest = now;
}

void follow_cell(struct states *self, enum layer layer, struct cell cell, struct moment now)
{
    if (layer != CELL_LAYER || !is_held_by_connection(self, now))
        move_to_cell(self, layer, cell, now, true);
}

struct cell cell_for(const struct states *self, const struct message *message)
{
    bool follows_connection = message->use == NAS && message->is_downlink &&
                              self->connected_cell.technology == message->cell.technology &&
                              is_within(self->latest_connected, message->at, DISORDER_NS);
    struct cell cell = follows_connection ? self->connected_cell : self->current[CELL_LAYER].cell;
    return cell.technology == message->cell.technology ? cell : message->cell;
}

/* ---- EMM ---- */

bool follow_emm(struct states *self, struct emm_status status, struct moment now)
{
    const struct state *state = &self->current[EMM_LAYER];
    bool is_change = is_known(state) && state->emm.state != status.state && !self->is_emm_in_doubt;
    bool may_be_switched_off = state->emm.state == EMM_DETACHING || self->is_emm_in_doubt;
    self->is_emm_in_doubt = false;
    if (!has_substates(status.state))
        status.substate = 0;
    enter(self, EMM_LAYER, (struct standing){{LTE}, status}, &now, self->has_begun[EMM_LAYER]);
    if (is_without_cell(status) && self->current[CELL_LAYER].cell.technology == LTE) {
        if (!may_be_switched_off)
            begin_outage(&self->outages, now, self->current[CELL_LAYER].cell);
        leave(self, RRC_LAYER, now, true);
        leave(self, CELL_LAYER, now, true);
    }
    return is_change;
}

/* ---- RRC ---- */

static const struct transition {
    struct dc_cell message;
    enum rrc_state state;
    bool only_shows; /* the phone was in that state already */
} transitions[] = {
    {TEXT("rrcConnectionRequest"), RRC_IDLE, true},
    {TEXT("rrcConnectionResumeRequest"), RRC_IDLE, true},
    {TEXT("rrcConnectionSetup"), RRC_CONNECTED},
    {TEXT("rrcConnectionResume"), RRC_CONNECTED},
    {TEXT("rrcConnectionRelease"), RRC_IDLE},
    {TEXT("rrcConnectionReestablishmentRequest"), RRC_REESTABLISHING},
    {TEXT("rrcConnectionReestablishment"), RRC_CONNECTED},
    {TEXT("rrcConnectionReestablishmentReject"), RRC_IDLE},
    {TEXT("rrcSetupRequest"), RRC_IDLE, true},
    {TEXT("rrcResumeRequest"), RRC_IDLE, true},
    {TEXT("rrcResumeRequest1"), RRC_IDLE, true},
    {TEXT("rrcSetup"), RRC_CONNECTED},
    {TEXT("rrcResume"), RRC_CONNECTED},
    {TEXT("rrcRelease"), RRC_IDLE},
    {TEXT("rrcReestablishmentRequest"), RRC_REESTABLISHING},
    {TEXT("rrcReestablishment"), RRC_CONNECTED},
};

static const struct transition *transition_of(const struct states *self,
                                              const struct message *message)
{
    static const struct transition is_connected = {.state = RRC_CONNECTED, .only_shows = true};
    for (size_t index = 0; index < DC_COUNT(transitions); index++) {
        if (is_same_text(transitions[index].message, message->name))
            return &transitions[index];
    }
    /* A report on its way up can cross the release, so the uplink proves less. */
    if (message->use == CONNECTED_DOWNLINK ||
        (message->use == CONNECTED_UPLINK && !is_known(&self->current[RRC_LAYER])))
        return &is_connected;
    return NULL;
}

static void follow_rrc(struct states *self, const struct message *message)
{
    const struct state *state = &self->current[RRC_LAYER];
    const struct transition *transition = transition_of(self, message);
    if (transition && transition->only_shows && transition->state != state->rrc) {
        /* The change itself is not in the log, so the old state ends where it was last certain. */
        leave(self, RRC_LAYER, state->rrc == RRC_CONNECTED ? self->latest_connected : state->start,
              false);
    }
    if (transition)
        enter(self, RRC_LAYER,
              (struct standing){{message->cell.technology}, .rrc = transition->state}, &message->at,
              !transition->only_shows);
    if (transition || message->use != CAMPED) {
        self->latest_connected = message->at;
        self->connected_cell = self->current[CELL_LAYER].cell;
    }
    if (message->use == CAMPED) /* a new connection has no leg */
        self->is_leg_in_doubt = false;
}

/* ---- The NR leg ---- */

/* Returns whether the message adds the leg. */
static bool follow_leg(struct states *self, const struct message *message)
{
    struct state *leg = &self->current[LEG_LAYER];
    enum dc_leg_change change = message->contents->leg;
    bool is_report = message->cell.technology == NR && IS_NAMED(message, "measurementReport");
    bool is_added = change == DC_LEG_SYNCED && !is_known(leg);
    if (change == DC_LEG_RELEASED) {
        leave(self, LEG_LAYER, message->at, true);
    } else if (change == DC_LEG_SYNCED) {
        struct cell pscell = cell_at(message->cell, NR, message->contents->pscell);
        enter(self, LEG_LAYER, (struct standing){pscell}, &message->at, true);
    } else if (change == DC_LEG_ADJUSTED && !is_known(leg)) {
        enter(self, LEG_LAYER, (struct standing){{NR}}, &message->at, false);
    } else if (is_report && is_known(leg) && !leg->cell.is_identified) {
        leg->cell = message->cell;
    } else if (is_report && self->is_leg_in_doubt && is_held_by_connection(self, message->at)) {
        /* The leg may have come or changed where the log shows nothing. */
        if (!is_same_cell(leg->cell, message->cell))
            leave(self, LEG_LAYER, message->at, false);
        enter(self, LEG_LAYER, (struct standing){message->cell}, &message->at, false);
        self->is_leg_in_doubt = false;
    }
    if (change == DC_LEG_RELEASED || change == DC_LEG_SYNCED)
        self->is_leg_in_doubt = false;
    return is_added;
}

/* ---- All messages ---- */

bool is_of_added_nr(const struct states *self, const struct message *message)
{
    enum technology current = self->current[CELL_LAYER].cell.technology;
    return message->cell.technology == NR && current != NR &&
           (message->use == CONNECTED_UPLINK ||
            (message->use == CONNECTED_DOWNLINK && current == LTE));
}

static void follow_connection(struct states *self, const struct message *message)
{
    struct state *stay = &self->current[CELL_LAYER];
    bool is_own = message->use != PAGED && message->cell.technology <= NR;
    if (!is_own && is_held_by_connection(self, message->at))
        return;
    /* The modem logs a handover's Complete before it has reached the target. */
    if (dc_cell_is(message->cause, "handoverFailure") &&
        stay->latest.time_ns == stay->start.time_ns)
        stay->is_confirmed = false;
    if (message->cell.is_identified || message->cell.technology != stay->cell.technology)
        move_to_cell(self, CELL_LAYER, message->cell, message->at, message->use != PAGED);
    if (!is_own || !message->name.present)
        return;
    follow_rrc(self, message);
    if (leaves_technology(message)) {
        leave(self, RRC_LAYER, message->at, true);
        leave(self, CELL_LAYER, message->at, true);
    }
}

bool follow_states(struct states *self, const struct message *message)
{
    if (message->use == NAS || (message->use == FALLBACK && is_known(&self->current[CELL_LAYER])))
        return false;
    if (!is_of_added_nr(self, message))
        follow_connection(self, message);
    return self->current[CELL_LAYER].cell.technology == LTE && follow_leg(self, message) &&
           message->cell.technology == LTE;
}

void date_states(struct states *self, struct moment now)
{
    for (enum layer layer = EMM_LAYER; layer <= LEG_LAYER; layer++) {
        if (layer != MEASURED_CELL_LAYER)
            date_state(&self->current[layer], now);
    }
}

void doubt_states(struct states *self, struct moment latest)
{
    end_outage(self->table->host, &self->outages, latest);
    self->is_emm_in_doubt = self->is_leg_in_doubt = true;
}

static void end_layer(struct states *self, enum layer layer, struct moment end)
{
    leave(self, layer, end, false);
    self->has_begun[layer] = false;
}

void end_states(struct states *self, struct moment end)
{
    end_outage(self->table->host, &self->outages, end);
    self->is_leg_in_doubt = true;
    for (enum layer layer = EMM_LAYER; layer <= CELL_LAYER; layer++)
        end_layer(self, layer, end);
}

void end_measured_cell(struct states *self, struct moment end)
{
    end_layer(self, MEASURED_CELL_LAYER, end);
}
