/* The table `thread_summary` of a marker log: what each thread did inside its spans. */
#ifndef DC_THREAD_SUMMARY_H
#define DC_THREAD_SUMMARY_H

#include "self_figures.h"

struct dc_thread_summary {
    struct dc_host *host;
    struct dc_table *table;
    struct dc_thread_totals *totals; /* by the threads' index */
};

void dc_thread_summary_open(struct dc_thread_summary *summary, struct dc_host *host);
/* Call this before the first span. Returns false if the conversion has failed. */
bool dc_thread_summary_begin(struct dc_thread_summary *summary, size_t thread_count);
/* Adds a span by its self figures, so that no moment counts twice. NULL if they are unknown. */
void dc_thread_summary_add(struct dc_thread_summary *summary, const struct dc_thread *thread,
                           const struct dc_figures *self);
/* Fits dc_self_figures' on_stretch. Adds the part of the stretch that lies in the window. */
void dc_thread_summary_add_work(void *context, const struct dc_self_stretch *stretch);
void dc_thread_summary_emit(struct dc_thread_summary *summary, const struct dc_runs *runs);
void dc_thread_summary_close(struct dc_thread_summary *summary);

#endif
