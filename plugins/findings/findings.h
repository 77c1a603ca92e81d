/* The table `findings`: what a plugin concludes about a run, each with its evidence. */
#ifndef DC_FINDINGS_H
#define DC_FINDINGS_H

#include <diagconv/plugin.h>

enum dc_severity {
    DC_FINDING_NOTE,    /* it helps to read the log, and says nothing bad of the recorded system */
    DC_FINDING_WARNING, /* something may be wrong */
    DC_FINDING_FAILURE, /* something failed */
};

/* A finding of three cases, of which the first has a time but no known length:
 *
 *   (struct dc_finding){"LTE attach was rejected", DC_FINDING_FAILURE, 3, dc_time(start_ns)}
 */
struct dc_finding {
    const char *text;
    enum dc_severity severity;
    uint64_t count;                 /* of its cases; a finding about the whole run has one */
    struct dc_cell start, duration; /* of the first case, by dc_time(); empty if left out */
};

/* Makes the table exist, so that a run with no findings has an empty one. */
struct dc_table *dc_declare_findings(struct dc_host *host);

/* --window never drops a finding, so the caller counts only the cases that lie in the window. */
__attribute__((format(printf, 3, 4))) void
dc_emit_finding(struct dc_host *host, struct dc_finding finding, const char *evidence_format, ...);

#endif
