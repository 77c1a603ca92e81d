/* Whether a sample of a profiler can be trusted. One that cannot keeps its row, with the reason in
 * the column `status`, and stays out of every summary, finding, span and plot. */
#ifndef DC_SAMPLE_STATUS_H
#define DC_SAMPLE_STATUS_H

#include <diagconv/columns.h>

enum dc_sample_status { DC_SAMPLE_OK, DC_SAMPLE_DOUBTFUL, DC_SAMPLE_IMPOSSIBLE, DC_SAMPLE_UNTIMED };

/* clang-format off */
#define DC_STATUS_COLUMN {"status", DC_TEXT, DC_STATUS, \
    .description = "ok, or why the sample is left out of summaries, spans and plots."}
#define DC_TIMESTAMP_COLUMN \
    {"timestamp", DC_UINT, .unit = "ticks", \
     .description = "The chip's 19.2 MHz timer at the end of the sampling period."}
#define DC_SAMPLE_OFFSET_COLUMN \
    {"offset", DC_UINT, DC_OFFSET, .unit = "bytes", .description = "Where its record starts in the input."}
/* clang-format on */

/* The cells of that column, for an array of statuses. */
static inline struct dc_array dc_status_array(const uint64_t *statuses)
{
    static const char texts[] = "ok"
                                "doubtful"
                                "impossible"
                                "bad_timestamp";
    static const uint32_t offsets[] = {0, 2, 10, 20, sizeof texts - 1};
    return (struct dc_array){statuses, NULL, 0, offsets, texts, DC_COUNT(offsets) - 1};
}

static inline struct dc_cell dc_status_cell(enum dc_sample_status status)
{
    const struct dc_array all = dc_status_array(NULL);
    return dc_entry_at(&all, status);
}

/* True if these cycles would need more than 5 GHz, which is over twice the clock of any Hexagon. */
static inline bool dc_exceeds_any_clock(uint64_t cycles, double us)
{
    return (double)cycles > 5000 * us;
}

/* Counts a sample that is left out. The reader has already counted one with a bad timestamp. */
void dc_report_sample(struct dc_host *host, enum dc_sample_status status, uint64_t offset);

#endif
