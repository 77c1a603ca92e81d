/* Follows each thread from marker to marker: turns its counter readings into values that only rise,
 * finds the readings that cannot be trusted, and adds up what marking has cost. */
#ifndef DC_UNWRAPPING_H
#define DC_UNWRAPPING_H

#include "runs.h"

/* Takes the thread's next `count` markers from the block, starting at `first`. */
void dc_unwrap(struct dc_runs *runs, struct dc_thread *thread, const struct dc_marker_block *block,
               size_t first, size_t count, struct dc_point *points);
/* After the last marker: takes the time from runs in which it never moved, and marks the
 * counters of each thread that never moved as dead. */
void dc_drop_what_never_moved(struct dc_runs *runs);

#endif
