#include "flow_pairing.h"

#include <stdlib.h>

enum { MOST_LOSSES = 1 << 19, MOST_OPEN_FLOWS = 4096 };

static const struct dc_problem problems[] = {
    [DC_FLOW_AMBIGUOUS] =
        {"ambiguous_flow",
         "flows of one event and value cannot be told apart, and are in no statistic: give "
         "each a value of its own",
         true},
    [DC_FLOW_NO_START] = {"flow_without_start", "a flow has no start, and is in no statistic",
                          true},
    [DC_FLOW_NO_END] = {"flow_without_end", "a flow has no end, and is in no statistic", true},
};

struct flow_marker {
    const struct dc_thread *thread; /* NULL after the last marker */
    uint64_t ticks, offset;
    uint64_t resumed_ticks; /* of an end */
    uint64_t event;
    uint32_t value;
    uint32_t next_loss_index; /* of a start; 0 if there was no room to note the loss */
    bool is_end;
    bool was_swapped; /* with the marker next to it, at the same tick */
    bool is_ambiguous;
};

/* ---- Taking the markers in ---- */

static uint32_t new_loss_index(struct dc_flow_pairing *pairing)
{
    if (pairing->loss_count + 1 >= pairing->loss_capacity) {
        uint32_t capacity = 2 * pairing->loss_capacity + 16;
        uint64_t *losses =
            capacity > MOST_LOSSES
                ? NULL
                : dc_checked(pairing->host, realloc(pairing->losses, capacity * sizeof *losses));
        if (!losses)
            return 0;
        pairing->losses = losses;
        pairing->loss_capacity = capacity;
    }
    pairing->losses[++pairing->loss_count] = UINT64_MAX;
    return pairing->loss_count;
}

void dc_flow_pairing_add(struct dc_flow_pairing *pairing, struct dc_thread *thread,
                         const struct dc_marker *marker)
{
    struct dc_host *host = pairing->host;
    bool is_end = marker->type == DC_ENTRY_FLOW_END;
    if (!pairing->markers)
        pairing->markers = host->spool_open(host);
    if (!is_end && !thread->next_loss_index)
        thread->next_loss_index = new_loss_index(pairing);
    const struct flow_marker stored = {
        thread,        marker->ticks,           thread->offset,          thread->resumed_ticks,
        marker->event, (uint32_t)marker->value, thread->next_loss_index, is_end};
    /* At one tick, starts come first, so that a flow may have no length. */
    const struct dc_key key = {{(uint64_t)thread->run->index << DC_EVENT_BITS | marker->event,
                                marker->value << 32 | marker->ticks >> 32,
                                marker->ticks << 32 | is_end}};
    host->spool_append(pairing->markers, &key, &stored, sizeof stored);
}

void dc_flow_pairing_note_loss(struct dc_flow_pairing *pairing, struct dc_thread *thread)
{
    if (thread->next_loss_index)
        pairing->losses[thread->next_loss_index] = thread->ticks;
    thread->next_loss_index = 0;
}

/* ---- Reading them back in order ---- */

struct replay {
    const struct dc_flow_pairing *pairing;
    struct flow_marker previous, current, next;
    uint64_t series; /* numbered from 1; a series is the markers of one run, event and value */
};

static bool is_same_series(const struct flow_marker *a, const struct flow_marker *b)
{
    return a->thread && b->thread && a->thread->run == b->thread->run && a->event == b->event &&
           a->value == b->value;
}

static struct flow_marker read_marker(const struct dc_flow_pairing *pairing)
{
    struct dc_item item;
    return pairing->host->spool_next(pairing->markers, &item)
               ? *(const struct flow_marker *)item.data
               : (struct flow_marker){0};
}

static struct replay start_replay(const struct dc_flow_pairing *pairing)
{
    pairing->host->spool_replay(pairing->markers);
    return (struct replay){pairing, .next = read_marker(pairing)};
}

/* Where one flow ends at the very tick at which the next starts, this puts the end first. */
static bool advance(struct replay *replay)
{
    replay->previous = replay->current;
    replay->current = replay->next;
    replay->next = read_marker(replay->pairing);
    const struct flow_marker start = replay->current;
    if (!is_same_series(&replay->previous, &start)) {
        replay->series++;
    } else if (!replay->previous.is_end && !start.is_end && replay->next.is_end &&
               replay->next.ticks == start.ticks && is_same_series(&start, &replay->next)) {
        replay->current = replay->next;
        replay->next = start;
        replay->current.was_swapped = replay->next.was_swapped = true;
    }
    return replay->current.thread != NULL;
}

/* What a series shows of itself as a whole. */
enum {
    FLOWS_OVERLAP = 1,      /* an end follows an end while a start is still open */
    SWAPS_ARE_IN_DOUBT = 2, /* a start that was put after an end gets no end of its own */
};

/* Spools the number and the traits of each series that has any. */
static void find_traits(const struct dc_flow_pairing *pairing, struct dc_spool *found)
{
    struct replay replay = start_replay(pairing);
    const struct flow_marker *previous = &replay.previous;
    const struct flow_marker *current = &replay.current;
    for (bool more = advance(&replay); more;) {
        struct dc_key key = {{replay.series}};
        uint64_t open = 0;
        while (more && replay.series == key.word[0]) {
            open = current->is_end ? open - (open > 0) : open + 1;
            more = advance(&replay);
            bool end_follows = replay.series == key.word[0] && current->is_end;
            if (open && previous->is_end && end_follows)
                key.word[1] |= FLOWS_OVERLAP;
            if (previous->was_swapped && !previous->is_end && !end_follows)
                key.word[1] |= SWAPS_ARE_IN_DOUBT;
        }
        if (key.word[1])
            pairing->host->spool_append(found, &key, NULL, 0);
    }
}

/* ---- Pairing ---- */

/* The open starts of one series, in a ring. */
struct queue {
    size_t first, count;
    struct flow_marker starts[MOST_OPEN_FLOWS];
};

static const struct flow_marker *take_oldest(struct queue *queue)
{
    queue->count--;
    return &queue->starts[queue->first++ % MOST_OPEN_FLOWS];
}

static enum dc_flow_status status_of(const struct dc_flow_pairing *pairing,
                                     const struct flow_marker *start, const struct flow_marker *end)
{
    if (!start || !end)
        return start ? DC_FLOW_NO_END : DC_FLOW_NO_START;
    if (!start->next_loss_index || pairing->losses[start->next_loss_index] < end->ticks ||
        end->resumed_ticks > start->ticks)
        return DC_FLOW_GAP;
    return start->is_ambiguous || end->is_ambiguous ? DC_FLOW_AMBIGUOUS : DC_FLOW_OK;
}

static void give_flow(const struct dc_flow_pairing *pairing, const struct flow_marker *start,
                      const struct flow_marker *end)
{
    const struct flow_marker *first = start ? start : end;
    const struct dc_flow flow = {
        .from = start ? start->thread : NULL,
        .to = end ? end->thread : NULL,
        .start_ticks = first->ticks,
        .end_ticks = end ? end->ticks : first->ticks,
        .event = first->event,
        .value = first->value,
        .status = status_of(pairing, start, end),
    };
    if (problems[flow.status].kind)
        pairing->host->report(pairing->host, &problems[flow.status], first->offset, 1, 0);
    pairing->on_flow(pairing->context, &flow);
}

static void abandon_all_but(const struct dc_flow_pairing *pairing, struct queue *queue, size_t kept)
{
    while (queue->count > kept)
        give_flow(pairing, take_oldest(queue), NULL);
}

static void put_last(struct queue *queue, struct flow_marker start)
{
    size_t place = queue->first + queue->count++;
    start.is_ambiguous = queue->count > 1;
    if (start.is_ambiguous)
        queue->starts[(place - 1) % MOST_OPEN_FLOWS].is_ambiguous = true;
    queue->starts[place % MOST_OPEN_FLOWS] = start;
}

static void pair_all(const struct dc_flow_pairing *pairing, struct dc_spool *traits_found,
                     struct queue *queue)
{
    struct dc_host *host = pairing->host;
    struct dc_item found = {0};
    host->spool_replay(traits_found);
    for (struct replay replay = start_replay(pairing); advance(&replay);) {
        if (!is_same_series(&replay.previous, &replay.current))
            abandon_all_but(pairing, queue, 0);
        if (found.key.word[0] < replay.series && !host->spool_next(traits_found, &found))
            found.key.word[0] = UINT64_MAX;
        uint64_t traits = found.key.word[0] == replay.series ? found.key.word[1] : 0;
        if (replay.current.is_end) {
            replay.current.is_ambiguous = replay.current.was_swapped && traits & SWAPS_ARE_IN_DOUBT;
            give_flow(pairing, queue->count ? take_oldest(queue) : NULL, &replay.current);
        } else {
            abandon_all_but(pairing, queue, traits & FLOWS_OVERLAP ? MOST_OPEN_FLOWS - 1 : 0);
            put_last(queue, replay.current);
        }
    }
    abandon_all_but(pairing, queue, 0);
}

void dc_flow_pairing_finish(struct dc_flow_pairing *pairing)
{
    struct dc_host *host = pairing->host;
    struct queue *queue = pairing->markers ? dc_checked(host, calloc(1, sizeof *queue)) : NULL;
    if (!queue)
        return;
    struct dc_spool *traits_found = host->spool_open(host);
    find_traits(pairing, traits_found);
    pair_all(pairing, traits_found, queue);
    host->spool_close(traits_found);
    free(queue);
    host->spool_close(pairing->markers);
    pairing->markers = NULL;
}

void dc_flow_pairing_free(struct dc_flow_pairing *pairing)
{
    pairing->host->spool_close(pairing->markers);
    free(pairing->losses);
}
