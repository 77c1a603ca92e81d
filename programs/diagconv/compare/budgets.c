#include "budgets.h"

#include "checks.h"
#include "hang.h"
#include "overruns.h"
#include "result_file.h"
#include "snapshot_sink.h"
#include "study_json.h"
#include "verdicts.h"

#include <inttypes.h>
#include <math.h>

enum { TIMES_IN_A_VERDICT = 5 };

bool dc_budgets_can_judge(const struct dc_call *call, size_t run_count)
{
    struct dc_error error = {0};
    bool has_results = call->junit_path || call->markdown_path;
    if (has_results && !call->rules_path)
        dc_fail(&error, "--junit and --markdown need --rules");
    if (has_results && run_count > 1)
        dc_fail(&error, "--junit and --markdown are of one run: give one log, or --merge");
    dc_check_result_paths(&error, call);
    for (size_t index = 0; index < call->operand_count; index++)
        dc_check_not_a_result(&error, call, call->operands[index]);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    return !error.failed;
}

static bool has_budget(const struct dc_rules *rules)
{
    for (size_t index = 0; index < rules->count; index++) {
        if (rules->list[index].budget.is_given)
            return true;
    }
    return false;
}

bool dc_budgets_open(struct dc_budgets *budgets, const struct dc_call *call,
                     struct dc_selection *selection)
{
    struct dc_error error = {0};
    struct dc_rules *rules = &budgets->study.rules;
    budgets->call = call;
    if (dc_rules_read(rules, &error, call->rules_path, call->options.encoding) &&
        !has_budget(rules))
        dc_fail(&error, "%s: it has no budget, and its limits need `diagconv compare`",
                rules->path);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    dc_select_for_snapshot(selection, rules);
    selection->traits |= DC_WITH_SPANS;
    return !error.failed;
}

static void forget_run(struct dc_budgets *budgets)
{
    const struct dc_rules rules = budgets->study.rules;
    budgets->study.rules = (struct dc_rules){0};
    dc_budgets_close(budgets);
    budgets->study = (struct dc_study){rules};
}

void dc_budgets_watch(struct dc_budgets *budgets, struct dc_model *model,
                      struct dc_sink *sinks[DC_BUDGET_SINKS])
{
    const struct dc_call *call = budgets->call;
    struct dc_study *study = &budgets->study;
    struct dc_error *error = &model->error;
    forget_run(budgets);
    dc_check_not_a_result(error, call, model->input);
    study->sides = dc_allocate(error, sizeof *study->sides);
    struct dc_study_run *run = dc_study_add_run(study, error, model->input, NULL);
    if (run && call->options.wants_merge)
        dc_list_files(&run->merged, error, call->operands, call->operand_count);
    if (error->failed)
        return;
    study->sides[study->side_count++] = (struct dc_side){model->input, 0, 1};
    sinks[0] = dc_snapshot_sink(error, &run->snapshot, &study->rules);
    sinks[1] = dc_overruns_sink(error, &budgets->overruns, &study->rules);
}

void dc_budgets_close(struct dc_budgets *budgets)
{
    dc_study_free(&budgets->study);
    dc_overruns_free(&budgets->overruns);
}

static struct dc_phrase spell_start(const struct dc_overrun *overrun)
{
    struct dc_phrase phrase = {"an unknown time"};
    if (overrun->start_ns != DC_NO_TIME)
        snprintf(phrase.text, sizeof phrase.text, "%.6f s", (double)overrun->start_ns / 1e9);
    return phrase;
}

static const struct dc_overrun_list *overruns_of(const struct dc_budgets *self,
                                                 const struct dc_check *check)
{
    return dc_overruns_of(&self->overruns, check->rule, &self->study.subjects[check->subject]);
}

static struct dc_path spell_overruns(const struct dc_overrun_list *list)
{
    if (!list)
        return (struct dc_path){""};
    struct dc_path text =
        dc_path("; %" PRIu64 " span%s over it, %s", list->count, DC_PLURAL(list->count),
                list->count > TIMES_IN_A_VERDICT ? "such as at" : "at");
    for (size_t index = 0; index < list->listed && index < TIMES_IN_A_VERDICT; index++)
        text =
            dc_path("%s%s %s", text.text, index ? "," : "", spell_start(&list->worst[index]).text);
    return text;
}

static void judge(const struct dc_budgets *self, struct dc_verdicts *verdicts,
                  struct dc_error *error, struct dc_check *check)
{
    static const char *const reasons[DC_RULINGS] = {"over budget", "the run lacks the measure",
                                                    "within budget"};
    double value = dc_run_value(self->study.runs, check->subject, check->judged.name);
    enum dc_ruling ruling = dc_exceeds_budget(check, value) ? DC_BROKEN : DC_KEPT;
    ruling = isnan(value) ? DC_UNDECIDED : ruling;
    check->limit_percent = NAN; /* these two need another run */
    check->fails_if_vanished = false;
    const struct dc_hang hang = dc_find_hang(&self->study, check);
    struct dc_verdict_line line = {check, ruling, check->judged, NAN, value};
    if (hang.reason)
        line = (struct dc_verdict_line){check, DC_BROKEN, hang.of, NAN, hang.open};
    line.reason =
        dc_format(error, "%s (%s)%s", hang.reason ? hang.reason : reasons[ruling],
                  dc_spell_demands(check).text, spell_overruns(overruns_of(self, check)).text);
    dc_verdicts_add(verdicts, error, line);
}

static void print_verdict(const struct dc_budgets *self, const struct dc_verdict_line *line)
{
    const struct dc_check *check = line->check;
    const struct dc_row_figures *subject = &self->study.subjects[check->subject];
    const struct dc_overrun_list *list = overruns_of(self, check);
    dc_print_line(stdout, "  %s: %s %s: %s is %s (%s)", dc_ruling_name(line->ruling),
                  subject->table->kind, subject->name, line->of.name,
                  dc_spell_amount(line->to, line->of.unit).text, dc_spell_demands(check).text);
    if (line->of.name != check->judged.name)
        puts("    a span never ended, and that is its least length");
    if (!list)
        return;
    printf("    %" PRIu64 " span%s over budget%s:\n", list->count, DC_PLURAL(list->count),
           list->count > list->listed ? dc_path(", of which the worst %zu", list->listed).text
                                      : "");
    for (const struct dc_overrun *each = list->worst; each < list->worst + list->listed; each++)
        dc_print_line(stdout, "      at %s: %s", spell_start(each).text,
                      dc_spell_amount(each->value, check->judged.unit).text);
}

static void print_verdicts(const struct dc_budgets *self, const struct dc_verdicts *verdicts)
{
    puts("\nbudgets");
    for (enum dc_ruling ruling = 0; ruling < DC_RULINGS; ruling++) {
        for (size_t index = 0; index < verdicts->count; index++) {
            if (verdicts->lines[index].ruling == ruling)
                print_verdict(self, &verdicts->lines[index]);
        }
    }
}

static json_t *verdicts_json(const struct dc_verdicts *verdicts)
{
    json_t *array = json_array();
    for (size_t index = 0; index < verdicts->count; index++) {
        const struct dc_verdict_line *line = &verdicts->lines[index];
        const struct dc_row_figures *subject = &verdicts->study->subjects[line->check->subject];
        array = dc_json_with_item(
            array, json_pack("{ss so ss? so ss so}", "kind", subject->table->kind, "name",
                             dc_json_text(subject->name), "measure", line->of.name, "value",
                             dc_json_number(line->to), "verdict", dc_ruling_name(line->ruling),
                             "reason", dc_json_text(line->reason)));
    }
    return array;
}

enum dc_exit dc_budgets_conclude(struct dc_budgets *budgets, json_t *json)
{
    struct dc_error error = {0};
    struct dc_checks checks = {0};
    struct dc_verdicts verdicts = {&budgets->study, "summary"};
    if (dc_study_match(&budgets->study, &error))
        dc_plan_checks(&checks, &error, &budgets->study, INFINITY);
    for (size_t index = 0; index < checks.count && !error.failed; index++) {
        if (!isnan(checks.list[index].budget))
            judge(budgets, &verdicts, &error, &checks.list[index]);
    }
    if (json && !error.failed &&
        json_object_set_new(json, "budgets", verdicts_json(&verdicts)) != 0)
        dc_fail(&error, "out of memory");
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    else if (!json && !dc_result_is_printed(budgets->call))
        print_verdicts(budgets, &verdicts);
    enum dc_exit status = error.failed || !dc_has_verdict(&verdicts, budgets->call)
                              ? DC_GATE_TROUBLE
                              : dc_verdicts_conclude(&verdicts, budgets->call);
    dc_verdicts_free(&verdicts);
    free(checks.list);
    return status;
}
