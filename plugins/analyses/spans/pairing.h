/* Pairs each end with the latest open start of its thread and event. No marker is ever dropped, and
 * memory is bounded however many starts stay open.
 *
 * Call dc_pairing_add for each start and end in order, then dc_pairing_finish and dc_pairing_free.
 * `on_span` is called once for each pair, and once for each marker that finds no partner.
 *
 * Each thread and event has a stack of its open starts. A start is pushed, and an end pops one. For
 * the markers  S1 S2 E3 E4 E5 S6  of one event, that gives the spans S2-E3 and S1-E4 at once.
 *
 * An end that finds its stack empty, such as E5, is put off into a spool. So are all open starts
 * when memory is full, and at the finish, such as S6. The spool gives them back by stack and in
 * order, and each gets its depth in that stack: E5 has nothing below it and so no start, and S6 has
 * depth 0. Sorted once more, by depth, each start lies right before its end if it has one. */
#ifndef DC_PAIRING_H
#define DC_PAIRING_H

#include "runs.h"

/* One end of a span. */
struct dc_point {
    const struct dc_thread *thread;
    uint64_t event;
    bool is_start;
    uint8_t counter_mask;
    uint32_t gaps;     /* of the thread, so far */
    uint64_t overhead; /* of the thread, before this marker */
    uint64_t order;    /* among all markers */
    uint64_t offset;   /* for problems */
    uint64_t ticks;
    uint64_t counters[DC_COUNTERS];
    uint32_t breaks[DC_COUNTERS]; /* of the thread, so far */
};

struct dc_pairing {
    struct dc_host *host;
    /* One of `start` and `end` may be NULL. */
    void (*on_span)(void *context, const struct dc_point *start, const struct dc_point *end);
    void *context;

    struct dc_map stacks; /* of open starts, by thread and event */
    struct dc_open_start *starts, *unused;
    size_t starts_taken;
    struct dc_spool *overflow; /* what could not be paired in memory; NULL until needed */
};

void dc_pairing_add(struct dc_pairing *pairing, const struct dc_point *point);
void dc_pairing_finish(struct dc_pairing *pairing);
void dc_pairing_free(struct dc_pairing *pairing);

#endif
