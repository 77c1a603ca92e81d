#include "meter.h"

#include "hash.h"

#include <math.h>
#include <stdlib.h>

void dc_note_variables(bool *variables, const struct dc_pmu_sample *sample)
{
    for (int counter = 0; counter < DC_PMU_COUNTERS; counter++)
        variables[sample->reading.events[counter]] = true;
    variables[DC_NO_EVENT] = false;
    variables[DC_PCYCLES] = true;
    variables[DC_US] |= sample->has_length;
    variables[DC_CLOCK_CYCLES] |= sample->has_length && sample->mean_core_khz > 0;
    if (sample->reading.flags & DC_HAS_BUS_LATENCY)
        variables[DC_BUS_TRANSACTIONS] = variables[DC_BUS_LATENCY_CYCLES] = true;
}

/* Scripts can count on mpps and pcpp, whatever was watched. */
bool dc_is_shown(const struct dc_metric *metric, const bool *variables)
{
    const char *name = metric->is.name;
    return name && (strcmp(name, "mpps") == 0 || strcmp(name, "pcpp") == 0 ||
                    dc_formula_is_served(&metric->formula, variables));
}

bool dc_meter_open(struct dc_meter *meter, const struct dc_catalog *catalog, const bool *variables)
{
    for (size_t index = 0; index < catalog->metric_count; index++) {
        if (dc_is_shown(catalog->metrics[index], variables))
            meter->metrics[meter->count++] = catalog->metrics[index];
    }
    meter->variables =
        dc_checked(catalog->host, calloc(DC_VARIABLES + meter->count, sizeof *meter->variables));
    meter->values = meter->variables ? meter->variables + DC_VARIABLES : NULL;
    return meter->variables;
}

const struct dc_row_list *dc_meter_list(struct dc_meter *meter, struct dc_row_set rows)
{
    struct dc_listed_rows *listed = &meter->listed[dc_slot_of(rows.words[0], DC_LISTED_BITS)];
    if (memcmp(&listed->set, &rows, sizeof rows) != 0)
        dc_list_row_set(&listed->list, listed->set = rows);
    return &listed->list;
}

/* A sum is evaluated in all rows, so its variables must be NaN where they are unknown. */
static void clear_variables(struct dc_meter *meter)
{
    for (size_t index = 0; index < meter->known_count; index++)
        meter->variable_rows[meter->known_variables[index]] = dc_first_rows(0);
    for (size_t index = 0; index < meter->count; index++) {
        const struct dc_formula *formula = &meter->metrics[index]->formula;
        for (int each = 0; formula->has_sum && each < formula->variable_count; each++) {
            double *values = meter->variables[formula->variables[each]];
            for (size_t row = 0; row < DC_BLOCK_ROWS; row++)
                values[row] = NAN;
        }
    }
}

/* Where two counters watch one event, the first counts, and so it is written last. */
static void read_counters(struct dc_meter *meter, const struct dc_samples *samples)
{
    double(*variables)[DC_BLOCK_STRIDE] = meter->variables;
    for (size_t row = 0, count = samples->count; row < count; row++) {
        for (int field = DC_FIRST_CLOCK_FIELD - 2; field >= DC_COUNTER_FIELDS; field -= 2) {
            const uint64_t event = samples->fields[field][row];
            variables[event][row] = (uint32_t)samples->fields[field + 1][row];
            dc_add_row_if(true, &meter->variable_rows[event], row);
        }
    }
}

static void read_field(struct dc_meter *meter, enum dc_variable variable,
                       const struct dc_samples *samples, int field)
{
    const struct dc_row_list *list =
        dc_meter_list(meter, meter->variable_rows[variable] = samples->present[field]);
    for (const uint16_t *row = list->rows; row < list->rows + list->count; row++)
        meter->variables[variable][*row] = (uint32_t)samples->fields[field][*row];
}

static void read_lengths(struct dc_meter *meter, const struct dc_samples *samples)
{
    const struct dc_row_list *list =
        dc_meter_list(meter, meter->variable_rows[DC_US] = samples->present[DC_DURATION_FIELD]);
    meter->variable_rows[DC_CLOCK_CYCLES] = meter->variable_rows[DC_US];
    for (const uint16_t *row = list->rows; row < list->rows + list->count; row++) {
        const double khz = samples->mean_core_khz[*row];
        meter->variables[DC_US][*row] = samples->us[*row];
        if (khz > 0)
            meter->variables[DC_CLOCK_CYCLES][*row] = samples->us[*row] * khz / 1000;
        else
            dc_remove_row(&meter->variable_rows[DC_CLOCK_CYCLES], *row);
    }
}

static void measure_metric(struct dc_meter *meter, size_t index, struct dc_row_set all)
{
    const struct dc_formula *formula = &meter->metrics[index]->formula;
    struct dc_row_set rows = all;
    for (int each = 0; each < formula->variable_count; each++)
        rows = dc_rows_in_both(rows, meter->variable_rows[formula->variables[each]]);
    const struct dc_row_list *list = dc_meter_list(meter, formula->has_sum ? all : rows);
    dc_formula_run(formula, meter->variables[0], DC_BLOCK_STRIDE, list, meter->values[index]);
    for (size_t row = 0; formula->has_sum && row < list->count; row++)
        dc_add_row_if(!isnan(meter->values[index][row]), &rows, row);
    meter->metric_rows[index] = rows;
}

void dc_meter_measure(struct dc_meter *meter, const struct dc_samples *samples)
{
    clear_variables(meter);
    read_counters(meter, samples);
    read_lengths(meter, samples);
    read_field(meter, DC_PCYCLES, samples, DC_PCYCLES_FIELD);
    read_field(meter, DC_BUS_TRANSACTIONS, samples, DC_BUS_FIELDS);
    read_field(meter, DC_BUS_LATENCY_CYCLES, samples, DC_BUS_FIELDS + 1);
    size_t count = 0;
    for (int variable = DC_NO_EVENT + 1; variable < DC_VARIABLES; variable++) {
        if (dc_has_any_row(meter->variable_rows[variable]))
            meter->known_variables[count++] = (uint16_t)variable;
    }
    meter->known_count = count;
    for (size_t index = 0; index < meter->count; index++)
        measure_metric(meter, index, dc_first_rows(samples->count));
}

size_t dc_meter_find(const struct dc_meter *meter, const char *name)
{
    size_t index = 0;
    while (index < meter->count && strcmp(meter->metrics[index]->is.name, name) != 0)
        index++;
    return index;
}

void dc_meter_free(struct dc_meter *meter)
{
    free(meter->variables);
}
