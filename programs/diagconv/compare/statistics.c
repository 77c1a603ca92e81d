#include "statistics.h"

#include "ranks.h"

#include <math.h>
#include <stdlib.h>

/* A run that the machine disturbed should neither hide a change nor feign one. It is this many
 * percent worse than the median, and this many times as far from that as the best run is. Only one
 * run in five can be so, or else just one. */
enum { DISTURBED_PERCENT = 15, DISTURBED_FACTOR = 3, DISTURBED_ONE_IN = 5 };
enum { FEW_ONE_IN = 7 };

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

double dc_median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    const struct dc_middle_ranks ranks = dc_middle_ranks(count);
    return count ? (values[ranks.low - 1] + values[ranks.high - 1]) / 2 : NAN;
}

static bool is_disturbed(const struct dc_estimate *estimate, double value)
{
    double distance = fabs(value - estimate->median);
    return estimate->least > 0 && distance > estimate->median * DISTURBED_PERCENT / 100 &&
           distance > DISTURBED_FACTOR * fabs(estimate->median - estimate->best);
}

/* By Welford's method, in which equal values give exactly that value. */
static void find_moments(const double *values, size_t count, bool takes_logarithms, double *mean,
                         double *deviation)
{
    double squares = 0;
    *mean = 0;
    for (size_t index = 0; index < count; index++) {
        double value = takes_logarithms ? log(values[index]) : values[index];
        double step = value - *mean;
        *mean += step / (double)(index + 1);
        squares += step * (value - *mean);
    }
    *deviation = count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
}

struct dc_estimate dc_estimate_of(double *values, size_t count, bool lower_is_worse, bool may_drop)
{
    struct dc_estimate estimate = {count, 0,   lower_is_worse,
                                   NAN,   NAN, dc_median_of(values, count),
                                   NAN,   NAN, NAN,
                                   NAN,   NAN, NAN,
                                   NAN,   NAN};
    if (!count)
        return estimate;
    const double *worst = lower_is_worse ? values : values + count - 1;
    ptrdiff_t to_better = lower_is_worse ? 1 : -1;
    estimate.least = values[0];
    estimate.most = values[count - 1];
    estimate.best = lower_is_worse ? estimate.most : estimate.least;
    estimate.worst = *worst;
    if (count > 1)
        estimate.worst_few =
            worst[to_better * (ptrdiff_t)(count < FEW_ONE_IN ? 1 : count / FEW_ONE_IN)];
    for (; may_drop && is_disturbed(&estimate, *worst); worst += to_better)
        may_drop = ++estimate.disturbed < count / DISTURBED_ONE_IN;
    estimate.worst_kept = *worst;
    const double *kept = lower_is_worse ? worst : values;
    count -= estimate.disturbed;
    find_moments(kept, count, false, &estimate.centre, &estimate.deviation);
    if (estimate.least > 0)
        find_moments(kept, count, true, &estimate.log_centre, &estimate.log_deviation);
    return estimate;
}

/* The regularised incomplete beta function, by its continued fraction
 *
 *     x^a (1-x)^b / (a B(a,b))  /  (1 + d1 / (1 + d2 / (1 + ...)))
 *
 * which is summed from a depth that is ample for any number of runs. It converges quickly for x
 * below the mean of the distribution. */
static double beta_below_mean(double x, double a, double b)
{
    enum { DEPTH = 100 };
    double fraction = 1;
    for (int m = DEPTH; m >= 0; m--) {
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
        if (m)
            fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / a / fraction;
}

double dc_student_p(double t, double degrees)
{
    double x = degrees / (degrees + t * t);
    double a = degrees / 2;
    double b = 0.5;
    return x < (a + 1) / (a + b + 2) ? beta_below_mean(x, a, b) : 1 - beta_below_mean(1 - x, b, a);
}

static double squares_of(const struct dc_estimate *estimate, double scale)
{
    double deviation = scale > 0 ? scale * estimate->deviation : estimate->log_deviation;
    size_t degrees = estimate->runs - estimate->disturbed - 1;
    return degrees ? deviation * deviation * (double)degrees : 0;
}

struct dc_shift dc_shift_between(const struct dc_estimate *a, const struct dc_estimate *b,
                                 double scale)
{
    double in_a = (double)(a->runs - a->disturbed);
    double in_b = (double)(b->runs - b->disturbed);
    double rise = scale > 0 ? scale * (b->centre - a->centre) : b->log_centre - a->log_centre;
    double degrees = in_a + in_b - 2;
    return (struct dc_shift){a->lower_is_worse ? -rise : rise,
                             sqrt((squares_of(a, scale) + squares_of(b, scale)) / degrees),
                             sqrt(1 / in_a + 1 / in_b), degrees};
}

double dc_shift_p(struct dc_shift shift)
{
    if (!(shift.deviation > 0))
        return !(fabs(shift.size) > 0);
    return dc_student_p(shift.size / shift.deviation / shift.error_per_deviation, shift.degrees);
}

double dc_percent_change(double from, double to)
{
    if (isnan(from) || isnan(to))
        return NAN;
    if (from == to)
        return 0;
    return from == 0 ? copysign(INFINITY, to) : 100 * (to - from) / fabs(from);
}
