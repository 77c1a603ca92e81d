#include "parser.h"

#include "piped_files.h"
#include "running.h"
#include "sdk_output.h"
#include "staging.h"
#include "stop_signal.h"

static enum dc_exit parse_input(struct dc_runner *runner, struct dc_job job, const char *folder,
                                const char *input)
{
    struct dc_error error = {0};
    struct dc_staging staging;
    struct dc_result *result = NULL;
    dc_defer_stop_signals();
    if (dc_staging_open_flat(&staging, &error, folder, input))
        dc_staging_keep_edited_files(&staging, &error);
    if (!error.failed) {
        job.output.folder = staging.folder;
        result = dc_run_on(runner, &job, input);
    }
    if (result && dc_pass_on(&error, &result->model.error) && dc_staging_commit(&staging, &error))
        dc_print_line(stdout, "%s: the files of this %s capture are in %s", input,
                      result->model.format, staging.target);
    dc_staging_close(&staging);
    dc_obey_stop_signals();
    if (error.failed)
        return dc_tell_failure(input, &error);
    return result ? dc_conclude(&result->model, false) : DC_EXIT_FAILED;
}

static enum dc_exit parse_inputs(struct dc_runner *runner, const struct request *request)
{
    static const char *const readers[DC_COUNT(request->inputs)] = {"sysmon", "tlp"};
    const char *arguments[SDK_ARGUMENT_COUNT] = {[WANTS_CSV] = request->wants_csv ? "" : NULL,
                                                 [WANTS_PAGES] = request->wants_pages ? "" : NULL,
                                                 [THREAD_NAMES] = request->thread_names,
                                                 [EXPECTED_MODE] = request->mode};
    struct dc_job job = {
        dc_runner_plugins(runner), .encoding = DC_DEFAULT_ENCODING,
        .window = DC_ALL_TIME,     .limits = DC_DEFAULT_LIMITS,
        .skips_analyses = true,    .output = {"sdk", {arguments, SDK_ARGUMENT_COUNT}}};
    enum dc_exit status = DC_EXIT_DONE;
    for (size_t index = 0; index < DC_COUNT(request->inputs); index++) {
        const char *input = request->inputs[index];
        const struct dc_library *reader = dc_plugins_find(job.plugins, DC_READER, readers[index]);
        job.likely_reader = reader ? &reader->plugin : NULL;
        if (input && parse_input(runner, job, request->folder, input) != DC_EXIT_DONE)
            status = DC_EXIT_FAILED;
    }
    return status;
}

enum dc_exit run_parser(const struct request *request)
{
    dc_prepare_for_failures();
    struct dc_error error = {0};
    if (!dc_copy_piped_metrics_variable(&error))
        return dc_tell_failure("DIAGCONV_METRICS", &error);
    struct dc_runner *runner = dc_open_runner(&error, (struct dc_texts){0}, dc_allotted_cores());
    enum dc_exit status = runner ? parse_inputs(runner, request) : DC_EXIT_FAILED;
    dc_runner_close(runner);
    if (error.failed)
        return dc_tell_failure(request->inputs[!request->inputs[0]], &error);
    return dc_flush_output(status);
}
