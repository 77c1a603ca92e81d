#include "running.h"

#include "messages.h"
#include "process.h"
#include "stop_signal.h"

static void tell_skipped(void *context, const char *line)
{
    (void)context;
    dc_print_line(stderr, "diagconv: skipped %s", line);
}

struct dc_runner *dc_open_runner(struct dc_error *error, struct dc_texts plugin_folders,
                                 size_t cores)
{
    const struct dc_path program = dc_worker_program(dc_install_prefix().text);
    return dc_runner_open(
        error, (struct dc_runner_options){program.text, plugin_folders, cores, tell_skipped});
}

bool dc_until_stop_signal(struct dc_client *client)
{
    (void)client;
    return !dc_is_asked_to_stop();
}

struct single_input {
    struct dc_client client;
    struct dc_job_input input;
};

static bool give_once(struct dc_client *client, struct dc_job_file *file)
{
    struct single_input *self = (struct single_input *)client;
    file->input = self->input;
    self->input.name = NULL;
    return file->input.name != NULL;
}

struct dc_result *dc_run_on(struct dc_runner *runner, const struct dc_job *job, const char *input)
{
    static struct single_input self; /* the runner asks it for as long as the rows stream */
    self = (struct single_input){{give_once, .goes_on = dc_until_stop_signal}, {input}};
    if (job->merged_files)
        self.input = dc_merged_input(job->merged_files);
    dc_runner_begin(runner, job, &self.client);
    return dc_runner_next(runner);
}
