/* The table `flow_summary`: exact statistics of the flows' durations by event, over all runs. */
#ifndef DC_FLOW_SUMMARY_H
#define DC_FLOW_SUMMARY_H

#include "runs.h"

struct dc_flow_summary {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_spool *spool; /* NULL if the table is not wanted */
};

void dc_flow_summary_open(struct dc_flow_summary *summary, struct dc_host *host);
/* A flow that is not whole gives its event a row, but no figures. */
void dc_flow_summary_add(struct dc_flow_summary *summary, uint64_t event, struct dc_label label,
                         bool is_whole, struct dc_cell duration);
void dc_flow_summary_emit(struct dc_flow_summary *summary);
void dc_flow_summary_close(struct dc_flow_summary *summary);

#endif
