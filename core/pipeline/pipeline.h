/* One input's way from bytes, through a reader, the decoders of its family and the analyses, to the
 * exporters and the model's sinks. */
#ifndef DC_PIPELINE_H
#define DC_PIPELINE_H

#include "input.h"
#include "job.h"
#include "model.h"

/* Runs to the end, the model's sinks included. On failure the model's error has the cause. */
bool dc_convert(const struct dc_job *job, struct dc_input *input, struct dc_model *model);
/* True if a reader knows the start of the input. It is of no further use after that. */
bool dc_is_log(const struct dc_job *job, struct dc_input *input, const char *name);

/* Has the job keep what its plugins prepare, so that each does so once for all inputs. A plugin's
 * failure is kept too, for the inputs that need it. Returns false if memory runs out. */
bool dc_job_prepare(struct dc_job *job, struct dc_error *error);
void dc_job_discard_preparations(struct dc_job *job);
/* Has the plugins declare all tables that a log of this reader can have, with no input. */
void dc_list_tables(const struct dc_job *job, const struct dc_plugin *reader,
                    struct dc_model *model);

#endif
