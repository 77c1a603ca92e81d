/* Cuts one overload into parts, wherever another cause or another thread takes over for good. */
#ifndef PARTS_H
#define PARTS_H

#include "activity.h"

#define SLICE_NS 5e6
enum { MOST_PARTS = 64 };

/* A sign that the load is changing: a new cause, a thread that gained cycles, or both. */
struct sign {
    double strength;
    enum cause cause;
    enum log_kind kind;
    const struct thread *thread;
};

struct parts {
    struct dc_host *host;
    const struct work *work; /* for each kind of log */
    double sample_ns;        /* the length of the latest overloaded sample */
    size_t count;            /* of those that are complete; the one after them grows */
    struct activity list[MOST_PARTS + 2];

    struct activity turn; /* since `sign` first showed */
    struct sign sign;
    size_t turn_slices;
    double absent_ns; /* since it last showed */
};

/* A part that is shorter than this is no peak of its own. */
double shortest_part_ns(const struct parts *parts);
/* Takes the next few milliseconds, which have one cause, and leaves `slice` empty. The caller must
 * take parts away once there are MOST_PARTS. */
void parts_add(struct parts *parts, struct activity *slice, enum cause cause);
/* Completes the last part. */
void parts_end(struct parts *parts);

#endif
