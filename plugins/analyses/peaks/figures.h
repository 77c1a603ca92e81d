/* The core's figures over any stretch of time, from the metrics of the samples in it.
 *
 * A figure is a quotient of two sums, and never a mean of quotients: pCPP is all cycles over all
 * packets. Where the profiler rotates through events, each term of a figure is summed only over
 * the samples that watched it, and the terms are added in the end. */
#ifndef FIGURES_H
#define FIGURES_H

#include <diagconv/rows.h>

/* In the order of FIGURE_COLUMNS. */
enum figure {
    USAGE,
    CLOCK,
    PCPP,
    MPPS,
    BUS_READ,
    BUS_WRITE,
    DATA_STALLS,
    INSTRUCTION_STALLS,
    HVX_PACKETS,
    HVX_ACTIVE,
    FIGURES
};

/* clang-format off */
#define FIGURE_COLUMN(name, places, measure, text, ...) \
    {name, DC_REAL, DC_COUNTER, .decimals = (places), .unit = (measure), .description = (text), \
     __VA_ARGS__}
#define FIGURE_COLUMNS(shows_causes) \
    FIGURE_COLUMN("dsp_usage_percent", 3, "%", "The share of its clock that the whole core used.", \
                  .worse = DC_HIGHER_IS_WORSE, .is_headline = true), \
    FIGURE_COLUMN("core_clock_mhz", 3, "MHz", "The mean clock of the core.", .is_headline = true), \
    FIGURE_COLUMN("pcpp", 3, "cycles/packet", "The whole core's cycles for each packet.", \
                  .worse = DC_HIGHER_IS_WORSE, .is_headline = true, .title = "pCPP"), \
    FIGURE_COLUMN("mpps", 3, "Mpackets/s", "The packets that the whole core completed.", \
                  .worse = DC_HIGHER_IS_WORSE), \
    FIGURE_COLUMN("axi_read_mbps", 2, "MB/s", "What the whole core read from the main bus.", \
                  .worse = DC_HIGHER_IS_WORSE, .is_headline = (shows_causes)), \
    FIGURE_COLUMN("axi_write_mbps", 2, "MB/s", "What the whole core wrote to the main bus.", \
                  .worse = DC_HIGHER_IS_WORSE), \
    FIGURE_COLUMN("data_stall_percent", 3, "%", \
                  "The share of the whole core's active cycles that waited for data.", \
                  .worse = DC_HIGHER_IS_WORSE, .is_headline = (shows_causes)), \
    FIGURE_COLUMN("instruction_stall_percent", 3, "%", \
                  "The share of the whole core's active cycles that waited for code.", \
                  .worse = DC_HIGHER_IS_WORSE), \
    FIGURE_COLUMN("hvx_packets_percent", 3, "%", \
                  "The share of the whole core's packets that HVX ran.", .is_headline = false), \
    FIGURE_COLUMN("hvx_active_percent", 3, "%", \
                  "The share of the whole core's active cycles in which HVX had work.", \
                  .is_headline = false)
/* clang-format on */

enum cause { UNKNOWN_CAUSE, PLAIN_WORK, WAITING_FOR_DATA, WAITING_FOR_CODE, VECTOR_WORK, CAUSES };

/* The first three terms are also what the others are divided by. The fourth has the same metric as
 * the second. */
enum { CLOCK_TERM, CYCLES_TERM, PACKETS_TERM, PCPP_TERM, TERMS = 19 };

/* The metrics of one sample. */
struct metrics {
    uint32_t known; /* a bit for each term */
    float values[TERMS];
};

/* Where a table of samples has them. */
struct metric_columns {
    int terms[TERMS];
    int stids[2], start, length, status, input;
};

/* Sums over time, which can be added and subtracted. */
struct totals {
    double sampled_ns;
    struct {
        double amount, base;
    } terms[TERMS];
};

/* False if the table lacks the metrics that all sysMon samples have. */
bool find_metric_columns(struct metric_columns *columns, const struct dc_table *table);
/* In percent, or NaN if the clock is unknown. */
double usage_of(const struct metrics *metrics);

void totals_add(struct totals *totals, const struct metrics *metrics, double ns);
/* Adds `other`, which may be `totals` itself, times a weight. */
void totals_add_all(struct totals *totals, const struct totals *other, double weight);
/* Replaces the terms that this sample watched, and keeps the others. */
void totals_renew(struct totals *totals, const struct metrics *metrics);
/* True if the totals have each term that has a bit in `watched`. */
bool is_fully_watched(const struct totals *totals, uint32_t watched);

/* NaN if no sample watched it. */
double figure_of(const struct totals *totals, enum figure figure);
/* The active cycles for each nanosecond awake, or 0. */
double cycles_per_ns(const struct totals *totals);
/* Where it is a near thing, the `favoured` cause wins, so that noise does not change a cause. */
enum cause cause_of(const struct totals *totals, enum cause favoured);
/* Fills in FIGURES cells. One that no sample watched is empty. */
void put_figures(struct dc_cell *cells, const struct totals *totals);

#endif
