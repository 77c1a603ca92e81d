/* The analysis that turns markers into the tables `markers`, `instants`, `spans` and `flows`, and
 * their summaries. Decoders feed it through marker_feed.h. */
#include "flow_table.h"
#include "instant_table.h"
#include "marker_table.h"
#include "open_spans.h"
#include "span_table.h"
#include "unwrapping.h"

static const struct dc_problem dropped_markers = {
    "dropped_markers", "the target dropped markers: its buffer was full"};
static const struct dc_problem missing_packets = {"missing_marker_packets",
                                                  "a thread's sequence numbers skip packets"};
static const struct dc_problem repeated_sequence = {
    "repeated_marker_sequence", "a thread's packets repeat, or come out of order"};

struct analysis {
    const struct dc_table *blocks; /* NULL until a decoder offers markers */
    struct dc_runs runs;
    struct dc_pairing pairing;
    struct dc_marker_table markers;
    struct dc_span_table spans;
    struct dc_instant_table instants;
    struct dc_flow_pairing flow_pairing;
    struct dc_flow_table flows;
    bool has_markers; /* true once a thread has sent a block or a name */
    uint64_t marker_count;
    uint32_t gaps[DC_MARKER_SOURCES]; /* places so far where any thread may have lost markers */
};

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct analysis *self = host->state;
    if (!dc_is_marker_block_table(table))
        return dc_is_marker_name_table(table);
    self->blocks = table;
    self->runs.host = host;
    self->pairing = (struct dc_pairing){host, dc_span_table_add, &self->spans};
    dc_marker_table_open(&self->markers, host);
    dc_span_table_open(&self->spans, host, self->gaps);
    self->flow_pairing = (struct dc_flow_pairing){host, dc_flow_table_add, &self->flows};
    return true; /* even if no table is wanted, since the problems always are */
}

/* Most modem logs hold no markers. They get only the empty tables that release 0.1 gave them. */
static void open_further_tables(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (self->has_markers)
        return;
    dc_marker_table_begin(&self->markers);
    dc_span_table_begin(&self->spans);
    dc_instant_table_open(&self->instants, host);
    dc_flow_table_open(&self->flows, host);
    self->has_markers = true;
}

/* A run keeps the first rate that it gave, so that all its ticks can be compared. */
static uint64_t ticks_at_run_rate(struct dc_host *host, struct dc_run *run, uint64_t ticks,
                                  uint32_t rate)
{
    if (rate && !run->ticks_per_second) {
        run->ticks_per_second = rate;
        run->clock =
            host->open_clock(host, rate == DC_CHIP_TIMER_HZ ? DC_CHIP_TIMER : DC_OWN_TICKS, rate);
    }
    if (!rate || rate == run->ticks_per_second)
        return ticks;
    return ticks / rate * run->ticks_per_second + ticks % rate * run->ticks_per_second / rate;
}

/* A flush costs one call, and the packets between its two markers. */
static void add_overhead(struct dc_thread *thread, const struct dc_marker *marker,
                         uint32_t call_packets)
{
    uint64_t packets = thread->counters[DC_PACKETS_COUNTER];
    bool is_flush = marker->event == DC_FLUSH_EVENT && marker->type <= DC_MARKER_END;
    bool ends_flush = is_flush && marker->type == DC_MARKER_END && thread->is_flushing;
    thread->overhead += ends_flush ? packets - thread->flush_start_packets : call_packets;
    if (is_flush) {
        thread->is_flushing = marker->type == DC_MARKER_START;
        thread->flush_start_packets = packets;
    }
}

static void pair(struct analysis *self, const struct dc_thread *thread,
                 const struct dc_marker *marker)
{
    if (!self->spans.sorter || marker->event == DC_FLUSH_EVENT)
        return;
    struct dc_point point = {
        .thread = thread,
        .event = marker->event,
        .is_start = marker->type == DC_MARKER_START,
        .counter_mask = marker->counter_mask,
        .gaps = thread->gaps + self->gaps[thread->run->source],
        .overhead = thread->overhead,
        .order = self->marker_count,
        .ticks = marker->ticks,
        .offset = thread->offset,
    };
    memcpy(point.breaks, thread->breaks, sizeof point.breaks);
    memcpy(point.counters, marker->counters, sizeof point.counters);
    dc_pairing_add(&self->pairing, &point);
}

static void add_marker(struct dc_host *host, struct dc_thread *thread,
                       const struct dc_marker_block *block, struct dc_marker marker)
{
    struct analysis *self = host->state;
    marker.ticks = ticks_at_run_rate(host, thread->run, marker.ticks, block->ticks_per_second);
    thread->run->offset = thread->offset = block->offset;
    dc_unwrap(host, thread, &marker, block->missing_bits);
    dc_marker_table_add(&self->markers, &self->runs, thread, &marker);
    dc_note_sign_of_life(thread, &marker, thread->gaps + self->gaps[thread->run->source]);
    if (thread->has_just_lost)
        thread->resumed_ticks = marker.ticks;
    thread->has_just_lost = false;
    thread->overhead += marker.lookup_packets;
    if (marker.type <= DC_MARKER_END)
        pair(self, thread, &marker);
    else if (marker.type == DC_MARKER_INSTANT)
        dc_instant_table_add(&self->instants, thread, &marker);
    else if (self->flows.spool)
        dc_flow_pairing_add(&self->flow_pairing, thread, &marker);
    add_overhead(thread, &marker, block->call_packets);
    self->marker_count++;
}

static void note_loss(struct analysis *self, struct dc_thread *thread)
{
    thread->gaps++;
    thread->has_just_lost = true;
    dc_flow_pairing_note_loss(&self->flow_pairing, thread);
}

static void check_continuity(struct dc_host *host, struct dc_thread *thread,
                             const struct dc_marker_block *block)
{
    uint32_t sequence = (uint32_t)block->sequence.as.u;
    uint32_t skipped = sequence - thread->next_sequence;
    if (skipped <= INT32_MAX || !thread->next_sequence)
        host->report(host, &missing_packets, block->offset, skipped, 0);
    else
        host->report(host, &repeated_sequence, block->offset, 1, 0);
    host->report(host, &dropped_markers, block->offset, block->dropped, 0);
    if (skipped || block->dropped)
        note_loss(host->state, thread);
    thread->next_sequence = sequence + 1;
}

static void take_block(struct dc_host *host, const struct dc_marker_block *block)
{
    struct analysis *self = host->state;
    if (block->loss == DC_LOSS_IN_ANY_THREAD) {
        self->gaps[block->key.source]++;
        return;
    }
    open_further_tables(host);
    struct dc_thread *thread = dc_runs_thread(&self->runs, block->key);
    if (!thread)
        return;
    if (block->sequence.present)
        check_continuity(host, thread, block);
    if (block->count) { /* first, as a followed log's markers get their times at once */
        uint64_t last_ticks = ticks_at_run_rate(
            host, thread->run, block->markers[block->count - 1].ticks, block->ticks_per_second);
        host->tie_clock(thread->run->clock, last_ticks, block->utc_us);
    }
    for (size_t index = 0; index < block->count; index++)
        add_marker(host, thread, block, block->markers[index]);
    if (block->loss == DC_LOSS_IN_THREAD)
        note_loss(self, thread);
}

static void take_name(struct dc_runs *runs, struct dc_marker_name name)
{
    const struct dc_thread *thread = dc_runs_thread(runs, name.key);
    if (thread)
        dc_runs_name(runs, thread, &name);
}

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    struct analysis *self = host->state;
    for (const struct dc_row *row = rows; row < rows + count && self->blocks; row++) {
        if (row->table == self->blocks) {
            const struct dc_marker_block block = dc_marker_block_of(row->cells);
            take_block(host, &block);
        } else {
            open_further_tables(host);
            take_name(&self->runs, dc_marker_name_of(row->cells));
        }
    }
}

static void finish(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (host->lists_tables && self->blocks)
        open_further_tables(host);
    if (!self->has_markers)
        return;
    dc_drop_what_never_moved(&self->runs);
    if (!dc_runs_close(&self->runs))
        return;
    dc_marker_table_emit(&self->markers, &self->runs);
    dc_instant_table_emit(&self->instants, &self->runs);
    dc_pairing_finish(&self->pairing);
    dc_span_table_emit(&self->spans, &self->runs);
    dc_flow_pairing_finish(&self->flow_pairing);
    dc_flow_table_emit(&self->flows, &self->runs);
}

static void release(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (!self->blocks)
        return;
    dc_marker_table_close(&self->markers);
    dc_span_table_close(&self->spans);
    if (self->has_markers) {
        dc_instant_table_close(&self->instants);
        dc_flow_table_close(&self->flows);
    }
    dc_flow_pairing_free(&self->flow_pairing);
    dc_pairing_free(&self->pairing);
    dc_runs_free(&self->runs);
}

DC_PLUGIN(.name = "spans", .version = DC_VERSION, .is_reusable = true, .kind = DC_ANALYSIS,
          .description = "pairs markers into spans and flows, and sums those up",
          .state_size = sizeof(struct analysis), .open_table = open_table, .take_rows = take_rows,
          .finish = finish, .release = release);
