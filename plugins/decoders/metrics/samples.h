/* The samples of a capture. The columns of their tables depend on the events of all of them, so
 * they are held back to the end. They then come a block at a time, as those columns. */
#ifndef DC_SAMPLES_H
#define DC_SAMPLES_H

#include "block.h"
#include "capture.h"

/* Up to the offset, these are the columns of the table `raw_samples`. */
enum dc_field {
    DC_START_FIELD,
    DC_DURATION_FIELD,
    DC_MARKERS_FIELD,
    DC_STID_FIELDS,
    DC_ISLAND_FIELD = DC_STID_FIELDS + 2,
    DC_PCYCLES_FIELD,
    DC_TIMESTAMP_FIELD,
    DC_COUNTER_FIELDS, /* an event and its count for each counter */
    DC_FIRST_CLOCK_FIELD = DC_COUNTER_FIELDS + 2 * DC_PMU_COUNTERS,
    DC_PERIOD_FIELD = DC_FIRST_CLOCK_FIELD + DC_CLOCK_FIELDS,
    DC_HEAP_FIELDS, /* a total and a maximum for each of three heaps */
    DC_BUS_FIELDS = DC_HEAP_FIELDS + 6,
    DC_DCVS_STATE_FIELD = DC_BUS_FIELDS + 2,
    DC_LPMLA_FIELDS,
    DC_STATUS_FIELD = DC_LPMLA_FIELDS + 4,
    DC_OFFSET_FIELD,
    DC_MEAN_CLOCK_FIELD,
    DC_GAP_FIELD,
    DC_TRAITS_FIELD,
    DC_FIELDS,
};

/* What kind of row it is. The same field has the record's flags below these bits, and the clocks
 * that are known above them. */
enum dc_trait {
    DC_IS_ORDINARY = 1 << 16,
    DC_IS_SHORT_FORM = 1 << 17,
    DC_IS_HALF = 1 << 18, /* of the ordinary sample before it, whose counters watched two STIDs */
    DC_IS_TRUSTED = 1 << 19,
    DC_HAS_LENGTH = 1 << 20,
    DC_FOLLOWS_ON = 1 << 21,
};

/* It starts zeroed, but for the spool. */
struct dc_samples {
    struct dc_spool *spool;
    size_t count;   /* of the rows in the block at hand */
    uint64_t ticks; /* of those rows, while they are added */
    dc_block_column fields[DC_FIELDS];

    /* `dc_samples_next` also fills in these. */
    struct dc_array arrays[DC_FIELDS];
    struct dc_row_set present[DC_FIELDS];
    double us[DC_BLOCK_ROWS], mean_core_khz[DC_BLOCK_ROWS]; /* 0 if unknown */
};

/* A trusted sample whose counters watched two STIDs is followed, in the same block, by a row for
 * each half of the counters that is in use. */
void dc_samples_add(struct dc_samples *samples, const struct dc_pmu_sample *sample);
void dc_samples_replay(struct dc_samples *samples);
/* Moves on to the next block. Returns false at the end. */
bool dc_samples_next(struct dc_samples *samples);

static inline struct dc_row_set dc_samples_with(const struct dc_samples *samples, uint64_t traits)
{
    return dc_rows_with_bits(samples->fields[DC_TRAITS_FIELD], samples->count, traits);
}

/* Of a trusted row. It has no packets and cycles. */
static inline struct dc_sample_extent dc_time_of_sample(const struct dc_samples *samples,
                                                        size_t row)
{
    const uint64_t start = samples->fields[DC_START_FIELD][row];
    return (struct dc_sample_extent){(int64_t)start,
                                     (int64_t)(start + samples->fields[DC_DURATION_FIELD][row])};
}

static inline double dc_clock_units_per_million(enum dc_clock_field clock)
{
    return clock < DC_SNOC_CLOCK ? 1e3 : 1e6;
}

#endif
