/* Converting the one log that a path names. */
#ifndef DC_ONE_LOG_H
#define DC_ONE_LOG_H

#include "input_path.h"
#include "path.h"
#include "pipeline.h"

/* model->input is "-" for standard input, a file that may be compressed, an archive with one log
 * in it, or a member, as in day1.zip/car/run.dlf. On failure the model's error has the cause.
 * If the job has merged files, they are converted, and model->input only names their run.
 *
 * `folder` gets the folder that a batch would give it below its archive's, such as /car/run.dlf,
 * and `digest` gets its content. Both may be NULL. */
bool dc_convert_file(const struct dc_job *job, struct dc_model *model, struct dc_path *folder,
                     dc_digest *digest);

#endif
