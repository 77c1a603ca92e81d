/* `diagconv compare`. The operands are read as a study, its figures become checks, and those are
 * judged and shown. docs/gate.md says what a user sees. */
#include "compare_output.h"
#include "compare_page.h"
#include "result_file.h"
#include "stop_signal.h"
#include "study_reading.h"

#include <math.h>

static const char *first_kind_of(const struct dc_study *study, size_t side)
{
    size_t subject = 0;
    while (!dc_side_mentions(study, side, subject))
        subject++;
    return study->subjects[subject].table->kind;
}

static bool has_table(const struct dc_study *study, size_t side, const char *name)
{
    for (size_t subject = 0; subject < study->subject_count; subject++) {
        if (!strcmp(study->subjects[subject].table->name, name) &&
            dc_side_mentions(study, side, subject))
            return true;
    }
    return false;
}

/* Sides of one kind that merely have other events are still listed. */
static bool check_kinds(const struct dc_study *study, struct dc_error *error)
{
    const char *tried = "";
    for (size_t subject = 0; subject < study->subject_count; subject++) {
        const char *table = study->subjects[subject].table->name;
        if (!strcmp(table, tried) || !dc_side_mentions(study, DC_SIDE_A, subject))
            continue;
        if (has_table(study, DC_SIDE_B, table))
            return true;
        tried = table;
    }
    return dc_fail(error,
                   "the two have nothing in common: %s has %s figures, but %s has %s figures",
                   study->sides[DC_SIDE_A].operand, first_kind_of(study, DC_SIDE_A),
                   study->sides[DC_SIDE_B].operand, first_kind_of(study, DC_SIDE_B));
}

static bool check_measures(const struct dc_comparison *comparison, struct dc_error *error)
{
    const struct dc_change *shared = NULL;
    for (const struct dc_change *change = comparison->changes;
         change < comparison->changes + comparison->change_count; change++) {
        if (!isnan(change->percent) || change->is_regression)
            return true;
        shared = change->only_in ? shared : change;
    }
    return !shared || dc_fail(error, "the two have no measure in common, not even for %s %s",
                              shared->subject->table->kind, shared->subject->name);
}

static bool finish_page(struct dc_page *page, const struct dc_comparison *comparison,
                        const struct dc_call *call)
{
    json_t *result = page->writer ? dc_comparison_json(comparison, call) : NULL;
    page->staging.access = dc_access_of_results(comparison->study);
    bool is_finished = dc_page_finish(page, result);
    json_decref(result);
    return is_finished;
}

static enum dc_exit compare(const struct dc_study *study, const struct dc_call *call,
                            struct dc_page *page)
{
    struct dc_error error = {0};
    struct dc_comparison comparison = {study};
    struct dc_verdicts verdicts = {study, "compare"};
    enum dc_exit status = DC_GATE_TROUBLE;
    if (check_kinds(study, &error) && dc_compare(&comparison, &error, call->fail_above_percent) &&
        check_measures(&comparison, &error))
        dc_list_verdicts(&verdicts, &error, &comparison, call->junit_path || call->markdown_path);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    else if (call->wants_json)
        dc_print_comparison_json(&comparison, call);
    else if (!dc_result_is_printed(call))
        dc_print_comparison(&comparison);
    if (!error.failed && dc_has_verdict(&verdicts, call) && finish_page(page, &comparison, call))
        status = dc_verdicts_conclude(&verdicts, call);
    dc_verdicts_free(&verdicts);
    dc_comparison_free(&comparison);
    return status;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    struct dc_page page = {0};
    if (call->operand_count > 2) {
        fputs("diagconv: compare takes two sides: put the logs of a run into one folder\n", stderr);
        return DC_GATE_TROUBLE;
    }
    struct dc_study study = {0};
    bool is_read = dc_study_read(&study, call, job, call->page_path ? &page : NULL);
    enum dc_exit status = is_read ? compare(&study, call, &page) : DC_GATE_TROUBLE;
    dc_page_close(&page);
    dc_obey_stop_signals();
    dc_study_free(&study);
    return status;
}

const struct dc_subcommand dc_compare_command = {
    .name = "compare",
    .operands = "A B",
    .purpose = "Show what changed from one run, or folder of runs, to another",
    .examples = "  diagconv compare before.dlf after.dlf --fail-above 5\n"
                "  diagconv compare main/ branch/ --rules gate.csv --junit gate.xml\n"
                "  diagconv compare --merge before/ after/\n",
    .fewest_operands = 2,
    .most_operands = 2,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_COMPARING | DC_JUDGING |
                     DC_PARALLEL | DC_MERGING,
    .run = run,
};
