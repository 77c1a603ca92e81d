/* The files of the further roll-ups, index.<table>.csv. Which there are depends on the logs, so the
 * state lists them, to tell them from a user's files and to remove those that no log has any more.
 */
#ifndef DC_EVENTS_FILES_H
#define DC_EVENTS_FILES_H

#include "state.h"

/* Moves them from the work folder, where each is still named <table>.csv. A user's file of such a
 * name stays, with a note. Call this after the files of fixed names have been moved. */
void dc_roll_up_files_commit(const struct dc_state *state, struct dc_error *error);
/* The name that a file of the work folder gets beside the index, or "" if it is none of these. */
struct dc_path dc_final_index_name(const char *staged_name);

#endif
