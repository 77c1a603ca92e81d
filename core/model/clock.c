#include "clock.h"

#include "ticks.h"

#include <stdlib.h>

/* Origins that are closer than this are not worth a note. */
enum { NEAR_NS = 1000000000 };

struct dc_clock *dc_clock_open(struct dc_clock_list *clocks, struct dc_error *error,
                               enum dc_clock_kind kind, uint32_t ticks_per_second,
                               const struct dc_clock_list *leaders)
{
    const uint32_t rates[] = {[DC_UTC_CLOCK] = 1000000,
                              [DC_CHIP_TIMER] = DC_CHIP_TIMER_HZ,
                              [DC_OWN_TICKS] = ticks_per_second};
    if ((size_t)kind >= DC_COUNT(rates) || !rates[kind]) {
        dc_fail(error, "a clock must be of a known kind, and DC_OWN_TICKS needs a rate");
        return NULL;
    }
    struct dc_clock *clock = dc_allocate(error, sizeof *clock);
    if (!clock)
        return NULL;
    *clock = (struct dc_clock){kind,
                               rates[kind],
                               .time_ns = DC_NO_INTERVAL,
                               .tied_utc_us = DC_NO_TIME,
                               .leaders = leaders,
                               .placement = clocks->placement};
    dc_clocks_move(clocks, &(struct dc_clock_list){clock, clock});
    clock->eldest = clocks->first;
    return clock;
}

/* Runs whose ticks start alike are told apart by their ties. */
static int likeness(const struct dc_clock *a, const struct dc_clock *b)
{
    if (!a->is_started || a->kind != b->kind || a->ticks_per_second != b->ticks_per_second)
        return 0;
    if (a->origin != b->origin)
        return a->kind != DC_OWN_TICKS;
    return 2 + (a->tied_utc_us == b->tied_utc_us);
}

static int64_t shift_of(const struct dc_clock *clock)
{
    const struct dc_clock *best = NULL;
    for (const struct dc_clock *each = clock->placement->surveyed->first; each; each = each->next)
        best = likeness(each, clock) > (best ? likeness(best, clock) : 0) ? each : best;
    int64_t later_ns = best ? dc_clock_ns_between(clock, best->origin, clock->origin) : DC_NO_TIME;
    int64_t shift_ns = 0;
    if (later_ns == DC_NO_TIME || __builtin_add_overflow(best->shift_ns, later_ns, &shift_ns))
        return clock->placement->start_ns;
    return shift_ns;
}

int64_t dc_clock_boot_ns(const struct dc_clock *clock)
{
    int64_t tied_ns = dc_clock_ns_between(clock, 0, clock->tied_stamp);
    if (clock->kind != DC_CHIP_TIMER || clock->tied_utc_us == DC_NO_TIME || tied_ns == DC_NO_TIME)
        return DC_NO_TIME;
    return clock->tied_utc_us * 1000 - tied_ns;
}

/* The time of day at the clock's origin, or DC_NO_TIME. Timers of one boot share their best tie, so
 * that they stay exact among themselves. */
static int64_t origin_utc_ns(const struct dc_clock *clock)
{
    int64_t utc_us = dc_clock_origin_utc_us(clock);
    if (utc_us < DC_YEAR_2000_US || utc_us > DC_YEAR_2100_US)
        return DC_NO_TIME;
    int64_t own_ns = dc_clock_boot_ns(clock);
    int64_t origin_ns = dc_clock_ns_between(clock, 0, clock->origin);
    if (own_ns == DC_NO_TIME || origin_ns == DC_NO_TIME)
        return utc_us * 1000;
    int64_t boot_ns = own_ns;
    for (const struct dc_clock *other = clock->eldest; other; other = other->next) {
        int64_t other_ns = dc_clock_boot_ns(other);
        if (other_ns < boot_ns && other_ns > own_ns - DC_ONE_BOOT_NS)
            boot_ns = other_ns;
    }
    return boot_ns + origin_ns;
}

static const struct dc_clock *leader_of(const struct dc_clock *clock, enum dc_clock_kind kind)
{
    const struct dc_clock *leader = clock->leaders ? clock->leaders->first : NULL;
    while (leader && !(leader->is_started && leader->kind == kind))
        leader = leader->next;
    return leader;
}

static bool is_all_of_its_log(const struct dc_clock *clock)
{
    return clock->leaders && !clock->leaders->has_several_codes && clock == clock->eldest &&
           !clock->next && clock->kind != DC_UTC_CLOCK;
}

/* From the origin of the reader's clock, which may be NULL, to that of this one. DC_NO_TIME if
 * nothing ties the two. */
static int64_t lag_ns(const struct dc_clock *readers, const struct dc_clock *clock)
{
    int64_t zero_ns = readers ? origin_utc_ns(readers) : DC_NO_TIME;
    int64_t start_ns = zero_ns == DC_NO_TIME ? DC_NO_TIME : origin_utc_ns(clock);
    return start_ns == DC_NO_TIME ? DC_NO_TIME : start_ns - zero_ns;
}

void dc_clock_start(struct dc_clock *clock, uint64_t stamp)
{
    if (!clock || clock->is_started)
        return;
    clock->is_started = true;
    clock->origin = stamp;
    int64_t start_ns = DC_NO_TIME;
    if (!clock->leaders || leader_of(clock, clock->kind))
        start_ns = 0;
    else if (!is_all_of_its_log(clock))
        start_ns = lag_ns(leader_of(clock, DC_UTC_CLOCK), clock);
    clock->is_tied_to_log = start_ns != DC_NO_TIME;
    clock->is_whole_log = is_all_of_its_log(clock);
    clock->shift_ns = clock->placement ? shift_of(clock) : clock->is_tied_to_log ? start_ns : 0;
}

static void start_by_default(struct dc_clock *clock, uint64_t first_stamp)
{
    const struct dc_clock *leader = leader_of(clock, clock->kind);
    dc_clock_start(clock, leader && clock->kind != DC_OWN_TICKS ? leader->origin : first_stamp);
}

/* The fixed rates are spelled out, as dividing by a constant is several times faster. */
static int64_t length_ns(const struct dc_clock *clock, uint64_t ticks)
{
    if (clock->kind == DC_CHIP_TIMER)
        return dc_timer_ns(ticks);
    if (clock->kind == DC_UTC_CLOCK)
        return ticks < INT64_MAX / 1000 ? (int64_t)ticks * 1000 : DC_NO_TIME;
    return dc_ticks_ns(ticks, clock->ticks_per_second);
}

/* Stamps may wrap around at 64 bits. */
int64_t dc_clock_ns_between(const struct dc_clock *clock, uint64_t from, uint64_t to)
{
    if (to - from <= INT64_MAX)
        return length_ns(clock, to - from);
    int64_t behind = length_ns(clock, from - to);
    return behind == DC_NO_TIME ? DC_NO_TIME : -behind;
}

int64_t dc_clock_time_of(struct dc_clock *clock, uint64_t stamp)
{
    if (!clock)
        return DC_NO_TIME;
    if (!clock->is_started)
        start_by_default(clock, stamp);
    int64_t time_ns = dc_clock_ns_between(clock, clock->origin, stamp);
    if (time_ns == DC_NO_TIME)
        return DC_NO_TIME;
    dc_interval_cover(&clock->time_ns, time_ns);
    return __builtin_add_overflow(time_ns, clock->shift_ns, &time_ns) ? DC_NO_TIME : time_ns;
}

struct dc_interval dc_clock_range(const struct dc_clock *clock)
{
    struct dc_interval range = clock->time_ns;
    int64_t latest_ns = dc_clock_ns_between(clock, clock->origin, clock->latest_stamp);
    dc_interval_cover(&range, 0);
    if (clock->latest_stamp > clock->origin && latest_ns != DC_NO_TIME)
        dc_interval_cover(&range, latest_ns);
    return range;
}

static int64_t utc_us_of(const struct dc_clock *clock, uint64_t stamp)
{
    int64_t since_ns = dc_clock_ns_between(clock, clock->tied_stamp, stamp);
    bool is_known = clock->tied_utc_us != DC_NO_TIME && since_ns != DC_NO_TIME;
    return is_known ? clock->tied_utc_us + since_ns / 1000 : DC_NO_TIME;
}

/* Each time of day was taken some while after its stamp, so the earliest offer is the best. */
void dc_clock_tie(struct dc_clock *clock, uint64_t stamp, int64_t utc_us)
{
    if (clock && stamp > clock->latest_stamp)
        clock->latest_stamp = stamp;
    if (!clock || utc_us < DC_YEAR_2000_US || utc_us > DC_YEAR_2100_US)
        return;
    if (clock->tied_utc_us == DC_NO_TIME || utc_us < utc_us_of(clock, stamp)) {
        clock->tied_stamp = stamp;
        clock->tied_utc_us = utc_us;
    }
}

int64_t dc_clock_origin_utc_us(const struct dc_clock *clock)
{
    if (!clock->is_started)
        return DC_NO_TIME;
    if (clock->kind == DC_UTC_CLOCK)
        return (int64_t)clock->origin >= DC_YEAR_2000_US ? (int64_t)clock->origin : DC_NO_TIME;
    return utc_us_of(clock, clock->origin);
}

bool dc_clocks_lie_apart(const struct dc_clock_list *clocks)
{
    for (const struct dc_clock *clock = clocks->first; clock; clock = clock->next) {
        if (!clock->is_started || clock->is_tied_to_log)
            continue;
        int64_t apart_ns =
            clock->is_whole_log ? lag_ns(dc_readers_clock(clocks), clock) : INT64_MAX;
        if (apart_ns != DC_NO_TIME && llabs(apart_ns) > NEAR_NS)
            return true;
    }
    return false;
}

void dc_clocks_cover(const struct dc_clock_list *clocks, struct dc_interval *time_ns)
{
    for (const struct dc_clock *clock = clocks->first; clock; clock = clock->next) {
        if (!clock->is_started)
            continue;
        int64_t shift_ns =
            clock->is_whole_log ? lag_ns(dc_readers_clock(clocks), clock) : clock->shift_ns;
        struct dc_interval own =
            dc_interval_shifted(dc_clock_range(clock), shift_ns == DC_NO_TIME ? 0 : shift_ns);
        dc_interval_cover(time_ns, own.first);
        dc_interval_cover(time_ns, own.last);
    }
}

const struct dc_clock *dc_readers_clock(const struct dc_clock_list *clocks)
{
    const struct dc_clock *clock = clocks->first;
    while (clock && clock->leaders)
        clock = clock->next;
    return clock;
}

void dc_clocks_move(struct dc_clock_list *to, struct dc_clock_list *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    from->first = from->last = NULL;
}

void dc_clocks_free(struct dc_clock_list *clocks)
{
    for (struct dc_clock *clock; (clock = clocks->first);) {
        clocks->first = clock->next;
        free(clock);
    }
    clocks->last = NULL;
}
