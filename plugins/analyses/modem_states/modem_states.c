/* The analysis that tells what a modem did: its states, its procedures, and what went wrong. */
#include "bearers.h"
#include "emm_names.h"
#include "findings.h"
#include "link_failures.h"
#include "log_breaks.h"
#include "log_notes.h"
#include "plugin_support.h"
#include "procedures.h"
#include "silences.h"
#include "sink.h"
#include "sources.h"
#include "states.h"
#include "weak_signal.h"

/* How far the rows of a SIM have come in the log. */
struct progress {
    struct moment clock;
    size_t gaps_passed;
};

struct sim {
    bool is_seen;
    /* Measurements may reach us out of step with the messages and the status. */
    struct progress signalling, measurements;
    struct states states;
    struct procedures procedures;
    struct bearers bearers;
    struct radio_link link;
    bool has_time; /* its latest message or status had one */
    struct weak_signal weak_signal[NR + 1];
};

struct analysis {
    struct source sources[SOURCE_KINDS];
    const struct source *source_of_table[DC_MAX_TABLES]; /* NULL for the log's breaks */
    struct state_table states;
    struct procedure_table procedures;
    struct sim sims[MOST_SIMS];
    struct silences silences;
    struct link_failures link_failures;
    struct log_notes notes;
    bool is_behind_damage; /* no row has come since */
    int64_t damage_end_ns; /* the time of the first row behind the latest damage */
};

/* Our tables are declared only once a table that they come from is, so other logs get none. */
static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct analysis *self = host->state;
    struct source source;
    if (dc_is_log_breaks(table))
        return true;
    if (!recognise_source(&source, table) || self->sources[source.kind].table)
        return false;
    bool is_wanted = declare_state_tables(&self->states, host);
    if (source.kind != MEASUREMENTS) {
        is_wanted |= declare_procedure_tables(&self->procedures, host);
        is_wanted |= declare_link_failures(host, &self->link_failures);
    }
    is_wanted |= host->wanted(host, dc_declare_findings(host));
    self->sources[source.kind] = source;
    self->source_of_table[table->index] = &self->sources[source.kind];
    return is_wanted;
}

static struct sim *sim_for(struct dc_host *host, struct dc_cell subscription)
{
    static const struct dc_problem too_many_sims = {
        "too_many_sims", "states and procedures are only followed for the subscriptions 1 to 4",
        .harmless = true};
    struct analysis *self = host->state;
    uint64_t number = subscription.present ? subscription.as.u : 0;
    if (sim_of(number) >= MOST_SIMS) {
        host->report(host, &too_many_sims, 0, 1, 0);
        return NULL;
    }
    struct sim *sim = &self->sims[sim_of(number)];
    if (!sim->is_seen)
        *sim = (struct sim){true,
                            {NO_MOMENT},
                            {NO_MOMENT},
                            {&self->states, (uint32_t)number, .is_leg_in_doubt = true},
                            {&self->procedures, (uint32_t)number},
                            {&self->states, (uint32_t)number}};
    return sim;
}

static void take_message(struct dc_host *host, struct sim *sim, const struct source_row *row,
                         struct moment now)
{
    struct message message;
    struct dc_message_contents contents;
    if (!read_message(&message, &contents, row))
        return;
    message.at = now;
    struct link_failure failure;
    bool is_of_leg = is_of_added_nr(&sim->states, &message);
    struct cell pscell = sim->states.current[LEG_LAYER].cell;
    if (follow_radio_link(&sim->link, &message, is_of_leg, pscell, &failure))
        add_link_failure(host, &((struct analysis *)host->state)->link_failures, &failure);
    follow_rrc_in_bearers(&sim->bearers, &sim->states.current[RRC_LAYER], now);
    bool adds_leg = follow_states(&sim->states, &message);
    if (message.use == NAS)
        follow_bearers(&sim->bearers, &message);
    follow_procedures(&sim->procedures, &message,
                      &(struct situation){cell_for(&sim->states, &message), &sim->link, adds_leg});
}

static void take_emm_report(const struct analysis *self, struct sim *sim,
                            const struct source_row *row, struct moment now)
{
    struct emm_status status;
    if (!read_emm_status(&status, field_of(row, EMM_STATE), field_of(row, EMM_SUBSTATE)))
        return;
    if (sim->states.is_emm_in_doubt)
        follow_emm_after_damage(&sim->procedures, status.state, now, self->damage_end_ns);
    if (follow_emm(&sim->states, status, now)) {
        follow_emm_in_procedures(&sim->procedures, status.state, now);
        follow_emm_in_bearers(&sim->bearers, status.state, now);
    }
}

static void take_measurement(struct dc_host *host, struct sim *sim, const struct source_row *row,
                             struct moment now)
{
    if (!measures_primary_cell(row) || !is_timed(now))
        return;
    struct cell cell = cell_of(row);
    struct dc_cell rsrp = field_of(row, RSRP);
    /* A serving cell of NR may only be added to one of LTE, so it does not show a stay. */
    if (cell.technology == LTE && cell.is_identified)
        follow_cell(&sim->states, MEASURED_CELL_LAYER, cell, now);
    if (cell.technology > NR || !rsrp.present)
        return;
    note_serving_level(&sim->link, cell, (float)rsrp.as.real, now);
    if (dc_is_in_window(host, now.time_ns, now.time_ns))
        follow_signal(host, &sim->weak_signal[cell.technology], now.time_ns, cell, rsrp.as.real);
}

/* Ends all that is open, as the log shows nothing from this time on. */
static void interrupt(struct sim *sim, struct progress *progress, int64_t time_ns)
{
    struct moment end = advance_clock(&progress->clock, time_ns, DC_NO_TIME);
    if (progress == &sim->measurements) {
        end_measured_cell(&sim->states, end);
    } else {
        end_procedures(&sim->procedures, end);
        end_states(&sim->states, end);
        end_bearers(&sim->bearers, end);
        forget_radio_link(&sim->link);
    }
}

/* Messages may be missing from here on. */
static void doubt(struct sim *sim)
{
    doubt_procedures(&sim->procedures, sim->signalling.clock);
    doubt_states(&sim->states, sim->signalling.clock);
    forget_radio_link(&sim->link);
    sim->signalling.clock.damage_count++;
    sim->measurements.clock.damage_count++;
}

/* A gap is where a file of a rotated log is missing. */
static void pass_gaps(const struct dc_overview *log, struct sim *sim, struct progress *progress,
                      int64_t time_ns)
{
    while (progress->gaps_passed < log->gap_count &&
           time_ns > log->gaps[progress->gaps_passed].first) {
        if (progress == &sim->signalling)
            doubt_procedures(&sim->procedures, progress->clock);
        interrupt(sim, progress, log->gaps[progress->gaps_passed++].first);
    }
}

/* No procedure outlasts a silence, and no state is assumed across a very long one. */
static void pass_silence(struct dc_host *host, struct dc_interval silence)
{
    struct analysis *self = host->state;
    for (struct sim *sim = self->sims; sim < self->sims + MOST_SIMS; sim++) {
        if (!sim->is_seen)
            continue;
        doubt_procedures(&sim->procedures,
                         advance_clock(&sim->signalling.clock, silence.first, DC_NO_TIME));
        if (silence_ends_states(host, silence)) {
            interrupt(sim, &sim->signalling, silence.first);
            interrupt(sim, &sim->measurements, silence.first);
        } else {
            end_procedures(&sim->procedures, sim->signalling.clock);
        }
    }
}

static void take_row(struct dc_host *host, const struct source_row *row)
{
    struct analysis *self = host->state;
    int64_t time_ns = time_field_of(row, TIME_S);
    if (self->notes.is_repeating) {
        note_repeated_row(host, &self->notes, time_ns);
        return;
    }
    if (self->is_behind_damage)
        self->damage_end_ns = time_ns;
    self->is_behind_damage = false;
    struct sim *sim = sim_for(host, field_of(row, SUBSCRIPTION));
    if (!sim)
        return;
    struct progress *progress =
        row->source->kind == MEASUREMENTS ? &sim->measurements : &sim->signalling;
    pass_gaps(host->rows->overview, sim, progress, time_ns);
    struct dc_interval silence;
    if (hear(host, &self->silences, time_ns, &silence))
        pass_silence(host, silence);
    struct moment now = advance_clock(&progress->clock, time_ns, time_field_of(row, TIME_UTC));
    if (row->source->kind == MESSAGES)
        take_message(host, sim, row, now);
    else if (row->source->kind == EMM_REPORTS)
        take_emm_report(self, sim, row, now);
    else if (row->source->kind == SERVING_CELLS)
        follow_cell(&sim->states, CELL_LAYER, cell_of(row), now);
    else
        take_measurement(host, sim, row, now);
    if (row->source->kind == MEASUREMENTS)
        return;
    note_time(host, &self->notes, time_ns);
    if (is_timed(now) && !sim->has_time) {
        date_states(&sim->states, now);
        date_bearers(&sim->bearers, now);
    }
    sim->has_time = is_timed(now);
}

static void take_break(struct analysis *self, enum dc_log_break kind)
{
    if (kind != DC_DAMAGE) {
        self->notes.is_repeating = kind == DC_REPEAT_BEGINS;
        self->notes.is_repeat_counted = false;
        return;
    }
    self->is_behind_damage = true;
    for (struct sim *sim = self->sims; sim < self->sims + MOST_SIMS; sim++) {
        if (sim->is_seen)
            doubt(sim);
    }
}

static void take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    struct analysis *self = host->state;
    struct dc_row_in_batch order[DC_MAX_BATCH_ROWS];
    const struct dc_row_in_batch *end = order + dc_list_rows(order, batch);
    for (const struct dc_row_in_batch *each = order; each < end; each++) {
        const struct dc_columns *part = batch->parts[each->part];
        const struct source *source = self->source_of_table[part->table->index];
        if (source)
            take_row(host, &(struct source_row){source, part->arrays, each->row});
        else
            take_break(self, dc_log_break_at(part, each->row));
    }
}

static void end_sim(struct dc_host *host, struct sim *sim)
{
    struct dc_interval log = host->rows->overview->time_ns;
    int64_t end_ns = log.first <= log.last ? log.last : DC_NO_TIME;
    /* Once the clock was set back, the log's latest time need not be its last. */
    if (sim->signalling.clock.set_back_ns || sim->measurements.clock.set_back_ns)
        end_ns = ((const struct analysis *)host->state)->silences.latest_ns;
    pass_gaps(host->rows->overview, sim, &sim->signalling, INT64_MAX);
    pass_gaps(host->rows->overview, sim, &sim->measurements, INT64_MAX);
    interrupt(sim, &sim->signalling, end_ns);
    interrupt(sim, &sim->measurements, end_ns);
}

static void finish(struct dc_host *host)
{
    struct analysis *self = host->state;
    for (struct sim *sim = self->sims; sim < self->sims + MOST_SIMS; sim++) {
        if (sim->is_seen)
            end_sim(host, sim);
    }
    if (self->procedures.spool)
        emit_procedures(&self->procedures);
    tell_link_failures(host, &self->link_failures);
    if (self->states.spool)
        emit_states(&self->states);
    for (struct sim *sim = self->sims; sim < self->sims + MOST_SIMS; sim++) {
        emit_outages(host, &sim->states.outages);
        emit_weak_signal(host, &sim->weak_signal[LTE]);
        emit_weak_signal(host, &sim->weak_signal[NR]);
    }
    emit_silences(host, &self->silences);
    emit_log_notes(host, &self->notes);
}

static void release(struct dc_host *host)
{
    struct analysis *self = host->state;
    host->spool_close(self->states.spool);
    host->spool_close(self->procedures.spool);
    free_cell_stays(&self->states.stays);
}

static const struct dc_option options[] = {
    {"weak_below_minus_dbm", "a signal is weak if its RSRP is below minus this", "110", 180},
    {"weak_for_s", "a weak signal is a finding once it lasts this long", "10", 86400},
    {"no_cell_for_s", "a loss of the cell is a finding once it lasts this long", "10", 86400},
    {"quick_return_s", "a return to a cell sooner than this is a finding", "5", 86400},
    {"assumed_for_minutes", "states end at a silence of the log that lasts longer than this", "60",
     1000000},
    {0},
};

DC_PLUGIN(.name = "modem_states", .version = DC_VERSION, .is_reusable = true, .kind = DC_ANALYSIS,
          .description = "follows a modem's states and procedures, and finds what went wrong",
          .family = "diag", .options = options, .state_size = sizeof(struct analysis),
          .open_table = open_table, .take_batch = take_batch, .finish = finish, .release = release);
