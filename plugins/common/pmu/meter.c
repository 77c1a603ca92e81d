#include "meter.h"

#include <math.h>

void dc_note_variables(bool *variables, const struct dc_pmu_sample *sample)
{
    struct dc_known known;
    dc_list_known(&known, sample);
    for (size_t index = 0; index < known.count; index++)
        variables[known.values[index].variable] = true;
}

/* Scripts can count on these columns, whatever was watched. */
static bool is_always_shown(const struct dc_metric *metric)
{
    return strcmp(metric->is.name, "mpps") == 0 || strcmp(metric->is.name, "pcpp") == 0;
}

void dc_meter_open(struct dc_meter *meter, const struct dc_catalog *catalog, const bool *variables)
{
    meter->count = meter->known.count = 0;
    for (size_t variable = 0; variable < DC_VARIABLES; variable++)
        meter->variables[variable] = NAN;
    for (size_t index = 0; index < catalog->metric_count; index++) {
        const struct dc_metric *metric = catalog->metrics[index];
        if (metric->is.name &&
            (is_always_shown(metric) || dc_formula_is_served(&metric->formula, variables)))
            meter->metrics[meter->count++] = metric;
    }
}

void dc_meter_measure(struct dc_meter *meter, const struct dc_pmu_sample *sample)
{
    struct dc_known *known = &meter->known;
    for (size_t index = 0; index < known->count; index++)
        meter->variables[known->values[index].variable] = NAN;
    dc_list_known(known, sample);
    for (size_t index = 0; index < known->count; index++)
        meter->variables[known->values[index].variable] = known->values[index].value;
    for (size_t index = 0; index < meter->count; index++)
        meter->values[index] =
            dc_formula_evaluate(&meter->metrics[index]->formula, meter->variables);
}

size_t dc_meter_find(const struct dc_meter *meter, const char *name)
{
    size_t index = 0;
    while (index < meter->count && strcmp(meter->metrics[index]->is.name, name) != 0)
        index++;
    return index;
}
