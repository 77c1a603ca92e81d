/* What the layouts keep while they read an input, and while they read one packet of it. */
#ifndef LAYOUT_WALK_STATE_H
#define LAYOUT_WALK_STATE_H

#include "markers.h"

/* The last two are counted along the way, in a packet that fits. */
enum outcome { FITS, TOO_SHORT, NO_CASE, PARTLY_READ, IMPOSSIBLE_VALUE, OUTCOMES };

struct walk_state {
    struct dc_host *host;
    struct slot *slots;
    struct dc_table **declared; /* by table; NULL until it is declared */
    struct marking marking;
    struct held_rows {
        struct dc_cell *cells;
        size_t used, used_by_texts;
    } held;
    struct dc_map memories;          /* of <previous> */
    struct memory *changed;          /* those that the packet at hand has changed */
    struct dc_map misfits[OUTCOMES]; /* the tallies of misfits.c */
};

struct walk {
    struct walk_state *state;
    const struct layout *layout;
    const struct dc_record *record;
    uint64_t packet; /* its number among those of the layout */
    bool is_wanted;  /* else the packet is only checked */
    /* A packet with markers, or with more rows than can be held, is walked again if it fits. */
    bool needs_second_walk;
    bool is_proven;                       /* this is that second walk */
    size_t left;                          /* bytes that the layout did not read */
    char unknown[MAX_COMPOSED_BYTES + 1]; /* after NO_CASE, what had none, as in "version 7" */
};

#endif
