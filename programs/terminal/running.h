/* How our programs use the runner. */
#ifndef DC_RUNNING_H
#define DC_RUNNING_H

#include "runner.h"

/* Opens a runner with this installation's worker. A plugin that is left out gets a line on standard
 * error. Returns NULL on failure. */
struct dc_runner *dc_open_runner(struct dc_error *error, struct dc_texts plugin_folders,
                                 size_t cores);

/* Does the job on this one input, or on its merged files if it has those. Returns NULL if the
 * runner has failed, or a stop signal has come. */
struct dc_result *dc_run_on(struct dc_runner *runner, const struct dc_job *job, const char *input);

/* For a client's `goes_on`: true until a stop signal has come. */
bool dc_until_stop_signal(struct dc_client *client);

#endif
