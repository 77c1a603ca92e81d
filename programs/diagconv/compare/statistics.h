/* The statistics of the gate, as pure functions. */
#ifndef DC_STATISTICS_H
#define DC_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* The chance that a gate raises any false alarm, which all its tests share. */
#define DC_FALSE_ALARM_RATE 0.05

enum { DC_FEWEST_RUNS_TO_TEST = 3 };

/* What repeated runs say of one figure. With no run, all but the counts is NaN. */
struct dc_estimate {
    size_t runs, disturbed;
    bool lower_is_worse;
    /* These are of all runs. The last is the best of the worst few: of two runs, or of one in
     * seven. It is NaN for a single run. */
    double least, most, median, best, worst, worst_few;
    /* These leave the disturbed runs out. The deviations are NaN for a single run. */
    double worst_kept;
    double centre, deviation;         /* the mean and the standard deviation */
    double log_centre, log_deviation; /* the same of the logarithms, if all runs are above 0 */
};

/* These two sort the values. Only with `may_drop` does any run count as disturbed. */
struct dc_estimate dc_estimate_of(double *values, size_t count, bool lower_is_worse, bool may_drop);
double dc_median_of(double *values, size_t count);

/* How much worse one estimate is than another, and the noise around that. */
struct dc_shift {
    double size;
    double deviation; /* between the runs of one side, pooled over both */
    double error_per_deviation, degrees;
};

/* Differences are multiplied by `scale`. If that is 0, they are those of the logarithms. */
struct dc_shift dc_shift_between(const struct dc_estimate *a, const struct dc_estimate *b,
                                 double scale);
/* The two-sided p of Student's test. */
double dc_shift_p(struct dc_shift shift);
/* The chance that Student's t lies further from 0 than this, on either side. */
double dc_student_p(double t, double degrees);

/* Infinite from zero, and NaN if either is. */
double dc_percent_change(double from, double to);

#endif
