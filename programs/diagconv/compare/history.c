#include "history.h"

#include "levels.h"

#include <math.h>

enum { LEAST_STEP_PERCENT = 1, MOST_POINTS = 5000000 };

/* ---- Series ---- */

/* The checks of a subject are neighbours, and so are its series. NULL if there is none yet. */
static struct dc_build_series *series_of(const struct dc_history *self,
                                         const struct dc_check *check, struct dc_quantity shown)
{
    for (size_t index = self->series_count;
         index-- > 0 && self->series[index].check->subject == check->subject;) {
        const struct dc_check *first = self->series[index].check;
        if (first->judged.name == check->judged.name &&
            first->judged.worse == check->judged.worse && self->series[index].of.name == shown.name)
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
        series->builds[build] =
            dc_undisturbed_estimate(study, dc_one_side(build), check->subject, quantity);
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
        struct dc_figure figures[DC_MOST_FIGURES];
        dc_figures_of(figures, self->study, check);
        struct dc_build_series *series = series_of(self, check, figures[0].of);
        series = series ? series : add_series(self, error, check, figures[0].of);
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

/* Marks the steps that took the series over the limit from its best level, and have not been
 * undone. Returns the level that the first of them left, or else NaN. A last build that is odd may
 * be the one that undoes a step, so its own figure must be over the limit too. */
static double mark_regressions(struct dc_history *self, const struct dc_build_series *series,
                               const struct dc_check *check)
{
    size_t last = self->study->side_count - 1;
    double (*better)(double, double) = series->of.worse == DC_LOWER_IS_WORSE ? fmax : fmin;
    struct dc_lasting_step *steps = self->steps;
    size_t end = series->first_step + series->step_count;
    double best = NAN;
    double left = NAN;
    for (size_t index = series->first_step; index < end; index++) {
        double mildest = dc_is_odd_build(series, last) ? series->builds[last].centre : NAN;
        for (size_t later = index; later < end; later++)
            mildest = better(mildest, steps[later].to);
        /* Small steps add up, and the one that crosses the limit gets the blame. */
        best = better(best, steps[index].from);
        double from = dc_exceeds_limit(check, best, steps[index].from) ? steps[index].from : best;
        if (dc_exceeds_limit(check, from, mildest)) {
            steps[index].is_regression = true;
            left = isnan(left) ? from : left;
        }
    }
    return left;
}

static double latest_level(const struct dc_build_series *series, size_t build)
{
    while (build && isnan(series->levels[build]))
        build--;
    return series->levels[build];
}

/* Sets the last build against the others that stand on the series' latest level. */
static struct dc_contrast latest_contrast(struct dc_history *self,
                                          const struct dc_build_series *series)
{
    size_t last = self->study->side_count - 1;
    double level = latest_level(series, last);
    for (size_t build = 0; build <= last; build++)
        self->is_on_level[build] = build == last || series->levels[build] == level;
    return (struct dc_contrast){
        self->study, {0, last, self->is_on_level}, {last, last + 1, self->is_on_level}, 1};
}

/* Builds that wander look like noise. So the last build is also set against the best of its level,
 * if it is far worse than that, or if the runs of each are exactly alike. */
static struct dc_difference judge_against_best(const struct dc_history *self,
                                               const struct dc_build_series *series,
                                               const struct dc_figure *figure)
{
    size_t last = self->study->side_count - 1;
    double sign = series->of.worse == DC_LOWER_IS_WORSE ? -1 : 1;
    size_t best = last;
    for (size_t build = 0; build < last; build++) {
        if (self->is_on_level[build] &&
            sign * series->builds[build].centre < sign * series->builds[best].centre)
            best = build;
    }
    struct dc_contrast contrast = {self->study, dc_one_side(best), dc_one_side(last), 1};
    struct dc_difference difference = dc_judge_figure(&contrast, &self->family, figure);
    const struct dc_check far = dc_with_limit_from(&figure->check, DC_FAR_PERCENT);
    bool is_exact = difference.noise == DC_NOISE_IS_ABSENT && difference.b.runs > 1;
    if (!is_exact && (figure->form == DC_PLAIN_MEAN ||
                      !dc_exceeds_limit(&far, difference.a.worst_kept, difference.b.best)))
        difference.finding = DC_WITHIN_LIMIT;
    /* The best of many single runs may be luck. */
    if (difference.noise == DC_NOISE_NOT_JUDGED && difference.finding == DC_OVER_LIMIT)
        difference.finding = DC_CANNOT_TELL;
    return difference;
}

/* A slowdown that is no step may still have crept in, or lie in the last builds alone. So the last
 * 1, 2, 4 and so on of the latest level are judged against the rest of it, as `compare` would. */
static struct dc_difference judge_latest_builds(struct dc_history *self,
                                                const struct dc_build_series *series,
                                                const struct dc_figure *figure)
{
    struct dc_contrast contrast = latest_contrast(self, series);
    size_t most = (dc_sides_in(contrast.a) + 1) * 2 / 3;
    while ((size_t)1 << contrast.tries <= most)
        contrast.tries++;
    const struct dc_difference of_last = dc_judge_figure(&contrast, &self->family, figure);
    struct dc_difference gravest = of_last;
    for (size_t count = 2; count <= most; count *= 2) {
        while (dc_sides_in(contrast.b) < count)
            contrast.a.end = --contrast.b.first;
        const struct dc_difference each = dc_judge_figure(&contrast, &self->family, figure);
        /* What the last build has undone counts for nothing. */
        const struct dc_check needed = dc_with_limit_from(
            &figure->check, each.finding == DC_CANNOT_TELL ? DC_LARGE_PERCENT : 0);
        if (each.finding > gravest.finding &&
            dc_exceeds_limit(&needed, each.a.centre, of_last.b.centre))
            gravest = each;
    }
    const struct dc_difference from_best = judge_against_best(self, series, figure);
    return from_best.finding > gravest.finding ? from_best : gravest;
}

/* The last build fails if it stands on a step over the limit, or is odd and over it in each run.
 * An odd capped mean may come from stalls. */
static double level_outdone(struct dc_history *self, const struct dc_build_series *series,
                            const struct dc_figure *figure)
{
    const struct dc_check *check = &figure->check;
    size_t last = self->study->side_count - 1;
    double left = mark_regressions(self, series, check);
    double level = latest_level(series, last);
    bool is_odd_and_over = figure->form != DC_CAPPED_MEAN && dc_is_odd_build(series, last) &&
                           dc_exceeds_limit(check, level, series->builds[last].best);
    return isnan(left) && is_odd_and_over ? level : left;
}

/* Judges each figure of the check. `shown` becomes the series of one that fails. The series of the
 * others are not kept, so that a subject usually has one. */
static struct dc_difference judge_figures(struct dc_history *self, struct dc_error *error,
                                          const struct dc_check *check,
                                          const struct dc_build_series **shown)
{
    size_t last = self->study->side_count - 1;
    struct dc_figure figures[DC_MOST_FIGURES];
    size_t count = dc_figures_of(figures, self->study, check);
    struct dc_difference gravest = {0};
    for (size_t index = 0; index < count && gravest.finding != DC_OVER_LIMIT; index++) {
        const struct dc_figure *figure = &figures[index];
        struct dc_build_series *extra = NULL;
        if (index && !dc_has_limit(&figure->check))
            continue;
        if (index) {
            extra = add_series(self, error, check, figure->of);
            extra->can_gate = true;
            find_steps(self, error, extra, DC_MOST_FIGURES);
        }
        if (error->failed)
            break;
        /* The steps of a plain mean may be stalls. */
        bool trusts_steps = !extra || figure->form != DC_PLAIN_MEAN;
        const struct dc_build_series *series = extra && trusts_steps ? extra : *shown;
        struct dc_difference each = judge_latest_builds(self, series, figure);
        double level = trusts_steps ? level_outdone(self, series, figure) : NAN;
        if (!isnan(level))
            each = (struct dc_difference){figure->of, dc_estimate_of(&level, 1, false, false),
                                          series->builds[last], .finding = DC_OVER_LIMIT};
        if (!index || each.finding > gravest.finding)
            gravest = each;
        if (extra && each.finding == DC_OVER_LIMIT) {
            *shown = extra;
        } else if (extra) {
            self->step_count = extra->first_step;
            free_series(&self->series[--self->series_count]);
        }
    }
    return gravest;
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

/* The checks of a subject's rules follow those of its gated columns. */
static bool has_rule_too(const struct dc_checks *checks, const struct dc_check *check)
{
    for (const struct dc_check *other = check + 1;
         other < checks->list + checks->count && other->subject == check->subject; other++) {
        if (other->rule && other->judged.name == check->judged.name)
            return true;
    }
    return false;
}

static void add_verdict(struct dc_history *self, struct dc_error *error,
                        const struct dc_check *check, const struct dc_build_series *series)
{
    const struct dc_build_series *listed = series;
    const struct dc_difference difference =
        series ? judge_figures(self, error, check, &series)
               : dc_difference_of(self->study, check->subject, check->judged, 1);
    const struct dc_judged_check judged = dc_rule_on(self->study, check, difference);
    const struct dc_phrase demands = dc_spell_demands(check);
    struct dc_path course = spell_course(self, series);
    /* Another figure than the listed one may have decided. */
    if (listed != series && dc_is_odd_build(listed, self->study->side_count - 1))
        course = dc_path("%s; the last build is odd in its %s", course.text, listed->of.title);
    if (!demands.text[0] && self->study->rules.count &&
        (!course.text[0] || has_rule_too(&self->checks, check)))
        return;
    dc_verdicts_add(
        &self->verdicts, error,
        (struct dc_verdict_line){check, judged.ruling, judged.difference.of,
                                 judged.difference.a.centre, judged.difference.b.centre,
                                 dc_format(error, demands.text[0] ? "%s (%s)%s" : "%s%s%s",
                                           judged.reason, demands.text, course.text)});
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
    history->is_on_level = dc_allocate(error, history->study->side_count * sizeof(bool));
    list_series(history, error, of_check);
    for (size_t index = 0; index < history->series_count; index++)
        find_steps(history, error, &history->series[index], 1);
    for (size_t index = 0; index < checks->count && !error->failed; index++) {
        const struct dc_check *check = &checks->list[index];
        if (!check->judged.name || !dc_has_limit(check))
            continue;
        const struct dc_contrast contrast =
            latest_contrast(history, &history->series[of_check[index]]);
        dc_join_family(&history->family, &contrast, check);
    }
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
    free(history->is_on_level);
}
