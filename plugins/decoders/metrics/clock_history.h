/* The latest changes of the core clock, which give its mean over a sample in which it changed. */
#ifndef DC_CLOCK_HISTORY_H
#define DC_CLOCK_HISTORY_H

#include <stddef.h>
#include <stdint.h>

/* The first step also holds for all time before it. A clock of 0 is unknown. */
struct dc_clock_history {
    size_t count;
    struct dc_clock_step {
        uint64_t ticks;
        double khz;
    } steps[16];
};

void dc_clock_history_add(struct dc_clock_history *history, uint64_t ticks, uint32_t khz);
/* Returns the mean in kHz over a sample that was awake for `length` and asleep for `sleep`, in any
 * order. That is 0 if a part is unknown, or if the order matters. Forgets the steps that are over
 * by `end`. */
double dc_clock_history_take(struct dc_clock_history *history, uint64_t end, uint64_t length,
                             uint64_t sleep);

#endif
