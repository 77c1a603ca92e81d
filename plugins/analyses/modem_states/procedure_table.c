#include "procedure_table.h"

#include "handover_table.h"
#include "plugin_support.h"

#include <stdio.h>
#include <stdlib.h>

static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "When it began, by the modem's clock."},
    {"subscription", DC_UINT, DC_GROUP, .description = "The SIM, on a modem that has several."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, MICROSECOND_DECIMALS, "s",
     "The time of the request; empty if the log holds only the answer."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, MICROSECOND_DECIMALS, "s",
     "From the request to the message that ended it; empty across damage or a step of the clock.",
     .worse = DC_HIGHER_IS_WORSE},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, MICROSECOND_DECIMALS, "s",
     "The time of the last that the log shows of it."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS, .description = "Either lte or nr."},
    {"procedure", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "What the phone or the network set out to do."},
    {"status", DC_TEXT, DC_STATUS,
     .description = "One of ok, rejected, no_answer, failed, aborted, no_end, unknown and gap."},
    {"cause", DC_TEXT, .description = "The reason that was given for a reject or a failure."},
    {"trigger", DC_TEXT, .description = "The reason that the request gave, such as mo-Data."},
    {"pci", DC_UINT, .description = "The physical cell id of the cell that carried its request."},
    {"arfcn", DC_UINT, .description = "The number of that cell's downlink frequency."},
    {"label", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "Its row in a chart: the procedure, and how it went wrong if it did."},
    {"time_s", DC_SECONDS, .decimals = MICROSECOND_DECIMALS, .unit = "s",
     .description = "The time of its first message in the log."},
};

static const struct dc_schema schema = DC_SCHEMA_WITH(
    "procedures", DC_SPANS, columns,
    .description = "A row is one exchange with the network, such as an attach, and its outcome.",
    .yields_name = true);

bool declare_procedure_tables(struct procedure_table *table, struct dc_host *host)
{
    table->host = host;
    table->rows = host->declare(host, &schema);
    table->summary = declare_procedure_summary(host);
    table->handovers = declare_handovers(host);
    return host->wanted(host, table->rows) || host->wanted(host, table->handovers) ||
           host->wanted(host, table->summary);
}

void add_procedure(struct procedure_table *table, const struct procedure *procedure)
{
    struct dc_host *host = table->host;
    if (!table->spool)
        table->spool = host->spool_open(host);
    const char *end = strchr(procedure->cause[0] ? procedure->cause : procedure->trigger, '\0') + 1;
    host->spool_append(table->spool, &(struct dc_key){{procedure->order}}, procedure,
                       (size_t)(end - (const char *)procedure));
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[OUTCOMES] = {
        [SUCCESS] = "ok",      [REJECTED] = "rejected", [NO_ANSWER] = "no_answer",
        [FAILED] = "failed",   [ABORTED] = "aborted",   [NO_END] = "no_end",
        [UNKNOWN] = "unknown", [GAP] = "gap",
    };
    return names[outcome];
}

enum { LABEL_BYTES = 64 + CAUSE_BYTES };

/* Such as "attach", or "attach rejected: PLMN not allowed (#11)". */
static const char *label_of(char out[LABEL_BYTES], const struct procedure *procedure)
{
    if (procedure->outcome == SUCCESS || procedure->outcome == NO_END)
        return procedure_name(procedure->kind);
    snprintf(out, LABEL_BYTES, "%s %s%s%s", procedure_name(procedure->kind),
             outcome_name(procedure->outcome), procedure->cause[0] ? ": " : "", procedure->cause);
    return out;
}

/* Returns whether --window keeps it. */
static bool emit_row(const struct procedure_table *table, const struct procedure *procedure)
{
    struct moment first = first_moment_of(procedure);
    /* The host would take a span with one end to reach into any window on its open side. */
    bool has_both_ends = is_timed(procedure->start) && is_timed(procedure->end);
    if (!has_both_ends && !dc_is_in_window(table->host, first.time_ns, first.time_ns))
        return false;
    char label[LABEL_BYTES];
    bool has_cell = procedure->cell.is_identified;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(first.utc_us),
        dc_uint_if(procedure->subscription != 0, procedure->subscription),
        dc_time(procedure->start.time_ns),
        dc_time(duration_of(procedure)),
        dc_time(last_moment_of(procedure).time_ns),
        dc_text(technology_name(procedure->technology)),
        dc_text(procedure_name(procedure->kind)),
        dc_text(outcome_name(procedure->outcome)),
        text_or_empty(procedure->cause),
        text_or_empty(procedure->trigger),
        dc_uint_if(has_cell, procedure->cell.pci),
        dc_uint_if(has_cell, procedure->cell.arfcn),
        dc_text(label_of(label, procedure)),
        dc_time(first.time_ns),
    };
    if (procedure->kind == HANDOVER)
        emit_handover(table->host, table->handovers, procedure);
    return table->host->emit(table->host, table->rows, row);
}

void emit_procedures(struct procedure_table *table)
{
    struct dc_host *host = table->host;
    struct procedure_tallies *tallies = dc_checked(host, calloc(1, sizeof *tallies));
    if (!tallies)
        return;
    host->spool_replay(table->spool);
    for (struct dc_item item; host->spool_next(table->spool, &item);) {
        struct procedure procedure;
        procedure.cause[0] = '\0';
        memcpy(&procedure, item.data, item.length);
        if (emit_row(table, &procedure))
            tally_procedure(tallies, &procedure);
    }
    emit_procedure_summary(host, table->summary, tallies);
    emit_procedure_findings(host, tallies);
    free(tallies);
}
