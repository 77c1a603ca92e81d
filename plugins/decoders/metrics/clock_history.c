#include "clock_history.h"

#include <diagconv/plugin.h>
#include <math.h>

/* A mean clock that may be off by more than this share is unknown. */
#define MOST_ERROR 0.02

void dc_clock_history_add(struct dc_clock_history *history, uint64_t ticks, uint32_t khz)
{
    struct dc_clock_step *steps = history->steps;
    if (history->count && ticks < steps[history->count - 1].ticks)
        history->count = 0;
    if (history->count == DC_COUNT(history->steps)) {
        /* Two steps in the middle become their mean, as a sample's edges lie in the outer ones. */
        struct dc_clock_step *pair = steps + history->count / 2;
        if (pair[2].ticks > pair[0].ticks)
            pair->khz += (pair[1].khz - pair[0].khz) * (double)(pair[2].ticks - pair[1].ticks) /
                         (double)(pair[2].ticks - pair[0].ticks);
        memmove(pair + 1, pair + 2, (size_t)(steps + history->count-- - (pair + 2)) * sizeof *pair);
    }
    steps[history->count++] = (struct dc_clock_step){ticks, khz};
}

double dc_clock_history_take(struct dc_clock_history *history, uint64_t end, uint64_t length,
                             uint64_t sleep)
{
    struct dc_clock_step *steps = history->steps;
    if (history->count < 2)
        return history->count ? steps[0].khz : 0;
    /* A stamp that lies a second ahead is not believed, or the clock would wait for it. */
    bool is_ahead = steps[history->count - 1].ticks > end + DC_CHIP_TIMER_HZ;
    size_t last = history->count - 1;
    while (last && steps[last].ticks >= end && !is_ahead)
        last--;
    double mean = steps[last].khz;
    double lowest = mean;
    double highest = mean;
    for (size_t step = last; step && !is_ahead && end - steps[step].ticks < length + sleep;
         step--) {
        /* A step at the very start of the length shows that the core woke there. */
        if (end - steps[step].ticks == length) {
            sleep = 0;
            break;
        }
        double share_before = fmax(0, 1 - (double)(end - steps[step].ticks) / (double)length);
        mean += (steps[step - 1].khz - steps[step].khz) * share_before;
        lowest = fmin(lowest, steps[step - 1].khz);
        highest = fmax(highest, steps[step - 1].khz);
    }
    /* That mean takes the sleep to come first. If it came later, this much ran at another clock. */
    double share_in_doubt = fmin(1, (double)sleep / (double)length);
    if (lowest == 0 || (highest - lowest) * share_in_doubt > MOST_ERROR * mean)
        mean = 0;
    history->count -= last;
    memmove(steps, steps + last, history->count * sizeof *steps);
    return mean;
}
