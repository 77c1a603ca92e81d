/* What the tallies of procedures say is wrong. */
#include "findings.h"
#include "phrases.h"
#include "procedure_tally.h"

#include <inttypes.h>
#include <stdio.h>

static struct phrase first_place(const struct occurrences *occurrences)
{
    struct cell cell = occurrences->first.cell;
    cell.subscription = occurrences->first.subscription; /* also if no cell is known */
    return place_phrase(first_moment_of(&occurrences->first), cell);
}

static struct dc_cell first_start(const struct occurrences *occurrences)
{
    return dc_time(first_moment_of(&occurrences->first).time_ns);
}

static void tell_failures(struct dc_host *host, const struct procedure_tally *tally)
{
    static const char *const verbs[OUTCOMES] = {
        [REJECTED] = "was rejected", [NO_ANSWER] = "got no answer", [FAILED] = "failed"};
    const char *technology = tally->all.first.technology == NR ? "5G" : "LTE";
    const char *name = procedure_title(tally->all.first.kind);
    char finding[100 + CAUSE_BYTES];
    uint64_t told = 0;
    for (size_t index = 0; index < MOST_TOLD_REASONS && tally->reasons[index].count; index++) {
        const struct occurrences *reason = &tally->reasons[index];
        const char *cause = reason->first.cause;
        snprintf(finding, sizeof finding, "%s %s %s%s%s", technology, name,
                 verbs[reason->first.outcome], cause[0] ? ": " : "", cause);
        dc_emit_finding(
            host,
            (struct dc_finding){finding, DC_FINDING_FAILURE, reason->count, first_start(reason),
                                dc_time(duration_of(&reason->first))},
            "It happened to %" PRIu64 " of %" PRIu64 ", first %s%s.", reason->count,
            tally->all.count, first_place(reason).text, level_phrase(reason->first.rsrp_dbm).text);
        told += reason->count;
    }
    if (told == tally->failures)
        return;
    snprintf(finding, sizeof finding, "%s %s failed for other reasons too", technology, name);
    dc_emit_finding(host, (struct dc_finding){finding, DC_FINDING_FAILURE, tally->failures - told},
                    "It happened to %" PRIu64 " of %" PRIu64 ". The table procedures has each.",
                    tally->failures - told, tally->all.count);
}

/* A detach without a numbered cause is named by its type. It does little harm if the phone is to
 * attach again, or is only taken off 2G and 3G. */
static void tell_network_detach(struct dc_host *host, const struct occurrences *detaches)
{
    const char *cause = detaches->first.trigger;
    bool has_failed = strstr(cause, "(#") || strstr(cause, "not required");
    char finding[100 + CAUSE_BYTES];
    snprintf(finding, sizeof finding, "The network detached the phone%s%s", cause[0] ? ": " : "",
             cause);
    dc_emit_finding(host,
                    (struct dc_finding){finding,
                                        has_failed ? DC_FINDING_FAILURE : DC_FINDING_WARNING,
                                        detaches->count, first_start(detaches)},
                    "It happened %s, first %s.", times_phrase(detaches->count).text,
                    first_place(detaches).text);
}

void emit_procedure_findings(struct dc_host *host, const struct procedure_tallies *tallies)
{
    for (enum technology technology = LTE; technology <= NR; technology++) {
        const struct procedure_tally *of_kind = tallies->of[technology];
        for (enum procedure_kind kind = 0; kind < PROCEDURE_KINDS; kind++) {
            if (of_kind[kind].failures)
                tell_failures(host, &of_kind[kind]);
        }
    }
    for (size_t index = 0; index < MOST_TOLD_REASONS; index++) {
        if (tallies->network_detaches[index].count)
            tell_network_detach(host, &tallies->network_detaches[index]);
    }
    const struct occurrences *attaches = &tallies->attaches_while_registered;
    if (attaches->count)
        dc_emit_finding(
            host,
            (struct dc_finding){"The phone attached anew, with no detach or reject before it",
                                DC_FINDING_WARNING, attaches->count, first_start(attaches)},
            "That was so for %" PRIu64 " of %" PRIu64 " attaches, first %s.", attaches->count,
            tallies->of[LTE][ATTACH].all.count, first_place(attaches).text);
}
