#include "arguments.h"
#include "compare/result_file.h"
#include "dropped.h"
#include "exporters.h"
#include "habits.h"
#include "help.h"
#include "log_list.h"
#include "piped_files.h"

#include <stdlib.h>

const struct dc_subcommand *const dc_commands[] = {
    &dc_convert_command, &dc_index_command,
    &dc_info_command,    &dc_summary_command,
    &dc_table_command,   &dc_query_command,
    &dc_compare_command, &dc_trend_command,
    &dc_plugins_command, NULL,
};

/* Gives the job settings of its own, in which no file is a pipe. */
static bool copy_settings(struct dc_job *job, struct dc_error *error, struct dc_settings given)
{
    struct dc_settings *own = &job->settings;
    *own =
        (struct dc_settings){.assignments = dc_allocate(error, (given.count + 1) * sizeof(char *))};
    for (; own->count < given.count && !error->failed; own->count++)
        own->assignments[own->count] = dc_copy_piped_files(error, given.assignments[own->count]);
    return dc_copy_piped_metrics_variable(error);
}

static void free_settings(struct dc_settings settings)
{
    for (size_t index = 0; index < settings.count; index++)
        free((char *)settings.assignments[index]);
    free(settings.assignments);
}

static bool set_up(struct dc_job *job, struct dc_names *names, struct dc_error *error,
                   const struct dc_call *call)
{
    return dc_choose_exporters(job, error, call->exporter_list) &&
           dc_log_options_fit_plugins(&call->options, error, job) &&
           dc_log_options_load_names(&call->options, error, names);
}

static bool list_merged_files(struct dc_job *job, struct dc_log_list *files, struct dc_error *error,
                              const struct dc_call *call)
{
    const struct dc_subcommand *command = call->command;
    size_t first = call->wants_schema ? 0 : command->leading_operands;
    size_t others = first + (dc_table_operand(call) != NULL);
    if (call->operand_count <= others)
        return dc_fail(error, "--merge needs some logs");
    job->merged_files = files;
    return dc_list_files(files, error, call->operands + first, call->operand_count - others);
}

static void print_version(void)
{
    puts("diagconv " DC_VERSION);
}

/* With --version a command's options are only checked, which diagconv-slurm relies on. */
static enum dc_exit carry_out(struct dc_job *job, struct dc_log_list *merged_files,
                              struct dc_error *error, const struct dc_call *call)
{
    if (call->wants_version)
        print_version();
    else if (!call->options.wants_merge || list_merged_files(job, merged_files, error, call))
        return call->command->run(call, job);
    return DC_EXIT_DONE;
}

static enum dc_exit run_command(struct dc_call *call)
{
    struct dc_error error = {0};
    struct dc_names names = {0};
    /* Time is the one axis that the logs of a merged run share. */
    bool is_on_time = !call->has_axis && (call->options.wants_merge || call->merges_folders);
    struct dc_log_list merged_files = {0};
    struct dc_job job = dc_log_options_job(&call->options);
    job.names = &names;
    job.follows = call->follows;
    job.axis = is_on_time ? DC_TIME : call->axis;
    job.advise = dc_tell;
    if (copy_settings(&job, &error,
                      call->options.settings)) /* before a worker inherits the pipes */
        call->runner = dc_open_runner(&error, call->options.plugin_folders,
                                      dc_log_options_cores(&call->options));
    job.plugins = call->runner ? dc_runner_plugins(call->runner) : NULL;
    enum dc_exit status = DC_EXIT_DONE;
    if (call->runner && call->wants_help)
        dc_print_help(call->command, job.plugins);
    else if (!error.failed && set_up(&job, &names, &error, call))
        status = carry_out(&job, &merged_files, &error, call);
    dc_runner_close(call->runner);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    free((void *)job.exporters);
    free_settings(job.settings);
    dc_log_list_free(&merged_files);
    dc_names_free(&names);
    return error.failed ? DC_EXIT_WRONG_CALL : status;
}

static int run_words(int count, char **arguments)
{
    struct dc_error error = {0};
    struct dc_call call;
    enum dc_exit status = DC_EXIT_DONE;
    bool is_parsed = dc_call_parse(&call, &error, count, arguments);
    dc_withdraw_results(&call);
    if (!is_parsed) {
        dc_print_line(stderr, "diagconv: %s (see diagconv --help)", error.cause);
        status = DC_EXIT_WRONG_CALL;
    } else if (call.wants_version && !call.wants_help && !call.command) {
        print_version();
    } else {
        status = run_command(&call);
    }
    dc_log_options_free(&call.options);
    return (int)dc_flush_output(status);
}

int main(int count, char **arguments)
{
    dc_prepare_for_failures();
    if (dc_were_dropped(count, arguments))
        return dc_convert_dropped(count, arguments, run_words);
    const int status = run_words(count, arguments);
    if (count == 1) /* as after a double click on the program's icon */
        dc_show_outcome("", true);
    return status;
}
