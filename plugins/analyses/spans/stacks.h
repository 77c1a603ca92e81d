/* A stack for each thread of one run, and a limit on the room that they take together. */
#ifndef DC_STACKS_H
#define DC_STACKS_H

#include "runs.h"

struct dc_stack {
    void *items; /* the lowest first */
    uint32_t count, capacity;
    struct dc_stack *next_in_use;
};

struct dc_stacks {
    struct dc_host *host;
    size_t item_bytes;
    size_t most_items; /* besides the first of each thread */

    struct dc_stack *by_thread, *in_use;
    const struct dc_run *run;
    size_t grown_by;
};

/* Call this once the first three fields are set. Returns false if the conversion has failed. */
bool dc_stacks_open(struct dc_stacks *stacks, size_t thread_count);
bool dc_stack_can_grow(const struct dc_stacks *stacks, const struct dc_stack *stack);
/* Returns false at the limit, and on failure. */
bool dc_stack_grow(struct dc_stacks *stacks, struct dc_stack *stack);
/* Empties all stacks for another run, which may be NULL. */
void dc_stacks_turn_to(struct dc_stacks *stacks, const struct dc_run *run);
void dc_stacks_close(struct dc_stacks *stacks);

#endif
