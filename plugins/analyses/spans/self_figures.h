/* Works out what each span cost itself, without the spans inside it.
 *
 * Every moment of a thread belongs to the span that started last among those that are open. Each
 * thread has a stack of its open spans and a cursor. Whenever a span starts or ends, the stretch
 * from the cursor to there goes to the span on top. With A from 0 to 10, B from 2 to 5 and C from
 * 8 to 12, A gets 0-2 and 5-8, B gets 2-5 and C gets 8-12. So A's self time is 5.
 *
 * A span's row is written at its start, but its self figures are known only at its end. So the
 * spans are gone through twice in the same order: with dc_self_figures_add, and after
 * dc_self_figures_finish with dc_self_figures_next. In between, a sorter holds the figures of the
 * spans that had others on top. */
#ifndef DC_SELF_FIGURES_H
#define DC_SELF_FIGURES_H

#include "sorter.h"
#include "totals.h"

/* A part of an `ok` span in which no other span starts or ends. */
struct dc_self_stretch {
    const struct dc_thread *thread;
    const struct dc_position *from, *to;
    unsigned counter_mask; /* the counters whose gain over it is known */
};

struct dc_self_figures {
    struct dc_host *host;
    void (*on_stretch)(void *context, const struct dc_self_stretch *stretch);
    void *context;

    struct dc_span_stack *stacks; /* by the threads' index */
    struct dc_span_stack *in_use;
    const struct dc_run *run;
    size_t grown_by; /* spans that the run's stacks have made room for */
    uint64_t added, taken;
    struct dc_sorter *shares;
    const struct stored_share *ahead; /* the next of those, or NULL */
};

/* Call this once the first three fields are set. Returns false if the conversion has failed. */
bool dc_self_figures_open(struct dc_self_figures *selves, size_t thread_count);
/* Takes the spans that have both ends, run after run, in the order of their starts. */
void dc_self_figures_add(struct dc_self_figures *selves, const struct dc_paired_span *span);
void dc_self_figures_finish(struct dc_self_figures *selves);
/* Takes the same spans again, with their whole figures in `self`, and turns those into their own.
 * Returns false if the figures are unknown, as too many were open. */
bool dc_self_figures_next(struct dc_self_figures *selves, const struct dc_paired_span *span,
                          struct dc_figures *self);
void dc_self_figures_close(struct dc_self_figures *selves);

#endif
