/* `diagconv summary`: the headlines of each table, then the findings and the damage. */
#include "command.h"
#include "compare/budgets.h"
#include "compare/result_file.h"
#include "fitting.h"
#include "log_list.h"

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

static void free_summary(struct dc_sink *sink)
{
    struct summary *summary = (struct summary *)sink;
    for (size_t index = 0; index < DC_COUNT(summary->sections); index++)
        dc_section_free(&summary->sections[index]);
    free(summary);
}

/* The model owns it. NULL on failure. */
static struct summary *add_summary(struct dc_model *model)
{
    struct summary *summary = dc_allocate(&model->error, sizeof *summary);
    if (!summary)
        return NULL;
    summary->sink = (struct dc_sink){open_table, write_row, NULL, free_summary};
    summary->model = model;
    dc_model_add_sink(model, &summary->sink);
    return model->error.failed ? NULL : summary;
}

static enum dc_exit summarise(const struct dc_task *task, struct dc_model *model)
{
    const struct dc_call *call = task->call;
    model->counts_all_tables = false;
    struct dc_budgets *budgets = call->rules_path ? dc_budgets_watch(model, call) : NULL;
    if (call->rules_path && !budgets)
        return DC_EXIT_WRONG_CALL;
    struct summary *summary = add_summary(model);
    if (!summary || !dc_convert_file(task->job, model))
        return dc_conclude(model, call->is_strict);
    if (!dc_result_is_printed(call))
        dc_print_summary(model, summary->sections, summary->share);
    enum dc_exit verdict = budgets ? dc_budgets_conclude(budgets) : DC_EXIT_DONE;
    return verdict != DC_EXIT_DONE ? verdict : dc_status_of_damage(model, call->is_strict);
}

static enum dc_exit summarise_each(const struct dc_call *call, const struct dc_job *job,
                                   const struct dc_log_list *logs)
{
    if (!dc_budgets_can_judge(call, logs->count))
        return DC_EXIT_WRONG_CALL;
    enum dc_exit status = DC_EXIT_DONE;
    for (size_t index = 0; index < logs->count; index++) {
        const struct dc_listed *log = &logs->entries[index];
        if (index && !log->cause)
            putchar('\n');
        if (fflush(stdout) != 0) /* or the worker would print the same again */
            return DC_EXIT_FAILED;
        enum dc_exit own = DC_EXIT_FAILED;
        if (log->cause)
            dc_tell(log->name, log->cause);
        else
            own = dc_task_run((struct dc_task){call, job, log->name, summarise});
        status = own > status ? own : status;
    }
    return status;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    if (call->wants_merge && !dc_budgets_can_judge(call, 1))
        return DC_EXIT_WRONG_CALL;
    if (call->wants_merge)
        return dc_task_run((struct dc_task){call, job, call->operands[0], summarise});
    struct dc_error error = {0};
    struct dc_log_list logs = {0};
    enum dc_exit status = dc_list_logs(&logs, &error, job, call->operands, call->operand_count)
                              ? summarise_each(call, job, &logs)
                              : dc_tell_failure(call->operands[0], &error);
    dc_log_list_free(&logs);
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
    .option_groups = DC_GENERAL | DC_READING | DC_MERGING | DC_JUDGING | DC_PARALLEL,
    .run = run,
};
