#include "task.h"

#include "worker.h"

#include <signal.h>

/* Added to the worker's status, so that a plugin that calls exit() is not taken for success. */
enum { WORK_ENDED = 64 };

static int work_in_worker(void *context)
{
    const struct dc_task *task = context;
    struct dc_model model;
    dc_model_init(&model, task->input, task->job->window);
    enum dc_exit status = task->work(task, &model);
    dc_model_free(&model);
    return WORK_ENDED + (int)dc_flush_output(status);
}

enum dc_exit dc_task_run(struct dc_task task)
{
    struct dc_error error = {0};
    struct dc_outcome outcome = dc_run_worker(&error, work_in_worker, &task);
    if (task.staging)
        dc_staging_close(task.staging);
    if (outcome.stop_signal)
        raise(outcome.stop_signal);
    if (outcome.fatal_signal == SIGPIPE)
        raise(SIGPIPE); /* as with `| head`: end quietly, like any filter */

    int status = outcome.exit_status - WORK_ENDED;
    if (status >= DC_EXIT_DONE && status <= DC_EXIT_WRONG_CALL)
        return (enum dc_exit)status;
    if (outcome.fatal_signal)
        dc_fail(&error, "the work on it crashed (%s)", strsignal(outcome.fatal_signal));
    else
        dc_fail(&error, "a plugin ended the work on it, with status %d", outcome.exit_status);
    return dc_tell_failure(task.input, &error);
}
