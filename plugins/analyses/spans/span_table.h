/* The table `spans`, in order of their starts, run after run. It feeds the summaries. */
#ifndef DC_SPAN_TABLE_H
#define DC_SPAN_TABLE_H

#include "call_tree.h"
#include "pairing.h"
#include "self_figures.h"
#include "span_summary.h"
#include "thread_summary.h"

struct dc_span_table {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_span_summary summary;
    struct dc_thread_summary by_thread;
    struct dc_call_tree call_tree;
    struct dc_self_figures selves;
    struct dc_call_stacks stacks;
    const uint32_t *gaps_of_sources; /* places where any thread of a source may have lost markers */
    const struct dc_runs *runs;      /* while emitting */
    struct dc_gatherer *rows;        /* the same */
    struct dc_sorter *sorter;        /* NULL if none of the tables is wanted */
};

void dc_span_table_open(struct dc_span_table *spans, struct dc_host *host,
                        const uint32_t *gaps_of_sources);
/* Call this before the first span. It declares `call_tree`. */
void dc_span_table_begin(struct dc_span_table *spans);
/* Fits dc_pairing's on_span. */
void dc_span_table_add(void *context, const struct dc_point *start, const struct dc_point *end);
void dc_span_table_emit(struct dc_span_table *spans, const struct dc_runs *runs);
void dc_span_table_close(struct dc_span_table *spans);

#endif
