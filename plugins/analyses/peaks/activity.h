/* What went on in a stretch of time: the core's totals, and the shares of threads and events. */
#ifndef ACTIVITY_H
#define ACTIVITY_H

#include "figures.h"
#include "shares.h"

enum log_kind { TLP, MARKERS, LOG_KINDS };

struct activity {
    struct dc_interval time_ns;
    struct totals totals;
    struct dc_map shares[LOG_KINDS]; /* of struct share */
    double seen_ns[LOG_KINDS];       /* the time awake that the shares are of */
};

/* Adds `later` to `activity`, and leaves `later` empty. */
void activity_absorb(struct dc_host *host, struct activity *activity, struct activity *later);
void activity_scale(struct activity *activity, double factor);
void activity_clear(struct activity *activity);

/* What the thread and event of `like` had for each nanosecond awake. */
double rate_in(const struct activity *activity, enum log_kind kind, const struct share *like,
               enum measure measure);

#endif
