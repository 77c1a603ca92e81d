/* Shares out one slice of time after the other among the threads and events that worked in it. */
#ifndef SHARES_H
#define SHARES_H

#include "work.h"

/* Of an event on a thread. Without one of the two, it is the sum over all events or all threads. */
struct share {
    const struct thread *thread;
    const struct event *event;
    double amounts[MEASURES];
};
#define SHARE_KEY_BYTES offsetof(struct share, amounts)

struct shares {
    struct work *work;
    struct dc_map *of_slice; /* of struct share */
    struct dc_interval slice_ns;
    struct stint next;
    bool has_next;
    struct open_stints *by_thread, *busy;
    size_t capacity; /* of all threads' stacks */
};

void add_share(struct dc_host *host, struct dc_map *shares, struct share share);

/* Call this once the work is complete. If it has no stints, no slice has any share. */
void shares_open(struct shares *shares, struct work *work);
/* Fills `of_slice`. Slices must come in order, and not overlap. */
void shares_tally(struct shares *shares, struct dc_interval slice_ns, struct dc_map *of_slice);
void shares_free(struct shares *shares);

#endif
