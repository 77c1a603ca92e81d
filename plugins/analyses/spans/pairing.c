#include "pairing.h"

#include <stdlib.h>

enum { MAX_OPEN_STARTS = 1 << 14, FEWEST_NEW_POINTS = 512, LONGEST_SEARCH = 32 };
enum { WINDOW_POINTS = 1 + MAX_OPEN_STARTS * 3 / 2 + FEWEST_NEW_POINTS + DC_MOST_NEW_POINTS };

static bool is_start(const struct dc_point *point)
{
    return point->marker.type == DC_ENTRY_START;
}

static uint64_t stack_key(const struct dc_point *point)
{
    return (uint64_t)point->marker.thread->index << DC_EVENT_BITS | point->marker.event;
}

static uint16_t *top_for(struct dc_pairing *pairing, const struct dc_point *point)
{
    return &pairing->tops[dc_slot_of(stack_key(point), DC_STACK_BITS)];
}

/* 0 if the two are of one thread and event. */
static uint64_t difference_of(const struct dc_point *a, const struct dc_point *b)
{
    return ((uintptr_t)a->marker.thread ^ (uintptr_t)b->marker.thread) |
           (a->marker.event ^ b->marker.event);
}

static void put_off(struct dc_pairing *pairing, const struct dc_point *point)
{
    struct dc_host *host = pairing->host;
    if (!pairing->overflow)
        pairing->overflow = host->spool_open(host);
    const struct dc_key key = {{stack_key(point), point->marker.order}};
    host->spool_append(pairing->overflow, &key, point, sizeof *point);
}

/* Gives the pairs. Only the open starts stay in the list, and the stacks are left empty. */
static void give_pairs(struct dc_pairing *pairing)
{
    size_t open_count = 0;
    for (size_t index = 0; index < pairing->start_count; index++) {
        const struct dc_point *start = &pairing->window[pairing->starts[index]];
        if (start->end) {
            pairing->on_span(pairing->context, start, &pairing->window[start->end]);
        } else {
            *top_for(pairing, start) = 0;
            pairing->starts[open_count++] = pairing->starts[index];
        }
    }
    pairing->start_count = open_count;
}

/* Starts that come later are later than all of these, so they can still be paired in memory. */
static void put_off_open_starts(struct dc_pairing *pairing)
{
    give_pairs(pairing);
    for (size_t index = 0; index < pairing->start_count; index++)
        put_off(pairing, &pairing->window[pairing->starts[index]]);
    pairing->start_count = 0;
}

static void make_room(struct dc_pairing *pairing)
{
    give_pairs(pairing);
    if (pairing->start_count > MAX_OPEN_STARTS)
        put_off_open_starts(pairing);
    const size_t open_count = pairing->start_count;
    pairing->start_count = 0;
    for (size_t index = 0; index < open_count; index++) {
        struct dc_point *moved = &pairing->window[index + 1];
        *moved = pairing->window[pairing->starts[index]];
        dc_pairing_add(pairing, moved);
    }
    pairing->last_place = open_count;
    pairing->handover_place = open_count * 3 / 2 + FEWEST_NEW_POINTS;
}

struct dc_point *dc_pairing_room(struct dc_pairing *pairing, size_t count)
{
    if (!pairing->window) {
        pairing->window =
            dc_checked(pairing->host,
                       calloc(WINDOW_POINTS, sizeof *pairing->window + sizeof *pairing->starts));
        if (!pairing->window)
            return NULL;
        pairing->starts = (uint16_t *)(pairing->window + WINDOW_POINTS);
        pairing->start_count = 0;
    }
    if (pairing->last_place >= pairing->handover_place || !pairing->start_count)
        make_room(pairing);
    pairing->last_place += count;
    return &pairing->window[pairing->last_place + 1 - count];
}

/* A long search is given up, and left to the spool. */
__attribute__((noinline)) static void search_below_top(struct dc_pairing *pairing,
                                                       const struct dc_point *end)
{
    uint16_t *link = top_for(pairing, end);
    for (int step = 0; *link && step < LONGEST_SEARCH; step++) {
        struct dc_point *start = &pairing->window[*link];
        if (!difference_of(start, end)) {
            start->end = (uint16_t)(end - pairing->window);
            *link = start->below;
            return;
        }
        link = &start->below;
    }
    if (*link)
        put_off_open_starts(pairing);
    put_off(pairing, end);
}

/* Starts and ends come in no order that a processor can predict, so both take the same steps. */
void dc_pairing_add(struct dc_pairing *pairing, struct dc_point *point)
{
    uint16_t *top = top_for(pairing, point);
    struct dc_point *topmost = &pairing->window[*top];
    const uint64_t if_end = (uint64_t)is_start(point) - 1;
    if (difference_of(point, topmost) & if_end) {
        search_below_top(pairing, point);
        return;
    }
    const uint16_t place = (uint16_t)(point - pairing->window);
    point->below = *top;
    point->end = 0;
    topmost->end = (uint16_t)(place & if_end);
    *top = (uint16_t)((place & ~if_end) | (topmost->below & if_end));
    pairing->starts[pairing->start_count] = place;
    pairing->start_count += 1 + if_end;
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
        if (!is_start(point) && !depth) {
            pairing->on_span(pairing->context, NULL, point);
            continue;
        }
        key.word[1] = is_start(point) ? depth++ : --depth;
        host->spool_append(by_depth, &key, point, sizeof *point);
    }
}

static void pair_neighbours(struct dc_pairing *pairing, struct dc_spool *by_depth)
{
    struct dc_host *host = pairing->host;
    struct dc_point previous = {0};
    host->spool_replay(by_depth);
    for (struct dc_item item; host->spool_next(by_depth, &item);) {
        const struct dc_point *point = item.data;
        if (is_start(&previous))
            pairing->on_span(pairing->context, &previous, is_start(point) ? NULL : point);
        previous = *point;
    }
    if (is_start(&previous))
        pairing->on_span(pairing->context, &previous, NULL);
}

void dc_pairing_finish(struct dc_pairing *pairing)
{
    struct dc_host *host = pairing->host;
    put_off_open_starts(pairing);
    free(pairing->window);
    pairing->window = NULL;
    struct dc_spool *by_depth = host->spool_open(host);
    sort_by_depth(pairing, by_depth);
    pair_neighbours(pairing, by_depth);
    host->spool_close(by_depth);
    host->spool_close(pairing->overflow);
    pairing->overflow = NULL;
}

void dc_pairing_free(struct dc_pairing *pairing)
{
    free(pairing->window);
    pairing->host->spool_close(pairing->overflow);
}
