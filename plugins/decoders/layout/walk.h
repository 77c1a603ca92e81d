/* Runs a layout over a payload. */
#ifndef LAYOUT_WALK_H
#define LAYOUT_WALK_H

#include "markers.h"

/* The last two are counted along the way, in a packet that fits. */
enum outcome { FITS, TOO_SHORT, NO_CASE, PARTLY_READ, IMPOSSIBLE_VALUE, OUTCOMES };

/* What the layouts keep for one input. */
struct walk_state {
    struct dc_host *host;
    struct slot *slots;
    struct dc_table **declared; /* by table; NULL until it is declared */
    struct marking marking;
    struct dc_map remembered;        /* the values of <previous> */
    struct dc_map misfits[OUTCOMES]; /* the tallies of misfits.c */
};

struct walk {
    struct walk_state *state;
    const struct layout *layout;
    const struct dc_record *record;
    uint64_t packet; /* its number among those of the layout */
    bool emits;      /* else it is a trial, so that a packet gives all its rows or none */
    size_t left;     /* bytes that the layout did not read */
    char unknown[MAX_COMPOSED_BYTES + 1]; /* after NO_CASE, what had none, as in "version 7" */
};

enum outcome walk_packet(struct walk *walk);

#endif
