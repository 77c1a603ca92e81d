/* The table `thread_summary` of a marker log: what each thread did inside its spans. */
#ifndef DC_THREAD_SUMMARY_H
#define DC_THREAD_SUMMARY_H

#include "totals.h"

struct dc_thread_summary {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_thread_totals *totals; /* by the threads' index; NULL if the table is not wanted */
};

void dc_thread_summary_open(struct dc_thread_summary *summary, struct dc_host *host);
/* Call this before the first span. */
void dc_thread_summary_begin(struct dc_thread_summary *summary, size_t thread_count);
/* Adds a span by its self figures, so that no moment counts twice. NULL if they are unknown. */
void dc_thread_summary_add(struct dc_thread_summary *summary, const struct dc_thread *thread,
                           const struct dc_figures *self);
/* Takes a part of an `ok` span in which no other span starts or ends, with the counters whose gain
 * over it is known. Adds as much of it as lies in the window. */
void dc_thread_summary_add_work(struct dc_thread_summary *summary, const struct dc_thread *thread,
                                const struct dc_position *from, const struct dc_position *to,
                                unsigned counter_mask);
void dc_thread_summary_emit(struct dc_thread_summary *summary, const struct dc_runs *runs);
void dc_thread_summary_close(struct dc_thread_summary *summary);

#endif
