#include "timeline.h"

#include "number.h"
#include "path.h"

#include <stdlib.h>

enum { MOST_LOGS_NAMED = 6 };

struct logs {
    struct dc_timed_log *first, *end;
};

#define EACH_CLOCK(clock, log)                                                                     \
    for (struct dc_clock * (clock) = (log)->clocks.first; (clock); (clock) = (clock)->next)

static uint64_t ticks_apart(const struct dc_clock *tied, uint64_t stamp)
{
    if (stamp < tied->origin)
        return tied->origin - stamp;
    return stamp > tied->latest_stamp ? stamp - tied->latest_stamp : 0;
}

/* All timers of one boot get the same answer, so that they stay exact among themselves. */
static int64_t boot_ns_of(struct logs logs, const struct dc_clock *timer)
{
    const struct dc_clock *nearest = dc_clock_boot_ns(timer) == DC_NO_TIME ? NULL : timer;
    for (const struct dc_timed_log *log = logs.first; log < logs.end && nearest != timer; log++) {
        EACH_CLOCK(clock, log)
        {
            if (dc_clock_boot_ns(clock) != DC_NO_TIME &&
                (!nearest ||
                 ticks_apart(clock, timer->origin) < ticks_apart(nearest, timer->origin)))
                nearest = clock;
        }
    }
    int64_t boot_ns = nearest ? dc_clock_boot_ns(nearest) : DC_NO_TIME;
    for (const struct dc_timed_log *log = logs.first; nearest && log < logs.end; log++) {
        EACH_CLOCK(clock, log)
        {
            int64_t other = dc_clock_boot_ns(clock);
            if (other != DC_NO_TIME && other < boot_ns &&
                dc_clock_boot_ns(nearest) - other < DC_ONE_BOOT_NS)
                boot_ns = other;
        }
    }
    return boot_ns;
}

struct position {
    enum dc_scale scale;
    int64_t ns;
};

/* A reader that opens another clock, as after a reboot, lets its time run on from the first. */
static const struct dc_clock *deciding_clock(const struct dc_timed_log *log,
                                             const struct dc_clock *own)
{
    EACH_CLOCK(clock, log)
    {
        if (!own->leaders && !clock->leaders && clock->is_started && clock->kind == own->kind)
            return clock;
    }
    return own;
}

static struct position position_of(struct logs logs, const struct dc_timed_log *log,
                                   const struct dc_clock *clock)
{
    clock = deciding_clock(log, clock);
    int64_t origin_ns = dc_clock_ns_between(clock, 0, clock->origin);
    if (!clock->is_started)
        return (struct position){DC_NO_SCALE};
    if (clock->kind == DC_CHIP_TIMER && origin_ns != DC_NO_TIME) {
        int64_t boot_ns = boot_ns_of(logs, clock);
        return boot_ns == DC_NO_TIME ? (struct position){DC_TIMER_SCALE, origin_ns}
                                     : (struct position){DC_UTC_SCALE, boot_ns + origin_ns};
    }
    int64_t utc_us = dc_clock_origin_utc_us(clock);
    if (utc_us >= DC_YEAR_2000_US && utc_us <= DC_YEAR_2100_US)
        return (struct position){DC_UTC_SCALE, utc_us * 1000};
    return (struct position){DC_OWN_SCALE};
}

/* Finds the log's scale and origin, and shifts its clocks as if the run were this log alone. */
static void place_clocks(struct logs logs, struct dc_timed_log *log)
{
    log->scale = log->time_ns.first <= log->time_ns.last ? DC_OWN_SCALE : DC_NO_SCALE;
    EACH_CLOCK(clock, log)
    {
        struct position position = position_of(logs, log, clock);
        if (position.scale > log->scale ||
            (position.scale == log->scale && position.ns < log->origin_ns)) {
            log->scale = position.scale;
            log->origin_ns = position.ns;
        }
    }
    /* A log of one run of markers starts with them, as it does alone. Its packets may be late. */
    EACH_CLOCK(clock, log)
    {
        struct position position = position_of(logs, log, clock);
        if (clock->is_whole_log && !(clock->next && clock->next->leaders) &&
            position.scale == log->scale)
            log->origin_ns = position.ns;
    }
    size_t own_clocks = 0;
    log->time_ns = log->clocks.first ? DC_NO_INTERVAL : log->time_ns;
    EACH_CLOCK(clock, log)
    {
        struct position position = position_of(logs, log, clock);
        if (!position.scale)
            continue;
        clock->shift_ns = position.scale == log->scale ? position.ns - log->origin_ns : 0;
        own_clocks += position.scale == DC_OWN_SCALE && deciding_clock(log, clock) == clock;
        log->has_untied_clock |= position.scale != log->scale || own_clocks > 1;
        dc_interval_unite(&log->time_ns,
                          dc_interval_shifted(dc_clock_range(clock), clock->shift_ns));
    }
}

static void start_at(struct dc_timed_log *log, int64_t start_ns)
{
    EACH_CLOCK(clock, log)
    clock->shift_ns += start_ns;
    log->start_ns = start_ns;
    log->time_ns = dc_interval_shifted(log->time_ns, start_ns);
    log->is_placed = true;
}

static bool are_tied(const struct dc_timed_log *a, const struct dc_timed_log *b)
{
    return a == b || (a->scale == b->scale && a->scale > DC_OWN_SCALE);
}

static bool has_only_packet_stamps(const struct dc_timed_log *log)
{
    bool has_other = false;
    EACH_CLOCK(clock, log)
    has_other |= clock->is_started && (clock->leaders || clock->kind != DC_UTC_CLOCK);
    return log->clocks.first && !has_other;
}

static bool lacks_markers(const struct dc_timed_log *log)
{
    const struct dc_side *start = &log->file->head.after;
    return start->records && start->numbered_records == start->records &&
           has_only_packet_stamps(log);
}

/* Two kinds of log go without time_s rather than have the run refused. One is a part from before
 * the device learned the time, whose stamps would give none within its whole log either. The other
 * is a marker log with names but no markers, which has nothing to line up. */
static bool must_go_untimed(struct logs logs, const struct dc_timed_log *log)
{
    if (log->offset || !has_only_packet_stamps(log) ||
        (log->scale == DC_UTC_SCALE && !lacks_markers(log)))
        return false;
    bool is_tied = false;
    bool has_dated_part = false;
    for (const struct dc_timed_log *other = logs.first; other < logs.end; other++) {
        is_tied |= are_tied(log, other) && !lacks_markers(other);
        has_dated_part |= other->scale == DC_UTC_SCALE && other->file->series == log->file->series;
    }
    return lacks_markers(log) ? !is_tied && logs.end - logs.first > 1 : has_dated_part;
}

/* The earliest of the logs that wait for a place, if they are all tied together. Else NULL. */
static const struct dc_timed_log *only_anchor(struct logs logs)
{
    const struct dc_timed_log *earliest = NULL;
    for (const struct dc_timed_log *log = logs.first; log < logs.end; log++) {
        if (log->is_placed)
            continue;
        if (earliest && !are_tied(log, earliest))
            return NULL;
        earliest = !earliest || log->origin_ns < earliest->origin_ns ? log : earliest;
    }
    return earliest;
}

/* Places all that wait and are tied to `leader`, given where that starts. */
static void follow(struct logs logs, const struct dc_timed_log *leader, int64_t start_ns)
{
    for (struct dc_timed_log *log = logs.first; log < logs.end; log++) {
        if (!log->is_placed && are_tied(log, leader))
            start_at(log, start_ns + (log->origin_ns - leader->origin_ns));
    }
}

static struct dc_path range_in_words(const struct dc_timed_log *log)
{
    int64_t length_ns = log->time_ns.last - log->time_ns.first;
    if (log->scale == DC_UTC_SCALE) {
        char first[DC_NUMBER_BYTES + 1];
        char last[DC_NUMBER_BYTES + 1];
        *dc_put_utc(first, log->origin_ns / 1000) = '\0';
        *dc_put_utc(last, (log->origin_ns + length_ns) / 1000) = '\0';
        return dc_path("%s to %s", first, last);
    }
    return dc_path("%.3f to %.3f s of %s", (double)log->origin_ns / 1e9,
                   (double)(log->origin_ns + length_ns) / 1e9,
                   log->scale == DC_TIMER_SCALE ? "the chip's timer" : "its own clock");
}

static void refuse(struct logs logs, struct dc_error *error)
{
    struct dc_path ranges = {""};
    const char *example = NULL;
    size_t count = 0;
    for (const struct dc_timed_log *log = logs.first; log < logs.end; log++) {
        if (log->is_placed)
            continue;
        if (count++ < MOST_LOGS_NAMED)
            ranges = dc_path("%s%s%s runs from %s", ranges.text, example ? "; " : "", log->name,
                             range_in_words(log).text);
        example = log->name;
    }
    if (example)
        dc_fail(error,
                "no clock ties these logs together, so say where they start, as in --offset "
                "%s=2.5: %s%s",
                example, ranges.text, count > MOST_LOGS_NAMED ? "; and more" : "");
}

int64_t dc_timeline_place(struct dc_timed_log *first, size_t count, struct dc_error *error)
{
    const struct logs logs = {first, first + count};
    for (struct dc_timed_log *log = first; log < logs.end; log++)
        place_clocks(logs, log);
    for (struct dc_timed_log *log = first; log < logs.end; log++) {
        log->is_untimed = must_go_untimed(logs, log);
        if (log->is_untimed) {
            log->scale = DC_NO_SCALE;
            log->time_ns = DC_NO_INTERVAL;
        }
        if (log->offset || !log->scale)
            start_at(log, log->offset ? log->offset->start_ns : 0);
    }
    /* An offset moves its log alone, unless it is needed to tie the others. */
    for (const struct dc_timed_log *log = first; log < logs.end && !only_anchor(logs); log++) {
        if (log->offset)
            follow(logs, log, log->offset->start_ns);
    }
    const struct dc_timed_log *anchor = only_anchor(logs);
    if (anchor)
        follow(logs, anchor, 0);
    refuse(logs, error);

    const struct dc_timed_log *dated = anchor && anchor->scale == DC_UTC_SCALE ? anchor : NULL;
    for (const struct dc_timed_log *log = first; log < logs.end && !dated; log++)
        dated = log->scale == DC_UTC_SCALE ? log : NULL;
    return dated ? dated->origin_ns - dated->start_ns : DC_NO_TIME;
}

bool dc_timed_log_has_timer(const struct dc_timed_log *log)
{
    const struct dc_clock *clock = log->clocks.first;
    while (clock && !(clock->kind == DC_CHIP_TIMER && clock->is_started))
        clock = clock->next;
    return clock != NULL;
}

const char *dc_timed_log_clock_name(const struct dc_timed_log *log)
{
    if (log->offset)
        return "--offset";
    if (log->scale == DC_UTC_SCALE)
        return dc_timed_log_has_timer(log) ? "19.2 MHz timer, tied to UTC" : "UTC";
    if (log->scale == DC_TIMER_SCALE)
        return "19.2 MHz timer";
    return log->scale ? "its own" : "none";
}
