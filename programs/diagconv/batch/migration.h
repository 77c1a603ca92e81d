/* Brings a state of version 1, as releases 0.1 and 0.2 wrote it, to version 2. No other code knows
 * of version 1. A migration that is killed goes on in the next run. */
#ifndef DC_MIGRATION_H
#define DC_MIGRATION_H

#include "state.h"

bool dc_migrate_state(const struct dc_state *state, struct dc_error *error);

#endif
