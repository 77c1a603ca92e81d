/* The table `spans`, in order of their starts, run after run.
 *
 * The spans are gone through twice. The first pass finds their self figures and feeds the
 * summaries. A row and a path stand at a span's start, where those figures are not known yet, so
 * they wait in a sorter for the second pass. That one runs only if the rows or the call tree are
 * wanted.
 *
 * Both passes need a thread's spans in the order of the log. That is their order in time, unless
 * its time falls, as where packets are repeated or swapped. Only then are the spans sorted into the
 * order of the log, and their rows back into that of time. */
#ifndef DC_SPAN_TABLE_H
#define DC_SPAN_TABLE_H

#include "call_tree.h"
#include "pairing.h"
#include "self_figures.h"
#include "span_summary.h"

struct dc_span_table {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_span_summary summary;
    struct dc_thread_summary by_thread;
    struct dc_call_tree call_tree;
    const struct dc_runs *runs;
    struct dc_gatherer *rows;       /* while they are emitted */
    struct dc_sorter *sorter;       /* NULL if none of the tables is wanted */
    struct dc_sorter *shares;       /* of the spans that had others on top */
    struct dc_sorter *waiting_rows; /* NULL unless time has fallen */
};

void dc_span_table_open(struct dc_span_table *spans, struct dc_host *host,
                        const struct dc_runs *runs);
/* Call this before the first span. It declares `call_tree`. */
void dc_span_table_begin(struct dc_span_table *spans);
/* Fits dc_pairing's on_span. */
void dc_span_table_add(void *context, const struct dc_point *start, const struct dc_point *end);
void dc_span_table_emit(struct dc_span_table *spans);
void dc_span_table_close(struct dc_span_table *spans);

#endif
