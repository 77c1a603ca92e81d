#include "checks.h"

#include "hang.h"
#include "path.h"

#include <math.h>

/* ---- Gated columns ---- */

static size_t sides_with(const struct dc_study *study, size_t subject,
                         const struct dc_measure *measure)
{
    size_t count = 0;
    for (size_t side = 0; side < study->side_count; side++)
        count += measure ? dc_side_estimate(study, side, subject, measure->name).runs > 0
                         : dc_side_has(study, side, subject);
    return count;
}

/* Lists the first of the gated column and its stand-ins that no side with the subject lacks. The
 * further ones that they share become its companions. */
static struct dc_check gated_check(const struct dc_study *study, size_t subject,
                                   const struct dc_measure *gated)
{
    const struct dc_row_figures *row = &study->subjects[subject];
    const struct dc_measure *end = row->measures + row->table->measure_count;
    const struct dc_measure *listed = NULL;
    struct dc_check check = {subject, .may_take_median = true, NAN, NAN, NAN};
    size_t needed = sides_with(study, subject, NULL);
    size_t companions = 0;
    for (const struct dc_measure *measure = gated;
         measure < end && (measure == gated || measure->gate != DC_GATED); measure++) {
        if (!measure->gate || sides_with(study, subject, measure) < needed)
            continue;
        if (!listed)
            listed = measure;
        else if (companions < DC_MOST_COMPANIONS && measure->worse == listed->worse)
            check.companions[companions++] = dc_quantity_of(row, measure);
    }
    const struct dc_measure *net = listed ? dc_with_statistic(row, listed->name, "mean_net") : NULL;
    bool takes_net = net && sides_with(study, subject, net) == sides_with(study, subject, listed);
    check.listed = dc_quantity_of(row, listed);
    check.judged = dc_quantity_of(row, takes_net ? net : listed);
    return check;
}

/* An event with no whole span, such as the outermost of a stopped program, can only hang. */
static bool has_something_to_judge(const struct dc_study *study, const struct dc_check *check)
{
    return sides_with(study, check->subject, NULL) || dc_find_hang(study, check).reason;
}

/* ---- Rules ---- */

/* How far a rule got with the subject that it fits best. */
enum fit { FITS_NO_NAME, LACKS_MEASURE, LACKS_VALUES, LACKS_DIRECTION, FITS };

struct planner {
    struct dc_checks *checks;
    struct dc_error *error;
    const struct dc_study *study;
    struct {
        enum fit fit;
        size_t subject;
    } * best; /* for each rule */
};

static void add_check(struct planner *self, struct dc_check check)
{
    struct dc_checks *checks = self->checks;
    struct dc_check *list =
        dc_grow(self->error, checks->list, &checks->capacity, checks->count + 1, sizeof *list);
    if (list) {
        checks->list = list;
        list[checks->count++] = check;
    }
    if (checks->count > DC_MOST_CHECKS)
        dc_fail(self->error, "the rules ask for more than the limit of %d checks", DC_MOST_CHECKS);
}

static void refuse(struct planner *self, const struct dc_rule *rule, const char *cause)
{
    dc_fail(self->error, "%s: line %u: %s", self->study->rules.path, rule->line, cause);
}

static bool names_subject(const struct dc_rule *rule, const struct dc_row_figures *subject)
{
    const struct dc_snapshot_table *table = subject->table;
    bool fits_kind = rule->kind[0]
                         ? !strcmp(rule->kind, table->kind) || !strcmp(rule->kind, table->name)
                         : table->is_listed;
    return fits_kind && dc_rule_fits_name(rule, subject->name);
}

static bool asks_of_a_figure(const struct dc_rule *rule)
{
    return rule->limit_percent.is_given || rule->least.is_given || rule->budget.is_given;
}

static enum fit add_rule_check(struct planner *self, const struct dc_rule *rule,
                               struct dc_check check)
{
    check.rule = rule;
    check.judged.worse = rule->worse ? rule->worse : check.judged.worse;
    if (asks_of_a_figure(rule) && check.judged.name && !check.judged.worse)
        return LACKS_DIRECTION;
    if (!dc_amount_fits_unit(&rule->least, check.judged.unit) ||
        !dc_amount_fits_unit(&rule->budget, check.judged.unit))
        refuse(self, rule,
               strcmp(check.judged.unit, "s") == 0
                   ? "a time needs its unit, as in 10 ms"
                   : dc_path("%s is in %s, so write a plain number", check.judged.name,
                             check.judged.unit[0] ? check.judged.unit : "no unit")
                         .text);
    bool has_limit = rule->limit_percent.is_given || rule->least.is_given;
    check.limit_percent = has_limit ? rule->limit_percent.value : NAN;
    check.least = has_limit ? rule->least.value : NAN;
    check.budget = rule->budget.is_given ? rule->budget.value : NAN;
    check.fails_if_vanished = rule->fails_if_vanished;
    if (!has_something_to_judge(self->study, &check))
        return LACKS_VALUES;
    add_check(self, check);
    return FITS;
}

static enum fit apply_to_measure(struct planner *self, const struct dc_rule *rule, size_t subject,
                                 const struct dc_measure *measure, bool may_take_median)
{
    if (!measure)
        return LACKS_MEASURE;
    if (!sides_with(self->study, subject, measure) && sides_with(self->study, subject, NULL))
        return LACKS_VALUES;
    if (may_take_median && rule->budget.is_given)
        refuse(self, rule, "a budget needs a statistic, such as p99 or max");
    struct dc_quantity quantity = dc_quantity_of(&self->study->subjects[subject], measure);
    return add_rule_check(self, rule,
                          (struct dc_check){subject, rule, quantity, quantity, may_take_median});
}

/* A rule with no measure is about what --fail-above would judge. */
static enum fit apply_to_gated(struct planner *self, const struct dc_rule *rule, size_t subject)
{
    const struct dc_row_figures *row = &self->study->subjects[subject];
    enum fit best = LACKS_MEASURE;
    if (rule->least.is_given || rule->budget.is_given)
        refuse(self, rule, "an amount needs a measure, such as time");
    for (size_t index = 0; index < row->table->measure_count; index++) {
        if (row->measures[index].gate != DC_GATED)
            continue;
        struct dc_check check = gated_check(self->study, subject, &row->measures[index]);
        enum fit fit = rule->statistic[0] && check.judged.name
                           ? apply_to_measure(
                                 self, rule, subject,
                                 dc_with_statistic(row, check.judged.name, rule->statistic), false)
                           : add_rule_check(self, rule, check);
        best = fit > best ? fit : best;
    }
    return best;
}

/* Where the row is a metric, its columns are the statistics, and the first is the mean. */
static const struct dc_measure *statistic_of_metric(const struct dc_rule *rule,
                                                    const struct dc_row_figures *row)
{
    const char *space = strrchr(row->name, ' ');
    bool names_metric = !rule->measure[0] || !strcmp(rule->measure, space ? space + 1 : row->name);
    if (!names_metric)
        return rule->statistic[0] ? NULL : dc_measure_named(row, rule->measure);
    if (rule->statistic[0] && strcmp(rule->statistic, "mean") != 0)
        return dc_measure_named(row, rule->statistic);
    return row->table->measure_count ? row->measures : NULL;
}

static enum fit apply(struct planner *self, const struct dc_rule *rule, size_t subject)
{
    const struct dc_row_figures *row = &self->study->subjects[subject];
    if (!names_subject(rule, row))
        return FITS_NO_NAME;
    if (row->table->has_rows_as_measures)
        return apply_to_measure(self, rule, subject, statistic_of_metric(rule, row), false);
    if (!rule->measure[0])
        return apply_to_gated(self, rule, subject);
    /* The rules spell both words for it as "time". */
    const char *const words[] = {rule->measure,
                                 strcmp(rule->measure, "time") ? rule->measure : "duration"};
    for (size_t index = 0; index < DC_COUNT(words); index++) {
        const struct dc_measure *column = dc_find_measure(
            row, "%s%s%s", rule->statistic, rule->statistic[0] ? "_" : "", words[index]);
        const struct dc_measure *mean =
            rule->statistic[0] ? NULL : dc_find_measure(row, "mean_%s", words[index]);
        if (column || mean)
            return apply_to_measure(self, rule, subject, column ? column : mean, !column);
    }
    return LACKS_MEASURE;
}

static void refuse_misfit(struct planner *self, const struct dc_rule *rule, enum fit fit,
                          size_t subject)
{
    const struct dc_row_figures *row = &self->study->subjects[subject];
    struct dc_path figure =
        dc_path("%s%s%s", rule->statistic, rule->statistic[0] && rule->measure[0] ? " of " : "",
                rule->measure);
    if (fit == FITS_NO_NAME)
        refuse(self, rule,
               dc_path("\"%.200s\" matches no %s", rule->name,
                       rule->kind[0] ? rule->kind : "event, metric or thread")
                   .text);
    else if (fit == LACKS_MEASURE)
        refuse(self, rule,
               dc_path("%s %.200s has no measure \"%s\": see the columns of its table",
                       row->table->kind, row->name, figure.text)
                   .text);
    else if (fit == LACKS_VALUES)
        refuse(self, rule,
               dc_path("no run has \"%s\" for %s %.200s", figure.text, row->table->kind, row->name)
                   .text);
    else if (fit == LACKS_DIRECTION)
        refuse(self, rule,
               "nothing says which way its measure is worse: write higher or lower under `worse`");
}

static bool is_by_name(const struct dc_check *check)
{
    return check->rule && !check->rule->pattern;
}

static bool is_limited_by(const struct dc_check *check, const char *measure)
{
    bool is_judged = measure == check->judged.name;
    for (size_t index = 0; index < DC_MOST_COMPANIONS && measure; index++)
        is_judged |= measure == check->companions[index].name;
    return is_judged && dc_has_limit(check);
}

static void give_way(struct dc_check *other, const struct dc_check *named)
{
    bool has_companion = false;
    for (size_t index = 0; index < DC_MOST_COMPANIONS; index++) {
        if (is_limited_by(named, other->companions[index].name))
            other->companions[index].name = NULL;
        has_companion |= other->companions[index].name != NULL;
    }
    other->limits_only_companions |= is_limited_by(named, other->judged.name);
    if (other->limits_only_companions && !has_companion)
        other->limit_percent = NAN;
    if (other->judged.name == named->judged.name && !isnan(named->budget))
        other->budget = NAN;
}

/* A rule that names a subject in full takes the place of a pattern or of --fail-above, for the same
 * figure. So one noisy event can have a wider limit, whatever the order of the lines. */
static void let_names_prevail(struct dc_check *first, struct dc_check *end)
{
    for (const struct dc_check *named = first; named < end; named++) {
        for (struct dc_check *other = first; other < end && is_by_name(named); other++) {
            if (!is_by_name(other))
                give_way(other, named);
        }
    }
}

static void plan_subject(struct planner *self, size_t subject, double fail_above_percent)
{
    const struct dc_study *study = self->study;
    const struct dc_row_figures *row = &study->subjects[subject];
    size_t first = self->checks->count;
    bool gates = dc_gates_by_default(row);
    for (size_t index = 0; index < row->table->measure_count && row->table->is_listed; index++) {
        if (row->measures[index].gate != DC_GATED)
            continue;
        struct dc_check check = gated_check(study, subject, &row->measures[index]);
        check.limit_percent = gates && isfinite(fail_above_percent) ? fail_above_percent : NAN;
        check.least = 0;
        if (has_something_to_judge(study, &check))
            add_check(self, check);
    }
    for (size_t index = 0; index < study->rules.count; index++) {
        enum fit fit = apply(self, &study->rules.list[index], subject);
        if (fit > self->best[index].fit) {
            self->best[index].fit = fit;
            self->best[index].subject = subject;
        }
    }
    if (self->checks->count > first)
        let_names_prevail(self->checks->list + first, self->checks->list + self->checks->count);
}

bool dc_plan_checks(struct dc_checks *checks, struct dc_error *error, const struct dc_study *study,
                    double fail_above_percent)
{
    struct planner self = {checks, error, study,
                           dc_allocate(error, study->rules.count * sizeof *self.best)};
    for (size_t subject = 0; subject < study->subject_count && !error->failed; subject++)
        plan_subject(&self, subject, fail_above_percent);
    for (size_t index = 0; index < study->rules.count && !error->failed; index++)
        refuse_misfit(&self, &study->rules.list[index], self.best[index].fit,
                      self.best[index].subject);
    free(self.best);
    return !error->failed;
}
