#include "check.h"

#include <math.h>
#include <stdarg.h>

/* So that 1100 is not more than 10% above 1000. */
#define ROUNDING 1e-9

/* A receiver's readings of a steady signal differ by about this much. */
enum { LEAST_CHANGE_DB = 1 };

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

/* ---- Figures ---- */

/* True if the mean usually changes from one run to the next; a few steps and odd runs do not count.
 * A count of work is quiet while it changes by 1% or less. */
static bool is_noisy(const struct dc_study *study, size_t subject, struct dc_quantity mean)
{
    const struct dc_side_group all = {0, study->side_count};
    size_t count = dc_gather_values(study, all, subject, mean.name);
    if (count <= DC_FEWEST_RUNS_TO_TEST ||
        (study->side_count == 2 && dc_runs_taken(study, 0) == 2 && dc_runs_taken(study, 1) == 2))
        return false;
    double *values = study->scratch;
    for (size_t index = 0; index + 1 < count; index++)
        values[index] = fabs(dc_percent_change(values[index], values[index + 1]));
    return dc_median_of(values, count - 1) > (dc_is_work_count(&mean) ? 1 : 0);
}

/* By how many percent marking alone made the spans dearer, as with a smaller buffer. */
static double marking_percent(const struct dc_study *study, const struct dc_check *check)
{
    double shares[2];
    for (size_t end = 0; end < DC_COUNT(shares); end++) {
        size_t side = end ? study->side_count - 1 : 0;
        shares[end] = dc_side_estimate(study, side, check->subject, check->listed.name).median /
                      dc_side_estimate(study, side, check->subject, check->judged.name).median;
    }
    return isfinite(shares[1] / shares[0]) ? fmax(0, dc_percent_change(shares[0], shares[1])) : 0;
}

/* Lists the forms of `mean`, which has the rest of what they share. */
static size_t list_forms(struct dc_figure *forms, const struct dc_study *study,
                         struct dc_figure mean)
{
    const struct dc_row_figures *subject = &study->subjects[mean.check.subject];
    bool has_forms = mean.check.may_take_median && mean.of.name;
    const struct dc_measure *median =
        has_forms ? dc_with_statistic(subject, mean.of.name, "median") : NULL;
    const struct dc_measure *capped =
        median ? dc_with_statistic(subject, mean.of.name, "capped_mean") : NULL;
    bool has_noise = median && is_noisy(study, mean.check.subject, mean.of);
    size_t count = 0;
    if (has_noise)
        forms[count++] = (struct dc_figure){mean.check, dc_quantity_of(subject, median), DC_MEDIAN};
    if (capped)
        forms[count++] = (struct dc_figure){mean.check, dc_quantity_of(subject, capped),
                                            has_noise ? DC_CAPPED_MEAN : DC_STEADY};
    mean.form = capped && (has_noise || !dc_is_work_count(&mean.of)) ? DC_PLAIN_MEAN : DC_STEADY;
    forms[count++] = mean;
    if (!has_noise) {
        forms[count - 1] = forms[0];
        forms[0] = mean;
    }
    for (size_t index = 0; index < count; index++) {
        forms[index].measure = mean.measure;
        forms[index].of.worse = mean.of.worse;
    }
    return count;
}

size_t dc_figures_of(struct dc_figure figures[DC_MOST_FIGURES], const struct dc_study *study,
                     const struct dc_check *check)
{
    struct dc_check own = *check;
    own.limit_percent = check->limits_only_companions ? NAN : check->limit_percent;
    size_t count = list_forms(figures, study, (struct dc_figure){own, check->judged});
    for (size_t index = 0; index < DC_MOST_COMPANIONS && dc_has_limit(check); index++) {
        if (!check->companions[index].name)
            continue;
        own.limit_percent = check->limit_percent + marking_percent(study, check);
        count +=
            list_forms(figures + count, study,
                       (struct dc_figure){own, check->companions[index], .measure = index + 1});
    }
    for (size_t index = 0; index < count; index++)
        figures[index].test_count = count;
    return count;
}
