#include "check.h"

#include <math.h>
#include <stdarg.h>

/* So that 1100 is not more than 10% above 1000. */
#define ROUNDING 1e-9
/* Captures whose lengths differ by less than this are equally long. */
#define NEGLIGIBLE_SHARE 0.01

/* A receiver's readings of a steady signal differ by about this much. */
enum { LEAST_CHANGE_DB = 1 };
/* Two programs that were stopped by hand may well have run this many times as long as each other.
 */
enum { STOPPED_RUN_FACTOR = 10 };
/* A busy machine slows some runs, and seldom by as much as this. */
enum { BEYOND_BUSY_PERCENT = 300 };

/* ---- Measures ---- */

const struct dc_measure *dc_find_measure(const struct dc_row_figures *subject, const char *format,
                                         ...)
{
    char name[3 * DC_WORD_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name - strlen("_s"), format, arguments);
    va_end(arguments);
    const struct dc_measure *measure = dc_measure_named(subject, name);
    memcpy(name + strlen(name), "_s", sizeof "_s");
    return measure ? measure : dc_measure_named(subject, name);
}

struct dc_quantity dc_quantity_of(const struct dc_row_figures *subject,
                                  const struct dc_measure *measure)
{
    if (!measure)
        return (struct dc_quantity){NULL, ""};
    const struct dc_measure *like =
        subject->own_measure && !measure->unit[0] ? subject->own_measure : measure;
    return (struct dc_quantity){measure->name, like->unit, like->worse, measure->title.text};
}

const struct dc_measure *dc_with_statistic(const struct dc_row_figures *subject,
                                           const char *measure, const char *statistic)
{
    if (strncmp(measure, "mean_", strlen("mean_")) != 0)
        return NULL;
    return dc_find_measure(subject, "%s%s", statistic, measure + strlen("mean"));
}

size_t dc_statistics_of(struct dc_quantity statistics[DC_MOST_STATISTICS],
                        const struct dc_row_figures *subject, struct dc_quantity mean)
{
    static const char *const steadier[] = {"median", "capped_mean"};
    size_t count = 0;
    for (size_t index = 0; index < DC_COUNT(steadier); index++) {
        const struct dc_measure *measure = dc_with_statistic(subject, mean.name, steadier[index]);
        if (measure)
            statistics[count++] =
                (struct dc_quantity){measure->name, mean.unit, mean.worse, measure->title.text};
    }
    statistics[count++] = mean;
    return count;
}

bool dc_is_work_count(const struct dc_quantity *quantity)
{
    return strcmp(quantity->unit, "packets") == 0 || strcmp(quantity->unit, "instructions") == 0;
}

bool dc_gates_by_default(const struct dc_row_figures *subject)
{
    return !subject->table->has_rows_as_measures ||
           (subject->own_measure && subject->own_measure->gate);
}

/* ---- Limits ---- */

static double worsening(const struct dc_check *check, double rise)
{
    if (!check->judged.worse)
        return 0;
    return check->judged.worse == DC_LOWER_IS_WORSE ? -rise : rise;
}

bool dc_has_limit(const struct dc_check *check)
{
    return !isnan(check->limit_percent);
}

bool dc_exceeds_limit(const struct dc_check *check, double from, double to)
{
    double rise = worsening(check, to - from);
    bool is_level = dc_is_in_decibels(check->judged.unit);
    double percent = is_level ? dc_percent_change_in(check->judged.unit, 0, rise)
                              : worsening(check, dc_percent_change(from, to));
    double least = is_level && check->least == 0 ? LEAST_CHANGE_DB : check->least;
    return percent > check->limit_percent + ROUNDING && rise >= least * (1 - ROUNDING);
}

bool dc_exceeds_budget(const struct dc_check *check, double value)
{
    return dc_is_above(worsening(check, value), worsening(check, check->budget));
}

struct dc_check dc_with_limit_from(const struct dc_check *check, double percent)
{
    struct dc_check copy = *check;
    copy.limit_percent = fmax(check->limit_percent, percent);
    copy.least = fmax(check->least, 0);
    return copy;
}

static size_t runs_over(const struct dc_study *study, size_t side, const struct dc_check *check,
                        const char *measure, double from)
{
    const struct dc_study_run *runs = study->runs + study->sides[side].first_run;
    size_t count = 0;
    for (size_t index = 0; index < study->sides[side].run_count; index++)
        count += dc_exceeds_limit(check, from, dc_run_value(runs + index, check->subject, measure));
    return count;
}

bool dc_is_oftener_over(const struct dc_study *study, size_t side, const struct dc_check *check,
                        struct dc_quantity of, double from)
{
    size_t last = study->side_count - 1;
    size_t runs = dc_runs_taken(study, last);
    size_t over = runs_over(study, last, check, of.name, from);
    const struct dc_check beyond = dc_with_limit_from(check, BEYOND_BUSY_PERCENT);
    bool is_unlike_a_busy_machine =
        over == runs || over == runs_over(study, last, &beyond, of.name, from);
    return dc_is_commoner_in_b(runs_over(study, side, check, of.name, from),
                               dc_runs_taken(study, side), over, runs, is_unlike_a_busy_machine);
}

/* ---- Sleep that no capture shows ---- */

/* The factor by which a side's rate falls if it slept on, at most until the other side ended. */
static double share_seen(const struct dc_study *study, size_t subject, size_t side, size_t other)
{
    double elapsed = dc_side_estimate(study, side, subject, "elapsed_s").centre;
    double longest = dc_side_estimate(study, side, subject, "longest_elapsed_s").centre;
    double others = dc_side_estimate(study, other, subject, "elapsed_s").centre;
    double share = elapsed / fmin(longest, others);
    return share < 1 - NEGLIGIBLE_SHARE ? share : 1;
}

bool dc_rests_on_unseen_sleep(const struct dc_study *study, const struct dc_check *check,
                              double from, double to, bool is_broken)
{
    size_t last = study->side_count - 1;
    if (!check->judged.name || strcmp(check->judged.name, "average") != 0 ||
        dc_exceeds_budget(check, to) || dc_exceeds_limit(check, from, to) != is_broken)
        return false;
    return dc_exceeds_limit(check, from * share_seen(study, check->subject, 0, last),
                            to * share_seen(study, check->subject, last, 0)) != is_broken;
}

/* ---- Spans that never ended ---- */

static bool is_about(const struct dc_check *check, const struct dc_measure *open)
{
    if (!check->rule || (!check->rule->measure[0] && !check->rule->statistic[0]))
        return true;
    return !strcmp(check->judged.unit, open->unit) && check->judged.worse == open->worse &&
           !dc_starts_with(check->judged.name, "min_") &&
           !dc_starts_with(check->judged.name, "self_");
}

static struct dc_hang hang_in(const struct dc_study *study, const struct dc_check *check,
                              const struct dc_measure *open)
{
    const struct dc_row_figures *subject = &study->subjects[check->subject];
    const struct dc_measure *whole =
        dc_find_measure(subject, "max_%s", open->name + strlen(DC_OPEN_PREFIX));
    size_t last = study->side_count - 1;
    struct dc_hang hang = {dc_quantity_of(subject, open), NAN,
                           dc_side_estimate(study, last, check->subject, open->name).most};
    struct dc_check far = dc_with_limit_from(check, DC_FAR_PERCENT);
    far.judged = hang.of;
    double earlier_open = NAN; /* the least that every earlier side with the subject has too */
    for (size_t side = 0; side <= last && whole && !isnan(hang.open); side++) {
        double longest = dc_side_estimate(study, side, check->subject, whole->name).most;
        double also_open = dc_side_estimate(study, side, check->subject, open->name).most;
        hang.longest_whole = fmax(hang.longest_whole, longest);
        /* A side that hung now and then does not excuse one that hangs as a rule. */
        if (dc_is_oftener_over(study, side, &far, hang.of, longest))
            also_open = 0;
        if (side < last && !isnan(fmax(longest, also_open)))
            earlier_open = fmin(earlier_open, fmax(also_open, 0));
    }
    if (dc_exceeds_budget(&far, hang.open))
        hang.reason = "a span never ended, and is over budget";
    else if (dc_has_limit(check) && dc_exceeds_limit(&far, hang.longest_whole, hang.open) &&
             hang.open > STOPPED_RUN_FACTOR * earlier_open)
        hang.reason = "a span never ended, and outlasts the longest that did";
    return hang;
}

/* The columns are tried from the last, as time tells a reader most. */
struct dc_hang dc_find_hang(const struct dc_study *study, const struct dc_check *check)
{
    const struct dc_row_figures *subject = &study->subjects[check->subject];
    for (size_t index = subject->table->measure_count; index-- > 0;) {
        const struct dc_measure *open = &subject->measures[index];
        if (!dc_starts_with(open->name, DC_OPEN_PREFIX) || !is_about(check, open))
            continue;
        const struct dc_hang hang = hang_in(study, check, open);
        if (hang.reason)
            return hang;
    }
    return (struct dc_hang){0};
}
