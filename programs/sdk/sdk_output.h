/* The SDK's files, as an output of the worker program. */
#ifndef SDK_OUTPUT_H
#define SDK_OUTPUT_H

#include "job.h"
#include "model.h"

/* The arguments of the job's output. Each is NULL if it is not given or not wanted. */
enum { WANTS_CSV, WANTS_PAGES, THREAD_NAMES, EXPECTED_MODE, SDK_ARGUMENT_COUNT };

void open_sdk_output(struct dc_model *model, const struct dc_job *job);
void close_sdk_output(struct dc_model *model, const struct dc_job *job);

#endif
