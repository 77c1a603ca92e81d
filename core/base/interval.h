/* Stretches of time, and the rule by which --window keeps a row. */
#ifndef DC_INTERVAL_H
#define DC_INTERVAL_H

#include <diagconv/rows.h>

#define DC_ALL_TIME ((struct dc_interval){INT64_MIN, INT64_MAX})
#define DC_NO_INTERVAL ((struct dc_interval){INT64_MAX, INT64_MIN})

static inline void dc_interval_cover(struct dc_interval *interval, int64_t value)
{
    if (value < interval->first)
        interval->first = value;
    if (value > interval->last)
        interval->last = value;
}

static inline void dc_interval_unite(struct dc_interval *interval, struct dc_interval other)
{
    if (other.first > other.last)
        return;
    dc_interval_cover(interval, other.first);
    dc_interval_cover(interval, other.last);
}

/* An empty interval stays empty, and an end that would overflow stays where it is. */
static inline struct dc_interval dc_interval_shifted(struct dc_interval interval, int64_t shift)
{
    struct dc_interval shifted;
    bool overflows = __builtin_add_overflow(interval.first, shift, &shifted.first);
    overflows |= __builtin_add_overflow(interval.last, shift, &shifted.last);
    return overflows || interval.first > interval.last ? interval : shifted;
}

static inline bool dc_is_all_time(struct dc_interval window)
{
    return window.first == INT64_MIN && window.last == INT64_MAX;
}

/* What has a length must share some of it with the window: touching an edge is not enough. */
static inline bool dc_window_keeps(struct dc_interval window, int64_t start, int64_t end)
{
    if (start < end && window.first < window.last)
        return start < window.last && end > window.first;
    return start <= window.last && end >= window.first;
}

#endif
