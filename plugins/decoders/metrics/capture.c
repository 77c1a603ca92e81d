#include "capture.h"

#include "ticks.h"

/* DC_PMU_COUNTERS if no counter watched the packets. */
static int packet_counter(const struct dc_pmu_reading *reading)
{
    int counter = 0;
    while (counter < DC_PMU_COUNTERS && reading->events[counter] != DC_PACKETS_EVENT)
        counter++;
    return counter;
}

static enum dc_sample_status judge(const struct dc_capture *capture, const struct dc_record *record,
                                   const struct dc_pmu_sample *sample)
{
    const struct dc_pmu_reading *reading = &sample->reading;
    if (record->suspect)
        return DC_SAMPLE_DOUBTFUL;
    if (record->time_ns == DC_NO_TIME)
        return DC_SAMPLE_UNTIMED;
    /* One more microsecond, since a length is rounded to ticks. */
    double us = reading->ticks / DC_TIMER_TICKS_PER_US + 1;
    if (sample->has_length && dc_exceeds_any_clock(reading->pcycles, us))
        return DC_SAMPLE_IMPOSSIBLE;
    uint64_t step = reading->timestamp - capture->latest_ticks;
    bool starts_long_before_the_latest =
        capture->has_latest && step < reading->ticks && reading->ticks - step > DC_CHIP_TIMER_HZ;
    return starts_long_before_the_latest ? DC_SAMPLE_IMPOSSIBLE : DC_SAMPLE_OK;
}

/* A sample that is not trusted adds nothing to the totals, and the next does not follow on it. */
static void set_aside(struct dc_capture *capture, struct dc_pmu_sample *sample, int64_t end_ns)
{
    int64_t length_ns = dc_timer_ns(sample->reading.ticks);
    sample->place =
        (struct dc_sample_extent){end_ns < length_ns ? DC_NO_TIME : end_ns - length_ns, end_ns};
    sample->clocks = capture->clocks;
    sample->mean_core_khz = capture->clocks.values[DC_CORE_CLOCK];
    capture->has_latest = capture->has_island_start = false;
}

static void place_sample(struct dc_capture *capture, struct dc_pmu_sample *sample, int64_t end_ns)
{
    const struct dc_pmu_reading *reading = &sample->reading;
    int counter = packet_counter(reading);
    capture->lacks_packets |= counter == DC_PMU_COUNTERS;
    sample->place = (struct dc_sample_extent){
        .start_ns = end_ns - dc_timer_ns(reading->ticks),
        .end_ns = end_ns,
        .start_packets = capture->packets,
        .end_packets =
            capture->packets + (counter < DC_PMU_COUNTERS ? reading->counts[counter] : 0),
        .start_cycles = capture->cycles,
        .end_cycles = capture->cycles + reading->pcycles,
    };
    capture->packets = sample->place.end_packets;
    capture->cycles = sample->place.end_cycles;

    uint64_t step = reading->timestamp - capture->latest_ticks;
    sample->follows_on = capture->has_latest && step <= INT64_MAX;
    if (sample->follows_on && sample->has_length && step > reading->ticks)
        sample->gap_ticks = step - reading->ticks;
    sample->clocks = capture->clocks;
    sample->mean_core_khz = dc_clock_history_take(&capture->core_clock, reading->timestamp,
                                                  reading->ticks, sample->gap_ticks);
    capture->has_latest = true;
    capture->latest_ticks = reading->timestamp;
    /* An island stretch that follows cannot have begun earlier. */
    capture->has_island_start = sample->is_short_form || capture->has_island_setup;
    capture->island_start_ticks = reading->timestamp;
}

static void read_island_sample(const struct dc_capture *capture, struct dc_cursor in,
                               struct dc_pmu_sample *sample)
{
    struct dc_pmu_reading *reading = &sample->reading;
    *sample = (struct dc_pmu_sample){capture->island_setup, .is_short_form = true};
    dc_read_island_sample(in, reading);
    reading->flags = DC_IS_IN_ISLAND;
    uint64_t ticks = reading->timestamp - capture->island_start_ticks;
    sample->has_length = capture->has_island_start && ticks <= UINT32_MAX;
    reading->ticks = sample->has_length ? (uint32_t)ticks : 0;
}

bool dc_capture_take(struct dc_capture *capture, const struct dc_record *record,
                     struct dc_pmu_sample *sample)
{
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    enum dc_sysmon_kind kind = dc_sysmon_shape_of(record->code).kind;
    if (kind == DC_SYSMON_SAMPLE) {
        *sample = (struct dc_pmu_sample){.has_length = true};
        dc_read_sysmon_sample(in, record->code, &sample->reading);
    } else if (kind == DC_SYSMON_ISLAND_SAMPLE) {
        read_island_sample(capture, in, sample);
    } else if (kind == DC_SYSMON_ISLAND_SETUP && !record->suspect) {
        dc_read_island_setup(in, &capture->island_setup);
        capture->has_island_setup = true;
        capture->has_island_start = record->time_ns != DC_NO_TIME;
        capture->island_start_ticks = capture->island_setup.timestamp;
    } else if (kind == DC_SYSMON_HEADER && !capture->has_header) {
        dc_read_sysmon_header(in, &capture->header);
        capture->has_header = true;
    } else if (kind == DC_SYSMON_HEADER || record->code == DC_SYSMON_GAP) {
        /* The records that changed a clock may be among those that are missing here. */
        capture->clocks = (struct dc_clocks){0};
        capture->core_clock = (struct dc_clock_history){.count = 1};
        capture->has_latest = capture->has_island_start = false;
    } else if (!record->suspect) {
        dc_read_clocks(in, kind, capture->header.subsystem, &capture->clocks);
        if (kind == DC_SYSMON_NPA)
            dc_clock_history_add(&capture->core_clock,
                                 record->time_ns == DC_NO_TIME ? 0 : dc_read_u64(&in),
                                 capture->clocks.values[DC_CORE_CLOCK]);
    }
    if (kind != DC_SYSMON_SAMPLE && kind != DC_SYSMON_ISLAND_SAMPLE)
        return false;
    sample->offset = record->offset;
    sample->status = judge(capture, record, sample);
    if (sample->status == DC_SAMPLE_OK)
        place_sample(capture, sample, record->time_ns);
    else
        set_aside(capture, sample, record->time_ns);
    return true;
}
