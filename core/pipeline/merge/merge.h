/* Converts several logs as one run, with one time_s.
 *
 * Each log is read twice. The first reading, the survey, keeps no rows: it learns the log's clocks
 * and tables. The clocks are then put on one timeline (timeline.h). In the second reading they give
 * the run's time from the start, so --window and every summary work as they do on a single log. The
 * rows go on to the run's model (uniting.h), which has the exporters and the analyses that take the
 * whole run. A log that cannot be read is left out, and is named in the model's list of logs. */
#ifndef DC_MERGE_H
#define DC_MERGE_H

#include "model.h"
#include "parts.h"

#define DC_MERGED_NAME "merged"

/* The job's plugins must be prepared. Runs to the end, the model's sinks included. */
bool dc_convert_parts(const struct dc_job *job, const struct dc_parts *parts,
                      struct dc_model *model);

#endif
