#include "self_figures.h"

#include <stdlib.h>

enum { MOST_OPEN_SPANS = 1 << 16 };

/* Where a span starts or ends, and the counters that were read there. */
struct dc_reading {
    struct dc_position position;
    unsigned counter_mask;
};

struct open_span {
    struct dc_paired_span span;
    uint64_t number;
    struct dc_share share;
    bool was_covered; /* another span has been on top of it */
};

static void finish_span(struct dc_self_figures *selves, const struct open_span *open)
{
    selves->on_finished(selves->context, &open->span, open->number,
                        open->was_covered || open->share.is_unknown ? &open->share : NULL);
}

static uint64_t gain_or_zero(uint64_t from, uint64_t to)
{
    return to - from <= INT64_MAX ? to - from : 0;
}

static inline void credit(struct dc_self_figures *selves, struct open_span *open,
                          const struct dc_position *until, unsigned until_mask)
{
    const struct dc_paired_span *span = &open->span;
    struct dc_reading *cursor = &selves->cursors[span->thread->index];
    const struct dc_position *from = &cursor->position;
    if (until->order <= from->order)
        return;
    for (int counter = 0; counter < DC_USER_COUNTER; counter++)
        open->share.gains[counter] +=
            gain_or_zero(from->counters[counter], until->counters[counter]);
    open->share.gains[DC_TICKS_FIGURE] += gain_or_zero(from->ticks, until->ticks);
    open->share.lost_mask |= (unsigned)(until->ticks < from->ticks) << DC_TICKS_FIGURE;
    unsigned gain_mask = span->gain_mask & ~span->thread->dead_mask & DC_SUMMED_COUNTERS;
    unsigned known = cursor->counter_mask & until_mask & gain_mask;
    open->share.lost_mask |= gain_mask & ~known;
    /* A span across a gap may be the start of one call and the end of a much later one. */
    if (span->status == DC_SPAN_OK)
        dc_thread_summary_add_work(selves->by_thread, span->thread, from, until, known);
    *cursor = (struct dc_reading){*until, until_mask};
}

/* Finishes the spans on top that end before the marker of this order. Returns the next, or NULL. */
static struct open_span *finish_before(struct dc_self_figures *selves, struct dc_stack *stack,
                                       uint64_t order)
{
    for (; stack->count; stack->count--) {
        struct open_span *top = (struct open_span *)stack->items + stack->count - 1;
        if (top->span.end.order > order)
            return top;
        credit(selves, top, &top->span.end, top->span.end_mask);
        finish_span(selves, top);
    }
    return NULL;
}

/* Spans that overlap without nesting end while others lie above them. This first removes those. */
__attribute__((noinline)) static bool make_room(struct dc_self_figures *selves,
                                                struct dc_stack *stack, uint64_t order)
{
    if (!dc_stack_can_grow(&selves->stacks, stack))
        return false;
    struct open_span *spans = stack->items;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < stack->count; index++) {
        if (spans[index].span.end.order > order)
            spans[kept++] = spans[index];
        else
            finish_span(selves, &spans[index]);
    }
    stack->count = kept;
    return kept < stack->capacity / 2 || dc_stack_grow(&selves->stacks, stack);
}

__attribute__((noinline)) static void turn_to(struct dc_self_figures *selves,
                                              const struct dc_run *run)
{
    for (struct dc_stack *stack = selves->stacks.in_use; stack; stack = stack->next_in_use)
        finish_before(selves, stack, UINT64_MAX);
    dc_stacks_turn_to(&selves->stacks, run);
}

bool dc_self_figures_open(struct dc_self_figures *selves, size_t thread_count)
{
    selves->stacks = (struct dc_stacks){selves->host, sizeof(struct open_span), MOST_OPEN_SPANS};
    selves->cursors = dc_checked(selves->host, calloc(thread_count + 1, sizeof *selves->cursors));
    return selves->cursors && dc_stacks_open(&selves->stacks, thread_count);
}

__attribute__((flatten)) void dc_self_figures_add(struct dc_self_figures *selves,
                                                  const struct dc_paired_span *span)
{
    if (span->thread->run != selves->stacks.run)
        turn_to(selves, span->thread->run);
    struct dc_stack *stack = &selves->stacks.by_thread[span->thread->index];
    struct open_span *top = finish_before(selves, stack, span->start.order);
    if (top) {
        credit(selves, top, &span->start, span->start_mask);
        top->was_covered = true;
    }
    selves->cursors[span->thread->index] = (struct dc_reading){span->start, span->start_mask};
    if (stack->count == stack->capacity && !make_room(selves, stack, span->start.order)) {
        if (stack->count)
            ((struct open_span *)stack->items)[stack->count - 1].share.is_unknown = true;
        selves->on_finished(selves->context, span, selves->added++,
                            &(struct dc_share){.is_unknown = true});
        return;
    }
    struct open_span *open = (struct open_span *)stack->items + stack->count++;
    open->span = *span;
    open->number = selves->added++;
    open->share = (struct dc_share){0};
    open->was_covered = false;
}

void dc_keep_share(struct dc_figures *figures, const struct dc_run *run, const struct dc_share *own)
{
    for (int counter = 0; counter < DC_USER_COUNTER; counter++)
        figures->values[counter] =
            dc_has_counter(own->lost_mask, counter) ? UINT64_MAX : own->gains[counter];
    /* A share is longer than the whole if time fell inside one of the other spans. */
    const uint64_t own_ns = (uint64_t)dc_run_length_ns(run, own->gains[DC_TICKS_FIGURE]);
    const unsigned too_long = (unsigned)(own_ns > figures->values[DC_TICKS_FIGURE]);
    const unsigned lost_mask = (own->lost_mask | too_long << DC_TICKS_FIGURE) & figures->known;
    figures->values[DC_TICKS_FIGURE] = own_ns;
    figures->known &= ~lost_mask;
    figures->broken |= lost_mask;
}

void dc_self_figures_close(struct dc_self_figures *selves)
{
    turn_to(selves, NULL);
    dc_stacks_close(&selves->stacks);
    free(selves->cursors);
}
