#include "self_figures.h"

#include <stdlib.h>

enum { MOST_OPEN_SPANS = 1 << 16, FIRST_CAPACITY = 1 };

/* Where a span starts or ends, and the counters that were read there. */
struct reading {
    struct dc_position position;
    unsigned counter_mask;
};

struct share {
    uint64_t gains[DC_FIGURES];
    uint32_t lost_mask; /* counters that one end of a stretch lacked */
    uint32_t is_unknown;
};

struct stored_share {
    struct dc_key key; /* the second word is the number of its span */
    struct share share;
};

struct open_span {
    uint64_t number;
    struct reading end;
    unsigned gain_mask;
    bool is_whole;
    bool was_covered; /* another span has been on top of it */
    struct share share;
};

struct dc_span_stack {
    const struct dc_thread *thread;
    struct open_span *spans;
    uint32_t count, capacity;
    struct reading cursor; /* up to here, the thread has been shared out */
    struct dc_span_stack *next_in_use;
};

static void store(struct dc_self_figures *selves, const struct open_span *open)
{
    const struct dc_key key = {{0, open->number}};
    struct stored_share *stored =
        open->was_covered || open->share.is_unknown ? dc_sorter_add(selves->shares, 0, &key) : NULL;
    if (stored)
        *stored = (struct stored_share){key, open->share};
}

static void credit(struct dc_self_figures *selves, struct dc_span_stack *stack,
                   struct open_span *open, const struct reading *until)
{
    const struct dc_position *from = &stack->cursor.position;
    if (until->position.order <= from->order)
        return;
    for (int figure = 0; figure < DC_FIGURES; figure++) {
        uint64_t gain = until->position.at[figure] - from->at[figure];
        open->share.gains[figure] += gain <= INT64_MAX ? gain : 0;
    }
    unsigned known = stack->cursor.counter_mask & until->counter_mask & open->gain_mask;
    open->share.lost_mask |= open->gain_mask & ~known;
    /* A span across a gap may be the start of one call and the end of a much later one. */
    if (open->is_whole)
        selves->on_stretch(selves->context,
                           &(struct dc_self_stretch){stack->thread, from, &until->position, known});
    stack->cursor = *until;
}

static void advance(struct dc_self_figures *selves, struct dc_span_stack *stack,
                    const struct reading *until)
{
    for (; stack->count; stack->count--) {
        struct open_span *top = &stack->spans[stack->count - 1];
        if (top->end.position.order > until->position.order) {
            credit(selves, stack, top, until);
            break;
        }
        credit(selves, stack, top, &top->end);
        store(selves, top);
    }
    stack->cursor = *until;
}

/* Spans that overlap without nesting end while others lie above them. This removes those. */
static void remove_ended(struct dc_self_figures *selves, struct dc_span_stack *stack)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < stack->count; index++) {
        if (stack->spans[index].end.position.order > stack->cursor.position.order)
            stack->spans[kept++] = stack->spans[index];
        else
            store(selves, &stack->spans[index]);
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

static void finish_run(struct dc_self_figures *selves)
{
    static const struct reading never = {{UINT64_MAX}};
    for (struct dc_span_stack *stack; (stack = selves->in_use);) {
        advance(selves, stack, &never);
        free(stack->spans);
        selves->in_use = stack->next_in_use;
        *stack = (struct dc_span_stack){0};
    }
    selves->grown_by = 0;
}

bool dc_self_figures_open(struct dc_self_figures *selves, size_t thread_count)
{
    selves->shares = dc_sorter_open(selves->host, sizeof(struct stored_share));
    selves->stacks = dc_checked(selves->host, calloc(thread_count + 1, sizeof *selves->stacks));
    return selves->stacks != NULL;
}

void dc_self_figures_add(struct dc_self_figures *selves, const struct dc_paired_span *span)
{
    enum { SUMMED_COUNTERS = (1 << DC_USER_COUNTER) - 1 };
    if (span->thread->run != selves->run)
        finish_run(selves);
    selves->run = span->thread->run;
    struct dc_span_stack *stack = &selves->stacks[span->thread->index];
    stack->thread = span->thread;
    advance(selves, stack, &(struct reading){span->start, span->start_mask});
    struct open_span open = {selves->added++,
                             {span->end, span->end_mask},
                             span->gain_mask & ~span->thread->dead_mask & SUMMED_COUNTERS,
                             span->status == DC_SPAN_OK};
    bool has_room = make_room(selves, stack);
    if (stack->count) {
        stack->spans[stack->count - 1].was_covered = true;
        stack->spans[stack->count - 1].share.is_unknown |= !has_room;
    }
    open.share.is_unknown = !has_room;
    if (has_room)
        stack->spans[stack->count++] = open;
    else
        store(selves, &open);
}

void dc_self_figures_finish(struct dc_self_figures *selves)
{
    finish_run(selves);
    dc_sorter_replay(selves->shares);
    selves->ahead = dc_sorter_next(selves->shares);
}

bool dc_self_figures_next(struct dc_self_figures *selves, const struct dc_paired_span *span,
                          struct dc_figures *self)
{
    uint64_t number = selves->taken++;
    if (!selves->ahead || selves->ahead->key.word[1] != number)
        return true;
    const struct share share = selves->ahead->share;
    selves->ahead = dc_sorter_next(selves->shares);
    for (int counter = 0; counter < DC_USER_COUNTER; counter++)
        self->values[counter] =
            dc_has_counter(share.lost_mask, counter) ? UINT64_MAX : share.gains[counter];
    self->values[DC_TICKS_FIGURE] =
        (uint64_t)dc_run_length_ns(span->thread->run, share.gains[DC_TICKS_FIGURE]);
    self->known &= ~share.lost_mask;
    self->broken |= share.lost_mask;
    return !share.is_unknown;
}

void dc_self_figures_close(struct dc_self_figures *selves)
{
    for (struct dc_span_stack *stack = selves->in_use; stack; stack = stack->next_in_use)
        free(stack->spans);
    free(selves->stacks);
    dc_sorter_close(selves->shares);
}
