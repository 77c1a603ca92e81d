/* Finds the bytes that stand in several files of a run, so that they are read once.
 *
 * Each file is looked for in the others, from its first stamped record on. It repeats another if
 * their bytes agree from there until one of the two ends. That covers a copy, an earlier copy of a
 * log that grew, a part beside its whole log, and parts that overlap. */
#ifndef DC_OVERLAPS_H
#define DC_OVERLAPS_H

#include "seam.h"

/* Sets `is_repeat`, `overlapped` and `repeated_bytes` of the files, which must have their heads. */
void dc_find_overlaps(const struct dc_previewer *previewer, struct dc_log_file *files,
                      size_t count);

#endif
