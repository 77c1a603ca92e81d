/* Finds the spans that enclose each span: its callers.
 *
 * Spans come in the order of their starts, and each thread has a stack. A new span pops all that
 * do not enclose it, and is pushed. With A from 0 to 10, B from 2 to 5 and C from 8 to 12, the
 * stack is A, then A B, and then C alone, since C outlasts A. Whatever A still encloses after 8, C
 * encloses too, so A is not missed. */
#ifndef DC_CALL_STACKS_H
#define DC_CALL_STACKS_H

#include "paired_span.h"

struct dc_stacked_call {
    uint64_t start, end; /* the order of its two markers */
    uint64_t event;
    struct dc_call_node *node; /* NULL until the call tree needs it */
};

struct dc_call_stack {
    struct dc_stacked_call *calls; /* the outermost first */
    uint32_t count, capacity;
    struct dc_call_stack *next_in_use;
};

struct dc_call_stacks {
    struct dc_host *host;
    struct dc_call_stack *by_thread, *in_use;
    const struct dc_run *run;
    size_t grown_by; /* calls that the run's stacks have made room for */
};

/* Returns false if the conversion has failed. */
bool dc_call_stacks_open(struct dc_call_stacks *stacks, struct dc_host *host, size_t thread_count);
/* Takes the spans that have both ends, run after run. Gives the stack of the span's thread, and
 * returns whether the span is on top of it. It is not if there was no room for it. */
bool dc_call_stacks_push(struct dc_call_stacks *stacks, const struct dc_paired_span *span,
                         struct dc_call_stack **stack);
void dc_call_stacks_close(struct dc_call_stacks *stacks);

#endif
