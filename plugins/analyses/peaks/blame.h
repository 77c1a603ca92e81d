/* Which thread and which marker event caused a peak. */
#ifndef BLAME_H
#define BLAME_H

#include "activity.h"

/* Each is NULL or 0 where the logs do not tell. */
struct culprits {
    const struct thread *thread, *event_thread;
    const struct event *event;
    double thread_percent, event_self_ns;
    double earlier_clock_mhz; /* if the clock fell, and the load before was too much for it */
};

/* A part of an overload, and the calm load around it, which is empty if there is none. */
struct scene {
    const struct work *work; /* for each kind of log */
    const struct activity *peak, *before, *after;
    bool has_neighbours; /* other parts, whose cycles the TLP samples at its edges hold too */
};

struct culprits culprits_of(struct scene scene);
/* The thread with the most cycles by TLP and its event, with its cycles for each nanosecond. */
struct culprits suspects_of(struct scene scene, double *rate);

/* The thread that did the work, by TLP or else by its event. NULL if that is unknown. */
static inline const struct thread *worker_of(const struct culprits *culprits)
{
    return culprits->thread ? culprits->thread : culprits->event_thread;
}

#endif
