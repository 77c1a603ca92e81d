/* A study is all that a gate looks at. It has a side for each operand, a side has repeated runs,
 * and the rows of all runs are matched up as subjects: the events, metrics or threads that are
 * judged. */
#ifndef DC_STUDY_H
#define DC_STUDY_H

#include "log_list.h"
#include "rules.h"
#include "snapshot.h"
#include "statistics.h"

struct dc_study_run {
    char *input;
    struct dc_log_list merged; /* with --merge, its logs; `input` is then their folder */
    char *left_out;            /* why it has no part in the figures, or NULL */
    struct dc_snapshot snapshot;
    size_t *rows;         /* for each subject 1 + its row, or 0 if the run lacks it */
    size_t subject_count; /* that `rows` covers */
};

struct dc_side {
    const char *operand;
    size_t first_run, run_count;
};

/* Starts zeroed. */
struct dc_study {
    struct dc_rules rules;
    struct dc_side *sides;
    struct dc_study_run *runs;
    struct dc_row_figures *subjects; /* each as the latest run that names it has it */
    size_t side_count, run_count, subject_count;
    size_t run_capacity, subject_capacity;
    double *scratch; /* with room for a value of each run */
};

/* Copies the texts, of which `left_out` may be NULL. Returns NULL on failure. */
struct dc_study_run *dc_study_add_run(struct dc_study *study, struct dc_error *error,
                                      const char *input, const char *left_out);
/* Finds the subjects, once every run has its snapshot. */
bool dc_study_match(struct dc_study *study, struct dc_error *error);
void dc_study_free(struct dc_study *study);

/* How many of its runs are not left out. */
size_t dc_runs_taken(const struct dc_study *study, size_t side);
/* True if a run has a row for it, even one with nothing but a span that never ended. */
bool dc_side_mentions(const struct dc_study *study, size_t side, size_t subject);
bool dc_side_has(const struct dc_study *study, size_t side, size_t subject);
/* NaN if the run lacks the subject or the measure. */
double dc_run_value(const struct dc_study_run *run, size_t subject, const char *measure);
/* True for a count such as that of failures. A run that lacks the row has had none of them. */
bool dc_counts_trouble(const struct dc_measure *measure);

/* The sides from `first` to before `end`. With `takes`, only those for which that is true. */
struct dc_side_group {
    size_t first, end;
    const bool *takes;
};

static inline struct dc_side_group dc_one_side(size_t side)
{
    return (struct dc_side_group){side, side + 1};
}

size_t dc_sides_in(struct dc_side_group group);
/* Puts the figure of each run that has it into the study's scratch. Returns how many. */
size_t dc_gather_values(const struct dc_study *study, struct dc_side_group group, size_t subject,
                        const char *measure);
/* The runs of a side in which one figure is at most `most`. */
struct dc_run_choice {
    size_t side, subject;
    const char *measure;
    double most;
};

double dc_mean_over(const struct dc_study *study, struct dc_run_choice runs, size_t subject,
                    const char *measure);
/* These two are over all runs that have the figure, even disturbed ones. */
struct dc_estimate dc_group_estimate(const struct dc_study *study, struct dc_side_group group,
                                     size_t subject, const char *measure);
struct dc_estimate dc_side_estimate(const struct dc_study *study, size_t side, size_t subject,
                                    const char *measure);

#endif
