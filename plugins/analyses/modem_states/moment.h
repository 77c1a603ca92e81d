/* Times on a modem's clock, which the network sets now and then, sometimes back by many seconds.
 *
 * From a boot until the network first sets it, the clock counts from 1980. In a log that gets the
 * true time later, those stamps have no time_s, but two of them still tell a duration. */
#ifndef MODEM_MOMENT_H
#define MODEM_MOMENT_H

#include <diagconv/plugin.h>
#include <math.h>

#define SECONDS(count) ((count)*1000000000LL)
/* The layers log on their own, so a reject can follow the release or the state that it caused. */
#define DISORDER_NS SECONDS(1)
enum { MICROSECOND_DECIMALS = 6 };

struct moment {
    int64_t time_ns, utc_us;  /* either may be DC_NO_TIME */
    int64_t uptime_ns;        /* since the boot, if it has no time but a stamp of 1980; else 0 */
    uint64_t stepped_back_ns; /* by how much the clock has stepped back so far, in all */
    int64_t before_break_ns;  /* the last time before the clock last stepped back, or had none */
    uint64_t set_back_ns;     /* the sum of only those steps that are too large for mere disorder */
    uint32_t damage_count;    /* how many damaged stretches lie before it */
    uint64_t last_step_ns;    /* the part of set_back_ns that may still be undone */
};

#define NO_MOMENT ((struct moment){DC_NO_TIME, DC_NO_TIME, .before_break_ns = DC_NO_TIME})

static inline bool is_timed(struct moment moment)
{
    return moment.time_ns != DC_NO_TIME;
}

static inline int64_t uptime_ns_of(int64_t utc_us)
{
    const int64_t boot_us = 315964800000000; /* 1980-01-06 */
    const int64_t year_us = 365 * 86400000000;
    return utc_us > boot_us && utc_us < boot_us + year_us ? (utc_us - boot_us) * 1000 : 0;
}

/* The layers may get a new time one after the other, so that the stamps go back, return to the old
 * time, and go back again. A step that is followed by its own reverse is therefore undone. */
static inline void follow_setting(struct moment *latest, double move_ns)
{
    if (fabs(move_ns) <= DISORDER_NS)
        return;
    if (latest->last_step_ns && fabs(move_ns - (double)latest->last_step_ns) <= DISORDER_NS)
        latest->set_back_ns -= latest->last_step_ns;
    latest->last_step_ns = move_ns < 0 ? (uint64_t)(move_ns > -1e18 ? -move_ns : 1e18) : 0;
    latest->set_back_ns += latest->last_step_ns;
}

/* Moves `*latest`, which holds the latest time and the latest uptime, on to this moment. */
static inline struct moment advance_clock(struct moment *latest, int64_t time_ns, int64_t utc_us)
{
    int64_t uptime_ns = time_ns == DC_NO_TIME ? uptime_ns_of(utc_us) : 0;
    if (time_ns == DC_NO_TIME || time_ns < latest->time_ns)
        latest->before_break_ns = latest->time_ns;
    if (time_ns != DC_NO_TIME) {
        if (time_ns < latest->time_ns)
            latest->stepped_back_ns += (uint64_t)latest->time_ns - (uint64_t)time_ns;
        if (is_timed(*latest))
            follow_setting(latest, (double)time_ns - (double)latest->time_ns);
        latest->time_ns = time_ns;
        latest->uptime_ns = 0;
    } else if (uptime_ns) {
        if (uptime_ns < latest->uptime_ns)
            latest->stepped_back_ns += (uint64_t)(latest->uptime_ns - uptime_ns);
        latest->uptime_ns = uptime_ns;
    }
    return (struct moment){time_ns,
                           utc_us,
                           uptime_ns,
                           latest->stepped_back_ns,
                           latest->before_break_ns,
                           latest->set_back_ns,
                           latest->damage_count};
}

static inline bool are_comparable(struct moment a, struct moment b)
{
    return is_timed(a) ? is_timed(b) : a.uptime_ns && b.uptime_ns;
}

static inline int64_t reading_ns(struct moment moment)
{
    return is_timed(moment) ? moment.time_ns : moment.uptime_ns;
}

/* The least time that has passed, whatever the clock did. It is 0 if the stamps do not tell. */
static inline uint64_t least_elapsed_ns(struct moment from, struct moment to)
{
    if (!are_comparable(from, to))
        return 0;
    uint64_t elapsed = (uint64_t)reading_ns(to) - (uint64_t)reading_ns(from) + to.stepped_back_ns -
                       from.stepped_back_ns;
    return elapsed <= INT64_MAX ? elapsed : 0;
}

static inline bool is_within(struct moment from, struct moment to, uint64_t limit_ns)
{
    return are_comparable(from, to) && least_elapsed_ns(from, to) <= limit_ns;
}

/* DC_NO_TIME if the stamps do not tell, or if steps of the clock make it wrong by more than 1%. */
static inline int64_t duration_ns(struct moment start, struct moment end)
{
    if (!are_comparable(start, end) || reading_ns(end) < reading_ns(start))
        return DC_NO_TIME;
    uint64_t duration = (uint64_t)reading_ns(end) - (uint64_t)reading_ns(start);
    bool is_sound =
        duration <= INT64_MAX && end.stepped_back_ns - start.stepped_back_ns <= duration / 100;
    return is_sound ? (int64_t)duration : DC_NO_TIME;
}

/* The time that has passed, if the clock ran on evenly from where it was set back to. It is
 * DC_NO_TIME if the stamps do not tell. */
static inline int64_t elapsed_ns(struct moment start, struct moment end)
{
    uint64_t elapsed = (uint64_t)reading_ns(end) - (uint64_t)reading_ns(start) + end.set_back_ns -
                       start.set_back_ns;
    if (!are_comparable(start, end))
        return DC_NO_TIME;
    return elapsed <= INT64_MAX ? (int64_t)elapsed : 0;
}

/* For a span whose end has no time, or one before its start: the last that the clock showed of it.
 * A span from 10 s, in which the clock is set back from 12 s to 5 s, is last shown at 12 s. */
static inline struct moment last_shown(struct moment start, struct moment end)
{
    end.time_ns = end.before_break_ns > start.time_ns ? end.before_break_ns : start.time_ns;
    return end;
}

#endif
