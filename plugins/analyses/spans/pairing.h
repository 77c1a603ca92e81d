/* Pairs each end with the latest open start of its thread and event. No marker is ever dropped, and
 * memory is bounded however many starts stay open.
 *
 * Markers are written into the pairing's own window. Call dc_pairing_add for each start and end
 * among them in order, then dc_pairing_finish and dc_pairing_free. `on_span` is called once for
 * each pair, and once for each marker that finds no partner.
 *
 * Open starts lie on stacks, which threads and events share by a hash. A start is pushed, and an
 * end takes the topmost of its own kind. For the markers  S1 S2 E3 E4 E5 S6  of one event, that
 * links S2 to E3 and S1 to E4. When the window is full, its pairs are given in the order of their
 * starts, which spares the sorting, and the open starts move to its front.
 *
 * An end that finds no start, such as E5, is put off into a spool. So are all open starts
 * when memory is full, and at the finish, such as S6. The spool gives them back by thread and event
 * and in order, and each gets its depth among those: E5 has nothing below it and so no start, and
 * S6 has depth 0. Sorted once more, by depth, each start lies right before its end if it has one.
 */
#ifndef DC_PAIRING_H
#define DC_PAIRING_H

#include "runs.h"

enum { DC_MOST_NEW_POINTS = 64, DC_STACK_BITS = 13 };

struct dc_pairing {
    struct dc_host *host;
    /* One of `start` and `end` may be NULL. */
    void (*on_span)(void *context, const struct dc_point *start, const struct dc_point *end);
    void *context;

    /* A point is known by its place in the window, and place 0 stands for none. */
    struct dc_point *window;
    size_t last_place, handover_place;
    uint16_t *starts; /* in their order */
    size_t start_count;
    uint16_t tops[1 << DC_STACK_BITS];
    struct dc_spool *overflow; /* what could not be paired in memory; NULL until needed */
};

/* Gives room for up to DC_MOST_NEW_POINTS points, until the next call. NULL on failure. */
struct dc_point *dc_pairing_room(struct dc_pairing *pairing, size_t count);
void dc_pairing_add(struct dc_pairing *pairing, struct dc_point *point);
void dc_pairing_finish(struct dc_pairing *pairing);
void dc_pairing_free(struct dc_pairing *pairing);

#endif
