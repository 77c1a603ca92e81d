/* `diagconv trend`. The operands are read as a study, with a side for each build. */
#include "result_file.h"
#include "study_reading.h"
#include "trend_output.h"

enum { MOST_BUILDS = 1000, FEWEST_BUILDS_FOR_A_STEP = 3 };

static bool check_shared_figure(const struct dc_history *history, struct dc_error *error)
{
    size_t build_count = history->study->side_count;
    for (size_t index = 0; index < history->series_count; index++) {
        size_t builds_with_it = 0;
        for (size_t build = 0; build < build_count; build++)
            builds_with_it += history->series[index].builds[build].runs > 0;
        if (builds_with_it > 1 || build_count == 1)
            return true;
    }
    return history->verdicts.counts[DC_BROKEN] ||
           dc_fail(error, "the builds have no measure in common");
}

static enum dc_exit show(const struct dc_history *history, const struct dc_call *call)
{
    if (call->wants_json)
        dc_print_trend_json(history, call);
    else if (!dc_result_is_printed(call))
        dc_print_trend(history);
    if (!dc_has_verdict(&history->verdicts, call) ||
        !dc_write_result(call->page_path, dc_access_of_results(history->study), dc_write_trend_page,
                         history))
        return DC_GATE_TROUBLE;
    return dc_verdicts_conclude(&history->verdicts, call);
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    struct dc_error error = {0};
    struct dc_study study = {0};
    struct dc_history history = {&study};
    enum dc_exit status = DC_GATE_TROUBLE;
    if (call->operand_count > MOST_BUILDS)
        dc_fail(&error, "there are more than the limit of %d builds", MOST_BUILDS);
    if (call->page_path && strcmp(call->page_path, "-") == 0)
        dc_fail(&error, "--html needs the name of a file");
    if (!error.failed && dc_study_read(&study, call, job, NULL) &&
        dc_history_trace(&history, &error, call->fail_above_percent) &&
        check_shared_figure(&history, &error)) {
        if (study.side_count < FEWEST_BUILDS_FOR_A_STEP)
            history.verdicts.caveat =
                "It takes 3 builds or more to see a step last. Use `diagconv compare` for two.";
        status = show(&history, call);
    }
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    dc_history_free(&history);
    dc_study_free(&study);
    return status;
}

const struct dc_subcommand dc_trend_command = {
    .name = "trend",
    .operands = "BUILD...",
    .purpose = "Show a series of builds, and where each lasting step began",
    .examples = "  diagconv trend nightly/* --fail-above 5 --html trend.html\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_COMPARING | DC_JUDGING |
                     DC_PARALLEL | DC_MERGING,
    .run = run,
};
