#include "held_signals.h"

#include <signal.h>

union held {
    struct dc_held_signals opaque;
    sigset_t set;
};
_Static_assert(sizeof(sigset_t) <= sizeof(struct dc_held_signals), "a set of signals must fit");

struct dc_held_signals dc_hold_signals(void)
{
    sigset_t all;
    union held before = {0};
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before.set);
    return before.opaque;
}

void dc_release_signals(const struct dc_held_signals *held)
{
    const union held before = {*held};
    sigprocmask(SIG_SETMASK, &before.set, NULL);
}
