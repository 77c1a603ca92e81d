/* Puts off Ctrl-C and its like during a few steps that belong together. */
#ifndef DC_HELD_SIGNALS_H
#define DC_HELD_SIGNALS_H

#include <stdint.h>

struct dc_held_signals {
    uint64_t before[16]; /* room for the system's set of signals */
};

struct dc_held_signals dc_hold_signals(void);
void dc_release_signals(const struct dc_held_signals *held);

#endif
