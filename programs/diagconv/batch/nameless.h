/* Standard input, other pipes and the run of --merge have no name that tells one from the next. So
 * each takes the first free folder of `stdin`, `stdin-2` and so on, unless one of those holds the
 * same content or, for a run, was made from the same operands. */
#ifndef DC_NAMELESS_H
#define DC_NAMELESS_H

#include "batch_run.h"
#include "candidate.h"
#include "folder_lock.h"

/* Gives a nameless candidate the folder that fits what is known before it is read. Any other
 * candidate stays as it is. */
void dc_nameless_place(const struct dc_batch_run *run, struct dc_candidate *candidate);
/* Chooses again once the content is known. Hold the lock until the output is in the folder. */
struct dc_folder_lock dc_nameless_claim(const struct dc_batch_run *run, struct dc_error *error,
                                        struct dc_candidate *candidate);
/* Whether this folder, below the output folder, holds the output of a nameless input. */
bool dc_nameless_holds(const struct dc_state *state, const char *folder);

#endif
