/* Plans the checks of a study: from its gated columns and --fail-above, and from its rules. */
#ifndef DC_CHECKS_H
#define DC_CHECKS_H

#include "check.h"

enum { DC_MOST_CHECKS = 1000000 };

struct dc_checks {
    struct dc_check
        *list; /* by subject, and those of gated columns first. For the caller to free */
    size_t count, capacity;
};

/* Fails with the line of a rule that fits nothing, since it would leave the gate open. An infinite
 * `fail_above_percent` is none. */
bool dc_plan_checks(struct dc_checks *checks, struct dc_error *error, const struct dc_study *study,
                    double fail_above_percent);

#endif
