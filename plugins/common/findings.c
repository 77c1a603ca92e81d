#include "findings.h"

#include <stdarg.h>
#include <stdio.h>

void dc_emit_finding(struct dc_host *host, const char *finding, const char *evidence_format, ...)
{
    static const struct dc_column columns[] = {{"finding", DC_TEXT}, {"evidence", DC_TEXT}};
    static const struct dc_schema schema = DC_SCHEMA("findings", DC_SUMMARY, columns);
    char evidence[300];
    va_list arguments;
    va_start(arguments, evidence_format);
    vsnprintf(evidence, sizeof evidence, evidence_format, arguments);
    va_end(arguments);
    host->emit(host, host->declare(host, &schema),
               (const struct dc_cell[]){dc_text(finding), dc_text(evidence)});
}
