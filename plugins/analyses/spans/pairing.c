#include "pairing.h"

#include <stdlib.h>

enum { MAX_OPEN_STARTS = 1 << 14, MAX_STACK_BYTES = 2 << 20 };

struct dc_open_start {
    struct dc_point point;
    struct dc_open_start *below;
};

struct stack {
    struct dc_open_start *top;
};

static uint64_t stack_key(const struct dc_point *point)
{
    return (uint64_t)point->thread->index << DC_EVENT_BITS | point->event;
}

static void put_off(struct dc_pairing *pairing, const struct dc_point *point)
{
    struct dc_host *host = pairing->host;
    if (!pairing->overflow)
        pairing->overflow = host->spool_open(host);
    const struct dc_key key = {{stack_key(point), point->order}};
    host->spool_append(pairing->overflow, &key, point, sizeof *point);
}

/* Starts that come later are later than all of these, so they can still be paired in memory. */
static void put_off_open_starts(struct dc_pairing *pairing)
{
    for (struct stack *stack = NULL; (stack = dc_map_next(&pairing->stacks, stack));) {
        for (const struct dc_open_start *start = stack->top; start; start = start->below)
            put_off(pairing, &start->point);
    }
    dc_map_clear(&pairing->stacks);
    pairing->unused = NULL;
    pairing->starts_taken = 0;
}

static void push(struct dc_pairing *pairing, const struct dc_point *point)
{
    struct dc_host *host = pairing->host;
    if (!pairing->starts)
        pairing->starts = dc_checked(host, malloc(MAX_OPEN_STARTS * sizeof *pairing->starts));
    if ((!pairing->unused && pairing->starts_taken == MAX_OPEN_STARTS) ||
        pairing->stacks.bytes > MAX_STACK_BYTES)
        put_off_open_starts(pairing);

    uint64_t key = stack_key(point);
    struct stack *stack = dc_map_find(&pairing->stacks, &key, sizeof key);
    if (!stack)
        stack = dc_checked(host, dc_map_add(&pairing->stacks, &key, sizeof key, sizeof *stack));
    if (!stack || !pairing->starts)
        return;
    struct dc_open_start *start = pairing->unused;
    if (start)
        pairing->unused = start->below;
    else
        start = &pairing->starts[pairing->starts_taken++];
    *start = (struct dc_open_start){*point, stack->top};
    stack->top = start;
}

static void pop(struct dc_pairing *pairing, const struct dc_point *end)
{
    uint64_t key = stack_key(end);
    struct stack *stack = dc_map_find(&pairing->stacks, &key, sizeof key);
    struct dc_open_start *start = stack ? stack->top : NULL;
    if (!start) {
        put_off(pairing, end);
        return;
    }
    pairing->on_span(pairing->context, &start->point, end);
    stack->top = start->below;
    start->below = pairing->unused;
    pairing->unused = start;
}

void dc_pairing_add(struct dc_pairing *pairing, const struct dc_point *point)
{
    if (point->is_start)
        push(pairing, point);
    else
        pop(pairing, point);
}

/* Sorted by their depth in the stack, a start and its end become neighbours. */
static void sort_by_depth(struct dc_pairing *pairing, struct dc_spool *by_depth)
{
    struct dc_host *host = pairing->host;
    struct dc_key key = {{0}};
    uint64_t depth = 0;
    host->spool_replay(pairing->overflow);
    for (struct dc_item item; host->spool_next(pairing->overflow, &item);) {
        const struct dc_point *point = item.data;
        if (key.word[0] != stack_key(point))
            depth = 0;
        key.word[0] = stack_key(point);
        if (!point->is_start && !depth) {
            pairing->on_span(pairing->context, NULL, point);
            continue;
        }
        key.word[1] = point->is_start ? depth++ : --depth;
        host->spool_append(by_depth, &key, point, sizeof *point);
    }
}

static void pair_neighbours(struct dc_pairing *pairing, struct dc_spool *by_depth)
{
    struct dc_host *host = pairing->host;
    struct dc_point previous = {.is_start = false};
    host->spool_replay(by_depth);
    for (struct dc_item item; host->spool_next(by_depth, &item);) {
        const struct dc_point *point = item.data;
        if (previous.is_start)
            pairing->on_span(pairing->context, &previous, point->is_start ? NULL : point);
        previous = *point;
    }
    if (previous.is_start)
        pairing->on_span(pairing->context, &previous, NULL);
}

void dc_pairing_finish(struct dc_pairing *pairing)
{
    struct dc_host *host = pairing->host;
    put_off_open_starts(pairing);
    struct dc_spool *by_depth = host->spool_open(host);
    sort_by_depth(pairing, by_depth);
    pair_neighbours(pairing, by_depth);
    host->spool_close(by_depth);
}

void dc_pairing_free(struct dc_pairing *pairing)
{
    dc_map_clear(&pairing->stacks);
    free(pairing->starts);
    pairing->host->spool_close(pairing->overflow);
}
