/* The ruling on one check of the last side, once its figures are judged. It also takes in what
 * they do not show: spans that never ended, and sleep after a capture's last sample. */
#ifndef DC_RULING_H
#define DC_RULING_H

#include "difference.h"
#include "verdicts.h"

struct dc_judged_check {
    const struct dc_check *check;
    struct dc_difference difference;
    enum dc_ruling ruling;
    const char *reason;
    const struct dc_judged_check *next_rule; /* on the same line of a comparison */
};

/* A span that hangs takes the place of `difference`, and is set beside the longest whole one. */
struct dc_judged_check dc_rule_on(const struct dc_study *study, const struct dc_check *check,
                                  struct dc_difference difference);

#endif
