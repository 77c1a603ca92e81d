#include "compare_output.h"
#include "explanation.h"
#include "manifest.h"
#include "sheet/words.h"
#include "study_json.h"

enum { DETAILED_ON_PAGE = 2000 };

static json_t *estimate_json(const struct dc_estimate *estimate, const char *unit)
{
    if (!estimate->runs)
        return json_null();
    return json_pack("{so sI so so so}", "value", dc_json_number(estimate->centre), "runs",
                     (json_int_t)estimate->runs, "min", dc_json_number(estimate->least), "max",
                     dc_json_number(estimate->most), "spread_percent",
                     dc_json_number(dc_spread_percent(estimate, unit)));
}

static const char *direction_of(const struct dc_difference *difference)
{
    if (!difference->is_real)
        return "same";
    if (!difference->of.worse)
        return "changed";
    return (difference->percent > 0) == (difference->of.worse == DC_HIGHER_IS_WORSE) ? "worse"
                                                                                     : "better";
}

static json_t *difference_json(const struct dc_difference *difference)
{
    static const char *const noises[] = {"not judged", "none", "tested"};
    bool has_both = difference->a.runs && difference->b.runs;
    return json_pack("{ss? ss? ss ss so so so so* ss so ss?}", "measure", difference->of.name,
                     "title", difference->of.title, "unit", difference->of.unit, "worse",
                     dc_worse_name(difference->of.worse), "a",
                     estimate_json(&difference->a, difference->of.unit), "b",
                     estimate_json(&difference->b, difference->of.unit), "change_percent",
                     dc_json_number(difference->percent), "change_db",
                     dc_is_in_decibels(difference->of.unit)
                         ? dc_json_number(difference->b.centre - difference->a.centre)
                         : NULL,
                     "noise", noises[difference->noise], "p", dc_json_number(difference->p),
                     "direction", has_both ? direction_of(difference) : NULL);
}

static json_t *judged_json(const struct dc_judged_check *judged)
{
    json_t *object = difference_json(&judged->difference);
    json_object_update_new(object, dc_check_json(judged->check, judged->ruling, judged->reason));
    return object;
}

static json_t *factor_json(const struct dc_factor *factor)
{
    return json_pack("{ss ss so so so}", "name", factor->name, "unit", factor->unit, "a",
                     dc_json_number(factor->a), "b", dc_json_number(factor->b), "factor",
                     dc_json_number(factor->factor));
}

static json_t *explanation_json(const struct dc_explanation *explanation)
{
    if (!explanation->count)
        return json_null();
    json_t *factors = json_array();
    for (size_t index = 0; index < explanation->count; index++)
        json_array_append_new(factors, factor_json(&explanation->factors[index]));
    return json_pack("{so so so ss so}", "spread_percent",
                     dc_json_number(explanation->spread_percent), "total",
                     factor_json(&explanation->total), "factors", factors, "text",
                     dc_spell_explanation(explanation).text, "sentence",
                     dc_json_text(dc_explain_in_words(explanation).text));
}

static json_t *details_json(const struct dc_study *study, const struct dc_change *change)
{
    struct dc_difference others[DC_MOST_OTHER_CHANGES];
    const struct dc_judged_check *own = change->own;
    const struct dc_explanation explanation = dc_explain(study, own->check->subject);
    size_t other_count = dc_other_changes(others, study, own->check, &own->difference);
    json_t *rules = json_array();
    json_t *also = json_array();
    for (const struct dc_judged_check *rule = change->by_rules; rule; rule = rule->next_rule)
        json_array_append_new(rules, judged_json(rule));
    for (size_t index = 0; index < other_count; index++)
        json_array_append_new(also, difference_json(&others[index]));
    return json_pack("{so so so so}", "judged", judged_json(own), "rules", rules, "explanation",
                     explanation_json(&explanation), "also", also);
}

static json_t *change_json(const struct dc_study *study, const struct dc_change *change,
                           bool has_details)
{
    json_t *object = dc_subject_json(change->subject);
    json_object_update_new(object,
                           json_pack("{ss? so so so ss? sb}", "measure",
                                     change->measure.text[0] ? change->measure.text : NULL, "a",
                                     dc_json_number(change->from), "b", dc_json_number(change->to),
                                     "change_percent", dc_json_number(change->percent), "only_in",
                                     change->only_in, "regression", change->is_regression));
    bool is_undecided = change->own->ruling == DC_UNDECIDED;
    for (const struct dc_judged_check *rule = change->by_rules; rule; rule = rule->next_rule)
        is_undecided |= rule->ruling == DC_UNDECIDED;
    if (is_undecided)
        json_object_set_new(object, "undecided", json_true());
    if (has_details)
        json_object_update_new(object, details_json(study, change));
    return object;
}

static json_t *head_json(const struct dc_comparison *comparison, const struct dc_call *call)
{
    return json_pack("{so so so sI sb so}", "a", dc_json_text(call->operands[DC_SIDE_A]), "b",
                     dc_json_text(call->operands[DC_SIDE_B]), "fail_above_percent",
                     dc_json_number(call->fail_above_percent), "regressions",
                     (json_int_t)comparison->regression_count, "noise_judged",
                     !comparison->lacks_noise_test, "sides", dc_sides_json(comparison->study));
}

json_t *dc_comparison_json(const struct dc_comparison *comparison, const struct dc_call *call)
{
    json_t *result = head_json(comparison, call);
    json_t *changes = json_array();
    for (size_t index = 0; index < comparison->change_count; index++) {
        const struct dc_change *change = &comparison->changes[index];
        json_array_append_new(changes, change_json(comparison->study, change,
                                                   index < DETAILED_ON_PAGE ||
                                                       change->is_regression || change->by_rules));
    }
    json_object_set_new(result, "changes", changes);
    return result;
}

static json_t *change_at(const void *content, size_t index)
{
    const struct dc_comparison *comparison = content;
    return change_json(comparison->study, &comparison->changes[index], true);
}

void dc_print_comparison_json(const struct dc_comparison *comparison, const struct dc_call *call)
{
    const struct dc_json_list changes = {"changes", comparison->change_count, change_at};
    dc_print_json(head_json(comparison, call), &changes, 1, comparison);
}
