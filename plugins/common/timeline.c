#include "timeline.h"

static const struct dc_problem counter_fell = {
    "counter_fell", "a thread's time or counter runs backwards; spans across that lack the figure"};

void dc_timeline_open(struct dc_timeline *timeline, struct dc_host *host)
{
    timeline->roster.host = host;
    timeline->pairing = (struct dc_pairing){host, dc_span_table_add, &timeline->spans};
    dc_marker_table_open(&timeline->markers, host);
    dc_span_table_open(&timeline->spans, host);
}

/* A run keeps the first rate that it gave, so that all its ticks can be compared. */
static uint64_t ticks_at_run_rate(struct dc_run *run, uint64_t ticks, uint32_t rate)
{
    if (!run->ticks_per_second)
        run->ticks_per_second = rate;
    if (!rate || rate == run->ticks_per_second)
        return ticks;
    return ticks / rate * run->ticks_per_second + ticks % rate * run->ticks_per_second / rate;
}

/* Unwraps the counters. Returns false if the time or one of them fell. */
static bool advance(const struct dc_recording *recording, struct dc_marker *marker)
{
    struct dc_thread *thread = recording->thread;
    bool rose = marker->ticks >= thread->ticks;
    for (unsigned mask = marker->counter_mask; mask; mask &= mask - 1) {
        int counter = __builtin_ctz(mask);
        uint64_t gain = marker->counters[counter] - thread->counters[counter];
        gain &= UINT64_MAX >> recording->missing_bits[counter];
        rose &= gain <= INT64_MAX || !thread->counters[counter];
        marker->counters[counter] = thread->counters[counter] += gain;
    }
    thread->ticks = marker->ticks;
    return rose;
}

/* A flush costs one call, and the packets between its two markers. */
static void charge(struct dc_thread *thread, const struct dc_marker *marker, uint32_t call_packets)
{
    uint64_t packets = thread->counters[DC_PACKETS_COUNTER];
    bool is_flush = marker->event == DC_FLUSH_EVENT && marker->type != DC_MARKER_INSTANT;
    bool ends_flush = is_flush && marker->type == DC_MARKER_END && thread->is_flushing;
    thread->overhead += ends_flush ? packets - thread->flush_start_packets : call_packets;
    if (is_flush) {
        thread->is_flushing = marker->type == DC_MARKER_START;
        thread->flush_start_packets = packets;
    }
}

static void pair(struct dc_timeline *timeline, const struct dc_thread *thread,
                 const struct dc_marker *marker)
{
    if (!timeline->spans.spool || marker->type == DC_MARKER_INSTANT ||
        marker->event == DC_FLUSH_EVENT)
        return;
    struct dc_point point = {
        .thread = thread,
        .event = marker->event,
        .is_start = marker->type == DC_MARKER_START,
        .counter_mask = marker->counter_mask,
        .gaps = thread->gaps + timeline->gaps,
        .overhead = thread->overhead,
        .order = timeline->marker_count,
        .ticks = marker->ticks,
    };
    memcpy(point.counters, marker->counters, sizeof point.counters);
    dc_pairing_add(&timeline->pairing, &point);
}

void dc_timeline_add(struct dc_timeline *timeline, const struct dc_recording *recording,
                     struct dc_marker *marker)
{
    struct dc_host *host = timeline->roster.host;
    struct dc_thread *thread = recording->thread;
    marker->ticks = ticks_at_run_rate(thread->run, marker->ticks, recording->ticks_per_second);
    if (marker->ticks < thread->run->first_ticks)
        thread->run->first_ticks = marker->ticks;
    if (!advance(recording, marker))
        host->report(host, &counter_fell, recording->offset, 1, 0);
    dc_marker_table_add(&timeline->markers, thread, marker);
    pair(timeline, thread, marker);
    charge(thread, marker, recording->call_packets);
    timeline->marker_count++;
}

void dc_timeline_finish(struct dc_timeline *timeline)
{
    dc_roster_close(&timeline->roster);
    dc_marker_table_emit(&timeline->markers, &timeline->roster);
    dc_pairing_finish(&timeline->pairing);
    dc_span_table_emit(&timeline->spans, &timeline->roster);
}

void dc_timeline_close(struct dc_timeline *timeline)
{
    if (!timeline->roster.host)
        return;
    dc_marker_table_close(&timeline->markers);
    dc_span_table_close(&timeline->spans);
    dc_pairing_free(&timeline->pairing);
    dc_roster_free(&timeline->roster);
}
