/* Gives the runner those files and members of a batch that need work, and takes their results. */
#ifndef DC_SCHEDULE_H
#define DC_SCHEDULE_H

#include "finder.h"
#include "progress.h"

/* Returns when all are done, or a stop signal has come. */
void dc_schedule(const struct dc_batch_run *run, struct dc_error *error,
                 struct dc_found_files *files, struct dc_progress *progress);

#endif
