#include "study.h"

#include <math.h>

struct dc_study_run *dc_study_add_run(struct dc_study *study, struct dc_error *error,
                                      const char *input, const char *left_out)
{
    struct dc_study_run *runs =
        dc_grow(error, study->runs, &study->run_capacity, study->run_count + 1, sizeof *runs);
    if (!runs)
        return NULL;
    study->runs = runs;
    struct dc_study_run *run = &runs[study->run_count++];
    *run = (struct dc_study_run){dc_copy_text(error, input),
                                 .left_out = left_out ? dc_copy_text(error, left_out) : NULL};
    return error->failed ? NULL : run;
}

void dc_study_free(struct dc_study *study)
{
    for (size_t index = 0; index < study->run_count; index++) {
        struct dc_study_run *run = &study->runs[index];
        free(run->input);
        dc_log_list_free(&run->merged);
        free(run->left_out);
        free(run->rows);
        dc_snapshot_free(&run->snapshot);
    }
    dc_rules_free(&study->rules);
    free(study->sides);
    free(study->runs);
    free(study->subjects);
    free(study->scratch);
}

static const struct dc_study_run *first_run(const struct dc_study *study, size_t side)
{
    return study->runs + study->sides[side].first_run;
}

size_t dc_runs_taken(const struct dc_study *study, size_t side)
{
    size_t count = 0;
    for (size_t index = 0; index < study->sides[side].run_count; index++)
        count += !first_run(study, side)[index].left_out;
    return count;
}

static bool run_has(const struct dc_study_run *run, size_t subject)
{
    return subject < run->subject_count && run->rows[subject];
}

static bool has_whole_figure(const struct dc_study_run *run, size_t subject)
{
    if (!run_has(run, subject))
        return false;
    const struct dc_row_figures row = dc_snapshot_row(&run->snapshot, run->rows[subject] - 1);
    bool has_open_span = false;
    for (size_t index = 0; index < row.table->measure_count; index++) {
        if (isnan(row.values[index]))
            continue;
        if (row.measures[index].gate)
            return true;
        has_open_span |= dc_starts_with(row.measures[index].name, DC_OPEN_PREFIX);
    }
    return !has_open_span;
}

static bool any_run(bool (*has)(const struct dc_study_run *, size_t subject),
                    const struct dc_study *study, size_t side, size_t subject)
{
    for (size_t index = 0; index < study->sides[side].run_count; index++) {
        if (has(first_run(study, side) + index, subject))
            return true;
    }
    return false;
}

bool dc_side_mentions(const struct dc_study *study, size_t side, size_t subject)
{
    return any_run(run_has, study, side, subject);
}

bool dc_side_has(const struct dc_study *study, size_t side, size_t subject)
{
    return any_run(has_whole_figure, study, side, subject);
}

bool dc_counts_trouble(const struct dc_measure *measure)
{
    return measure && measure->gate == DC_GATED && measure->roll_up == DC_ROLL_SUM &&
           measure->worse == DC_HIGHER_IS_WORSE && !measure->unit[0];
}

double dc_run_value(const struct dc_study_run *run, size_t subject, const char *measure)
{
    if (!run_has(run, subject))
        return NAN;
    const struct dc_row_figures row = dc_snapshot_row(&run->snapshot, run->rows[subject] - 1);
    const struct dc_measure *found = dc_measure_named(&row, measure);
    return found ? row.values[found - row.measures] : NAN;
}

size_t dc_sides_in(struct dc_side_group group)
{
    size_t count = 0;
    for (size_t side = group.first; side < group.end; side++)
        count += !group.takes || group.takes[side];
    return count;
}

size_t dc_gather_values(const struct dc_study *study, struct dc_side_group group, size_t subject,
                        const char *measure)
{
    size_t count = 0;
    for (size_t side = group.first; side < group.end; side++) {
        size_t runs = !group.takes || group.takes[side] ? study->sides[side].run_count : 0;
        for (size_t index = 0; index < runs; index++) {
            const struct dc_study_run *run = first_run(study, side) + index;
            bool had_none = !run->left_out && !run_has(run, subject) &&
                            dc_counts_trouble(dc_measure_named(&study->subjects[subject], measure));
            double value = had_none ? 0 : dc_run_value(run, subject, measure);
            if (!isnan(value))
                study->scratch[count++] = value;
        }
    }
    return count;
}

double dc_mean_over(const struct dc_study *study, struct dc_run_choice runs, size_t subject,
                    const char *measure)
{
    size_t count = 0;
    for (size_t index = 0; index < study->sides[runs.side].run_count; index++) {
        const struct dc_study_run *run = first_run(study, runs.side) + index;
        double value = dc_run_value(run, subject, measure);
        if (!isnan(value) && dc_run_value(run, runs.subject, runs.measure) <= runs.most)
            study->scratch[count++] = value;
    }
    return dc_estimate_of(study->scratch, count, false, false).centre;
}

struct dc_estimate dc_group_estimate(const struct dc_study *study, struct dc_side_group group,
                                     size_t subject, const char *measure)
{
    return dc_estimate_of(study->scratch, dc_gather_values(study, group, subject, measure), false,
                          false);
}

struct dc_estimate dc_side_estimate(const struct dc_study *study, size_t side, size_t subject,
                                    const char *measure)
{
    return dc_group_estimate(study, dc_one_side(side), subject, measure);
}
