#include "history.h"

#include "difference.h"
#include "levels.h"

#include <math.h>

enum { LEAST_STEP_PERCENT = 1, MOST_POINTS = 5000000 };
/* How many series one check may try. */
enum { SEARCHES = (1 + DC_MOST_COMPANIONS) * DC_MOST_STATISTICS };

/* ---- Series ---- */

/* The usual change from one run to the next. A few steps and odd builds do not move it. */
static double jitter_percent(const struct dc_study *study, size_t subject, const char *measure)
{
    size_t count = 0;
    double previous = NAN;
    for (size_t index = 0; index < study->run_count; index++) {
        double value = dc_run_value(&study->runs[index], subject, measure);
        if (!isnan(value) && !isnan(previous))
            study->scratch[count++] = fabs(dc_percent_change(previous, value));
        previous = isnan(value) ? previous : value;
    }
    return dc_median_of(study->scratch, count);
}

/* Lists the statistics in which one measure of the check is judged, the steadiest first. */
static size_t statistics_for(struct dc_quantity statistics[DC_MOST_STATISTICS],
                             const struct dc_study *study, const struct dc_check *check,
                             struct dc_quantity mean)
{
    statistics[0] = mean;
    bool is_noisy = check->may_take_median &&
                    jitter_percent(study, check->subject, mean.name) > dc_quiet_percent(&mean);
    return is_noisy ? dc_statistics_of(statistics, &study->subjects[check->subject], mean) : 1;
}

/* The checks of a subject are neighbours, and so are its series. NULL if there is none yet. */
static struct dc_build_series *series_of(const struct dc_history *self,
                                         const struct dc_check *check)
{
    for (size_t index = self->series_count;
         index-- > 0 && self->series[index].check->subject == check->subject;) {
        const struct dc_check *first = self->series[index].check;
        if (first->judged.name == check->judged.name &&
            first->judged.worse == check->judged.worse &&
            first->may_take_median == check->may_take_median)
            return &self->series[index];
    }
    return NULL;
}

static struct dc_build_series *add_series(struct dc_history *self, struct dc_error *error,
                                          const struct dc_check *check, struct dc_quantity quantity)
{
    const struct dc_study *study = self->study;
    struct dc_build_series *series = &self->series[self->series_count++];
    *series =
        (struct dc_build_series){check, &study->subjects[check->subject], quantity,
                                 dc_allocate(error, study->side_count * sizeof *series->builds),
                                 dc_allocate(error, study->side_count * sizeof *series->levels)};
    for (size_t build = 0; build < study->side_count && series->builds; build++)
        series->builds[build] = dc_side_estimate(study, build, check->subject, series->of.name);
    if (self->series_count * study->side_count > MOST_POINTS)
        dc_fail(error, "the builds have more than the limit of %d figures", MOST_POINTS);
    return series;
}

static void free_series(const struct dc_build_series *series)
{
    free(series->builds);
    free(series->levels);
}

/* Gives each check the number of its series. */
static void list_series(struct dc_history *self, struct dc_error *error, size_t *of_check)
{
    self->least_percent = LEAST_STEP_PERCENT;
    for (size_t index = 0; index < self->checks.count && !error->failed; index++) {
        const struct dc_check *check = &self->checks.list[index];
        if (!check->judged.name)
            continue;
        struct dc_build_series *series = series_of(self, check);
        struct dc_quantity statistics[DC_MOST_STATISTICS];
        statistics_for(statistics, self->study, check, check->judged);
        series = series ? series : add_series(self, error, check, statistics[0]);
        of_check[index] = (size_t)(series - self->series);
        series->can_gate |= check->rule || dc_gates_by_default(series->subject);
        self->least_percent = fmin(self->least_percent, check->limit_percent);
    }
    for (size_t index = 0; index < self->series_count; index++)
        self->family_sizes[self->series[index].can_gate]++;
}

/* ---- Steps ---- */

static void list_steps(struct dc_history *self, struct dc_error *error,
                       struct dc_build_series *series)
{
    double earlier = NAN;
    for (size_t build = 0; build < self->study->side_count && !error->failed; build++) {
        double level = series->levels[build];
        bool is_step = !isnan(earlier) && !isnan(level) && level != earlier;
        struct dc_lasting_step *steps = is_step ? dc_grow(error, self->steps, &self->step_capacity,
                                                          self->step_count + 1, sizeof *steps)
                                                : NULL;
        if (steps) {
            self->steps = steps;
            steps[self->step_count++] =
                (struct dc_lasting_step){series, build, earlier, level,
                                         dc_percent_change_in(series->of.unit, earlier, level)};
            series->step_count++;
        }
        earlier = isnan(level) ? earlier : level;
    }
}

/* As in `compare`, series that are only shown take no power from those that can fail. */
static void find_steps(struct dc_history *self, struct dc_error *error,
                       struct dc_build_series *series, size_t searches_per_series)
{
    series->first_step = self->step_count;
    if (error->failed)
        return;
    dc_find_levels(
        series->levels, error, series->builds, self->study->side_count,
        (struct dc_level_search){series->of.worse, self->least_percent,
                                 self->family_sizes[series->can_gate] * searches_per_series,
                                 dc_is_in_decibels(series->of.unit)});
    list_steps(self, error, series);
}

bool dc_is_odd_build(const struct dc_build_series *series, size_t build)
{
    return series->builds[build].runs && isnan(series->levels[build]);
}

struct dc_phrase dc_spell_step(const struct dc_lasting_step *step)
{
    return dc_spell_change(step->series->of.unit, step->from, step->to);
}

const char *dc_step_direction(const struct dc_lasting_step *step)
{
    if (!step->series->of.worse)
        return "changed";
    return (step->to > step->from) == (step->series->of.worse == DC_HIGHER_IS_WORSE) ? "worse"
                                                                                     : "better";
}

/* ---- Verdicts ---- */

/* Marks the steps over the limit that have not been undone, and returns the first. A last build
 * that is odd may be the one that undoes a step, so its own figure must be over the limit too. */
static const struct dc_lasting_step *mark_regressions(struct dc_history *self,
                                                      const struct dc_build_series *series,
                                                      const struct dc_check *check)
{
    size_t last = self->study->side_count - 1;
    const struct dc_lasting_step *first = NULL;
    double mildest = NAN; /* of the levels from this step on */
    for (size_t index = series->first_step + series->step_count; index-- > series->first_step;) {
        struct dc_lasting_step *step = &self->steps[index];
        mildest = series->of.worse == DC_LOWER_IS_WORSE ? fmax(mildest, step->to)
                                                        : fmin(mildest, step->to);
        if (dc_exceeds_limit(check, step->from, mildest) &&
            (!dc_is_odd_build(series, last) ||
             dc_exceeds_limit(check, step->from, series->builds[last].centre))) {
            step->is_regression = true;
            first = step;
        }
    }
    return first;
}

static double latest_level(const struct dc_build_series *series, size_t build)
{
    while (build && isnan(series->levels[build]))
        build--;
    return series->levels[build];
}

/* One disturbed run of several must not fail a build, but one with a new failure must. */
static bool is_each_run_over_limit(const struct dc_build_series *series, size_t build,
                                   const struct dc_check *check, double level)
{
    const struct dc_estimate *runs = &series->builds[build];
    return dc_exceeds_limit(check, level, runs->most) &&
           (dc_exceeds_limit(check, level, runs->least) ||
            dc_counts_trouble(dc_measure_named(series->subject, series->of.name)));
}

/* Builds that each cost a little more look like scatter to the search for steps. But scatter
 * seldom puts five builds in order. Returns the figure from which they rose, or else NaN. */
static double start_of_creep(const struct dc_build_series *series, size_t last,
                             const struct dc_check *check)
{
    enum { FEWEST_RISES = 4, LEAST_CREEP_PERCENT = 20 };
    const struct dc_estimate *builds = series->builds;
    const struct dc_check needed = dc_with_limit_from(check, LEAST_CREEP_PERCENT);
    double sign = series->of.worse == DC_LOWER_IS_WORSE ? -1 : 1;
    size_t first = last;
    while (first && sign * (builds[first].centre - builds[first - 1].centre) > 0)
        first--;
    return last - first >= FEWEST_RISES &&
                   dc_exceeds_limit(&needed, builds[first].centre, builds[last].centre)
               ? builds[first].centre
               : NAN;
}

/* Returns what the last build is worse than by more than the limit, or else NaN. Among few, noisy
 * or drifting builds no test finds it odd, so there it must be far worse than its level, or than
 * the build with which that began. */
static double outdone_by_last_build(const struct dc_build_series *series, size_t last,
                                    const struct dc_check *check)
{
    double figure = series->builds[last].centre;
    double level = latest_level(series, last);
    if (dc_is_odd_build(series, last))
        return is_each_run_over_limit(series, last, check, level) ? level : NAN;
    const struct dc_check far = dc_with_limit_from(check, DC_FAR_PERCENT);
    size_t first = 0;
    while (first < last && series->levels[first] != level)
        first++;
    if (dc_exceeds_limit(&far, series->builds[first].centre, figure))
        return series->builds[first].centre;
    return dc_exceeds_limit(&far, level, figure) ? level : start_of_creep(series, last, check);
}

/* `check` has the limit that holds for this series. Changes the line only if that is broken. */
static bool breaks_limit(struct dc_history *self, const struct dc_build_series *series,
                         const struct dc_check *check, struct dc_verdict_line *line)
{
    size_t last = self->study->side_count - 1;
    const struct dc_lasting_step *step = mark_regressions(self, series, check);
    double from = step ? step->from : outdone_by_last_build(series, last, check);
    if (!isnan(from))
        *line = (struct dc_verdict_line){line->check, DC_BROKEN, series->of, from,
                                         series->builds[last].centre};
    return !isnan(from);
}

/* A stall of the machine can spoil the plain mean of any run. So that counts only where each of the
 * last few runs is far worse than the best level, or over the limit if the test finds it real. */
static bool outlasts_stalls(const struct dc_history *self, const struct dc_build_series *series,
                            const struct dc_check *check)
{
    size_t last = self->study->side_count - 1;
    size_t best = 0;
    for (size_t build = 1; build <= last; build++)
        best = isnan(series->levels[best]) || series->levels[build] < series->levels[best] ? build
                                                                                           : best;
    double tests = (double)(SEARCHES * self->family_sizes[true] * last);
    bool is_real =
        dc_welch_p(&series->builds[best], &series->builds[last]) * tests <= DC_FALSE_ALARM_RATE;
    const struct dc_check needed = dc_with_limit_from(check, is_real ? 0 : DC_FAR_PERCENT);
    size_t runs = 0;
    for (size_t build = last; build > 0 && runs < DC_FEWEST_RUNS_TO_TEST; build--) {
        if (!dc_exceeds_limit(&needed, series->levels[best], series->builds[build].least))
            return false;
        runs += series->builds[build].runs;
    }
    return runs >= DC_FEWEST_RUNS_TO_TEST;
}

/* Tries the further figures that the limit holds for, as `compare` does. Returns the series of one
 * that breaks it, or NULL. The others are not kept, so that a subject usually has one series. */
static const struct dc_build_series *
find_failing_extra(struct dc_history *self, struct dc_error *error, struct dc_verdict_line *line)
{
    const struct dc_check *check = line->check;
    for (size_t figure = check->limits_only_companions; figure <= DC_MOST_COMPANIONS; figure++) {
        struct dc_quantity mean = figure ? check->companions[figure - 1] : check->judged;
        struct dc_quantity statistics[DC_MOST_STATISTICS];
        size_t count = mean.name ? statistics_for(statistics, self->study, check, mean) : 0;
        for (size_t index = !figure; index < count && !error->failed; index++) {
            struct dc_build_series *series = add_series(self, error, check, statistics[index]);
            bool has_stalls = index > 0 && index + 1 == count;
            series->can_gate = true;
            find_steps(self, error, series, SEARCHES);
            if (!error->failed && (!has_stalls || outlasts_stalls(self, series, check)) &&
                breaks_limit(self, series, check, line))
                return series;
            self->step_count = series->first_step;
            free_series(&self->series[--self->series_count]);
        }
    }
    return NULL;
}

/* `series` becomes the one that decided. */
static const char *judge_figures(struct dc_history *self, struct dc_error *error,
                                 const struct dc_build_series **series,
                                 struct dc_verdict_line *line)
{
    const struct dc_check *check = line->check;
    size_t last = self->study->side_count - 1;
    size_t builds_with_it = 0;
    for (size_t build = 0; build <= last; build++)
        builds_with_it += (*series)->builds[build].runs > 0;
    if (builds_with_it == 1 && isnan(check->budget))
        return "only the last build has it";
    bool is_over_budget = dc_exceeds_budget(check, line->to);
    line->ruling = is_over_budget ? DC_BROKEN : DC_KEPT;
    if (dc_has_limit(check) && !check->limits_only_companions &&
        breaks_limit(self, *series, check, line))
        return is_over_budget ? "over budget, and over the limit"
                              : "the last build is over the limit";
    if (is_over_budget || !dc_has_limit(check))
        return is_over_budget ? "over budget" : "within budget";
    const struct dc_build_series *extra = find_failing_extra(self, error, line);
    *series = extra ? extra : *series;
    return extra ? "the last build is over the limit" : "within the limit";
}

/* The same for any check, whose series may be NULL. */
static const char *judge(struct dc_history *self, struct dc_error *error,
                         const struct dc_build_series **series, struct dc_verdict_line *line)
{
    const struct dc_check *check = line->check;
    const struct dc_hang hang = dc_find_hang(self->study, check);
    size_t last = self->study->side_count - 1;
    if (hang.reason) {
        *line = (struct dc_verdict_line){check, DC_BROKEN, hang.of, hang.longest_whole, hang.open};
        return hang.reason;
    }
    if (!dc_side_has(self->study, last, check->subject)) {
        line->ruling = check->fails_if_vanished ? DC_BROKEN : DC_NOT_ASKED;
        return "the last build lacks it";
    }
    if (!dc_has_limit(check) && isnan(check->budget)) {
        line->ruling = check->fails_if_vanished ? DC_KEPT : DC_NOT_ASKED;
        return check->fails_if_vanished ? "still there" : "no limit applies";
    }
    if (!*series || isnan(line->to)) {
        line->ruling = check->rule ? DC_UNDECIDED : DC_NOT_ASKED;
        return "a build lacks the measure";
    }
    const char *reason = judge_figures(self, error, series, line);
    if (!dc_rests_on_unseen_sleep(self->study, check, line->from, line->to,
                                  line->ruling == DC_BROKEN))
        return reason;
    line->ruling = DC_UNDECIDED;
    return DC_UNSEEN_SLEEP;
}

/* Such as "; a step of +35.52% began at n12". */
static struct dc_path spell_course(const struct dc_history *self,
                                   const struct dc_build_series *series)
{
    struct dc_path text = {""};
    for (size_t index = 0; series && index < series->step_count; index++) {
        const struct dc_lasting_step *step = &self->steps[series->first_step + index];
        text = dc_path("%s; a step of %s began at %s", text.text, dc_spell_step(step).text,
                       self->study->sides[step->build].operand);
    }
    if (series && dc_is_odd_build(series, self->study->side_count - 1))
        text = dc_path("%s; the last build is odd, and the next will tell whether that lasts",
                       text.text);
    return text;
}

static void add_verdict(struct dc_history *self, struct dc_error *error,
                        const struct dc_check *check, const struct dc_build_series *series)
{
    size_t last = self->study->side_count - 1;
    struct dc_verdict_line line = {check, DC_NOT_ASKED, check->judged, NAN, NAN};
    if (series)
        line = (struct dc_verdict_line){check, DC_NOT_ASKED, series->of, latest_level(series, last),
                                        series->builds[last].centre};
    const char *reason = judge(self, error, &series, &line);
    const struct dc_phrase demands = dc_spell_demands(check);
    const struct dc_path course = spell_course(self, series);
    if (!demands.text[0] && !course.text[0] && self->study->rules.count)
        return;
    line.reason = dc_format(error, demands.text[0] ? "%s (%s)%s" : "%s%s%s", reason, demands.text,
                            course.text);
    dc_verdicts_add(&self->verdicts, error, line);
}

bool dc_history_trace(struct dc_history *history, struct dc_error *error, double fail_above_percent)
{
    const struct dc_checks *checks = &history->checks;
    history->verdicts = (struct dc_verdicts){history->study, "trend"};
    if (!dc_plan_checks(&history->checks, error, history->study, fail_above_percent))
        return false;
    /* A check has at most its own series and one extra. */
    history->series = dc_allocate(error, 2 * checks->count * sizeof *history->series);
    size_t *of_check = dc_allocate(error, checks->count * sizeof *of_check);
    list_series(history, error, of_check);
    for (size_t index = 0; index < history->series_count; index++)
        find_steps(history, error, &history->series[index], 1);
    for (size_t index = 0; index < checks->count && !error->failed; index++) {
        const struct dc_check *check = &checks->list[index];
        add_verdict(history, error, check,
                    check->judged.name ? &history->series[of_check[index]] : NULL);
    }
    free(of_check);
    return !error->failed;
}

void dc_history_free(struct dc_history *history)
{
    for (size_t index = 0; index < history->series_count; index++)
        free_series(&history->series[index]);
    dc_verdicts_free(&history->verdicts);
    free(history->checks.list);
    free(history->series);
    free(history->steps);
}
