/* Each moment of a thread belongs to the stint that started last among those that are open. For
 * nested spans that is their self time. A thread's rows of TLP never overlap, so each gets all its
 * time. Stints and slices both come in order, so one pass serves all slices.
 *
 * For example, `frame` runs from 0 to 10 and `fft` from 2 to 6, and a slice lasts from 4 to 9. The
 * thread's stack holds frame, and then fft above it. Moving on to 9 gives fft the time from 4 to 6
 * and pops it, then gives frame the time from 6 to 9. Frame stays for the next slice. */
#include "shares.h"

#include <stdlib.h>

enum { MOST_OPEN_STINTS = 1 << 18 };

struct open_stints {
    struct stint *stack; /* each ends before the one below it */
    size_t count, capacity;
    int64_t shared_until_ns;
    bool is_busy;
    struct open_stints *next_busy;
};

void add_share(struct dc_host *host, struct dc_map *shares, struct share share)
{
    struct share *sum = dc_map_value(host, shares, &share, SHARE_KEY_BYTES, sizeof share);
    if (!sum)
        return;
    for (enum measure measure = 0; measure < MEASURES; measure++)
        share.amounts[measure] += sum->amounts[measure];
    *sum = share;
}

void shares_open(struct shares *shares, struct work *work)
{
    size_t threads = dc_map_count(&work->threads);
    *shares = (struct shares){work};
    shares->by_thread = dc_checked(work->host, calloc(threads + 1, sizeof *shares->by_thread));
    work_replay(work);
    shares->has_next = shares->by_thread && work_next(work, &shares->next);
}

static void credit(struct shares *shares, const struct stint *stint, int64_t from_ns, int64_t to_ns)
{
    from_ns = from_ns > shares->slice_ns.first ? from_ns : shares->slice_ns.first;
    if (from_ns >= to_ns || !stint->is_trusted)
        return;
    double ns = ns_between(from_ns, to_ns);
    add_share(
        shares->work->host, shares->of_slice,
        (struct share){stint->thread, stint->event, {ns, ns * stint->cycles, ns * stint->packets}});
}

static void advance(struct shares *shares, struct open_stints *open, int64_t until_ns)
{
    for (; open->count; open->count--) {
        const struct stint *top = &open->stack[open->count - 1];
        credit(shares, top, open->shared_until_ns, top->end_ns < until_ns ? top->end_ns : until_ns);
        if (top->end_ns > until_ns)
            break;
        open->shared_until_ns = top->end_ns;
    }
    open->shared_until_ns = until_ns;
}

static bool make_room(struct shares *shares, struct open_stints *open)
{
    if (open->count < open->capacity)
        return true;
    size_t added = open->capacity ? open->capacity : 1;
    if (shares->capacity + added > MOST_OPEN_STINTS) {
        shares->work->is_past_limit = true;
        return false;
    }
    struct stint *stack = dc_checked(
        shares->work->host, realloc(open->stack, (open->capacity + added) * sizeof *stack));
    if (!stack)
        return false;
    open->stack = stack;
    open->capacity += added;
    shares->capacity += added;
    return true;
}

static void push(struct shares *shares, const struct stint *stint)
{
    struct open_stints *open = &shares->by_thread[stint->thread->number];
    advance(shares, open, stint->start_ns);
    /* What ends no later than the new stint will never be on top again. */
    while (open->count && open->stack[open->count - 1].end_ns <= stint->end_ns)
        open->count--;
    if (!make_room(shares, open))
        return;
    open->stack[open->count++] = *stint;
    if (!open->is_busy) {
        open->is_busy = true;
        open->next_busy = shares->busy;
        shares->busy = open;
    }
}

void shares_tally(struct shares *shares, struct dc_interval slice_ns, struct dc_map *of_slice)
{
    shares->of_slice = of_slice;
    shares->slice_ns = slice_ns;
    while (shares->has_next && shares->next.start_ns < slice_ns.last) {
        if (shares->next.end_ns > slice_ns.first)
            push(shares, &shares->next);
        shares->has_next = work_next(shares->work, &shares->next);
    }
    for (struct open_stints **link = &shares->busy, *open; (open = *link);) {
        advance(shares, open, slice_ns.last);
        open->is_busy = open->count > 0;
        if (open->is_busy)
            link = &open->next_busy;
        else
            *link = open->next_busy;
    }
    if (shares->work->is_past_limit)
        dc_map_clear(of_slice);
    for (struct share *share = NULL;
         (share = dc_map_next(of_slice, share)) && share->thread && share->event;) {
        struct share of_thread = *share;
        struct share of_event = *share;
        of_thread.event = NULL;
        of_event.thread = NULL;
        add_share(shares->work->host, of_slice, of_thread);
        add_share(shares->work->host, of_slice, of_event);
    }
}

void shares_free(struct shares *shares)
{
    for (size_t index = 0; shares->by_thread && index < dc_map_count(&shares->work->threads);
         index++)
        free(shares->by_thread[index].stack);
    free(shares->by_thread);
}
