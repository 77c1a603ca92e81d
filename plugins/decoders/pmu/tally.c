#include "tally.h"

#include "plugin_support.h"
#include "ticks.h"

#include <math.h>
#include <stdlib.h>

struct tally *tally_create(struct dc_host *host, const struct dc_meter *meter)
{
    struct tally *tally =
        dc_checked(host, calloc(1, sizeof *tally + meter->count * sizeof *tally->metrics));
    if (!tally)
        return NULL;
    for (size_t index = 0; index < meter->count; index++) {
        tally->metrics[index].least = INFINITY;
        tally->metrics[index].most = -INFINITY;
    }
    tally->time.knows_sleep = true;
    return tally;
}

static void add_times(struct tally *tally, const struct dc_samples *samples,
                      const struct dc_row_list *list, const uint64_t *numbers)
{
    for (const uint16_t *row = list->rows; row < list->rows + list->count; row++) {
        dc_time_spent_add(&tally->time, samples->us[*row], samples->fields[DC_PCYCLES_FIELD][*row],
                          (uint32_t)(samples->mean_core_khz[*row] + 0.5));
        const uint64_t gap_ticks = samples->fields[DC_GAP_FIELD][*row];
        if (gap_ticks && tally->latest_number && tally->latest_number + 1 == numbers[*row]) {
            double sleep_us = (double)gap_ticks / DC_TIMER_TICKS_PER_US;
            tally->time.sleep_us += sleep_us;
            tally->longest_sleep_us = fmax(tally->longest_sleep_us, sleep_us);
        }
        tally->latest_number = numbers[*row];
    }
}

static void add_variable(struct variable_tally *restrict tally, const double *values,
                         const struct dc_samples *samples, const struct dc_row_list *list)
{
    tally->samples += list->count;
    for (const uint16_t *row = list->rows; row < list->rows + list->count; row++) {
        tally->count += (uint64_t)(int64_t)values[*row];
        tally->timed_sum +=
            samples->fields[DC_TRAITS_FIELD][*row] & DC_HAS_LENGTH ? values[*row] : 0;
        tally->us += samples->us[*row];
    }
}

/* A sample with no value still counts if it has the variables: one of no packets has cycles. */
static void add_metric(struct metric_tally *restrict tally, const struct dc_meter *meter,
                       size_t metric, const double *us, const struct dc_row_list *list)
{
    const struct dc_formula *formula = &meter->metrics[metric]->formula;
    const double *first = formula->variable_count ? meter->variables[formula->variables[0]] : us;
    const uint16_t *end = list->rows + list->count;
    double sum = tally->sums[0];
    tally->samples += list->count;
    for (const uint16_t *row = list->rows; row < end; row++) {
        const double value = meter->values[metric][*row];
        sum += first[*row];
        tally->us += us[*row];
        tally->least = value < tally->least ? value : tally->least;
        tally->most = value > tally->most ? value : tally->most;
    }
    tally->sums[0] = sum;
    for (int index = 1; index < formula->variable_count && !formula->has_sum; index++) {
        const int variable = formula->variables[index];
        sum = variable == DC_US ? tally->us : tally->sums[index];
        for (const uint16_t *row = list->rows; row < end && variable != DC_US; row++)
            sum += meter->variables[variable][*row];
        tally->sums[index] = sum;
    }
}

void tally_add(struct tally *tally, struct dc_meter *meter, const struct dc_samples *samples,
               struct dc_row_set rows, const uint64_t *numbers)
{
    add_times(tally, samples, dc_meter_list(meter, rows), numbers);
    for (size_t index = 0; index < meter->known_count; index++) {
        const size_t variable = meter->known_variables[index];
        add_variable(&tally->variables[variable], meter->variables[variable], samples,
                     dc_meter_list(meter, dc_rows_in_both(rows, meter->variable_rows[variable])));
    }
    for (size_t metric = 0; metric < meter->count; metric++)
        add_metric(&tally->metrics[metric], meter, metric, samples->us,
                   dc_meter_list(meter, dc_rows_in_both(rows, meter->metric_rows[metric])));
}

static double evaluate_over_more_time(const struct dc_formula *formula, double *variables,
                                      double factor)
{
    for (int index = 0; index < formula->variable_count; index++) {
        int number = formula->variables[index];
        if (number == DC_US || number == DC_CLOCK_CYCLES)
            variables[number] *= factor;
    }
    return dc_formula_evaluate(formula, variables);
}

/* The formula is applied to sums, so each sample weighs as much as it counted. */
struct average tally_average(const struct tally *tally, const struct dc_meter *meter, size_t metric)
{
    const struct dc_formula *formula = &meter->metrics[metric]->formula;
    const struct metric_tally *own = &tally->metrics[metric];
    bool uses_rates = formula->has_sum || !own->samples;
    bool differs_in_time = false;
    double variables[DC_VARIABLES];
    for (int index = 0; index < formula->variable_count; index++) {
        int number = formula->variables[index];
        const struct variable_tally *variable = &tally->variables[number];
        double rate = variable->us > 0 ? variable->timed_sum / variable->us : NAN;
        variables[number] = uses_rates ? rate * tally->time.sampled_us : own->sums[index];
        differs_in_time |=
            number < DC_PMU_EVENTS && variable->samples && variable->samples != own->samples;
    }
    double awake = dc_formula_evaluate(formula, variables);
    const struct dc_time_spent *time = &tally->time;
    double with_sleep = evaluate_over_more_time(
        formula, variables, time->sampled_us > 0 ? 1 + time->sleep_us / time->sampled_us : 1);
    return (struct average){awake, with_sleep, uses_rates && differs_in_time,
                            evaluate_over_more_time(formula, variables, 2) < 0.75 * with_sleep};
}
