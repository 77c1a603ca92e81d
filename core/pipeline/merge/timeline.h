/* Puts the clocks of a run's logs on one timeline.
 *
 * Each clock's origin is placed on the best scale that it can reach: UTC, if it is a time of day or
 * is tied to one; else the chip's timer, if it is that; else nothing but its own. A timer that has
 * no tie borrows that of the timer nearest to it, as they are of one boot. Logs on one scale are
 * tied together, and the run's time counts from the earliest origin among them.
 *
 * For example, one capture starts at 100.0 s of the timer. Another log has stamps from 100.3 s of
 * the timer, and says that 101 s was 12:00:01. A third starts at 12:00:02. All three are then on
 * UTC, and start at 0, 0.3 and 2 s. Without the second, nothing would tie the other two. */
#ifndef DC_TIMELINE_H
#define DC_TIMELINE_H

#include "model.h"
#include "seam.h"

struct dc_timed_log {
    const struct dc_log_file *file; /* its first */
    const char *name;
    const struct dc_offset *offset; /* or NULL */
    struct dc_clock_list clocks;    /* of its survey; they get their shifts here */
    struct dc_interval time_ns;     /* from its own start, and once it is placed from the run's */
    struct dc_model *survey;        /* NULL unless it has shown a table that no earlier log has */
    int64_t rank_ns;                /* by which the logs are sorted */

    enum dc_scale { DC_NO_SCALE, DC_OWN_SCALE, DC_TIMER_SCALE, DC_UTC_SCALE } scale;
    int64_t origin_ns; /* on that scale */
    int64_t start_ns;  /* on the run's clock */
    bool is_placed, has_untied_clock;
    bool is_untimed; /* its stamps give no time_s */
};

/* Fills in the second half of each log. Returns the time of day at the run's time 0, in
 * nanoseconds, or DC_NO_TIME. Fails if some logs are tied neither by a clock nor by an offset. */
int64_t dc_timeline_place(struct dc_timed_log *first, size_t count, struct dc_error *error);
bool dc_timed_log_has_timer(const struct dc_timed_log *log);
/* What the log's place is taken from, in words. */
const char *dc_timed_log_clock_name(const struct dc_timed_log *log);

#endif
