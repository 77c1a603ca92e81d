/* Exact sums of spans' figures, and the rates between them. */
#ifndef DC_TOTALS_H
#define DC_TOTALS_H

#include "paired_span.h"

/* Of one span, with time in nanoseconds. */
struct dc_figures {
    uint64_t values[DC_FIGURES];
    uint32_t known;  /* a bit for each */
    uint32_t broken; /* those that were counted but are lost, so that no total is known */
};

struct dc_total {
    uint64_t sum, count, most;
    bool is_unknown;
};

enum { DC_RATES = 4 };

struct dc_totals {
    struct dc_total of[DC_FIGURES];
    double dividends[DC_RATES], divisors[DC_RATES]; /* of the spans that have both */
};

/* clang-format off */
#define DC_RATE_COLUMNS \
    {"cycles_per_packet", DC_REAL, .decimals = 6, .unit = "cycles/packet", \
     .description = "The cycles for each packet, inside the spans.", \
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true}, \
    {"mpps", DC_REAL, .decimals = 6, .unit = "Mpackets/s", \
     .description = "How fast packets were completed, inside the spans.", \
     .worse = DC_LOWER_IS_WORSE}, \
    {"mips", DC_REAL, .title = "MIPS", .decimals = 6, .unit = "Minstructions/s", \
     .description = "How fast instructions were completed, inside the spans.", \
     .worse = DC_LOWER_IS_WORSE}, \
    {"stall_percent", DC_REAL, .decimals = 6, .unit = "%", \
     .description = "The share of the cycles that were stalls, inside the spans.", \
     .worse = DC_HIGHER_IS_WORSE}
/* clang-format on */

static inline struct dc_figures dc_figures_of(const struct dc_paired_span *span)
{
    const struct dc_cell duration = dc_span_duration(span);
    const unsigned counted = span->gain_mask & ~span->thread->dead_mask & DC_SUMMED_COUNTERS;
    struct dc_figures figures = {{[DC_TICKS_FIGURE] = duration.as.u},
                                 counted | (unsigned)duration.present << DC_TICKS_FIGURE,
                                 dc_span_broken_mask(span) & DC_SUMMED_COUNTERS};
    for (int counter = 0; counter < DC_USER_COUNTER; counter++)
        figures.values[counter] = dc_has_counter(counted, counter)
                                      ? span->end.counters[counter] - span->start.counters[counter]
                                      : 0;
    return figures;
}

void dc_total_add(struct dc_total *total, uint64_t value);
void dc_totals_add(struct dc_totals *totals, const struct dc_figures *figures);
/* Empty if nothing was added, a part is lost, or the sum has more than 63 bits. */
struct dc_cell dc_total_cell(const struct dc_total *total);
/* Returns the cell after its last. */
struct dc_cell *dc_put_rate_cells(struct dc_cell *cell, const struct dc_totals *totals);

#endif
