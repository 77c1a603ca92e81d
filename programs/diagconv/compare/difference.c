#include "difference.h"

#include <math.h>

/* A mean shows that a few calls got dearer, which a median hides. So a count of work keeps its mean
 * while that is nearly the same in every run. */
double dc_quiet_percent(const struct dc_quantity *quantity)
{
    return dc_is_work_count(quantity) ? 1 : 0;
}

double dc_spread_percent(const struct dc_estimate *estimate, const char *unit)
{
    if (dc_is_in_decibels(unit) || (estimate->least < 0 && estimate->most > 0))
        return NAN;
    return estimate->deviation == 0 ? 0 : 100 * estimate->deviation / fabs(estimate->centre);
}

/* True if every span of both sides did the same work, so that single runs show as much as many. */
static bool has_equal_spans(const struct dc_study *study, size_t subject,
                            const struct dc_quantity *quantity)
{
    const struct dc_measure *least =
        dc_with_statistic(&study->subjects[subject], quantity->name, "min");
    const struct dc_measure *most =
        dc_with_statistic(&study->subjects[subject], quantity->name, "max");
    bool are_equal = least && most && dc_is_work_count(quantity);
    for (size_t side = DC_SIDE_A; side <= DC_SIDE_B && are_equal; side++)
        are_equal = dc_side_estimate(study, side, subject, least->name).least ==
                    dc_side_estimate(study, side, subject, most->name).most;
    return are_equal;
}

static struct dc_difference measure(const struct dc_study *study, size_t subject,
                                    struct dc_quantity quantity)
{
    const char *name = quantity.name ? quantity.name : "";
    const struct dc_estimate a = dc_side_estimate(study, DC_SIDE_A, subject, name);
    struct dc_estimate b = dc_side_estimate(study, DC_SIDE_B, subject, name);
    /* A failure where there never was one is no noise, in however few runs it occurs. */
    bool is_new_trouble = a.most == 0 && b.most > 0 &&
                          dc_counts_trouble(dc_measure_named(&study->subjects[subject], name));
    if (is_new_trouble)
        b.centre = b.sum / (double)b.runs;
    struct dc_difference difference = {quantity,
                                       a,
                                       b,
                                       dc_percent_change_in(quantity.unit, a.centre, b.centre),
                                       DC_NOISE_NOT_JUDGED,
                                       NAN};
    bool is_constant = a.least == a.most && b.least == b.most;
    if (is_new_trouble ||
        (is_constant && (a.runs > 1 || b.runs > 1 || has_equal_spans(study, subject, &quantity)))) {
        difference.noise = DC_NOISE_IS_ABSENT;
    } else if (a.runs >= DC_FEWEST_RUNS_TO_TEST && b.runs >= DC_FEWEST_RUNS_TO_TEST) {
        difference.noise = DC_NOISE_IS_TESTED;
        difference.p = dc_welch_p(&a, &b);
    }
    return difference;
}

static bool is_noisy(const struct dc_difference *mean)
{
    double quiet = dc_quiet_percent(&mean->of) / 100;
    return mean->noise == DC_NOISE_IS_TESTED && (mean->a.deviation > quiet * fabs(mean->a.centre) ||
                                                 mean->b.deviation > quiet * fabs(mean->b.centre));
}

struct dc_difference dc_difference_of(const struct dc_study *study, size_t subject,
                                      struct dc_quantity quantity, bool may_take_median)
{
    struct dc_difference mean = measure(study, subject, quantity);
    struct dc_quantity statistics[DC_MOST_STATISTICS];
    if (!may_take_median || !is_noisy(&mean))
        return mean;
    dc_statistics_of(statistics, &study->subjects[subject], quantity);
    return measure(study, subject, statistics[0]);
}

bool dc_is_real(const struct dc_difference *difference)
{
    return fabs(difference->percent) > 0 &&
           (difference->noise != DC_NOISE_IS_TESTED || difference->lies_apart ||
            difference->p <= DC_FALSE_ALARM_RATE);
}

/* ---- Choosing the figure that decides ----
 *
 * No one statistic serves a noisy measure. The median is the steadiest, but hides a slow minority
 * of spans. The capped mean shows that. The plain mean also shows a few spans that got very slow,
 * but a stall of the machine looks the same, so it counts only where all runs agree. */

/* With no limit, runs that lie apart by this much are still not called noise. */
enum { USUAL_LIMIT_PERCENT = 5 };
/* With fewer runs, stalls hit all of one side and none of the other too often by chance. */
enum { FEWEST_RUNS_TO_TRUST_STALLS = 5 };

struct choice {
    const struct dc_study *study;
    double test_count;
    struct dc_difference difference;
    bool is_made, breaks_limit;
};

static bool lie_apart(const struct dc_check *check, const struct dc_difference *difference)
{
    bool b_is_higher = difference->b.centre > difference->a.centre;
    const struct dc_estimate *low = b_is_higher ? &difference->a : &difference->b;
    const struct dc_estimate *high = b_is_higher ? &difference->b : &difference->a;
    return check->judged.worse == DC_LOWER_IS_WORSE
               ? dc_exceeds_limit(check, high->least, low->most)
               : dc_exceeds_limit(check, low->most, high->least);
}

/* One run of A may be so disturbed that it lifts A's mean to B's. A's median then stands for it. */
static void set_apart(struct dc_difference *difference, const struct dc_check *check)
{
    difference->lies_apart = true;
    if (dc_has_limit(check) && !dc_exceeds_limit(check, difference->a.centre, difference->b.centre))
        difference->a.centre = difference->a.median;
    difference->percent =
        dc_percent_change_in(difference->of.unit, difference->a.centre, difference->b.centre);
}

/* Considers one measure in each of its statistics. `check` has the limit that holds for it. */
static void consider(struct choice *choice, const struct dc_check *check,
                     struct dc_quantity quantity, bool is_companion)
{
    const struct dc_study *study = choice->study;
    const struct dc_difference mean = measure(study, check->subject, quantity);
    const struct dc_check near =
        dc_with_limit_from(check, dc_has_limit(check) ? 0 : USUAL_LIMIT_PERCENT);
    const struct dc_check far = dc_with_limit_from(check, DC_FAR_PERCENT);
    bool has_few_runs =
        mean.a.runs < FEWEST_RUNS_TO_TRUST_STALLS || mean.b.runs < FEWEST_RUNS_TO_TRUST_STALLS;
    struct dc_quantity statistics[DC_MOST_STATISTICS] = {quantity};
    size_t count = check->may_take_median && is_noisy(&mean)
                       ? dc_statistics_of(statistics, &study->subjects[check->subject], quantity)
                       : 1;
    for (size_t index = 0; index < count; index++) {
        struct dc_difference each =
            index + 1 == count ? mean : measure(study, check->subject, statistics[index]);
        bool has_stalls = index > 0 && index + 1 == count;
        if (has_stalls && !lie_apart(&near, &each))
            continue;
        each.lies_apart = lie_apart(has_stalls && has_few_runs ? &far : &near, &each);
        /* The t test takes a disturbed run of A, or a slowdown in some runs of B, for scatter. */
        if (!has_stalls && each.noise == DC_NOISE_IS_TESTED &&
            dc_is_oftener_over(study, DC_SIDE_A, &far, each.of, each.a.median))
            set_apart(&each, check);
        if (each.noise == DC_NOISE_IS_TESTED) /* Bonferroni's correction */
            each.p = fmin(1, each.p * choice->test_count * (count > 1 ? 2 : 1));
        bool needs_far = is_companion && each.noise == DC_NOISE_NOT_JUDGED;
        bool breaks = dc_has_limit(check) && dc_is_real(&each) &&
                      dc_exceeds_limit(needs_far ? &far : check, each.a.centre, each.b.centre);
        bool shows_more =
            !is_companion && breaks == choice->breaks_limit && dc_is_real(&each) &&
            fabs(each.percent) > fabs(choice->difference.percent) + USUAL_LIMIT_PERCENT;
        if (!choice->is_made || shows_more || breaks > choice->breaks_limit)
            *choice = (struct choice){study, choice->test_count, each, true, breaks};
    }
}

/* True if only one side has enough runs to show the noise, and the change stands out from that. */
static bool exceeds_noise_of_one_side(const struct dc_difference *difference, double test_count)
{
    bool a_has_more = difference->a.runs > difference->b.runs;
    const struct dc_estimate *many = a_has_more ? &difference->a : &difference->b;
    const struct dc_estimate *few = a_has_more ? &difference->b : &difference->a;
    return difference->noise == DC_NOISE_NOT_JUDGED && many->runs >= DC_FEWEST_RUNS_TO_TEST &&
           few->runs && dc_borrowed_p(many, few) * test_count <= DC_FALSE_ALARM_RATE;
}

/* A mean that is not judged in its three forms can be swamped by one long span, such as a warm-up.
 * So the capped mean fails too, if it is far worse or if one side's runs show that it is real. */
static void consider_capped_mean(struct choice *choice, const struct dc_check *check,
                                 struct dc_quantity quantity)
{
    const struct dc_row_figures *subject = &choice->study->subjects[check->subject];
    const struct dc_measure *capped =
        quantity.name ? dc_with_statistic(subject, quantity.name, "capped_mean") : NULL;
    if (!capped || !check->may_take_median || !dc_has_limit(check) || choice->breaks_limit)
        return;
    quantity.name = capped->name;
    struct dc_difference each = measure(choice->study, check->subject, quantity);
    const struct dc_check needed = dc_with_limit_from(
        check, exceeds_noise_of_one_side(&each, 2 * choice->test_count) ? 0 : DC_FAR_PERCENT);
    each.lies_apart = lie_apart(&needed, &each);
    if (each.lies_apart && dc_exceeds_limit(&needed, each.a.centre, each.b.centre))
        *choice = (struct choice){choice->study, choice->test_count, each, true, true};
}

/* By how many percent marking alone made the spans dearer, as with a smaller buffer. */
static double marking_percent(const struct dc_study *study, const struct dc_check *check)
{
    double gross = 100 + measure(study, check->subject, check->listed).percent;
    double net = 100 + measure(study, check->subject, check->judged).percent;
    return net > 0 ? fmax(0, dc_percent_change(net, gross)) : 0;
}

struct dc_difference dc_deciding_difference(const struct dc_study *study,
                                            const struct dc_check *check, size_t check_count,
                                            bool *breaks_limit)
{
    struct choice choice = {study, (double)check_count};
    struct dc_check own = *check;
    own.limit_percent = check->limits_only_companions ? NAN : check->limit_percent;
    for (size_t index = 0; index < DC_MOST_COMPANIONS; index++)
        choice.test_count += check->companions[index].name ? (double)check_count : 0;
    consider(&choice, &own, check->judged, false);
    consider_capped_mean(&choice, &own, check->judged);
    for (size_t index = 0; index < DC_MOST_COMPANIONS && dc_has_limit(check); index++) {
        if (!check->companions[index].name || choice.breaks_limit)
            continue;
        own.limit_percent = check->limit_percent + marking_percent(study, check);
        consider(&choice, &own, check->companions[index], true);
        consider_capped_mean(&choice, &own, check->companions[index]);
    }
    *breaks_limit = choice.breaks_limit;
    return choice.difference;
}
