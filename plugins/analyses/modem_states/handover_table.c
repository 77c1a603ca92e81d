#include "handover_table.h"

#define LEVEL DC_REAL, .unit = "dBm"

static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "When the command came, by the modem's clock."},
    {"subscription", DC_UINT, DC_GROUP, .description = "The SIM, on a modem that has several."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, MICROSECOND_DECIMALS, "s",
     "The time of the command."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, MICROSECOND_DECIMALS, "s",
     "From the command to the message that ended it.", .worse = DC_HIGHER_IS_WORSE},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, MICROSECOND_DECIMALS, "s",
     "The time of the last that the log shows of it."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "That of the target: lte or nr."},
    {"source_arfcn", DC_UINT, .description = "The downlink frequency of the cell that it left."},
    {"source_pci", DC_UINT, .description = "The physical cell id of that cell."},
    {"target_arfcn", DC_UINT, .description = "The downlink frequency of the cell that it went to."},
    {"target_pci", DC_UINT, .description = "The physical cell id of that cell."},
    {"kind", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "One of intra_cell, intra_frequency, inter_frequency and inter_technology."},
    {"trigger", DC_TEXT,
     .description = "The event of the latest report of the target, such as A3."},
    {"source_rsrp_dbm", LEVEL, .description = "The source's level in that report."},
    {"target_rsrp_dbm", LEVEL, .description = "The target's level in that report."},
    {"status", DC_TEXT, DC_STATUS, .description = "As in the table procedures."},
    {"time_s", DC_SECONDS, .decimals = MICROSECOND_DECIMALS, .unit = "s",
     .description = "The same as start_s, under the name that all modem tables share."},
};

struct dc_table *declare_handovers(struct dc_host *host)
{
    static const struct dc_schema schema =
        DC_SCHEMA_WITH("handovers", DC_SPANS, columns,
                       .description = "A row is one command to move the connection to a cell.",
                       .yields_name = true);
    return host->declare(host, &schema);
}

static const char *kind_of(const struct handover *handover)
{
    if (!handover->source.is_identified || !handover->target.is_identified)
        return NULL;
    if (handover->source.technology != handover->target.technology)
        return "inter_technology";
    if (handover->source.arfcn != handover->target.arfcn)
        return "inter_frequency";
    return handover->source.pci == handover->target.pci ? "intra_cell" : "intra_frequency";
}

void emit_handover(struct dc_host *host, struct dc_table *table, const struct procedure *procedure)
{
    const struct handover *handover = &procedure->handover;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(procedure->start.utc_us),
        dc_uint_if(procedure->subscription != 0, procedure->subscription),
        dc_time(procedure->start.time_ns),
        dc_time(duration_of(procedure)),
        dc_time(last_moment_of(procedure).time_ns),
        dc_text(technology_name(procedure->technology)),
        number_or_empty(address_of(handover->source).arfcn),
        number_or_empty(address_of(handover->source).pci),
        number_or_empty(address_of(handover->target).arfcn),
        number_or_empty(address_of(handover->target).pci),
        dc_text(kind_of(handover)),
        text_or_empty(handover->event),
        dc_real_if(true, handover->source_rsrp_dbm),
        dc_real_if(true, handover->target_rsrp_dbm),
        dc_text(outcome_name(procedure->outcome)),
        dc_time(procedure->start.time_ns),
    };
    host->emit(host, table, row);
}
