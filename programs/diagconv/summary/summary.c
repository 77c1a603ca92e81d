/* `diagconv summary`: the headlines of each table, then the findings and the damage. */
#include "command.h"
#include "compare/budgets.h"
#include "compare/result_file.h"
#include "feed.h"
#include "log_search.h"
#include "summary_json.h"

struct summary {
    struct dc_sink sink;
    struct dc_model *model;
    struct dc_section sections[DC_MAX_EXPORTED_TABLES]; /* by the index of their tables */
    struct dc_decoded_share share;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    return dc_section_open(&((struct summary *)sink)->sections[table->index], table);
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    struct summary *summary = (struct summary *)sink;
    dc_section_add(&summary->sections[table->index], summary->model, row);
    if (dc_has_id(table, "packet_summary")) {
        summary->share.packets += dc_cell_named((struct dc_row){table, row}, "count").as.u;
        summary->share.decoded += dc_cell_named((struct dc_row){table, row}, "decoded").as.u;
    }
}

/* The sections outlast the feeding. */
static void keep_sections(struct dc_sink *sink)
{
    (void)sink;
}

static void free_summary(struct summary *summary)
{
    for (size_t index = 0; summary && index < DC_COUNT(summary->sections); index++)
        dc_section_free(&summary->sections[index]);
    free(summary);
}

static enum dc_exit summarise(const struct dc_call *call, struct dc_budgets *budgets,
                              struct dc_result *result)
{
    struct dc_model *model = &result->model;
    struct summary *summary = dc_allocate(&model->error, sizeof *summary);
    struct dc_sink *sinks[1 + DC_BUDGET_SINKS] = {(struct dc_sink *)summary};
    if (summary) {
        summary->sink = (struct dc_sink){open_table, write_row, NULL, keep_sections};
        summary->model = model;
    }
    if (call->rules_path)
        dc_budgets_watch(budgets, model, sinks + 1);
    bool is_read = dc_feed_sinks(call->runner, result, sinks, DC_COUNT(sinks)) && summary;
    json_t *json = NULL;
    if (is_read && call->wants_json)
        is_read = (json = dc_summary_json(model, summary->sections, summary->share)) != NULL;
    else if (is_read && !dc_result_is_printed(call))
        dc_print_summary(model, summary->sections, summary->share);
    free_summary(summary);
    if (!is_read)
        return dc_conclude(model, call->options.is_strict);
    enum dc_exit verdict = call->rules_path ? dc_budgets_conclude(budgets, json) : DC_EXIT_DONE;
    if (json)
        dc_manifest_print(json, stdout);
    json_decref(json);
    return verdict != DC_EXIT_DONE ? verdict : dc_status_of_damage(model, call->options.is_strict);
}

static enum dc_exit summarise_each(const struct dc_call *call, struct dc_budgets *budgets,
                                   struct dc_log_search *search)
{
    enum dc_exit status = DC_EXIT_DONE;
    size_t count = 0;
    for (struct dc_result *result; (result = dc_log_search_next(search));) {
        /* Only now does it show that a folder or an archive holds several logs. */
        if (++count == 2 && !dc_budgets_can_judge(call, count)) {
            dc_withdraw_results(call);
            return DC_EXIT_WRONG_CALL;
        }
        if (count > 1 && result->outcome.kind == DC_STREAM)
            putchar('\n');
        if (fflush(stdout) != 0)
            return DC_EXIT_FAILED;
        enum dc_exit own = summarise(call, budgets, result);
        status = own > status ? own : status;
    }
    return search->error->failed ? dc_tell_failure(call->operands[0], search->error) : status;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *given)
{
    struct dc_job job = *given;
    job.selection = (struct dc_selection){DC_WITH_HEADLINES, .describes_all_tables = true};
    job.streams_rows = true;
    struct dc_budgets budgets = {0};
    struct dc_log_search search = {.runner = call->runner,
                                   .error = &(struct dc_error){0},
                                   .operands = call->operands,
                                   .operand_count = call->operand_count};
    enum dc_exit status = DC_EXIT_WRONG_CALL;
    if (dc_budgets_can_judge(call, call->options.wants_merge ? 1 : call->operand_count) &&
        (!call->rules_path || dc_budgets_open(&budgets, call, &job.selection))) {
        dc_log_search_begin(&search, &job);
        status = summarise_each(call, &budgets, &search);
    }
    dc_log_search_close(&search);
    dc_budgets_close(&budgets);
    return status;
}

const struct dc_subcommand dc_summary_command = {
    .name = "summary",
    .operands = "INPUT...",
    .purpose = "Show the main figures, findings and damage of each log",
    .examples = "  diagconv summary run.dlf\n"
                "  diagconv summary --merge markers.dlf sysmon.bin sysmontlp.bin\n"
                "  diagconv summary run.dlf --rules budgets.csv\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_MERGING | DC_JUDGING | DC_PARALLEL,
    .run = run,
};
