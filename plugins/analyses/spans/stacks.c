#include "stacks.h"

#include <stdlib.h>

bool dc_stacks_open(struct dc_stacks *stacks, size_t thread_count)
{
    stacks->by_thread =
        dc_checked(stacks->host, calloc(thread_count + 1, sizeof *stacks->by_thread));
    return stacks->by_thread != NULL;
}

bool dc_stack_can_grow(const struct dc_stacks *stacks, const struct dc_stack *stack)
{
    return stacks->grown_by + stack->capacity <= stacks->most_items;
}

bool dc_stack_grow(struct dc_stacks *stacks, struct dc_stack *stack)
{
    if (!dc_stack_can_grow(stacks, stack))
        return false;
    uint32_t capacity = stack->capacity ? 2 * stack->capacity : 1;
    void *items = dc_checked(stacks->host, realloc(stack->items, capacity * stacks->item_bytes));
    if (!items)
        return false;
    if (!stack->capacity) {
        stack->next_in_use = stacks->in_use;
        stacks->in_use = stack;
    }
    stacks->grown_by += stack->capacity;
    stack->items = items;
    stack->capacity = capacity;
    return true;
}

void dc_stacks_turn_to(struct dc_stacks *stacks, const struct dc_run *run)
{
    for (struct dc_stack *stack; (stack = stacks->in_use);) {
        stacks->in_use = stack->next_in_use;
        free(stack->items);
        *stack = (struct dc_stack){0};
    }
    stacks->grown_by = 0;
    stacks->run = run;
}

void dc_stacks_close(struct dc_stacks *stacks)
{
    dc_stacks_turn_to(stacks, NULL);
    free(stacks->by_thread);
    stacks->by_thread = NULL;
}
