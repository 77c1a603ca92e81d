/* The runs of --merge-folders.
 *
 * A folder is treated like an archive whose members are runs. Its own files are one run. Each
 * folder within an archive among them is another, unless the archive holds a single file: that is
 * only a compressed part. A run's output goes into `merged` below the output folder of its own
 * folder. */
#ifndef DC_FOLDER_RUNS_H
#define DC_FOLDER_RUNS_H

#include "service.h"

/* Unpacks what needs it into the container's copy, and offers each run to the runner. */
void dc_offer_runs(struct dc_service *service, const struct dc_job_input *container,
                   struct dc_outcome *outcome, struct dc_error *error);
/* Fills in the content of a run that was converted from these parts, and that of each of its files.
 * The order in which they were named does not matter. */
void dc_digest_run(struct dc_outcome *outcome, struct dc_model *model,
                   const struct dc_parts *parts);
void dc_free_run_files(struct dc_outcome *outcome);

#endif
