/* The folders, right below the output folder, of the inputs that were named on a command line.
 * Each keeps its folder from run to run, so that a namesake from elsewhere never replaces it. */
#ifndef DC_ROOTS_H
#define DC_ROOTS_H

#include "batch_run.h"

/* Gives each input its folder, for the caller to free, or NULL if it repeats an earlier input. */
bool dc_roots_assign(const struct dc_batch_run *run, struct dc_error *error, char **folders);

#endif
