#include "bearers.h"

static const struct change {
    struct dc_cell message;
    enum { BEGINS, NEVER_BEGAN, ENDS, ALL_END, ALL_HAD_ENDED } effect;
} changes[] = {
    {TEXT("Activate default EPS bearer context request"), BEGINS},
    {TEXT("Activate dedicated EPS bearer context request"), BEGINS},
    {TEXT("Activate default EPS bearer context reject"), NEVER_BEGAN},
    {TEXT("Activate dedicated EPS bearer context reject"), NEVER_BEGAN},
    {TEXT("Deactivate EPS bearer context request"), ENDS},
    {TEXT("Detach request"), ALL_END},
    {TEXT("Attach request"), ALL_HAD_ENDED},
    {TEXT("PDU session establishment accept"), BEGINS},
    {TEXT("PDU session release command"), ENDS},
    {TEXT("Deregistration request (UE originating)"), ALL_END},
    {TEXT("Deregistration request (UE terminated)"), ALL_END},
};

static void end_all(struct bearers *self, struct state *bearers, struct moment end, bool has_end)
{
    for (size_t id = 0; id < BEARER_IDS; id++)
        end_state(self->table, &bearers[id], end, has_end);
}

static void begin_bearer(struct bearers *self, struct state *bearer, const struct message *message)
{
    const struct dc_message_contents *contents = message->contents;
    /* The request may be logged twice, and the network repeats one that is not confirmed. */
    if (is_known(bearer) && bearer->qci == contents->qci &&
        least_elapsed_ns(bearer->start, message->at) < SECONDS(30))
        return;
    end_state(self->table, bearer, message->at, false);
    *bearer = (struct state){BEARER_LAYER,
                             self->subscription,
                             self->table->begun++,
                             {message->cell.technology},
                             .bearer = contents->bearer,
                             .linked_bearer = contents->linked_bearer,
                             .qci = contents->qci,
                             .start = message->at,
                             .has_start = true};
}

void follow_bearers(struct bearers *self, const struct message *message)
{
    const struct change *change = changes;
    while (change < changes + DC_COUNT(changes) && !is_same_text(change->message, message->name))
        change++;
    if (change == changes + DC_COUNT(changes) || leaves_lte_attached(message))
        return;
    struct state *bearers = self->of[message->cell.technology == NR];
    int id = message->contents->bearer;
    if (change->effect == ALL_END || change->effect == ALL_HAD_ENDED) {
        end_all(self, bearers, message->at, change->effect == ALL_END);
    } else if (id <= 0 || id >= BEARER_IDS) {
        return;
    } else if (change->effect == BEGINS) {
        begin_bearer(self, &bearers[id], message);
    } else if (change->effect == NEVER_BEGAN) {
        bearers[id] = (struct state){0};
    } else {
        /* A default bearer takes its dedicated ones with it. */
        for (struct state *each = bearers; each < bearers + BEARER_IDS; each++) {
            if (each->bearer == id || each->linked_bearer == id)
                end_state(self->table, each, message->at, true);
        }
    }
}

void follow_emm_in_bearers(struct bearers *self, enum emm_state state, struct moment now)
{
    if (state == EMM_NULL || state == EMM_DEREGISTERED)
        end_all(self, self->of[0], now, true);
}

void follow_rrc_in_bearers(struct bearers *self, const struct state *rrc, struct moment now)
{
    enum { LAST_GUARANTEED_QCI = 4 };
    if (!is_known(rrc) || rrc->rrc != RRC_IDLE || least_elapsed_ns(rrc->start, now) < SECONDS(30))
        return;
    for (struct state *each = self->of[0]; each < self->of[0] + BEARER_IDS; each++) {
        if (each->qci >= 1 && each->qci <= LAST_GUARANTEED_QCI && each->order < rrc->order)
            end_state(self->table, each, rrc->start, false);
    }
}

void date_bearers(struct bearers *self, struct moment now)
{
    for (size_t id = 0; id < BEARER_IDS; id++) {
        date_state(&self->of[0][id], now);
        date_state(&self->of[1][id], now);
    }
}

void end_bearers(struct bearers *self, struct moment end)
{
    end_all(self, self->of[0], end, false);
    end_all(self, self->of[1], end, false);
}
