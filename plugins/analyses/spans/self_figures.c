#include "self_figures.h"

#include <stdlib.h>

enum { MOST_OPEN_SPANS = 1 << 16, FIRST_CAPACITY = 1 };

struct open_span {
    struct dc_paired_span span;
    uint64_t number;
    struct dc_share share;
    bool was_covered; /* another span has been on top of it */
};

struct dc_span_stack {
    struct open_span *spans;
    uint32_t count, capacity;
    struct dc_position cursor; /* up to here, the thread has been shared out */
    unsigned cursor_mask;      /* the counters that were read there */
    struct dc_span_stack *next_in_use;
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

static inline void credit(struct dc_self_figures *selves, struct dc_span_stack *stack,
                          struct open_span *open, const struct dc_position *until,
                          unsigned until_mask)
{
    const struct dc_position *from = &stack->cursor;
    const struct dc_paired_span *span = &open->span;
    if (until->order <= from->order)
        return;
    for (int counter = 0; counter < DC_USER_COUNTER; counter++)
        open->share.gains[counter] +=
            gain_or_zero(from->counters[counter], until->counters[counter]);
    open->share.gains[DC_TICKS_FIGURE] += gain_or_zero(from->ticks, until->ticks);
    unsigned gain_mask = span->gain_mask & ~span->thread->dead_mask & DC_SUMMED_COUNTERS;
    unsigned known = stack->cursor_mask & until_mask & gain_mask;
    open->share.lost_mask |= gain_mask & ~known;
    /* A span across a gap may be the start of one call and the end of a much later one. */
    if (span->status == DC_SPAN_OK)
        dc_thread_summary_add_work(selves->by_thread, span->thread, from, until, known);
    stack->cursor = *until;
    stack->cursor_mask = until_mask;
}

static void advance(struct dc_self_figures *selves, struct dc_span_stack *stack,
                    const struct dc_position *until, unsigned until_mask)
{
    for (; stack->count; stack->count--) {
        struct open_span *top = &stack->spans[stack->count - 1];
        if (top->span.end.order > until->order) {
            credit(selves, stack, top, until, until_mask);
            break;
        }
        credit(selves, stack, top, &top->span.end, top->span.end_mask);
        finish_span(selves, top);
    }
    stack->cursor = *until;
    stack->cursor_mask = until_mask;
}

/* Spans that overlap without nesting end while others lie above them. This removes those. */
static void remove_ended(struct dc_self_figures *selves, struct dc_span_stack *stack)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < stack->count; index++) {
        if (stack->spans[index].span.end.order > stack->cursor.order)
            stack->spans[kept++] = stack->spans[index];
        else
            finish_span(selves, &stack->spans[index]);
    }
    stack->count = kept;
}

static bool make_room(struct dc_self_figures *selves, struct dc_span_stack *stack)
{
    if (stack->count < stack->capacity)
        return true;
    if (selves->grown_by + stack->capacity > MOST_OPEN_SPANS && stack->capacity)
        return false;
    remove_ended(selves, stack);
    if (stack->count < stack->capacity / 2)
        return true;
    uint32_t capacity = stack->capacity ? 2 * stack->capacity : FIRST_CAPACITY;
    struct open_span *spans =
        dc_checked(selves->host, realloc(stack->spans, capacity * sizeof *spans));
    if (!spans)
        return false;
    if (!stack->spans) {
        stack->next_in_use = selves->in_use;
        selves->in_use = stack;
    }
    selves->grown_by += stack->capacity;
    stack->spans = spans;
    stack->capacity = capacity;
    return true;
}

void dc_self_figures_finish(struct dc_self_figures *selves)
{
    static const struct dc_position never = {.order = UINT64_MAX};
    for (struct dc_span_stack *stack; (stack = selves->in_use);) {
        advance(selves, stack, &never, 0);
        free(stack->spans);
        selves->in_use = stack->next_in_use;
        *stack = (struct dc_span_stack){0};
    }
    selves->grown_by = 0;
}

bool dc_self_figures_open(struct dc_self_figures *selves, size_t thread_count)
{
    selves->stacks = dc_checked(selves->host, calloc(thread_count + 1, sizeof *selves->stacks));
    return selves->stacks != NULL;
}

void dc_self_figures_add(struct dc_self_figures *selves, const struct dc_paired_span *span)
{
    if (span->thread->run != selves->run)
        dc_self_figures_finish(selves);
    selves->run = span->thread->run;
    struct dc_span_stack *stack = &selves->stacks[span->thread->index];
    advance(selves, stack, &span->start, span->start_mask);
    bool has_room = make_room(selves, stack);
    if (stack->count) {
        stack->spans[stack->count - 1].was_covered = true;
        stack->spans[stack->count - 1].share.is_unknown |= !has_room;
    }
    if (!has_room) {
        selves->on_finished(selves->context, span, selves->added++,
                            &(struct dc_share){.is_unknown = true});
        return;
    }
    struct open_span *open = &stack->spans[stack->count++];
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
    figures->values[DC_TICKS_FIGURE] = (uint64_t)dc_run_length_ns(run, own->gains[DC_TICKS_FIGURE]);
    figures->known &= ~own->lost_mask;
    figures->broken |= own->lost_mask;
}

void dc_self_figures_close(struct dc_self_figures *selves)
{
    for (struct dc_span_stack *stack = selves->in_use; stack; stack = stack->next_in_use)
        free(stack->spans);
    free(selves->stacks);
}
