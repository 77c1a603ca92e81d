/* The 19.2 MHz clock that stamps sysMon and TLP captures, and how a reader judges its stamps. */
#ifndef DC_QTIMER_H
#define DC_QTIMER_H

#include <diagconv/plugin.h>

#define DC_TICKS_PER_US 19.2
#define DC_TICKS_PER_HOUR (19200000ULL * 3600)

/* Rounded; DC_NO_TIME beyond some years. */
static inline int64_t dc_qtimer_ns(uint64_t ticks)
{
    return ticks >> 53 ? DC_NO_TIME : (int64_t)((ticks * 625 + 6) / 12);
}

static inline bool dc_ticks_are_near(uint64_t a, uint64_t b)
{
    return (a > b ? a - b : b - a) <= DC_TICKS_PER_HOUR;
}

struct dc_qtimer {
    bool is_set;
    uint64_t origin; /* the start of the capture */
    uint64_t latest; /* that was believed */
};

static inline bool dc_qtimer_expects(const struct dc_qtimer *timer, uint64_t stamp)
{
    return timer->is_set && dc_ticks_are_near(stamp, timer->latest);
}

/* Believes the stamp, and returns its time. The first one ends a sample of `ticks`. */
static inline int64_t dc_qtimer_advance(struct dc_qtimer *timer, uint64_t stamp, uint64_t ticks)
{
    if (!timer->is_set)
        *timer = (struct dc_qtimer){true, stamp - ticks};
    timer->latest = stamp;
    uint64_t ahead = stamp - timer->origin;
    if (ahead <= INT64_MAX)
        return dc_qtimer_ns(ahead);
    int64_t behind = dc_qtimer_ns(-ahead);
    return behind == DC_NO_TIME ? DC_NO_TIME : -behind;
}

#endif
