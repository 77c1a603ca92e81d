#include "procedure_tally.h"

static const struct dc_column columns[] = {
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS, .description = "Either lte or nr.",
     .is_key = true},
    {"procedure", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "The kind of procedure.", .is_key = true},
    {"count", DC_UINT, .description = "How many there were, whatever their outcome.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"failures", DC_UINT, .description = "How many were rejected, got no answer or failed.",
     .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    {"failure_percent", DC_REAL, .decimals = 2, .unit = "%",
     .description = "The failures as a share of the count.", .roll_up = DC_ROLL_MEAN,
     .weight = "count", .worse = DC_HIGHER_IS_WORSE},
    /* A batch names the worst log by this column, and where it is empty by the longest duration. */
    {"max_failures", DC_UINT,
     .description = "The most failures in one log; empty if there is none.",
     .roll_up = DC_ROLL_GREATEST, .worse = DC_HIGHER_IS_WORSE},
    {"successes", DC_UINT, .description = "How many have the status ok.", .roll_up = DC_ROLL_SUM},
    {"timed", DC_UINT, .description = "How many of the successes have a duration.",
     .roll_up = DC_ROLL_SUM},
    {"mean_duration_s", DC_SECONDS, .decimals = MICROSECOND_DECIMALS, .unit = "s",
     .description = "The mean duration of a success.", .roll_up = DC_ROLL_MEAN, .weight = "timed",
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    {"max_duration_s", DC_SECONDS, .decimals = MICROSECOND_DECIMALS, .unit = "s",
     .description = "The longest duration of a success.", .roll_up = DC_ROLL_GREATEST,
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
};

struct dc_table *declare_procedure_summary(struct dc_host *host)
{
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "procedure_summary", DC_SUMMARY, columns,
        .description = "A row sums up the procedures of one kind.", .yields_name = true);
    return host->declare(host, &schema);
}

static void count(struct occurrences *occurrences, const struct procedure *procedure)
{
    if (!occurrences->count++)
        occurrences->first = *procedure;
}

static void count_reason(struct procedure_tally *tally, const struct procedure *failure)
{
    for (size_t index = 0; index < MOST_TOLD_REASONS; index++) {
        struct occurrences *reason = &tally->reasons[index];
        if (!reason->count || (reason->first.outcome == failure->outcome &&
                               strcmp(reason->first.cause, failure->cause) == 0)) {
            count(reason, failure);
            return;
        }
    }
}

static void count_network_detach(struct occurrences *causes, const struct procedure *detach)
{
    struct occurrences *cause = causes;
    while (cause < causes + MOST_TOLD_REASONS - 1 && cause->count &&
           strcmp(cause->first.trigger, detach->trigger) != 0)
        cause++;
    count(cause, detach);
}

void tally_procedure(struct procedure_tallies *tallies, const struct procedure *procedure)
{
    struct procedure_tally *tally = &tallies->of[procedure->technology][procedure->kind];
    count(&tally->all, procedure);
    if (procedure->was_registered)
        count(&tallies->attaches_while_registered, procedure);
    if (procedure->is_of_network &&
        (procedure->kind == DETACH || procedure->kind == DEREGISTRATION))
        count_network_detach(tallies->network_detaches, procedure);
    if (is_failure(procedure->outcome)) {
        tally->failures++;
        count_reason(tally, procedure);
    }
    if (procedure->outcome != SUCCESS)
        return;
    tally->successes++;
    int64_t duration = duration_of(procedure);
    if (duration == DC_NO_TIME)
        return;
    tally->timed++;
    tally->total_ns += (double)duration;
    tally->longest_ns = duration > tally->longest_ns ? duration : tally->longest_ns;
}

static void emit_tally(struct dc_host *host, struct dc_table *table,
                       const struct procedure_tally *tally)
{
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_text(technology_name(tally->all.first.technology)),
        dc_text(procedure_name(tally->all.first.kind)),
        dc_uint(tally->all.count),
        dc_uint(tally->failures),
        dc_real_if(true, 100.0 * (double)tally->failures / (double)tally->all.count),
        dc_uint_if(tally->failures > 0, tally->failures),
        dc_uint(tally->successes),
        dc_uint(tally->timed),
        dc_time(tally->timed ? (int64_t)(tally->total_ns / (double)tally->timed) : DC_NO_TIME),
        dc_time(tally->timed ? tally->longest_ns : DC_NO_TIME),
    };
    host->emit(host, table, row);
}

void emit_procedure_summary(struct dc_host *host, struct dc_table *table,
                            const struct procedure_tallies *tallies)
{
    for (enum technology technology = LTE; technology <= NR; technology++) {
        for (enum procedure_kind kind = 0; kind < PROCEDURE_KINDS; kind++) {
            if (tallies->of[technology][kind].all.count)
                emit_tally(host, table, &tallies->of[technology][kind]);
        }
    }
}
