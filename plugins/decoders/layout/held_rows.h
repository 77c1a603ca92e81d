/* A packet gives all its rows or none, so they are held here until it is known to fit. */
#ifndef LAYOUT_HELD_ROWS_H
#define LAYOUT_HELD_ROWS_H

#include "walk_state.h"

/* Makes a row of the table from the slots. `rounds` has the index of each repeat that it is in. */
void hold_row(struct walk *walk, const struct table *table, const uint64_t *rounds);
void emit_held_rows(struct walk_state *state);
void drop_held_rows(struct walk_state *state);

#endif
