#include "link_failures.h"

#include "findings.h"
#include "phrases.h"

#include <stdio.h>

static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "When the phone told the network, by the modem's clock."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, MICROSECOND_DECIMALS, "s",
     "The time since the log began."},
    {"subscription", DC_UINT, .description = "The SIM, on a modem that has several."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "Either lte or nr, which is also that of a 5G leg."},
    {"cause", DC_TEXT, DC_LABEL, .description = "The reason that the phone gave."},
    {"arfcn", DC_UINT, .description = "The downlink frequency of the cell that failed."},
    {"pci", DC_UINT, .description = "The physical cell id of that cell."},
    {"rsrp_dbm", DC_REAL, .unit = "dBm", .description = "Its level in a report shortly before."},
    {"neighbour_arfcn", DC_UINT,
     .description = "The frequency of the strongest neighbour that the phone had last reported."},
    {"neighbour_pci", DC_UINT, .description = "The physical cell id of that neighbour."},
    {"neighbour_rsrp_dbm", DC_REAL, .unit = "dBm", .description = "The level of that neighbour."},
};

bool declare_link_failures(struct dc_host *host, struct link_failures *self)
{
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "link_failures", DC_EVENTS, columns,
        .description = "A row is a radio link, or a 5G leg, that broke.", .yields_name = true);
    self->table = host->declare(host, &schema);
    return host->wanted(host, self->table);
}

static bool has_same_reason(const struct link_failure *a, const struct link_failure *b)
{
    return a->technology == b->technology && a->is_of_leg == b->is_of_leg &&
           strcmp(a->cause, b->cause) == 0;
}

void add_link_failure(struct dc_host *host, struct link_failures *self,
                      const struct link_failure *failure)
{
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(failure->at.utc_us),
        dc_time(failure->at.time_ns),
        dc_uint_if(failure->subscription != 0, failure->subscription),
        dc_text(technology_name(failure->technology)),
        text_or_empty(failure->cause),
        number_or_empty(failure->cell.arfcn),
        number_or_empty(failure->cell.pci),
        dc_real_if(true, failure->rsrp_dbm),
        number_or_empty(failure->neighbour.arfcn),
        number_or_empty(failure->neighbour.pci),
        dc_real_if(true, failure->neighbour_rsrp_dbm),
    };
    if (!host->emit(host, self->table, row))
        return;
    struct failure_reason *reason = self->reasons;
    while (reason < self->reasons + FAILURE_REASONS - 1 && reason->count &&
           !has_same_reason(&reason->first, failure))
        reason++;
    if (!reason->count++)
        reason->first = *failure;
}

static struct phrase place_of(const struct link_failure *failure)
{
    struct cell cell = cell_at((struct cell){.subscription = failure->subscription},
                               failure->technology, failure->cell);
    struct phrase place = place_phrase(failure->at, cell);
    if (!cell.is_identified && failure->cell.pci != DC_NO_NUMBER)
        sprintf(strchr(place.text, '\0'), " on PCI %d", failure->cell.pci);
    return place;
}

static struct phrase neighbour_of(const struct link_failure *failure)
{
    struct cell cell = cell_at((struct cell){0}, failure->technology, failure->neighbour);
    struct phrase name = cell_phrase(cell);
    if (!cell.is_identified)
        sprintf(name.text, "PCI %d", failure->neighbour.pci);
    return name;
}

static void tell_reason(struct dc_host *host, const struct failure_reason *reason)
{
    const struct link_failure *first = &reason->first;
    const char *link = first->technology == NR ? "5G radio link broke" : "LTE radio link broke";
    char finding[100];
    snprintf(finding, sizeof finding, "The %s%s%s", first->is_of_leg ? "5G leg failed" : link,
             first->cause[0] ? ": " : "", first->cause);

    char why[2 * sizeof(struct phrase)] = "";
    float lead_db = first->neighbour_rsrp_dbm - first->rsrp_dbm;
    if (first->target.is_identified)
        snprintf(why, sizeof why, ", in a handover to %s", cell_phrase(first->target).text);
    else if (lead_db > 0)
        snprintf(why, sizeof why, ", while %s was %.0f dB stronger%s", neighbour_of(first).text,
                 (double)lead_db, first->is_of_leg ? "" : " and no handover came");
    char help[2 * sizeof(struct phrase)] = "";
    if (first->asked.is_identified)
        snprintf(help, sizeof help, " The phone asked %s for re-establishment.",
                 cell_phrase(first->asked).text);
    dc_emit_finding(
        host,
        (struct dc_finding){finding, DC_FINDING_FAILURE, reason->count, dc_time(first->at.time_ns)},
        "It happened %s, first %s%s%s.%s", times_phrase(reason->count).text, place_of(first).text,
        level_phrase(lead_db > 0 ? first->rsrp_dbm : first->measured_rsrp_dbm).text, why, help);
}

void tell_link_failures(struct dc_host *host, const struct link_failures *self)
{
    for (size_t index = 0; index < FAILURE_REASONS && self->reasons[index].count; index++)
        tell_reason(host, &self->reasons[index]);
}
