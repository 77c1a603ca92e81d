#include "changes.h"

#include <math.h>

/* ---- Judging ---- */

static void rule(struct dc_judged_check *judged, enum dc_ruling ruling, const char *reason)
{
    judged->ruling = ruling;
    judged->reason = reason;
}

static void judge_figures(struct dc_judged_check *judged, bool breaks_limit)
{
    const struct dc_check *check = judged->check;
    const struct dc_difference *difference = &judged->difference;
    bool is_over = !check->limits_only_companions &&
                   dc_exceeds_limit(check, difference->a.centre, difference->b.centre);
    if (dc_exceeds_budget(check, difference->b.centre))
        rule(judged, DC_BROKEN, "over budget");
    else if (breaks_limit)
        rule(judged, DC_BROKEN, "over the limit");
    else if (is_over)
        rule(judged, DC_KEPT, "over the limit, but within the noise");
    else
        rule(judged, DC_KEPT, dc_has_limit(check) ? "within the limit" : "within budget");
}

/* The open span is set beside the longest whole one. */
static void rule_hang(struct dc_judged_check *judged, struct dc_hang hang)
{
    judged->difference = (struct dc_difference){
        hang.of,
        dc_estimate_of(&hang.longest_whole, isnan(hang.longest_whole) ? 0U : 1U),
        dc_estimate_of(&hang.open, 1),
        dc_percent_change(hang.longest_whole, hang.open),
        DC_NOISE_IS_ABSENT,
        NAN};
    rule(judged, DC_BROKEN, hang.reason);
}

static void judge(struct dc_judged_check *judged, const struct dc_study *study, size_t check_count)
{
    const struct dc_check *check = judged->check;
    const struct dc_hang hang = dc_find_hang(study, check);
    bool breaks_limit = false;
    judged->difference = dc_deciding_difference(study, check, check_count, &breaks_limit);
    const struct dc_difference *difference = &judged->difference;
    bool is_in_a = dc_side_has(study, DC_SIDE_A, check->subject);
    bool has_budget = !isnan(check->budget);
    bool lacks_figure =
        !difference->b.runs || (dc_has_limit(check) && is_in_a && !difference->a.runs);
    if (hang.reason)
        rule_hang(judged, hang);
    else if (!dc_side_has(study, DC_SIDE_B, check->subject))
        rule(judged, check->fails_if_vanished ? DC_BROKEN : DC_NOT_ASKED, "only in A");
    else if (!is_in_a && !has_budget && !breaks_limit)
        rule(judged, DC_NOT_ASKED, "only in B");
    else if (!dc_has_limit(check) && !has_budget)
        rule(judged, check->fails_if_vanished ? DC_KEPT : DC_NOT_ASKED,
             check->fails_if_vanished ? "still there" : "no limit applies");
    else if (lacks_figure)
        rule(judged, check->rule ? DC_UNDECIDED : DC_NOT_ASKED, "a side lacks the measure");
    else if (dc_rests_on_unseen_sleep(study, check, difference->a.centre, difference->b.centre,
                                      breaks_limit))
        rule(judged, DC_UNDECIDED, DC_UNSEEN_SLEEP);
    else
        judge_figures(judged, breaks_limit);
}

/* The checks that can fail share the rate of false alarms. Those that are only shown share another,
 * so that they take no power from the first. */
static void judge_checks(struct dc_comparison *self, bool is_gate)
{
    const struct dc_check *list = self->checks.list;
    size_t counts[2] = {0};
    for (size_t index = 0; index < self->checks.count; index++)
        counts[dc_has_limit(&list[index])]++;
    for (size_t index = 0; index < self->checks.count; index++) {
        struct dc_judged_check *judged = &self->judged[index];
        judged->check = &list[index];
        judge(judged, self->study, counts[dc_has_limit(judged->check)]);
        self->lacks_noise_test |= (dc_has_limit(judged->check) || !is_gate) &&
                                  !isnan(judged->difference.percent) &&
                                  judged->difference.noise == DC_NOISE_NOT_JUDGED;
    }
}

/* ---- Lines ---- */

static void measure_listed(struct dc_change *change, const struct dc_study *study)
{
    const struct dc_check *check = change->own->check;
    const struct dc_difference listed =
        dc_difference_of(study, check->subject, check->listed, false);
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

static void list_changes(struct dc_comparison *self)
{
    struct dc_change *first_of_subject = NULL;
    for (const struct dc_judged_check *judged = self->judged;
         judged < self->judged + self->checks.count; judged++) {
        bool is_new =
            !first_of_subject || first_of_subject->own->check->subject != judged->check->subject;
        if (is_new)
            first_of_subject = &self->changes[self->change_count];
        if (is_new || !judged->check->rule)
            self->changes[self->change_count++] = change_of(self, judged);
        if (!judged->check->rule)
            continue;
        if (!first_of_subject->rule_count++)
            first_of_subject->by_rules = judged;
        first_of_subject->is_regression |= judged->ruling == DC_BROKEN;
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
