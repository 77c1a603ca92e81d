#include "totals.h"

static const struct {
    int dividend, divisor;
    double scale;
} rates[DC_RATES] = {
    {DC_CYCLES_COUNTER, DC_PACKETS_COUNTER, 1},
    {DC_PACKETS_COUNTER, DC_TICKS_FIGURE, 1e3},
    {DC_INSTRUCTIONS_COUNTER, DC_TICKS_FIGURE, 1e3},
    {DC_STALLS_COUNTER, DC_CYCLES_COUNTER, 100},
};

void dc_total_add(struct dc_total *total, uint64_t value)
{
    if (__builtin_add_overflow(total->sum, value, &total->sum))
        total->is_unknown = true;
    total->count++;
    total->most = value > total->most ? value : total->most;
}

void dc_totals_add(struct dc_totals *totals, const struct dc_figures *figures)
{
    const unsigned known = figures->known;
    for (int figure = 0; figure < DC_FIGURES; figure++) {
        if (dc_has_counter(known, figure))
            dc_total_add(&totals->of[figure], figures->values[figure]);
    }
    for (unsigned mask = figures->broken; mask; mask &= mask - 1)
        totals->of[__builtin_ctz(mask)].is_unknown = true;
    for (int rate = 0; rate < DC_RATES; rate++) {
        if (dc_has_counter(known, rates[rate].dividend) &&
            dc_has_counter(known, rates[rate].divisor)) {
            totals->dividends[rate] += (double)figures->values[rates[rate].dividend];
            totals->divisors[rate] += (double)figures->values[rates[rate].divisor];
        }
    }
}

struct dc_cell dc_total_cell(const struct dc_total *total)
{
    return dc_uint_if(total->count && !total->is_unknown && total->sum <= INT64_MAX, total->sum);
}

struct dc_cell *dc_put_rate_cells(struct dc_cell *cell, const struct dc_totals *totals)
{
    for (int rate = 0; rate < DC_RATES; rate++) {
        bool exists = totals->divisors[rate] > 0;
        *cell++ = dc_real_if(exists, exists ? rates[rate].scale * totals->dividends[rate] /
                                                  totals->divisors[rate]
                                            : 0);
    }
    return cell;
}
