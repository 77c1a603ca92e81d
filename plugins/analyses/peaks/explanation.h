/* Turns the overloads that the search found into peaks, each with its cause and its culprits. */
#ifndef EXPLANATION_H
#define EXPLANATION_H

#include "recurrence.h"
#include "search.h"

/* `work` has an entry for each kind of log. */
void explain_overloads(struct load *load, struct dc_spool *overloads, struct work *work,
                       struct recurrence *recurrence);

#endif
