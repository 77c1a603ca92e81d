#include "difference.h"

#include <math.h>

/* With no limit, runs that lie apart by this much are still not called noise. */
enum { USUAL_LIMIT_PERCENT = 5 };
/* With fewer runs, one that stalled or went wild is no rare exception. */
enum { MANY_RUNS = 5 };
/* A busy machine slows a run, and seldom by as much as this. */
enum { BEYOND_BUSY_PERCENT = 300 };
/* A stall of the machine seldom lasts as long as this. */
enum { BEYOND_STALL_S = 1 };
/* A level counts as DC_FAR_PERCENT worse when it is this much worse. */
enum { FAR_DB = 6 };

#define NOISE_CLASS_WIDTH 0.005
/* How often chance may set the runs of some check apart. Stalls are rare and large, so the normal
 * distribution understates them, and a plain mean must clear a higher bar. */
#define STEADY_CHANCE 0.01
#define STALL_CHANCE 0.001

/* ---- Measuring ---- */

double dc_spread_percent(const struct dc_estimate *estimate, const char *unit)
{
    if (dc_is_in_decibels(unit) || (estimate->least < 0 && estimate->most > 0))
        return NAN;
    return estimate->deviation == 0 ? 0 : 100 * estimate->deviation / fabs(estimate->centre);
}

struct dc_contrast dc_contrast_of_sides(const struct dc_study *study)
{
    return (struct dc_contrast){study, dc_one_side(0), dc_one_side(study->side_count - 1), 1};
}

static struct dc_estimate estimate_of(const struct dc_study *study, struct dc_side_group group,
                                      size_t subject, struct dc_quantity quantity,
                                      size_t fewest_to_drop)
{
    const char *name = quantity.name ? quantity.name : "";
    size_t count = dc_gather_values(study, group, subject, name);
    bool may_drop = count >= fewest_to_drop && !dc_is_in_decibels(quantity.unit) &&
                    !dc_counts_trouble(dc_measure_named(&study->subjects[subject], name));
    return dc_estimate_of(study->scratch, count, quantity.worse == DC_LOWER_IS_WORSE, may_drop);
}

struct dc_estimate dc_undisturbed_estimate(const struct dc_study *study, struct dc_side_group group,
                                           size_t subject, struct dc_quantity quantity)
{
    return estimate_of(study, group, subject, quantity, DC_FEWEST_RUNS_TO_TEST);
}

/* True if all spans of the group did the same work, so that a single run shows as much as many. */
static bool has_equal_spans(const struct dc_study *study, struct dc_side_group group,
                            size_t subject, struct dc_quantity mean)
{
    const struct dc_measure *least = dc_with_statistic(&study->subjects[subject], mean.name, "min");
    const struct dc_measure *most = dc_with_statistic(&study->subjects[subject], mean.name, "max");
    return least && most && dc_is_work_count(&mean) &&
           dc_group_estimate(study, group, subject, least->name).least ==
               dc_group_estimate(study, group, subject, most->name).most;
}

static struct dc_difference measure(const struct dc_contrast *contrast, size_t subject,
                                    struct dc_quantity of, size_t fewest_to_drop)
{
    const struct dc_study *study = contrast->study;
    const struct dc_estimate a = estimate_of(study, contrast->a, subject, of, fewest_to_drop);
    /* No busy machine disturbs a count of work that never varied. */
    if (dc_is_work_count(&of) && a.runs > 1 && a.least == a.most)
        fewest_to_drop = SIZE_MAX;
    const struct dc_estimate b = estimate_of(study, contrast->b, subject, of, fewest_to_drop);
    struct dc_difference difference = {of, a, b, dc_percent_change_in(of.unit, a.centre, b.centre),
                                       .p = NAN};
    if (!a.runs || !b.runs)
        return difference;
    /* A failure where there never was one is no noise, in however few runs it occurs. */
    bool is_new_trouble = a.most == 0 && b.most > 0 &&
                          dc_counts_trouble(dc_measure_named(&study->subjects[subject], of.name));
    bool is_exact = a.least == a.most && b.least == b.most &&
                    (a.runs + b.runs > 2 || (has_equal_spans(study, contrast->a, subject, of) &&
                                             has_equal_spans(study, contrast->b, subject, of)));
    if (is_new_trouble || is_exact)
        difference.noise = DC_NOISE_IS_ABSENT;
    else if (a.runs >= DC_FEWEST_RUNS_TO_TEST || b.runs >= DC_FEWEST_RUNS_TO_TEST)
        difference.noise = DC_NOISE_IS_TESTED;
    difference.is_real = difference.noise != DC_NOISE_IS_TESTED && difference.percent != 0;
    return difference;
}

/* ---- Sizes ----
 *
 * Noise grows with a figure, so sizes are logarithms of ratios. A level is one already, and a
 * figure that reaches zero is measured against the greater of its two centres. */

static double size_of_percent(double percent)
{
    return log1p(percent / 100);
}

/* By which a difference is multiplied to give a size. 0 if logarithms are taken instead. */
static double linear_scale(const struct dc_difference *difference)
{
    if (dc_is_in_decibels(difference->of.unit))
        return size_of_percent(DC_FAR_PERCENT) / FAR_DB;
    if (difference->a.least > 0 && difference->b.least > 0)
        return 0;
    return 1 / fmax(fabs(difference->a.centre), fabs(difference->b.centre));
}

/* True if `to` is worse than `from` by more than the figure's limit, and by more than this. */
static bool is_worse_by(const struct dc_figure *figure, double from, double to, double percent)
{
    struct dc_check needed = figure->check;
    if (dc_is_in_decibels(figure->of.unit))
        needed.least = fmax(needed.least, FAR_DB * percent / DC_FAR_PERCENT);
    needed = dc_with_limit_from(&needed, percent);
    return dc_exceeds_limit(&needed, from, to);
}

static struct dc_shift shift_of(const struct dc_difference *difference)
{
    return dc_shift_between(&difference->a, &difference->b, linear_scale(difference));
}

/* ---- The noise of all checks ---- */

static bool is_lifted_by_stalls(enum dc_form form)
{
    return form == DC_CAPPED_MEAN || form == DC_PLAIN_MEAN;
}

void dc_join_family(struct dc_check_family *family, const struct dc_contrast *contrast,
                    const struct dc_check *check)
{
    struct dc_figure figures[DC_MOST_FIGURES];
    family->count++;
    if (contrast->study->run_count <= DC_FEWEST_RUNS_TO_TEST)
        return;
    for (size_t index = dc_figures_of(figures, contrast->study, check); index-- > 0;) {
        const struct dc_figure *figure = &figures[index];
        const struct dc_difference each =
            measure(contrast, check->subject, figure->of,
                    is_lifted_by_stalls(figure->form) ? SIZE_MAX : DC_FEWEST_RUNS_TO_TEST);
        if (each.noise != DC_NOISE_IS_TESTED)
            continue;
        double class = fmin(shift_of(&each).deviation / NOISE_CLASS_WIDTH, DC_NOISE_CLASSES - 1);
        family->with_noise[figure->measure][figure->form][(size_t) class]++;
    }
}

/* Among many noisy checks, some will have runs that lie apart. True if hardly any would do so by
 * this much. Where both sides have several runs, the noisiest check is passed over, so that wild
 * runs cannot excuse themselves. A capped mean needs no such care, as a large rise of it never
 * passes. */
static bool is_beyond_chance(const struct dc_contrast *contrast,
                             const struct dc_check_family *family, const struct dc_figure *figure,
                             const struct dc_difference *difference, struct dc_shift shift)
{
    /* Few runs cannot show that a capped mean is free of stalls, which the plain means show. */
    bool may_hide_stalls =
        figure->form == DC_CAPPED_MEAN && difference->b.runs < DC_FEWEST_RUNS_TO_TEST;
    enum dc_form form = may_hide_stalls ? DC_PLAIN_MEAN : figure->form;
    bool skips_one = form != DC_CAPPED_MEAN && difference->a.runs > 1 && difference->b.runs > 1;
    double chance = 0;
    for (size_t class = DC_NOISE_CLASSES; class -- > 0;) {
        unsigned count = family->with_noise[figure->measure][form][class];
        if (!count)
            continue;
        double error = ((double)class + 0.5) * NOISE_CLASS_WIDTH * shift.error_per_deviation;
        chance += (count - skips_one) * erfc(fabs(shift.size) / error / M_SQRT2) / 2;
        skips_one = false;
    }
    return chance * (double)contrast->tries <=
           (form == DC_PLAIN_MEAN ? STALL_CHANCE : STEADY_CHANCE);
}

/* ---- Judging one figure ---- */

static bool lie_apart(const struct dc_figure *figure, const struct dc_difference *difference)
{
    double least = dc_has_limit(&figure->check) ? 0 : USUAL_LIMIT_PERCENT;
    return is_worse_by(figure, difference->a.worst_kept, difference->b.best, least) ||
           is_worse_by(figure, difference->b.worst_kept, difference->a.best, least);
}

/* The runs of one build share the state of the machine on its day. So where there are several
 * builds, each counts as one run. */
static struct dc_shift shift_between_builds(const struct dc_contrast *contrast,
                                            const struct dc_difference *difference)
{
    struct dc_shift shift = shift_of(difference);
    double a = (double)dc_sides_in(contrast->a);
    double b = (double)dc_sides_in(contrast->b);
    if (a + b > 2) {
        shift.error_per_deviation = fmax(shift.error_per_deviation, sqrt(1 / a + 1 / b));
        shift.degrees = fmin(shift.degrees, a + b - 2);
    }
    return shift;
}

/* True if the change is large, or if it is over the limit and its error reaches far. */
static bool may_be_large(const struct dc_figure *figure, const struct dc_difference *difference)
{
    const struct dc_estimate *a = &difference->a;
    const struct dc_estimate *b = &difference->b;
    const struct dc_shift shift = shift_of(difference);
    double most = shift.size + 2 * shift.deviation * shift.error_per_deviation;
    bool is_over = is_worse_by(figure, a->centre, b->centre, 0) ||
                   is_worse_by(figure, a->median, b->median, 0);
    return is_worse_by(figure, a->centre, b->centre, DC_LARGE_PERCENT) ||
           (is_over && most > size_of_percent(DC_FAR_PERCENT));
}

/* True if B has more slow runs than a busy machine excuses. */
static bool has_slow_runs(const struct dc_figure *figure, const struct dc_difference *difference)
{
    const struct dc_estimate *a = &difference->a;
    return is_worse_by(figure, a->worst, difference->b.worst_few, DC_LARGE_PERCENT) &&
           is_worse_by(figure, a->median, difference->b.worst_few, DC_FAR_PERCENT);
}

/* True if one of B's runs is slower than a busy machine excuses. A burst of stalls can lift a
 * capped mean as far, so where that varies it is left to the median. */
static bool has_wild_run(const struct dc_figure *figure, const struct dc_difference *difference)
{
    const struct dc_estimate *a = &difference->a;
    return (a->least == a->most || !dc_starts_with(figure->of.name, "capped_")) &&
           is_worse_by(figure, a->worst, difference->b.worst, BEYOND_BUSY_PERCENT);
}

/* True if B's plain mean is much worse than that of any run of A, and not through one run alone; or
 * if each of its runs is several times A's median. */
static bool outdoes_stalls(const struct dc_figure *figure, const struct dc_difference *difference)
{
    const struct dc_estimate *a = &difference->a;
    const struct dc_estimate *b = &difference->b;
    return (is_worse_by(figure, a->worst, b->centre, DC_LARGE_PERCENT) &&
            (b->runs == 1 || is_worse_by(figure, a->worst, b->worst_few, DC_LARGE_PERCENT))) ||
           is_worse_by(figure, a->median, b->best, BEYOND_BUSY_PERCENT);
}

/* True if a span of B outlasts all of A's several times, and by more than a stall explains. */
static bool has_wild_span(const struct dc_contrast *contrast, const struct dc_figure *figure)
{
    const struct dc_study *study = contrast->study;
    size_t subject = figure->check.subject;
    if (figure->form != DC_PLAIN_MEAN || strcmp(figure->of.unit, "s") != 0)
        return false;
    const struct dc_measure *longest =
        dc_with_statistic(&study->subjects[subject], figure->of.name, "max");
    double a = longest ? dc_group_estimate(study, contrast->a, subject, longest->name).most : NAN;
    double b = longest ? dc_group_estimate(study, contrast->b, subject, longest->name).most : NAN;
    return b - a > BEYOND_STALL_S && is_worse_by(figure, a, b, BEYOND_BUSY_PERCENT);
}

/* True if all runs of B are far worse than the best of A's few, whose others may be disturbed. */
static bool is_never_as_good(const struct dc_figure *figure, const struct dc_difference *difference)
{
    return figure->form != DC_PLAIN_MEAN && difference->a.runs < MANY_RUNS &&
           difference->a.best > 0 &&
           is_worse_by(figure, difference->a.best, difference->b.best, DC_FAR_PERCENT);
}

static void test(struct dc_difference *difference, const struct dc_contrast *contrast,
                 const struct dc_check_family *family, const struct dc_figure *figure)
{
    const struct dc_shift shift = shift_between_builds(contrast, difference);
    bool stands_out = is_beyond_chance(contrast, family, figure, difference, shift);
    /* This is Bonferroni's correction. */
    difference->p = fmin(1, dc_shift_p(shift) * (double)(family->count * contrast->tries) *
                                (double)figure->test_count);
    difference->lies_apart = stands_out && lie_apart(figure, difference);
    difference->is_real = difference->lies_apart || difference->p <= DC_FALSE_ALARM_RATE;
    bool is_in_doubt = false;
    if (figure->form == DC_PLAIN_MEAN) {
        difference->is_real &= stands_out && difference->b.runs >= DC_FEWEST_RUNS_TO_TEST;
        is_in_doubt = stands_out && outdoes_stalls(figure, difference);
    } else if (figure->form == DC_CAPPED_MEAN) {
        difference->is_real &= stands_out || difference->b.runs >= DC_FEWEST_RUNS_TO_TEST;
        is_in_doubt =
            has_wild_run(figure, difference) || has_slow_runs(figure, difference) ||
            is_worse_by(figure, difference->a.centre, difference->b.centre, DC_LARGE_PERCENT);
    } else {
        is_in_doubt = has_wild_run(figure, difference) || may_be_large(figure, difference) ||
                      has_slow_runs(figure, difference);
    }
    if (difference->is_real && is_worse_by(figure, difference->a.centre, difference->b.centre, 0))
        difference->finding = DC_OVER_LIMIT;
    else if (is_in_doubt)
        difference->finding = DC_CANNOT_TELL;
}

/* Where noise is unknown, the limit alone holds only for the judged measure of two builds, and for
 * counts of work. */
static enum dc_finding find_without_test(const struct dc_difference *difference,
                                         const struct dc_study *study,
                                         const struct dc_figure *figure)
{
    double from = difference->a.centre;
    double to = difference->b.centre;
    bool is_plain = figure->form == DC_PLAIN_MEAN;
    if (difference->noise == DC_NOISE_IS_ABSENT ||
        (!figure->measure && (study->side_count <= 2 || dc_is_work_count(&figure->of))))
        return is_worse_by(figure, from, to, 0) ? DC_OVER_LIMIT : DC_WITHIN_LIMIT;
    if (is_worse_by(figure, from, to, is_plain ? BEYOND_BUSY_PERCENT : DC_FAR_PERCENT))
        return DC_OVER_LIMIT;
    return is_worse_by(figure, from, to, is_plain ? DC_FAR_PERCENT : DC_LARGE_PERCENT)
               ? DC_CANNOT_TELL
               : DC_WITHIN_LIMIT;
}

struct dc_difference dc_judge_figure(const struct dc_contrast *contrast,
                                     const struct dc_check_family *family,
                                     const struct dc_figure *figure)
{
    struct dc_difference difference =
        measure(contrast, figure->check.subject, figure->of,
                figure->form == DC_PLAIN_MEAN ? MANY_RUNS : DC_FEWEST_RUNS_TO_TEST);
    if (difference.noise == DC_NOISE_IS_TESTED)
        test(&difference, contrast, family, figure);
    else
        difference.finding = find_without_test(&difference, contrast->study, figure);
    if (difference.finding == DC_WITHIN_LIMIT &&
        (is_never_as_good(figure, &difference) || has_wild_span(contrast, figure)))
        difference.finding = DC_CANNOT_TELL;
    if (!dc_has_limit(&figure->check))
        difference.finding = DC_WITHIN_LIMIT;
    return difference;
}

/* ---- Choosing the figure that decides ---- */

struct dc_difference dc_deciding_difference(const struct dc_study *study,
                                            const struct dc_check_family *family,
                                            const struct dc_check *check)
{
    const struct dc_contrast contrast = dc_contrast_of_sides(study);
    struct dc_figure figures[DC_MOST_FIGURES];
    size_t count = dc_figures_of(figures, study, check);
    struct dc_difference chosen = dc_judge_figure(&contrast, family, figures);
    for (const struct dc_figure *figure = figures + 1; figure < figures + count; figure++) {
        const struct dc_difference each = dc_judge_figure(&contrast, family, figure);
        bool shows_more = !figure->measure && figures[0].form == DC_MEDIAN && each.is_real &&
                          fabs(each.percent) > fabs(chosen.percent) + USUAL_LIMIT_PERCENT;
        if (each.finding > chosen.finding || (each.finding == chosen.finding && shows_more))
            chosen = each;
    }
    return chosen;
}

struct dc_difference dc_difference_of(const struct dc_study *study, size_t subject,
                                      struct dc_quantity quantity, size_t test_count)
{
    const struct dc_contrast contrast = dc_contrast_of_sides(study);
    struct dc_difference difference = measure(&contrast, subject, quantity, DC_FEWEST_RUNS_TO_TEST);
    if (difference.noise == DC_NOISE_IS_TESTED) {
        difference.p = fmin(1, dc_shift_p(shift_of(&difference)) * (double)test_count);
        difference.is_real = difference.p <= DC_FALSE_ALARM_RATE;
    }
    return difference;
}

bool dc_is_within_noise(const struct dc_difference *difference)
{
    return difference->noise == DC_NOISE_IS_TESTED && !difference->is_real &&
           difference->finding == DC_WITHIN_LIMIT && fabs(difference->percent) <= DC_LARGE_PERCENT;
}
