#include "findings.h"

#include <stdarg.h>
#include <stdio.h>

struct dc_table *dc_declare_findings(struct dc_host *host)
{
    /* The times have no role, or --window would drop each finding that has no time. */
    static const struct dc_column columns[] = {
        {"finding", DC_TEXT, .description = "What is concluded.", .is_headline = true},
        {"evidence", DC_TEXT, .description = "The figures that show it.", .is_headline = true},
        {"severity", DC_TEXT, .description = "One of failure, warning and note."},
        {"count", DC_UINT, .description = "How many cases it stands for."},
        {"start_s", DC_SECONDS, .unit = "s", .description = "When the first case began."},
        {"duration_s", DC_SECONDS, .unit = "s", .description = "How long the first case lasted."},
    };
    static const struct dc_schema schema =
        DC_SCHEMA_WITH("findings", DC_SUMMARY, columns,
                       .description = "A conclusion about the run.", .yields_name = true);
    return host->declare(host, &schema);
}

void dc_emit_finding(struct dc_host *host, struct dc_finding finding, const char *evidence_format,
                     ...)
{
    static const char *const severities[] = {[DC_FINDING_NOTE] = "note",
                                             [DC_FINDING_WARNING] = "warning",
                                             [DC_FINDING_FAILURE] = "failure"};
    char evidence[500];
    va_list arguments;
    va_start(arguments, evidence_format);
    vsnprintf(evidence, sizeof evidence, evidence_format, arguments);
    va_end(arguments);
    host->emit(host, dc_declare_findings(host),
               (const struct dc_cell[]){dc_text(finding.text), dc_text(evidence),
                                        dc_text(severities[finding.severity]),
                                        dc_uint(finding.count), finding.start, finding.duration});
}
