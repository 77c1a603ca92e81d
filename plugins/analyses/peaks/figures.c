#include "figures.h"

#include "row.h"

#include <math.h>

enum { TIME = TERMS };

static const struct term {
    enum figure figure;
    const char *metric;
    int base;
    bool is_stand_in; /* it counts only if the terms before it were not watched */
} terms[] = {
    [CLOCK_TERM] = {CLOCK, "core_clock_mhz", TIME},
    [CYCLES_TERM] = {USAGE, "effective_clock_mhz", CLOCK_TERM},
    [PACKETS_TERM] = {MPPS, "mpps", TIME},
    [PCPP_TERM] = {PCPP, "effective_clock_mhz", PACKETS_TERM},
    {BUS_READ, "axi_read_32_mbps", TIME},
    {BUS_READ, "axi_read_64_mbps", TIME},
    {BUS_READ, "axi_read_128_mbps", TIME},
    {BUS_READ, "axi_read_256_mbps", TIME},
    {BUS_WRITE, "axi_write_32_mbps", TIME},
    {BUS_WRITE, "axi_write_64_mbps", TIME},
    {BUS_WRITE, "axi_write_128_mbps", TIME},
    {BUS_WRITE, "axi_write_256_mbps", TIME},
    {DATA_STALLS, "du_miss_stall_mcps", CYCLES_TERM},
    {DATA_STALLS, "du_busy_stall_mcps", CYCLES_TERM},
    {DATA_STALLS, "du_uncached_stall_mcps", CYCLES_TERM},
    {INSTRUCTION_STALLS, "iu_stall_mcps", CYCLES_TERM},
    {HVX_PACKETS, "hvx_thread_mpps", PACKETS_TERM},
    {HVX_PACKETS, "hvx_mpps", PACKETS_TERM, .is_stand_in = true},
    {HVX_ACTIVE, "hvx_active_mcps", CYCLES_TERM},
};
_Static_assert(DC_COUNT(terms) == TERMS, "each term has a place");

static const bool is_percentage[FIGURES] = {[USAGE] = true,
                                            [DATA_STALLS] = true,
                                            [INSTRUCTION_STALLS] = true,
                                            [HVX_PACKETS] = true,
                                            [HVX_ACTIVE] = true};

bool find_metric_columns(struct metric_columns *columns, const struct dc_table *table)
{
    for (size_t term = 0; term < TERMS; term++) {
        int column = dc_column_named(table, terms[term].metric);
        bool is_real = column != DC_NO_COLUMN && table->columns[column]->type == DC_REAL;
        columns->terms[term] = is_real ? column : DC_NO_COLUMN;
    }
    columns->stids[0] = dc_column_named(table, "stid_0");
    columns->stids[1] = dc_column_named(table, "stid_1");
    columns->start = table->role_column[DC_START][DC_TIME];
    columns->length = table->role_column[DC_LENGTH][DC_TIME];
    columns->status = table->role_column[DC_STATUS][DC_TIME];
    columns->input = table->role_column[DC_INPUT][DC_TIME];
    return columns->terms[CLOCK_TERM] != DC_NO_COLUMN &&
           columns->terms[CYCLES_TERM] != DC_NO_COLUMN && columns->stids[0] != DC_NO_COLUMN &&
           columns->stids[1] != DC_NO_COLUMN && columns->start != DC_NO_COLUMN &&
           columns->length != DC_NO_COLUMN && columns->status != DC_NO_COLUMN;
}

static bool knows(const struct metrics *metrics, int term)
{
    return metrics->known >> term & 1;
}

double usage_of(const struct metrics *metrics)
{
    if (!knows(metrics, CLOCK_TERM) || !knows(metrics, CYCLES_TERM) ||
        metrics->values[CLOCK_TERM] <= 0)
        return NAN;
    return 100.0 * metrics->values[CYCLES_TERM] / metrics->values[CLOCK_TERM];
}

void totals_add(struct totals *totals, const struct metrics *metrics, double ns)
{
    totals->sampled_ns += ns;
    for (uint32_t known = metrics->known; known; known &= known - 1) {
        int term = __builtin_ctz(known);
        int base = terms[term].base;
        if (base == TIME || knows(metrics, base)) {
            totals->terms[term].amount += ns * metrics->values[term];
            totals->terms[term].base += base == TIME ? ns : ns * metrics->values[base];
        }
    }
}

void totals_add_all(struct totals *totals, const struct totals *other, double weight)
{
    totals->sampled_ns += weight * other->sampled_ns;
    for (size_t term = 0; term < TERMS; term++) {
        totals->terms[term].amount += weight * other->terms[term].amount;
        totals->terms[term].base += weight * other->terms[term].base;
    }
}

void totals_renew(struct totals *totals, const struct metrics *metrics)
{
    for (uint32_t known = metrics->known; known; known &= known - 1)
        memset(&totals->terms[__builtin_ctz(known)], 0, sizeof *totals->terms);
    totals_add(totals, metrics, 1);
}

bool is_fully_watched(const struct totals *totals, uint32_t watched)
{
    while (watched && totals->terms[__builtin_ctz(watched)].base > 0)
        watched &= watched - 1;
    return !watched;
}

double figure_of(const struct totals *totals, enum figure figure)
{
    double sum = NAN;
    for (size_t term = 0; term < TERMS; term++) {
        if (terms[term].figure == figure && totals->terms[term].base > 0 &&
            (isnan(sum) || !terms[term].is_stand_in))
            sum = (isnan(sum) ? 0 : sum) + totals->terms[term].amount / totals->terms[term].base;
    }
    return is_percentage[figure] ? 100 * sum : sum;
}

double cycles_per_ns(const struct totals *totals)
{
    double clocked_ns = totals->terms[CLOCK_TERM].base;
    return clocked_ns > 0 ? totals->terms[CYCLES_TERM].amount / clocked_ns / 1e3 : 0;
}

enum cause cause_of(const struct totals *totals, enum cause favoured)
{
    /* Rules of thumb. A thread that runs alone and never waits takes two or three cycles a packet.
     */
    enum { EXPLAINING_PERCENT = 30, FAVOUR_PERCENT = 4, HIGHEST_PLAIN_PCPP = 4 };
    const double percents[CAUSES] = {
        [PLAIN_WORK] = EXPLAINING_PERCENT,
        [WAITING_FOR_DATA] = figure_of(totals, DATA_STALLS),
        [WAITING_FOR_CODE] = figure_of(totals, INSTRUCTION_STALLS),
        [VECTOR_WORK] = fmax(figure_of(totals, HVX_PACKETS), figure_of(totals, HVX_ACTIVE)),
    };
    enum cause greatest = PLAIN_WORK;
    for (enum cause cause = WAITING_FOR_DATA; cause < CAUSES; cause++) {
        if (percents[cause] + FAVOUR_PERCENT * ((cause == favoured) - (greatest == favoured)) >=
            percents[greatest])
            greatest = cause;
    }
    /* Stalls that nobody watched are not ruled out. */
    bool is_plain = !isnan(percents[WAITING_FOR_DATA] + percents[WAITING_FOR_CODE]) &&
                    figure_of(totals, PCPP) <= HIGHEST_PLAIN_PCPP;
    return greatest != PLAIN_WORK || is_plain ? greatest : UNKNOWN_CAUSE;
}

void put_figures(struct dc_cell *cells, const struct totals *totals)
{
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        double value = figure_of(totals, figure);
        cells[figure] = dc_real_if(!isnan(value), value);
    }
}
