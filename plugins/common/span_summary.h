/* The table `span_summary`: exact statistics by event, over all runs and threads. */
#ifndef DC_SPAN_SUMMARY_H
#define DC_SPAN_SUMMARY_H

#include "roster.h"

/* Of one whole span. What it lacks is an empty cell. */
struct dc_span_figures {
    struct dc_cell packets, net_packets, cycles, duration_ns;
};

struct dc_span_summary {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_spool *spool; /* NULL if the table is not wanted */
};

void dc_span_summary_open(struct dc_span_summary *summary, struct dc_host *host);
void dc_span_summary_add(struct dc_span_summary *summary, uint32_t event, struct dc_label label,
                         const struct dc_span_figures *figures);
void dc_span_summary_emit(struct dc_span_summary *summary);
void dc_span_summary_close(struct dc_span_summary *summary);

#endif
