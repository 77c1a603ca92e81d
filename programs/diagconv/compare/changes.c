#include "changes.h"

#include <math.h>

/* The checks that can fail share the rate of false alarms. Those that are only shown share another,
 * so that they take no power from the first. */
static void judge_checks(struct dc_comparison *self, bool is_gate)
{
    const struct dc_check *list = self->checks.list;
    const struct dc_study *study = self->study;
    const struct dc_contrast sides = dc_contrast_of_sides(study);
    struct dc_check_family families[2] = {0};
    for (const struct dc_check *check = list; check < list + self->checks.count; check++)
        dc_join_family(&families[dc_has_limit(check)], &sides, check);
    for (size_t index = 0; index < self->checks.count; index++) {
        const struct dc_check *check = &list[index];
        struct dc_judged_check *judged = &self->judged[index];
        *judged = dc_rule_on(study, check,
                             dc_deciding_difference(study, &families[dc_has_limit(check)], check));
        self->lacks_noise_test |= (dc_has_limit(judged->check) || !is_gate) &&
                                  !isnan(judged->difference.percent) &&
                                  judged->difference.noise == DC_NOISE_NOT_JUDGED;
    }
}

static void measure_listed(struct dc_change *change, const struct dc_study *study)
{
    const struct dc_check *check = change->own->check;
    const struct dc_difference listed = dc_difference_of(study, check->subject, check->listed, 1);
    const char *name = listed.of.name ? listed.of.name : "";
    int stem = (int)strlen(name) - (int)strlen("_s");
    bool is_time = stem > 0 && strcmp(name + stem, "_s") == 0 && strcmp(listed.of.unit, "s") == 0;
    snprintf(change->measure.text, sizeof change->measure.text, "%.*s%s",
             is_time ? stem : (int)strlen(name), name, is_time ? "_us" : "");
    change->from = listed.a.centre * (is_time ? 1e6 : 1);
    change->to = listed.b.centre * (is_time ? 1e6 : 1);
    change->percent = dc_percent_change_in(listed.of.unit, change->from, change->to);
}

static struct dc_change change_of(const struct dc_comparison *self,
                                  const struct dc_judged_check *own)
{
    size_t subject = own->check->subject;
    struct dc_change change = {&self->study->subjects[subject], own,
                               .is_regression = own->ruling == DC_BROKEN};
    bool has_both = own->difference.a.runs && own->difference.b.runs && change.is_regression;
    if (!has_both && !dc_side_has(self->study, DC_SIDE_B, subject))
        change.only_in = "a";
    if (!has_both && !dc_side_has(self->study, DC_SIDE_A, subject))
        change.only_in = "b";
    measure_listed(&change, self->study);
    bool is_other_measure =
        change.is_regression && own->difference.of.name != own->check->judged.name;
    double shown = self->has_repeats || is_other_measure ? own->difference.percent : change.percent;
    change.size = isnan(shown) ? -1 : fabs(shown);
    return change;
}

static int by_size(const void *first, const void *second)
{
    const struct dc_change *a = first;
    const struct dc_change *b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->own > b->own) - (a->own < b->own);
}

/* A rule stands on the line of its column. If that has none, it stands on its subject's first. */
static struct dc_change *line_of_rule(struct dc_change *first, struct dc_change *last,
                                      const struct dc_check *check)
{
    while (last > first && last->own->check->listed.name != check->listed.name)
        last--;
    return last;
}

static void list_changes(struct dc_comparison *self)
{
    struct dc_change *first_of_subject = NULL;
    struct dc_judged_check *end = self->judged + self->checks.count;
    for (struct dc_judged_check *judged = self->judged; judged < end; judged++) {
        bool is_new =
            !first_of_subject || first_of_subject->own->check->subject != judged->check->subject;
        if (is_new)
            first_of_subject = &self->changes[self->change_count];
        if (is_new || !judged->check->rule)
            self->changes[self->change_count++] = change_of(self, judged);
        if (!judged->check->rule)
            continue;
        struct dc_change *line =
            line_of_rule(first_of_subject, &self->changes[self->change_count - 1], judged->check);
        if (line->last_rule)
            line->last_rule->next_rule = judged;
        else
            line->by_rules = judged;
        line->last_rule = judged;
        line->is_regression |= judged->ruling == DC_BROKEN;
    }
    for (size_t index = 0; index < self->change_count; index++)
        self->regression_count += self->changes[index].is_regression;
    qsort(self->changes, self->change_count, sizeof *self->changes, by_size);
}

bool dc_compare(struct dc_comparison *comparison, struct dc_error *error, double fail_above_percent)
{
    const struct dc_study *study = comparison->study;
    if (!dc_plan_checks(&comparison->checks, error, study, fail_above_percent))
        return false;
    comparison->has_repeats =
        dc_runs_taken(study, DC_SIDE_A) > 1 || dc_runs_taken(study, DC_SIDE_B) > 1;
    comparison->judged = dc_allocate(error, comparison->checks.count * sizeof *comparison->judged);
    comparison->changes =
        dc_allocate(error, comparison->checks.count * sizeof *comparison->changes);
    if (!error->failed)
        judge_checks(comparison, study->rules.count || isfinite(fail_above_percent));
    if (!error->failed)
        list_changes(comparison);
    return !error->failed;
}

void dc_comparison_free(struct dc_comparison *comparison)
{
    free(comparison->checks.list);
    free(comparison->judged);
    free(comparison->changes);
}
