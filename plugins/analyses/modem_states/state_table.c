#include "state_table.h"

#include "emm_names.h"

static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "When it began, by the modem's clock."},
    {"subscription", DC_UINT, DC_GROUP, .description = "The SIM, on a modem that has several."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, MICROSECOND_DECIMALS, "s",
     "When the state began, or was first seen."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, MICROSECOND_DECIMALS, "s",
     "How long the log shows it; empty if the clock was set back by over 1% of that."},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, MICROSECOND_DECIMALS, "s",
     "When the state ended, or was last seen."},
    {"layer", DC_TEXT, DC_LANE, .text_form = DC_KEYWORDS,
     .description = "One of emm, rrc, cell, nr_leg and bearer."},
    {"state", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "The state, or the cell as technology, ARFCN and PCI."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "One of gsm, umts, cdma, lte and nr."},
    {"pci", DC_UINT, .description = "The physical cell id, on the layers cell and nr_leg."},
    {"arfcn", DC_UINT, .description = "The number of that cell's downlink frequency."},
    {"seen", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "Whole, or which change the log lacks: no_start, no_end or neither_end."},
    {"time_s", DC_SECONDS, .decimals = MICROSECOND_DECIMALS, .unit = "s",
     .description = "The same as start_s, under the name that all modem tables share."},
};

static const struct dc_schema schema = DC_SCHEMA_WITH(
    "modem_states", DC_SPANS, columns,
    .description = "A row is a stretch of time in one state, on one cell or with one bearer.",
    .yields_name = true);

bool declare_state_tables(struct state_table *table, struct dc_host *host)
{
    table->host = host;
    table->rows = host->declare(host, &schema);
    return declare_cell_stays(&table->stays, host) || host->wanted(host, table->rows);
}

static bool is_stay(const struct state *state)
{
    return state->layer == CELL_LAYER || state->layer == MEASURED_CELL_LAYER;
}

void end_state(struct state_table *table, struct state *state, struct moment end, bool has_end)
{
    struct dc_host *host = table->host;
    if (!is_known(state))
        return;
    bool is_cut = is_timed(state->start) && (!is_timed(end) || end.time_ns < state->start.time_ns);
    struct moment last = is_timed(end) || !is_cut ? end : last_shown(state->start, end);
    state->elapsed_ns = elapsed_ns(state->start, last);
    state->end = is_cut ? last_shown(state->start, end) : end;
    state->has_end = has_end && !is_cut;
    state->shown = (struct shown_times){state->start.utc_us, state->start.time_ns,
                                        duration_ns(state->start, state->end), state->end.time_ns};
    if (!table->spool)
        table->spool = host->spool_open(host);
    table->has_signalled_cells |= state->layer == CELL_LAYER;
    host->spool_append(table->spool, &(struct dc_key){{state->order}}, state,
                       is_stay(state) ? sizeof *state : offsetof(struct state, start));
    *state = (struct state){0};
}

/* Such as "bearer 7, QCI 1, voice call", or in 5G "session 2". */
static struct phrase bearer_phrase(const struct state *state)
{
    static const char *const uses[] = {"", ", voice call", ", video call", "", "", ", IMS"};
    struct phrase phrase;
    char *out = phrase.text;
    out +=
        sprintf(out, "%s %d", state->cell.technology == NR ? "session" : "bearer", state->bearer);
    if (state->qci != DC_NO_NUMBER)
        sprintf(out, ", QCI %d%s", state->qci,
                (size_t)state->qci < DC_COUNT(uses) ? uses[state->qci] : "");
    return phrase;
}

static struct phrase name_of(const struct state *state)
{
    static const struct phrase rrc_names[] = {[RRC_IDLE] = {"idle"},
                                              [RRC_CONNECTED] = {"connected"},
                                              [RRC_REESTABLISHING] = {"reestablishing"}};
    if (state->layer == BEARER_LAYER)
        return bearer_phrase(state);
    if (state->layer == EMM_LAYER)
        return emm_phrase(state->emm);
    return state->layer == RRC_LAYER ? rrc_names[state->rrc] : cell_name(state->cell);
}

/* Returns whether --window keeps it. */
static bool emit_row(const struct state_table *table, const struct state *state)
{
    static const char *const layers[LAYERS] = {"emm", "rrc", "cell", "cell", "nr_leg", "bearer"};
    static const char *const seen[2][2] = {{"neither_end", "no_start"}, {"no_end", "whole"}};
    const struct phrase name = name_of(state);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(state->shown.start_utc_us),
        dc_uint_if(state->subscription != 0, state->subscription),
        dc_time(state->shown.start_ns),
        dc_time(state->shown.duration_ns),
        dc_time(state->shown.end_ns),
        dc_text(layers[state->layer]),
        dc_text(name.text),
        dc_text(technology_name(state->cell.technology)),
        dc_uint_if(state->cell.is_identified, state->cell.pci),
        dc_uint_if(state->cell.is_identified, state->cell.arfcn),
        dc_text(seen[state->has_start][state->has_end]),
        dc_time(state->shown.start_ns),
    };
    return table->host->emit(table->host, table->rows, row);
}

void emit_states(struct state_table *table)
{
    struct dc_host *host = table->host;
    host->spool_replay(table->spool);
    for (struct dc_item item; host->spool_next(table->spool, &item);) {
        struct state state;
        memcpy(&state, item.data, item.length);
        if (state.layer == MEASURED_CELL_LAYER && table->has_signalled_cells)
            continue;
        if (emit_row(table, &state) && is_stay(&state))
            add_stay(&table->stays, &state);
    }
    emit_cell_stays(&table->stays);
}
