/* The folders, right below the output folder, of the inputs that were named on a command line.
 * Each keeps its folder from run to run, so that a namesake from elsewhere never replaces it. */
#ifndef DC_ROOTS_H
#define DC_ROOTS_H

#include "state.h"
#include "unpack/naming.h"

/* Gives each input its folder, for the caller to free, or NULL if it repeats an earlier input. */
bool dc_roots_assign(const struct dc_state *state, struct dc_error *error, char *const *inputs,
                     size_t count, char **folders);

/* NULL unless `folder` is an output folder. Else an object with a key for each name in it that
 * diagconv wrote. */
json_t *dc_names_of_output(const char *folder);

#endif
