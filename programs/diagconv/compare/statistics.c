#include "statistics.h"

#include "ranks.h"

#include <math.h>
#include <stdlib.h>

/* One run that the machine disturbed should neither hide a change nor feign one. But with fewer
 * runs than this, trimming costs more than it gains. */
enum { FEWEST_TO_TRIM = 7, TRIMMED_ONE_IN = 5 };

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

/* The squared distances from their mean, of the values once they are held within low..high. */
static double squares_within(const double *values, size_t count, double low, double high)
{
    double mean = 0;
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        double value = fmin(fmax(values[index], low), high);
        double step = value - mean;
        mean += step / (double)(index + 1);
        squares += step * (value - mean);
    }
    return squares;
}

struct dc_estimate dc_estimate_of(double *values, size_t count)
{
    struct dc_estimate estimate = {count, NAN, NAN, NAN, NAN, NAN, NAN};
    estimate.median = dc_median_of(values, count);
    if (!count)
        return estimate;
    size_t first = count < FEWEST_TO_TRIM ? 0 : count / TRIMMED_ONE_IN;
    size_t last = count - 1 - first;
    double kept = (double)(last - first + 1);
    double excess = 0; /* summed from the least, so that equal values give exactly that value */
    for (size_t index = first; index <= last; index++)
        excess += values[index] - values[first];
    estimate.centre = values[first] + excess / kept;
    for (size_t index = 0; index < count; index++)
        estimate.sum += values[index];
    estimate.least = values[0];
    estimate.most = values[count - 1];
    if (count > 1) {
        double squares = squares_within(values, count, values[first], values[last]);
        estimate.degrees = kept - 1;
        estimate.deviation = sqrt(squares / (double)(count - 1));
        estimate.variance = squares / (kept * (kept - 1));
    }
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

double dc_welch_p(const struct dc_estimate *a, const struct dc_estimate *b)
{
    double variance = a->variance + b->variance;
    if (variance <= 0)
        return a->centre == b->centre;
    double share_of_a = a->variance / variance;
    double share_of_b = b->variance / variance;
    double degrees =
        1 / (share_of_a * share_of_a / a->degrees + share_of_b * share_of_b / b->degrees);
    return dc_student_p((b->centre - a->centre) / sqrt(variance), degrees);
}

double dc_borrowed_p(const struct dc_estimate *many, const struct dc_estimate *few)
{
    double variance = many->variance * (1 + (many->degrees + 1) / (double)few->runs);
    if (variance <= 0)
        return many->centre == few->centre;
    return dc_student_p((few->centre - many->centre) / sqrt(variance), many->degrees);
}

static double log_of_choices(size_t among, size_t chosen)
{
    return lgamma((double)among + 1) - lgamma((double)chosen + 1) -
           lgamma((double)(among - chosen) + 1);
}

bool dc_is_commoner_in_b(size_t in_a, size_t runs_of_a, size_t in_b, size_t runs_of_b,
                         bool is_mid_p)
{
    double all = log_of_choices(runs_of_a + runs_of_b, in_a + in_b);
    double p = 0;
    for (size_t moved = 0; moved <= in_a && in_b + moved <= runs_of_b; moved++)
        p += exp(log_of_choices(runs_of_a, in_a - moved) + log_of_choices(runs_of_b, in_b + moved) -
                 all) /
             (is_mid_p && !moved ? 2 : 1);
    return p <= DC_FALSE_ALARM_RATE * (1 + 1e-9);
}

double dc_percent_change(double from, double to)
{
    if (isnan(from) || isnan(to))
        return NAN;
    if (from == to)
        return 0;
    return from == 0 ? copysign(INFINITY, to) : 100 * (to - from) / fabs(from);
}
