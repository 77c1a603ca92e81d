/* The table `span_summary`: exact statistics by event, over all runs and threads. */
#ifndef DC_SPAN_SUMMARY_H
#define DC_SPAN_SUMMARY_H

#include "sorter.h"
#include "totals.h"

enum { DC_RECENT_KEY_BITS = 8 };

struct dc_span_summary {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_sorter *sorter;                      /* NULL if the table is not wanted */
    uint64_t recent_keys[1 << DC_RECENT_KEY_BITS]; /* inverted, so that 0 is none */
};

void dc_span_summary_open(struct dc_span_summary *summary, struct dc_host *host);
/* `self` is NULL if it is unknown. */
void dc_span_summary_add(struct dc_span_summary *summary, const struct dc_paired_span *span,
                         struct dc_label label, const struct dc_figures *total,
                         const struct dc_figures *self);
/* A span that lacks an end or has a gap gives its event a row. It is in no figure but those of the
 * open spans. */
void dc_span_summary_count_incomplete(struct dc_span_summary *summary,
                                      const struct dc_paired_span *span, struct dc_label label);
void dc_span_summary_emit(struct dc_span_summary *summary, const struct dc_runs *runs);
void dc_span_summary_close(struct dc_span_summary *summary);

#endif
