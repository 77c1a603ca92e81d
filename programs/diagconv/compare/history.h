/* The history of a study whose sides are builds: a series for each figure, with its steps. */
#ifndef DC_HISTORY_H
#define DC_HISTORY_H

#include "checks.h"
#include "ruling.h"

struct dc_build_series {
    const struct dc_check *check; /* the first that is about this figure */
    const struct dc_row_figures *subject;
    struct dc_quantity of;
    struct dc_estimate *builds;
    double *levels; /* as dc_find_levels gives them */
    size_t first_step, step_count;
    bool can_gate; /* unlike a metric that is only shown */
};

struct dc_lasting_step {
    const struct dc_build_series *series;
    size_t build; /* where it began */
    double from, to, percent;
    bool is_regression; /* the last build still stands on it, and it is over a limit */
};

/* Starts zeroed but for its study. */
struct dc_history {
    const struct dc_study *study;
    struct dc_checks checks;
    struct dc_build_series
        *series; /* in the order of the subjects, then the extra ones that failed */
    struct dc_lasting_step *steps; /* in the order of the series, and then of the builds */
    size_t series_count, step_count, step_capacity;
    struct dc_verdicts verdicts;
    double least_percent;          /* the size of the least step, which no limit is below */
    size_t family_sizes[2];        /* how many series are only shown, and how many can gate */
    struct dc_check_family family; /* of the checks with a limit */
    bool *is_on_level; /* for each build, whether the series that is being judged takes it */
};

bool dc_history_trace(struct dc_history *history, struct dc_error *error,
                      double fail_above_percent);
void dc_history_free(struct dc_history *history);

/* True if the build has the figure, and stands on no level. */
bool dc_is_odd_build(const struct dc_build_series *series, size_t build);
struct dc_phrase dc_spell_step(const struct dc_lasting_step *step);
/* "worse", "better" or "changed". */
const char *dc_step_direction(const struct dc_lasting_step *step);

#endif
