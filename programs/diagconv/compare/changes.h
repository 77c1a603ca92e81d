/* The comparison of two sides: each check judged, and the lines that show them. */
#ifndef DC_CHANGES_H
#define DC_CHANGES_H

#include "checks.h"
#include "ruling.h"

/* A line of the comparison. It is of a gated column, or of a subject that only rules select. */
struct dc_change {
    const struct dc_row_figures *subject;
    const struct dc_judged_check *own;
    struct dc_judged_check *by_rules, *last_rule; /* the ends of a list, or NULL */
    const char *only_in;                          /* "a", "b" or NULL */
    bool is_regression;

    /* The gated column itself, with a time in microseconds. The name is empty if there is none. */
    struct dc_phrase measure;
    double from, to, percent;
    double size; /* by which the lines are sorted */
};

/* Starts zeroed but for its study. */
struct dc_comparison {
    const struct dc_study *study;
    struct dc_checks checks;
    struct dc_judged_check *judged; /* one for each check */
    struct dc_change *changes;      /* the largest first, and what only one side has last */
    size_t change_count, regression_count;
    bool has_repeats;      /* a side has several runs */
    bool lacks_noise_test; /* a limit, or with none any line, had too few runs for a test */
};

bool dc_compare(struct dc_comparison *comparison, struct dc_error *error,
                double fail_above_percent);
void dc_comparison_free(struct dc_comparison *comparison);

#endif
