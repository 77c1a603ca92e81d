#include "call_stacks.h"

#include <stdlib.h>

enum { MOST_CALLS = 1 << 17 };

bool dc_call_stacks_open(struct dc_call_stacks *stacks, struct dc_host *host, size_t thread_count)
{
    stacks->host = host;
    stacks->by_thread = dc_checked(host, calloc(thread_count + 1, sizeof *stacks->by_thread));
    return stacks->by_thread != NULL;
}

static void free_stacks_in_use(struct dc_call_stacks *stacks)
{
    for (struct dc_call_stack *stack; (stack = stacks->in_use);) {
        stacks->in_use = stack->next_in_use;
        free(stack->calls);
        *stack = (struct dc_call_stack){0};
    }
    stacks->grown_by = 0;
}

static bool grow(struct dc_call_stacks *stacks, struct dc_call_stack *stack)
{
    if (stacks->grown_by + stack->capacity > MOST_CALLS)
        return false;
    uint32_t capacity = stack->capacity ? 2 * stack->capacity : 1;
    struct dc_stacked_call *calls =
        dc_checked(stacks->host, realloc(stack->calls, capacity * sizeof *calls));
    if (!calls)
        return false;
    if (!stack->calls) {
        stack->next_in_use = stacks->in_use;
        stacks->in_use = stack;
    }
    stacks->grown_by += stack->capacity;
    stack->calls = calls;
    stack->capacity = capacity;
    return true;
}

static bool encloses(const struct dc_stacked_call *outer, const struct dc_stacked_call *inner)
{
    return outer->start < inner->start && inner->end < outer->end;
}

bool dc_call_stacks_push(struct dc_call_stacks *stacks, const struct dc_paired_span *span,
                         struct dc_call_stack **stack)
{
    if (span->thread->run != stacks->run)
        free_stacks_in_use(stacks);
    stacks->run = span->thread->run;
    struct dc_call_stack *own = *stack = &stacks->by_thread[span->thread->index];
    const struct dc_stacked_call call = {span->start.order, span->end.order, span->event};
    while (own->count && !encloses(&own->calls[own->count - 1], &call))
        own->count--;
    if (own->count == own->capacity && !grow(stacks, own))
        return false;
    own->calls[own->count++] = call;
    return true;
}

void dc_call_stacks_close(struct dc_call_stacks *stacks)
{
    free_stacks_in_use(stacks);
    free(stacks->by_thread);
}
