/* While a block is held, its fields are small integers, which take few bytes: the duration is in
 * ticks, the clocks are as recorded, the timestamp is less the block's ticks so far, and the start
 * and the mean clock are less what the other fields make likely. */
#include "samples.h"

#include "ticks.h"

enum { KNOWN_CLOCKS_SHIFT = 32, HALF = DC_PMU_COUNTERS / 2, MOST_ROWS_OF_SAMPLE = 3 };
_Static_assert((int)DC_FIELDS <= DC_MOST_BLOCK_COLUMNS, "the fields fit a block");

static uint64_t likely_start(uint64_t timestamp, uint64_t ticks)
{
    return (uint64_t)dc_timer_ns(timestamp - ticks);
}

static uint64_t bits_of(double value)
{
    return dc_real_if(true, value).as.u;
}

static void hold_block(struct dc_samples *samples)
{
    dc_hold_block(samples->spool, samples->fields, DC_FIELDS, samples->count);
    samples->count = samples->ticks = 0;
}

static void add_row(struct dc_samples *samples, const struct dc_pmu_sample *restrict sample,
                    enum dc_trait form)
{
    const struct dc_pmu_reading *reading = &sample->reading;
    const struct dc_heap heaps[] = {reading->guest_heap, reading->audio_heap,
                                    reading->sensors_heap};
    const size_t row = samples->count++;
    dc_block_column *fields = samples->fields;
    fields[DC_START_FIELD][row] =
        (uint64_t)sample->place.start_ns - likely_start(reading->timestamp, reading->ticks);
    fields[DC_DURATION_FIELD][row] = reading->ticks;
    fields[DC_MARKERS_FIELD][row] = reading->markers;
    fields[DC_STID_FIELDS][row] = reading->stids[0];
    fields[DC_STID_FIELDS + 1][row] = reading->stids[1];
    fields[DC_ISLAND_FIELD][row] = dc_is_in_island(sample);
    fields[DC_PCYCLES_FIELD][row] = reading->pcycles;
    fields[DC_TIMESTAMP_FIELD][row] = reading->timestamp - (samples->ticks += reading->ticks);
    for (int counter = 0; counter < DC_PMU_COUNTERS; counter++) {
        fields[DC_COUNTER_FIELDS + 2 * counter][row] = reading->events[counter];
        fields[DC_COUNTER_FIELDS + 2 * counter + 1][row] = reading->counts[counter];
    }
    for (int clock = 0; clock < DC_CLOCK_FIELDS; clock++)
        fields[DC_FIRST_CLOCK_FIELD + clock][row] = sample->clocks.values[clock];
    fields[DC_PERIOD_FIELD][row] = reading->period_ms;
    for (size_t heap = 0; heap < DC_COUNT(heaps); heap++) {
        fields[DC_HEAP_FIELDS + 2 * heap][row] = heaps[heap].total_kb;
        fields[DC_HEAP_FIELDS + 2 * heap + 1][row] = heaps[heap].largest_kb;
    }
    fields[DC_BUS_FIELDS][row] = reading->bus_transactions;
    fields[DC_BUS_FIELDS + 1][row] = reading->bus_latency_cycles;
    fields[DC_DCVS_STATE_FIELD][row] = reading->dcvs_state;
    for (size_t index = 0; index < DC_COUNT(reading->lpmla); index++)
        fields[DC_LPMLA_FIELDS + index][row] = reading->lpmla[index];
    fields[DC_STATUS_FIELD][row] = sample->status;
    fields[DC_OFFSET_FIELD][row] = sample->offset;
    fields[DC_MEAN_CLOCK_FIELD][row] =
        bits_of(sample->mean_core_khz) - bits_of(sample->clocks.values[DC_CORE_CLOCK]);
    fields[DC_GAP_FIELD][row] = sample->gap_ticks;
    fields[DC_TRAITS_FIELD][row] = (uint64_t)sample->clocks.known << KNOWN_CLOCKS_SHIFT |
                                   (sample->status == DC_SAMPLE_OK ? DC_IS_TRUSTED : 0U) |
                                   (sample->has_length ? DC_HAS_LENGTH : 0U) |
                                   (sample->follows_on ? DC_FOLLOWS_ON : 0U) | form |
                                   reading->flags;
}

/* Adds the sample as if only that half of its counters were in use. */
static void add_half(struct dc_samples *samples, struct dc_pmu_sample sample, int half)
{
    static const uint16_t unused[DC_PMU_COUNTERS];
    memset(sample.reading.events + (half ? 0 : HALF), 0, HALF * sizeof *unused);
    sample.reading.stids[!half] = sample.reading.stids[half];
    if (memcmp(sample.reading.events, unused, sizeof unused) != 0)
        add_row(samples, &sample, DC_IS_HALF);
}

void dc_samples_add(struct dc_samples *samples, const struct dc_pmu_sample *sample)
{
    const bool has_halves = dc_is_split(sample) && sample->status == DC_SAMPLE_OK;
    if (samples->count + (has_halves ? MOST_ROWS_OF_SAMPLE : 1) > DC_BLOCK_ROWS)
        hold_block(samples);
    add_row(samples, sample, sample->is_short_form ? DC_IS_SHORT_FORM : DC_IS_ORDINARY);
    for (int half = 0; half < 2 && has_halves; half++)
        add_half(samples, *sample, half);
}

void dc_samples_replay(struct dc_samples *samples)
{
    hold_block(samples);
    dc_spool_replay(samples->spool);
}

static void find_present_cells(struct dc_samples *samples)
{
    static const struct {
        enum dc_field first;
        int count;
        uint32_t traits;
    } optional[] = {
        {DC_DURATION_FIELD, 1, DC_HAS_LENGTH},
        {DC_MARKERS_FIELD, 3, DC_IS_ORDINARY | DC_IS_HALF},
        {DC_HEAP_FIELDS + 2, 2, DC_HAS_AUDIO_HEAP},
        {DC_HEAP_FIELDS + 4, 2, DC_HAS_SENSORS_HEAP},
        {DC_BUS_FIELDS, 2, DC_HAS_BUS_LATENCY},
        {DC_DCVS_STATE_FIELD, 1, DC_HAS_DCVS_STATE},
        {DC_LPMLA_FIELDS, 4, DC_HAS_LPMLA},
    };
    struct dc_row_set *present = samples->present;
    for (int field = 0; field < DC_FIELDS; field++)
        present[field] = dc_first_rows(samples->count);
    for (size_t group = 0; group < DC_COUNT(optional); group++) {
        const struct dc_row_set rows = dc_samples_with(samples, optional[group].traits);
        for (int field = 0; field < optional[group].count; field++)
            present[(int)optional[group].first + field] = rows;
    }
    for (int clock = 0; clock < DC_CLOCK_FIELDS; clock++)
        present[DC_FIRST_CLOCK_FIELD + clock] =
            dc_samples_with(samples, 1ULL << (KNOWN_CLOCKS_SHIFT + clock));
    /* A counter that is not in use has no event, and a count only if that is not 0. */
    for (int field = DC_COUNTER_FIELDS; field < DC_FIRST_CLOCK_FIELD; field += 2) {
        present[field] = dc_rows_with_bits(samples->fields[field], samples->count, UINT32_MAX);
        if (memcmp(&present[field], &present[field + 1], sizeof *present) == 0)
            continue;
        present[field + 1] =
            dc_rows_with_bits(samples->fields[field + 1], samples->count, UINT32_MAX);
        for (size_t word = 0; word < DC_BLOCK_WORDS; word++)
            present[field + 1].words[word] |= present[field].words[word];
    }
}

static void restore_times(struct dc_samples *samples)
{
    dc_block_column *fields = samples->fields;
    uint64_t all_ticks = 0;
    for (size_t row = 0, count = samples->count; row < count; row++) {
        const uint32_t ticks = (uint32_t)fields[DC_DURATION_FIELD][row];
        fields[DC_TIMESTAMP_FIELD][row] += all_ticks += ticks;
        fields[DC_START_FIELD][row] += likely_start(fields[DC_TIMESTAMP_FIELD][row], ticks);
        if ((int64_t)fields[DC_START_FIELD][row] == DC_NO_TIME)
            dc_remove_row(&samples->present[DC_START_FIELD], row);
        fields[DC_DURATION_FIELD][row] = (uint64_t)dc_timer_ns(ticks);
        samples->us[row] = ticks / DC_TIMER_TICKS_PER_US;
    }
}

static void restore_clocks(struct dc_samples *samples)
{
    const size_t count = samples->count;
    uint64_t *means = samples->fields[DC_MEAN_CLOCK_FIELD];
    for (size_t row = 0; row < count; row++) {
        const uint32_t end_khz = (uint32_t)samples->fields[DC_FIRST_CLOCK_FIELD][row];
        const double khz = dc_uint(means[row] + bits_of(end_khz)).as.real;
        samples->mean_core_khz[row] = khz;
        means[row] = bits_of((khz > 0 ? khz : NAN) / 1e3);
    }
    for (enum dc_clock_field clock = 0; clock < DC_CLOCK_FIELDS; clock++) {
        if (!dc_has_any_row(samples->present[DC_FIRST_CLOCK_FIELD + clock]))
            continue;
        uint64_t *values = samples->fields[DC_FIRST_CLOCK_FIELD + clock];
        for (size_t row = 0; row < count; row++)
            values[row] = bits_of((uint32_t)values[row] / dc_clock_units_per_million(clock));
    }
}

bool dc_samples_next(struct dc_samples *samples)
{
    samples->count = dc_next_block(samples->spool, samples->fields, DC_FIELDS);
    if (!samples->count)
        return false;
    find_present_cells(samples);
    restore_times(samples);
    restore_clocks(samples);
    for (int field = 0; field < DC_FIELDS; field++)
        samples->arrays[field] = (struct dc_array){
            dc_has_any_row(samples->present[field]) ? samples->fields[field] : NULL,
            samples->present[field].words};
    samples->arrays[DC_STATUS_FIELD] = dc_status_array(samples->fields[DC_STATUS_FIELD]);
    return true;
}
