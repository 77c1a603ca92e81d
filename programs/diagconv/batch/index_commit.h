/* Moves the files of a new index from the work folder into the output folder.
 *
 * Those of `dc_index_files` keep their names. Each other TABLE.csv is a roll-up, and becomes
 * index.TABLE.csv. Which of those there are depends on the logs, so the state lists them, to tell
 * them from a user's files and to remove those that no log has any more. */
#ifndef DC_INDEX_COMMIT_H
#define DC_INDEX_COMMIT_H

#include "state.h"

void dc_index_commit(const struct dc_state *state, struct dc_error *error, struct dc_access access);

#endif
