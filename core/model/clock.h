/* Clocks: the one place where a stamp becomes a time_s.
 *
 * A clock has a rate and an origin, which is the stamp whose time is 0. A capture whose
 * first sample starts at tick 38,400,000 of the 19.2 MHz timer has that origin, so that tick
 * 48,000,000 is 0.5 s. The clock remembers its origin and its tie to UTC, which is what it takes to
 * line one capture up with another.
 *
 * A log has one time_s, which counts from its first record. So a clock of a decoder or an analysis
 * that is tied to UTC is shifted to its place among the records. If the log holds nothing but that
 * one clock's records, the clock keeps its own start. */
#ifndef DC_CLOCK_H
#define DC_CLOCK_H

#include "error.h"
#include "interval.h"

#define DC_DAY_US (86400 * 1000000LL)
/* Ties of one boot differ only by how late their packets were stamped, and by drift. */
#define DC_ONE_BOOT_NS 1000000000LL
/* A time of day before this is that of a device that has not learned the time. */
#define DC_GPS_EPOCH_US (3657 * DC_DAY_US) /* the time of a stamp of 0 */
#define DC_YEAR_2000_US (10957 * DC_DAY_US)
#define DC_YEAR_2100_US (47482 * DC_DAY_US)

struct dc_clock {
    enum dc_clock_kind kind;
    uint32_t ticks_per_second;
    bool is_started;
    uint64_t origin;
    struct dc_interval time_ns;           /* from the origin, of the stamps that it has converted */
    int64_t shift_ns;                     /* the time_s of the origin */
    bool is_tied_to_log;                  /* so that its time_s is that of the log's records */
    bool is_whole_log;                    /* the log holds nothing but this clock's records */
    const struct dc_placement *placement; /* that gives the shift, or NULL */

    /* The stamp that was followed most closely by a time of day, and that time or DC_NO_TIME. */
    uint64_t tied_stamp;
    int64_t tied_utc_us;
    uint64_t latest_stamp; /* of those that were offered for a tie */

    /* If this clock is not given an origin, it takes that of the first of these of its kind. */
    const struct dc_clock_list *leaders;
    const struct dc_clock *eldest; /* the first clock of its stage */
    struct dc_clock *next;
};

/* In the order of opening. */
struct dc_clock_list {
    struct dc_clock *first, *last;
    const struct dc_placement *placement; /* for the clocks that are opened here, or NULL */
    bool has_several_codes; /* of a reader's: its stamped records are not all of one code */
};

/* Where a log lies in a merged run. A clock takes the shift that it had in the log's survey. */
struct dc_placement {
    const struct dc_clock_list *surveyed;
    int64_t start_ns; /* the shift of times that have no clock there */
    bool believes_no_stamp;
};

/* The rate is needed for DC_OWN_TICKS only. `leaders` may be NULL. Returns NULL on failure. */
struct dc_clock *dc_clock_open(struct dc_clock_list *clocks, struct dc_error *error,
                               enum dc_clock_kind kind, uint32_t ticks_per_second,
                               const struct dc_clock_list *leaders);
/* These three are calls of plugin.h. They take NULL for a clock that failed to open. */
void dc_clock_start(struct dc_clock *clock, uint64_t stamp);
int64_t dc_clock_time_of(struct dc_clock *clock, uint64_t stamp);
void dc_clock_tie(struct dc_clock *clock, uint64_t stamp, int64_t utc_us);

/* Negative if `to` is the earlier one, and DC_NO_TIME if it is too long. */
int64_t dc_clock_ns_between(const struct dc_clock *clock, uint64_t from, uint64_t to);
/* The times from its origin that it is known to have reached. */
struct dc_interval dc_clock_range(const struct dc_clock *clock);
/* True if some of them count time_s from another moment than the rest. */
bool dc_clocks_lie_apart(const struct dc_clock_list *clocks);
/* Widens the time of a log's records by all that its clocks have reached. */
void dc_clocks_cover(const struct dc_clock_list *clocks, struct dc_interval *time_ns);
/* The time of day at which a chip's timer was 0, by its own tie, or DC_NO_TIME. */
int64_t dc_clock_boot_ns(const struct dc_clock *clock);
/* The time of day at the clock's origin, or DC_NO_TIME if nothing ties it to UTC. */
int64_t dc_clock_origin_utc_us(const struct dc_clock *clock);

/* The first clock that a reader has opened, or NULL. */
const struct dc_clock *dc_readers_clock(const struct dc_clock_list *clocks);
/* Appends all clocks of `from` to `to`. */
void dc_clocks_move(struct dc_clock_list *to, struct dc_clock_list *from);
void dc_clocks_free(struct dc_clock_list *clocks);

#endif
