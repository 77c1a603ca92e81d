/* Takes a snapshot of a model. It takes the summaries with keys that have a gated column, and those
 * that a rule names or that count failures. In a log with no gated figure but those of its layouts
 * and plugins, the headlines that can get worse stand in. */
#ifndef DC_SNAPSHOT_SINK_H
#define DC_SNAPSHOT_SINK_H

#include "job.h"
#include "rules.h"
#include "snapshot.h"

/* Adds the tables that a snapshot needs to a job's selection, which then points into the rules. */
void dc_select_for_snapshot(struct dc_selection *selection, const struct dc_rules *rules);
/* The snapshot is whole once the sink has finished. Returns NULL on failure. */
struct dc_sink *dc_snapshot_sink(struct dc_error *error, struct dc_snapshot *snapshot,
                                 const struct dc_rules *rules);

#endif
