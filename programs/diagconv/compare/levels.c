/* Every build starts as a stretch of its own. Then, again and again:
 *
 *  1. The two neighbouring stretches that differ least are joined, unless Student's t test says
 * that they differ by more than noise. The noise is the scatter of the builds within all stretches
 * so far, and the test is corrected for every place in every series where a step could have been.
 *  2. Once all neighbours differ, a stretch of a single build is odd, and is set aside.
 *
 *     473 474 | 900 | 473 | 641 640 641       after joining
 *     473 474 | 473 | 641 640 641             900 is the further from both its neighbours
 *     473 474 473 | 641 640 641               two levels, so one step
 *
 * The test is on logarithms, as noise grows with the figure. */
#include "levels.h"

#include "amount.h"

#include <math.h>
#include <stdlib.h>

/* A few builds say little about their noise, so their repeated runs help to estimate it. But a
 * machine also changes from day to day, which runs do not show. So they help only where the builds
 * vary little more than their runs explain, and only for a step larger than such a change would be.
 */
enum { MOST_EXCESS_OF_BUILDS = 4, BEYOND_DRIFT_PERCENT = 12 };
enum { NONE = -1 };

struct stretch {
    size_t first, last; /* builds */
    double count, mean;
};

struct finder {
    struct dc_level_search search;
    bool is_logarithmic;
    struct stretch *stretches;
    size_t count, build_count;
    double squares, degrees;          /* of the builds around the means of their stretches */
    double run_variance, run_degrees; /* of a build's figure, as its repeated runs give it */
};

static double figure_of(const struct finder *self, size_t stretch)
{
    return self->is_logarithmic ? exp(self->stretches[stretch].mean)
                                : self->stretches[stretch].mean;
}

/* What joining a stretch to the one before it would add to the squares. */
static double cost_of_joining(const struct finder *self, size_t later)
{
    const struct stretch *a = &self->stretches[later - 1];
    const struct stretch *b = &self->stretches[later];
    return (b->mean - a->mean) * (b->mean - a->mean) * a->count * b->count / (a->count + b->count);
}

static double step_percent(const struct finder *self, size_t later)
{
    return fabs(dc_percent_change_in(self->search.is_in_decibels ? "dB" : "",
                                     figure_of(self, later - 1), figure_of(self, later)));
}

static bool is_more_than_noise(const struct finder *self, size_t later)
{
    if (self->degrees == 0)
        return false;
    double cost = cost_of_joining(self, later);
    double variance = self->squares / self->degrees;
    double degrees = self->degrees;
    if (self->run_degrees > 0 && step_percent(self, later) > BEYOND_DRIFT_PERCENT &&
        variance <= MOST_EXCESS_OF_BUILDS * self->run_variance) {
        degrees += self->run_degrees;
    }
    variance = fmax(variance, self->run_variance);
    /* Each build may begin a step, or be odd. And each further stretch takes some of the noise out
     * of the scatter. */
    double tests = 2 * (double)(self->search.series_count * self->build_count * (self->count - 1));
    return cost > 0 && (variance == 0 || dc_student_p(sqrt(cost / variance), degrees) * tests <=
                                             DC_FALSE_ALARM_RATE);
}

static long stretch_to_join(const struct finder *self)
{
    long cheapest = NONE;
    for (size_t later = 1; later < self->count; later++) {
        if (cheapest == NONE ||
            cost_of_joining(self, later) < cost_of_joining(self, (size_t)cheapest))
            cheapest = (long)later;
    }
    if (cheapest == NONE || !is_more_than_noise(self, (size_t)cheapest))
        return cheapest;
    for (size_t later = 1; later < self->count; later++) {
        if (step_percent(self, later) < self->search.least_percent)
            return (long)later;
    }
    return NONE;
}

static void remove_stretch(struct finder *self, size_t index)
{
    memmove(self->stretches + index, self->stretches + index + 1,
            (--self->count - index) * sizeof *self->stretches);
}

static void join(struct finder *self, size_t later)
{
    struct stretch *a = &self->stretches[later - 1];
    const struct stretch *b = &self->stretches[later];
    self->squares += cost_of_joining(self, later);
    self->degrees++;
    a->mean += (b->mean - a->mean) * b->count / (a->count + b->count);
    a->count += b->count;
    a->last = b->last;
    remove_stretch(self, later);
}

/* How far a single build sticks out; 0 for one that lies between its neighbours, and negative for
 * a stretch that stays. A disturbance makes a build worse, so a first build that is better than all
 * that follows is the level before a step. */
static double oddness(const struct finder *self, size_t index)
{
    const struct stretch *own = &self->stretches[index];
    if (own->count > 1 || self->count == 1)
        return -1;
    double above_earlier = index ? own->mean - own[-1].mean : NAN;
    double above_later = index + 1 < self->count ? own->mean - own[1].mean : NAN;
    if (index == 0 && self->search.worse &&
        (above_later < 0) == (self->search.worse == DC_HIGHER_IS_WORSE))
        return -1;
    return above_earlier * above_later > 0 ? fmin(fabs(above_earlier), fabs(above_later)) : 0;
}

static long oddest_stretch(const struct finder *self)
{
    long oddest = NONE;
    double most = 0;
    for (size_t index = 0; index < self->count; index++) {
        if (oddness(self, index) >= most) {
            most = oddness(self, index);
            oddest = (long)index;
        }
    }
    return oddest;
}

static void start(struct finder *self, const struct dc_estimate *builds, size_t count)
{
    double repeated_builds = 0;
    for (size_t build = 0; build < count; build++)
        self->is_logarithmic &= !builds[build].runs || builds[build].centre > 0;
    for (size_t build = 0; build < count; build++) {
        double centre = builds[build].centre;
        if (builds[build].runs)
            self->stretches[self->count++] =
                (struct stretch){build, build, 1, self->is_logarithmic ? log(centre) : centre};
        double kept = (double)(builds[build].runs - builds[build].disturbed);
        if (kept > 1) {
            double deviation = builds[build].deviation / (self->is_logarithmic ? centre : 1);
            self->run_variance += deviation * deviation / kept;
            self->run_degrees += kept - 1;
            repeated_builds++;
        }
    }
    self->run_variance /= fmax(repeated_builds, 1);
    self->build_count = self->count;
}

/* `levels` has the figure of each build that takes part, and NaN for the others. */
static void put_median(double *levels, double *scratch, const struct stretch *stretch)
{
    size_t count = 0;
    for (size_t build = stretch->first; build <= stretch->last; build++) {
        if (!isnan(levels[build]))
            scratch[count++] = levels[build];
    }
    double median = dc_median_of(scratch, count);
    for (size_t build = stretch->first; build <= stretch->last; build++)
        levels[build] = isnan(levels[build]) ? NAN : median;
}

void dc_find_levels(double *levels, struct dc_error *error, const struct dc_estimate *builds,
                    size_t count, struct dc_level_search search)
{
    struct finder self = {search, !search.is_in_decibels,
                          dc_allocate(error, count * sizeof *self.stretches)};
    double *scratch = dc_allocate(error, count * sizeof *scratch);
    for (size_t build = 0; build < count; build++)
        levels[build] = builds[build].centre;
    if (self.stretches && scratch)
        start(&self, builds, count);
    for (long index = 0; self.count && index != NONE;) {
        if ((index = stretch_to_join(&self)) != NONE) {
            join(&self, (size_t)index);
        } else if ((index = oddest_stretch(&self)) != NONE) {
            levels[self.stretches[index].first] = NAN;
            remove_stretch(&self, (size_t)index);
        }
    }
    for (size_t index = 0; index < self.count; index++)
        put_median(levels, scratch, &self.stretches[index]);
    free(self.stretches);
    free(scratch);
}
