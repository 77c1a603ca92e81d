/* Counts the packets and values that do not fit their layouts, and reports them at the end of the
 * input. Only then is it known which versions and columns a note has to name. */
#ifndef LAYOUT_MISFITS_H
#define LAYOUT_MISFITS_H

#include "walk_state.h"

/* Reports a packet at once, and as damage whatever its cause. */
void report_misfit(const struct walk *walk, enum outcome outcome);
/* `what` names the version or the column in the note, or is empty. */
void count_misfit(const struct walk *walk, enum outcome outcome, const char *what);
/* Leaves out the layouts for which `is_counted` is false. */
void report_misfits(struct walk_state *state,
                    bool (*is_counted)(const struct walk_state *, const struct layout *));

#endif
