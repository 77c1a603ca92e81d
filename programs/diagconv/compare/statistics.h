/* The statistics of the gate, as pure functions. */
#ifndef DC_STATISTICS_H
#define DC_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* The chance that a gate raises any false alarm, which all its tests share. */
#define DC_FALSE_ALARM_RATE 0.05

/* What repeated runs say of one figure. With no run, all but the count and the sum is NaN. */
struct dc_estimate {
    size_t runs;
    double centre; /* the mean; from 7 runs on, without the highest and the lowest fifth */
    double least, most;
    /* The standard deviation between runs, in which a run that the centre leaves out counts as the
     * nearest one that it keeps. NaN for a single run. */
    double deviation;
    double variance; /* of the centre; likewise */
    double degrees;  /* of freedom of that variance */
    double sum, median;
};

/* These two sort the values. */
struct dc_estimate dc_estimate_of(double *values, size_t count);
double dc_median_of(double *values, size_t count);

/* The chance that Student's t lies further from 0 than this, on either side. */
double dc_student_p(double t, double degrees);
/* The two-sided p of Welch's test, in Yuen's form where runs were trimmed. Needs 2 runs a side. */
double dc_welch_p(const struct dc_estimate *a, const struct dc_estimate *b);
/* The same if one side has too few runs to show its noise, and is taken to have the other's. */
double dc_borrowed_p(const struct dc_estimate *many, const struct dc_estimate *few);

/* True if `in_b` of B's runs and only `in_a` of A's show something, and chance would hardly share
 * those out so unevenly. This is Fisher's exact test, one-sided. In its milder mid-p form, the
 * split that was seen counts half. */
bool dc_is_commoner_in_b(size_t in_a, size_t runs_of_a, size_t in_b, size_t runs_of_b,
                         bool is_mid_p);

/* Infinite from zero, and NaN if either is. */
double dc_percent_change(double from, double to);

#endif
