#include "procedures.h"

/* The shortest timer of NAS is 5 s. A request repeated sooner is a restart, as after a handover. */
static const uint64_t restart_ns = SECONDS(4);

/* A phone waits from 0.1 s to 2 s for a connection (T300), but not once it has picked another cell.
 */
static const uint64_t shortest_wait_ns = SECONDS(1) / 10, longest_wait_ns = SECONDS(2);

/* One message, with what a rule makes of it. */
struct step {
    enum procedure_kind kind;
    const struct message *message;
    const struct situation *situation;
    struct procedure *place;
};

static int16_t id_in(const struct message *message, enum procedure_kind kind)
{
    if (!is_of_session(kind))
        return 0;
    return (int16_t)(kind == DEDICATED_BEARER ? message->contents->bearer
                                              : message->contents->transaction);
}

/* A new session takes a free place, or else that of the oldest which has ended. */
static bool is_better_to_take(const struct procedure *place, const struct procedure *other)
{
    if (!place->kind || !other->kind)
        return other->kind;
    if ((place->outcome == OPEN) != (other->outcome == OPEN))
        return other->outcome == OPEN;
    return place->order < other->order;
}

static struct procedure *place_of(struct procedures *self, enum procedure_kind kind, int16_t id)
{
    if (kind == SCG_ADDITION || kind == AUTHENTICATION)
        return &self->places[kind == SCG_ADDITION ? LEG_PLACE : AUTHENTICATION_PLACE];
    if (!is_of_session(kind))
        return &self->places[is_of_nas(kind) ? MOBILITY_PLACE : RRC_PLACE];
    struct procedure *best = &self->places[FIRST_SESSION_PLACE];
    for (struct procedure *place = best; place < self->places + PLACES; place++) {
        if (place->kind == kind && place->id == id)
            return place;
        best = is_better_to_take(place, best) ? place : best;
    }
    return best;
}

static bool is_own(const struct step *step)
{
    return step->place->kind == step->kind && step->place->id == id_in(step->message, step->kind);
}

static bool is_overdue(const struct procedures *self, const struct procedure *procedure,
                       struct moment now)
{
    return least_elapsed_ns(first_moment_of(procedure), now) >
           patience_ns(procedure->kind, self->is_nb_iot);
}

static bool has_just_ended(const struct procedure *procedure, struct moment now)
{
    return least_elapsed_ns(procedure->end, now) <= DISORDER_NS;
}

static bool is_waiting(const struct procedures *self, const struct procedure *procedure,
                       struct moment now)
{
    return procedure->kind && procedure->outcome == OPEN && !is_overdue(self, procedure, now) &&
           (!procedure->is_given_up || has_just_ended(procedure, now));
}

static bool awaits_answer(const struct procedures *self, const struct procedure *procedure,
                          const struct message *message)
{
    return procedure->technology == message->cell.technology &&
           is_waiting(self, procedure, message->at);
}

static bool ends_by_rrc(const struct procedure *procedure)
{
    return procedure->technology == LTE && is_service_request(procedure->kind);
}

/* True if only the phone's Complete is still to come. */
static bool is_in_last_step(const struct procedure *procedure)
{
    return procedure->is_answered || procedure->kind == HANDOVER || procedure->kind == SCG_ADDITION;
}

/* Of a procedure that no message has ended. `next` is NO_PROCEDURE at the end of the log. */
static enum outcome outcome_without_end(const struct procedures *self,
                                        const struct procedure *procedure, enum procedure_kind next,
                                        struct moment now)
{
    bool has_rrc = self->has_rrc[procedure->technology];
    if (procedure->is_in_doubt)
        return GAP;
    if (procedure->is_passed || (ends_by_rrc(procedure) && !has_rrc))
        return UNKNOWN;
    bool is_over = procedure->is_given_up || is_overdue(self, procedure, now);
    if (!is_over && !next)
        return NO_END;
    if (is_in_last_step(procedure))
        return FAILED;
    if (is_of_nas(procedure->kind) && !procedure->is_of_network && has_rrc && !procedure->is_sent)
        return ABORTED;
    bool is_restart = is_of_nas(next) && least_elapsed_ns(procedure->start, now) < restart_ns;
    return is_over || (next == procedure->kind && !is_restart) ? NO_ANSWER : ABORTED;
}

static void vacate(struct procedures *self, struct procedure *place, enum procedure_kind next,
                   struct moment now)
{
    if (!place->kind)
        return;
    /* The PDN request inside an attach has no fate of its own unless it is answered. */
    bool is_told = place->outcome != OPEN || !place->is_inner || place->kind != PDN_CONNECTIVITY;
    if (place->outcome == OPEN)
        place->outcome = outcome_without_end(self, place, next, now);
    if (place->outcome == NO_END)
        place->end = NO_MOMENT;
    if (is_told)
        add_procedure(self->table, place);
    place->kind = NO_PROCEDURE;
}

static void place_on_cell(struct procedure *procedure, const struct message *message,
                          const struct situation *situation)
{
    procedure->cell = situation->cell;
    procedure->rsrp_dbm = level_of(situation->link, situation->cell, message->at);
}

static struct procedure *begin(struct procedures *self, const struct step *step)
{
    bool is_evicted = is_of_session(step->kind) && !is_own(step);
    vacate(self, step->place, is_evicted ? NO_PROCEDURE : step->kind, step->message->at);
    *step->place = (struct procedure){
        .kind = step->kind,
        .id = id_in(step->message, step->kind),
        .technology = step->message->cell.technology,
        .subscription = self->subscription,
        .order = self->table->begun++,
        .start = NO_MOMENT,
        .end = step->message->at,
    };
    place_on_cell(step->place, step->message, step->situation);
    return step->place;
}

/* Across damage, an accept may be that of a later request which was lost. So may a reject, but
 * that is a failure whichever request it belongs to. */
static void conclude(struct procedures *self, struct procedure *procedure, enum outcome outcome,
                     const struct message *message)
{
    bool is_unbroken = procedure->start.damage_count == message->at.damage_count;
    procedure->outcome = procedure->is_in_doubt && outcome != REJECTED ? GAP : outcome;
    if (procedure->outcome != GAP)
        procedure->end = message->at;
    procedure->has_duration = procedure->has_request && is_unbroken;
    if (outcome != SUCCESS)
        copy_text(procedure->cause, sizeof procedure->cause, message->cause);
    if (procedure == &self->places[MOBILITY_PLACE])
        self->is_registered =
            outcome == SUCCESS && procedure->technology == LTE && procedure->kind != DETACH;
}

static void blame_reconfigurations(struct procedures *self, const struct message *reestablishment)
{
    struct procedure *handover = &self->places[RRC_PLACE];
    if (handover->kind == HANDOVER && !is_overdue(self, handover, reestablishment->at) &&
        handover->start.damage_count == reestablishment->at.damage_count &&
        (handover->outcome == OPEN || dc_cell_is(reestablishment->cause, "handoverFailure")))
        conclude(self, handover, FAILED, reestablishment);
    if (awaits_answer(self, &self->places[LEG_PLACE], reestablishment))
        conclude(self, &self->places[LEG_PLACE], FAILED, reestablishment);
}

/* A session's request may be logged by itself, and once more inside the message that carries it. */
static bool is_copy_of_request(const struct step *step)
{
    const struct procedure *latest = step->place;
    return is_own(step) && latest->outcome == OPEN && has_just_ended(latest, step->message->at) &&
           latest->is_inner != step->message->contents->is_inner;
}

static bool withdraws_request(const struct step *step)
{
    const struct procedure *open = step->place;
    bool has_moved = !is_same_cell(open->cell, step->situation->cell);
    return step->kind == RRC_SETUP && is_own(step) && open->outcome == OPEN && !open->is_answered &&
           !open->is_in_doubt &&
           is_within(open->start, step->message->at,
                     (has_moved ? longest_wait_ns : shortest_wait_ns) - 1);
}

static void take_request(struct procedures *self, const struct step *step)
{
    const struct message *message = step->message;
    enum procedure_kind kind = step->kind;
    if (is_copy_of_request(step))
        return;
    if (kind == RRC_REESTABLISHMENT)
        blame_reconfigurations(self, message);
    /* A phone starts anew only once its wait for a re-establishment has run out. */
    if (kind == RRC_SETUP && step->place->kind == RRC_REESTABLISHMENT)
        step->place->is_given_up = true;
    if (withdraws_request(step))
        step->place->outcome = ABORTED;
    struct procedure *procedure = begin(self, step);
    procedure->has_request = true;
    procedure->start = message->at;
    procedure->is_of_network = procedure->is_carried = message->is_downlink;
    procedure->is_inner = message->contents->is_inner;
    procedure->was_registered = kind == ATTACH && self->is_registered;
    if (kind == HANDOVER)
        procedure->handover = step->situation->link->handover;
    else if (kind != SCG_ADDITION)
        copy_text(procedure->trigger, sizeof procedure->trigger, message->cause);
    if ((kind == ATTACH || kind == DETACH || kind == DEREGISTRATION) &&
        !leaves_lte_attached(message)) {
        self->is_registered = false;
        for (size_t place = FIRST_SESSION_PLACE; place < PLACES; place++)
            vacate(self, &self->places[place], kind, message->at);
    }
    if (dc_cell_is(message->cause, "switch off"))
        conclude(self, procedure, SUCCESS, message); /* the phone waits for no answer */
}

/* The network repeats an accept that the phone has not confirmed, and a session's answer may be
 * logged twice like its request. */
static bool is_repeated(const struct procedures *self, const struct step *step,
                        enum outcome outcome)
{
    const struct procedure *latest = step->place;
    if (!is_own(step) || !is_of_nas(step->kind))
        return false;
    if (outcome == SUCCESS)
        return (latest->outcome == SUCCESS || latest->outcome == GAP) &&
               !is_overdue(self, latest, step->message->at);
    return is_of_session(step->kind) && latest->outcome == REJECTED &&
           has_just_ended(latest, step->message->at);
}

/* The network may answer a resume or a re-establishment as it would a request for a new connection,
 * and all kinds of service request have one reject. */
static bool is_about_place(const struct step *step, enum effect effect)
{
    enum procedure_kind open = step->place->kind;
    if (effect == REFUSES || is_own(step))
        return true;
    if (step->kind == RRC_SETUP)
        return open == RRC_RESUME || (open == RRC_REESTABLISHMENT && step->place->technology == NR);
    return effect == REJECTS && step->kind == SERVICE_REQUEST && is_service_request(open);
}

/* True if what ended the procedure well does not rule out a reject. */
static bool only_seemed_granted(const struct procedures *self, const struct procedure *procedure,
                                struct moment now)
{
    if (!procedure->kind || (procedure->outcome != SUCCESS && procedure->outcome != GAP))
        return false;
    return procedure->kind == AUTHENTICATION
               ? !is_overdue(self, procedure, now)
               : ends_by_rrc(procedure) && has_just_ended(procedure, now);
}

static void take_reject(struct procedures *self, const struct step *step, enum effect effect)
{
    const struct message *message = step->message;
    struct procedure *place = step->place;
    bool is_rejected =
        is_about_place(step, effect) &&
        (awaits_answer(self, place, message) || only_seemed_granted(self, place, message->at));
    if (!is_rejected && (effect == REFUSES || is_repeated(self, step, REJECTED)))
        return;
    conclude(self, is_rejected ? place : begin(self, step), REJECTED, message);
    if (effect == REFUSES)
        copy_text(place->cause, sizeof place->cause, message->name);
}

/* With these causes the phone only asks the network to try again with other numbers. */
static bool asks_for_retry(const struct message *message)
{
    char cause[CAUSE_BYTES];
    copy_text(cause, sizeof cause, message->cause);
    return strstr(cause, "(#21)") || strstr(cause, "(#71)");
}

static void apply(struct procedures *self, const struct step *step, enum effect effect)
{
    const struct message *message = step->message;
    struct procedure *place = step->place;
    bool is_open = is_about_place(step, effect) && awaits_answer(self, place, message);
    if (effect == STARTS) {
        take_request(self, step);
    } else if (effect == REJECTS || effect == REFUSES) {
        take_reject(self, step, effect);
    } else if (!is_open) {
        if (effect == SUCCEEDS && !is_repeated(self, step, SUCCESS))
            conclude(self, begin(self, step), SUCCESS, message);
    } else if (effect == ANSWERS) {
        place->is_answered = true;
        place->end = message->at;
    } else if (effect == DECLINES) {
        conclude(self, place, asks_for_retry(message) ? ABORTED : FAILED, message);
    } else {
        conclude(self, place, SUCCESS, message);
    }
}

static bool carries_nas(const struct message *message)
{
    return IS_NAMED(message, "ulInformationTransfer") ||
           IS_NAMED(message, "rrcConnectionSetupComplete") ||
           IS_NAMED(message, "rrcConnectionResumeComplete") ||
           IS_NAMED(message, "rrcSetupComplete") || IS_NAMED(message, "rrcResumeComplete") ||
           IS_NAMED(message, "rrcEarlyDataRequest");
}

/* A phone gives a request up only when a timer runs out or its connection ends. If its EMM state
 * comes to rest with neither, it has had an answer that the log lacks. */
static void look_for_unlogged_answer(struct procedure *request, const struct message *message)
{
    if (!request->kind || request->outcome != OPEN || !request->is_carried)
        return;
    request->is_passed |= request->is_given_up && !request->is_cut_off &&
                          message->use == CONNECTED_DOWNLINK &&
                          is_within(request->start, request->end, restart_ns);
    request->is_cut_off |= message->use == CAMPED || IS_NAMED(message, "rrcConnectionRelease");
}

/* What an RRC message shows of the procedures that it is no part of. */
static void note_connection(struct procedures *self, const struct message *message,
                            const struct situation *situation)
{
    look_for_unlogged_answer(&self->places[MOBILITY_PLACE], message);
    for (struct procedure *each = self->places; each < self->places + PLACES; each++) {
        if (!each->kind || !awaits_answer(self, each, message))
            continue;
        /* A failure in its last step ends the connection, so a further message rules that out. */
        each->is_passed |= message->use == CONNECTED_DOWNLINK && is_in_last_step(each);
        /* The request is logged first, and the phone may change cells before it sends it. */
        if (is_of_nas(each->kind) && !each->is_carried) {
            if (!each->is_in_doubt)
                place_on_cell(each, message, situation);
            each->is_carried = carries_nas(message);
            each->is_sent |= each->is_carried || message->use == CONNECTED_UPLINK;
        }
    }
}

void follow_procedures(struct procedures *self, const struct message *message,
                       const struct situation *situation)
{
    if (message->cell.technology > NR)
        return;
    self->has_rrc[message->cell.technology] |= message->use != NAS;
    self->is_nb_iot |= message->is_nb_iot;
    if (message->use != NAS && message->use != PAGED)
        note_connection(self, message, situation);
    if (situation->adds_leg)
        take_request(self,
                     &(struct step){SCG_ADDITION, message, situation, &self->places[LEG_PLACE]});
    for (const struct rule *rule = NULL; (rule = next_rule(message, rule));) {
        struct procedure *place = place_of(self, rule->kind, id_in(message, rule->kind));
        apply(self, &(struct step){rule->kind, message, situation, place}, rule->effect);
    }
}

static bool is_at_rest(enum emm_state state)
{
    return state == EMM_NULL || state == EMM_DEREGISTERED || state == EMM_REGISTERED;
}

/* The state follows an answer within milliseconds. So if it changes clearly after the damage, yet
 * too soon to be a later change, no answer was lost there. */
void follow_emm_after_damage(struct procedures *self, enum emm_state state, struct moment now,
                             int64_t damage_end_ns)
{
    struct procedure *procedure = &self->places[MOBILITY_PLACE];
    double delay_ns = (double)now.time_ns - (double)damage_end_ns;
    if (is_at_rest(state) && is_waiting(self, procedure, now) && procedure->is_in_doubt &&
        !procedure->is_sent && !procedure->is_of_network && self->has_rrc[LTE] &&
        procedure->technology == LTE && delay_ns > 50e6 && delay_ns < DISORDER_NS) {
        procedure->outcome = ABORTED;
        procedure->end = now;
    }
}

void follow_emm_in_procedures(struct procedures *self, enum emm_state state, struct moment now)
{
    struct procedure *procedure = &self->places[MOBILITY_PLACE];
    if (is_at_rest(state) && procedure->kind && procedure->technology == LTE &&
        procedure->outcome == OPEN && !procedure->is_given_up) {
        procedure->is_given_up = true;
        procedure->end = now;
    }
}

void doubt_procedures(struct procedures *self, struct moment latest)
{
    for (struct procedure *each = self->places; each < self->places + PLACES; each++)
        each->is_in_doubt |= is_waiting(self, each, latest);
    self->is_registered = false;
}

void end_procedures(struct procedures *self, struct moment end_of_log)
{
    for (struct procedure *each = self->places; each < self->places + PLACES; each++)
        vacate(self, each, NO_PROCEDURE, end_of_log);
    self->is_registered = false;
}
