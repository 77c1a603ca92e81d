#include "tally.h"

#include "plugin_support.h"
#include "ticks.h"

#include <math.h>
#include <stdlib.h>

struct tally *tally_create(struct dc_host *host, const struct dc_meter *meter)
{
    size_t sum_count = 0;
    for (size_t index = 0; index < meter->count; index++)
        sum_count += (size_t)meter->metrics[index]->formula.variable_count;
    struct tally *tally =
        dc_checked(host, calloc(1, sizeof *tally + meter->count * sizeof *tally->metrics +
                                       sum_count * sizeof(double)));
    if (!tally)
        return NULL;
    double *sums = (double *)(tally->metrics + meter->count);
    for (size_t index = 0; index < meter->count; index++) {
        tally->metrics[index] =
            (struct metric_tally){.least = INFINITY, .most = -INFINITY, .sums = sums};
        sums += meter->metrics[index]->formula.variable_count;
    }
    tally->time.knows_sleep = true;
    return tally;
}

static bool has_all_variables(const struct dc_formula *formula, const double *variables)
{
    for (int index = 0; index < formula->variable_count; index++) {
        if (isnan(variables[formula->variables[index]]))
            return false;
    }
    return true;
}

/* A sample with no value still counts if it has the variables: one of no packets has cycles. */
static void add_metric(struct metric_tally *tally, const struct dc_formula *formula,
                       const double *variables, double value, double us)
{
    if (isnan(value) && !has_all_variables(formula, variables))
        return;
    tally->samples++;
    tally->us += us;
    tally->least = value < tally->least ? value : tally->least;
    tally->most = value > tally->most ? value : tally->most;
    for (int index = 0; index < formula->variable_count; index++)
        tally->sums[index] += variables[formula->variables[index]];
}

void tally_add(struct tally *tally, const struct dc_meter *meter,
               const struct dc_pmu_sample *sample, uint64_t number)
{
    double us = sample->reading.ticks / DC_TIMER_TICKS_PER_US;
    dc_time_spent_add(&tally->time, us, sample->reading.pcycles,
                      (uint32_t)lround(sample->mean_core_khz));
    if (tally->latest_number && tally->latest_number + 1 == number) {
        double sleep_us = (double)sample->gap_ticks / DC_TIMER_TICKS_PER_US;
        tally->time.sleep_us += sleep_us;
        if (sleep_us > tally->longest_sleep_us)
            tally->longest_sleep_us = sleep_us;
    }
    tally->latest_number = number;

    for (size_t index = 0; index < meter->known.count; index++) {
        struct variable_tally *variable = &tally->variables[meter->known.values[index].variable];
        double value = meter->known.values[index].value;
        variable->samples++;
        variable->count += (uint64_t)(int64_t)value;
        variable->timed_sum += sample->has_length ? value : 0;
        variable->us += us;
    }
    for (const uint16_t *index = meter->live; index < meter->live + meter->live_count; index++)
        add_metric(&tally->metrics[*index], &meter->metrics[*index]->formula, meter->variables,
                   meter->values[*index], us);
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
