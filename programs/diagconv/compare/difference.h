/* How one figure differs from side A to side B, and whether that is more than noise. */
#ifndef DC_DIFFERENCE_H
#define DC_DIFFERENCE_H

#include "check.h"

enum { DC_SIDE_A, DC_SIDE_B };
enum { DC_FEWEST_RUNS_TO_TEST = 3 };

enum dc_noise {
    DC_NOISE_NOT_JUDGED, /* there are too few runs to tell */
    DC_NOISE_IS_ABSENT,  /* the figure does not vary */
    DC_NOISE_IS_TESTED,
};

struct dc_difference {
    struct dc_quantity of;
    struct dc_estimate a, b;
    double percent; /* infinite from zero; NaN unless both sides have the figure */
    enum dc_noise noise;
    double p;        /* that noise alone gives such a difference; NaN unless it is tested */
    bool lies_apart; /* by more than the limit in all runs, or far in too many for chance */
};

/* With `may_take_median`, a mean that is noisy gives way to the median of each run. */
struct dc_difference dc_difference_of(const struct dc_study *study, size_t subject,
                                      struct dc_quantity quantity, bool may_take_median);
/* Of all figures that the check's limit holds for, this gives one that breaks it, or else the one
 * that best shows how the judged measure changed. `check_count` checks share the false alarms. */
struct dc_difference dc_deciding_difference(const struct dc_study *study,
                                            const struct dc_check *check, size_t check_count,
                                            bool *breaks_limit);
/* False if there is none, or if the test puts it down to noise. */
bool dc_is_real(const struct dc_difference *difference);
/* The standard deviation between the runs, in percent of their centre. NaN where that means
 * nothing: for a level in dB, and for runs on both sides of zero. */
double dc_spread_percent(const struct dc_estimate *estimate, const char *unit);
/* The spread, in percent, up to which the mean of this quantity is not taken for noisy. */
double dc_quiet_percent(const struct dc_quantity *quantity);

#endif
