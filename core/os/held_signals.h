/* Puts off Ctrl-C and its like during a few steps that belong together. */
#ifndef DC_HELD_SIGNALS_H
#define DC_HELD_SIGNALS_H

#include <signal.h>

struct dc_held_signals {
    sigset_t before;
};

static inline struct dc_held_signals dc_hold_signals(void)
{
    sigset_t all;
    struct dc_held_signals held;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &held.before);
    return held;
}

static inline void dc_release_signals(const struct dc_held_signals *held)
{
    sigprocmask(SIG_SETMASK, &held->before, NULL);
}

#endif
