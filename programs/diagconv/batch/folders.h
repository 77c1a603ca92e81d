/* Which folder, right below the output folder, each operand gets. A namesake never replaces the
 * output of another log: it gets the next free one of NAME, NAME-2, NAME-3 and so on. */
#ifndef DC_FOLDERS_H
#define DC_FOLDERS_H

#include "candidate.h"

/* Gives each operand its folder, for the caller to free, or NULL if it repeats an earlier one. It
 * keeps that folder from run to run, and after a move that its logs bear out. */
void dc_assign_folders(const struct dc_batch_run *run, struct dc_error *error, char **folders);
/* A nameless candidate gets the folder that holds the same content or, for a run, was made from the
 * same operands; or else the first free one. This is called before it is read, and again after. Any
 * other candidate stays as it is. */
void dc_place_if_nameless(const struct dc_state *state, struct dc_candidate *candidate);

#endif
