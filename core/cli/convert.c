#include "command.h"
#include "export.h"
#include "manifest.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_result(const struct dc_model *model, const char *folder)
{
    uint64_t rows = 0;
    for (size_t index = 0; index < model->table_count; index++)
        rows += model->tables[index]->rows;
    dc_print_line(stdout, "%s: %s, %" PRIu64 " row%s in %zu table%s", folder, model->format, rows,
                  DC_PLURAL(rows), model->table_count, DC_PLURAL(model->table_count));
}

static enum dc_exit export_input(const struct dc_task *task, struct dc_model *model)
{
    const struct dc_call *call = task->call;
    const struct dc_export_settings settings = {task->staging->folder, call->axis};
    for (unsigned index = 0; dc_exporters[index].name; index++) {
        if (call->exporters >> index & 1)
            dc_model_add_sink(model, dc_exporters[index].open(&model->error, settings));
    }
    if (dc_convert_file(task->job, model) && dc_manifest_write(model, settings.folder) &&
        dc_staging_commit(task->staging, &model->error))
        print_result(model, task->staging->target);
    return dc_conclude(model, call->is_strict);
}

/* The input's file name, with -2, -3 and so on if an earlier input of this call has taken it.
 * `taken` maps each name to the last number tried for it. */
static char *claim_folder_name(json_t *taken, struct dc_error *error, const char *input)
{
    const char *base = strcmp(input, "-") == 0 ? "stdin" : basename(input);
    char *name = dc_copy_text(error, base);
    json_t *number = json_object_get(taken, base);
    while (name && json_object_get(taken, name)) {
        json_integer_set(number, json_integer_value(number) + 1);
        free(name);
        name = dc_format(error, "%s-%" JSON_INTEGER_FORMAT, base, json_integer_value(number));
    }
    if (name && json_object_set_new_nocheck(taken, name, json_integer(1)) != 0)
        dc_fail(error, "out of memory");
    return name;
}

static enum dc_exit convert_input(const struct dc_call *call, const struct dc_job *job,
                                  const char *input, json_t *taken_names)
{
    struct dc_error error = {0};
    struct dc_staging staging = {0};
    char *name = claim_folder_name(taken_names, &error, input);
    bool is_staged = name && dc_staging_open(&staging, &error, call->output_folder, name);
    free(name);
    if (is_staged)
        return dc_task_run((struct dc_task){call, job, input, export_input, &staging});
    dc_staging_close(&staging);
    return dc_tell_failure(input, &error);
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    enum dc_exit status = DC_EXIT_DONE;
    json_t *taken_names = json_object();
    for (size_t index = 0; index < call->operand_count; index++) {
        if (convert_input(call, job, call->operands[index], taken_names) != DC_EXIT_DONE)
            status = DC_EXIT_FAILED;
    }
    json_decref(taken_names);
    return status;
}

const struct dc_command dc_convert_command = {
    .name = "convert",
    .operands = "INPUT...",
    .purpose = "Write tables, a Gantt chart and a report for each log",
    .examples = "  diagconv convert run.dlf -o out\n"
                "  diagconv convert run.dlf --axis time --window 1.5:1.6 --names events.csv\n"
                "  diagconv convert *.qmdl --to csv,xml\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_WRITING,
    .run = run,
};
