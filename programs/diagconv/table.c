#include "command.h"
#include "text.h"

#include <inttypes.h>

const char *dc_table_operand(const struct dc_call *call)
{
    if (!call->command->may_end_in_table || call->operand_count < 2)
        return NULL;
    const char *last = call->operands[call->operand_count - 1];
    return call->options.wants_merge && strpbrk(last, "./\\") ? NULL : last;
}

static enum dc_exit list_tables(const struct dc_call *call, struct dc_job job)
{
    if (job.follows) {
        dc_print_line(stderr, "diagconv: --follow needs the name of a table");
        return DC_EXIT_WRONG_CALL;
    }
    job.selection = (struct dc_selection){.describes_all_tables = true, .counts_all_tables = true};
    struct dc_result *result = dc_run_on(call->runner, &job, call->operands[0]);
    if (!result)
        return DC_EXIT_FAILED;
    for (size_t index = 0; index < result->model.table_count && !result->model.error.failed;
         index++) {
        const struct dc_table *table = result->model.tables[index];
        if (table->rows)
            dc_print_line(stdout, "%-20s %10" PRIu64 " row%-1s  %s", table->name, table->rows,
                          DC_PLURAL(table->rows), table->description);
    }
    return dc_conclude(&result->model, call->options.is_strict);
}

static void refuse_table(struct dc_model *model, const char *name)
{
    char known[DC_MAX_TABLES * (DC_MAX_NAME_BYTES + 2)] = "none";
    char *end = known;
    for (size_t index = 0; index < model->table_count; index++)
        end = stpcpy(stpcpy(end, index ? ", " : ""), model->tables[index]->name);
    dc_fail(&model->error, "it has no table \"%s\"; it has %s", name, known);
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *given)
{
    const char *name = dc_table_operand(call);
    if (!name)
        return list_tables(call, *given);
    struct dc_job job = *given;
    job.output = (struct dc_output){"table", {&name, 1}};
    struct dc_result *result = dc_run_on(call->runner, &job, call->operands[0]);
    if (!result)
        return DC_EXIT_FAILED;
    if (!result->model.error.failed && !dc_model_find(&result->model, name))
        refuse_table(&result->model, name);
    return dc_conclude(&result->model, call->options.is_strict);
}

const struct dc_subcommand dc_table_command = {
    .name = "table",
    .operands = "INPUT [TABLE]",
    .purpose = "Print one table as CSV, or list the tables",
    .examples = "  diagconv table run.dlf span_summary\n"
                "  diagconv table --merge markers.dlf sysmon.bin sysmontlp.bin peaks\n"
                "  diagconv table --follow live.qmdl signalling\n"
                "  diagconv table run.dlf markers --set marker.code=0x0D1B\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .option_groups = DC_GENERAL | DC_READING | DC_MERGING | DC_PARALLEL | DC_FOLLOWING,
    .may_end_in_table = true,
    .run = run,
};
