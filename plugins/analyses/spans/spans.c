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
    dc_span_table_open(&self->spans, host, &self->runs);
    self->flow_pairing = (struct dc_flow_pairing){host, dc_flow_table_add, &self->flows};
    return true; /* even if no table is wanted, since the problems always are */
}

/* Most modem logs hold no markers. They get only the empty tables that release 0.1 gave them. */
static void open_further_tables(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (self->has_markers || !dc_runs_begin(&self->runs))
        return;
    dc_marker_table_begin(&self->markers);
    dc_span_table_begin(&self->spans);
    dc_instant_table_open(&self->instants, host);
    dc_flow_table_open(&self->flows, host);
    self->has_markers = true;
}

__attribute__((flatten)) static void pair_spans(struct dc_pairing *pairing,
                                                struct dc_thread *thread, struct dc_point *points,
                                                size_t count)
{
    dc_note_signs_of_life(thread, points, count);
    for (struct dc_point *point = points; point < points + count; point++) {
        if (point->marker.type <= DC_ENTRY_END && point->marker.event != DC_FLUSH_EVENT)
            dc_pairing_add(pairing, point);
    }
}

static void add_markers(struct analysis *self, struct dc_thread *thread,
                        const struct dc_marker_block *block, size_t first, size_t count)
{
    struct dc_point *points = dc_pairing_room(&self->pairing, count);
    if (!points)
        return;
    dc_unwrap(&self->runs, thread, block, first, count, points);
    if (thread->has_just_lost)
        thread->resumed_ticks = points->marker.ticks;
    thread->has_just_lost = false;
    dc_marker_table_add(&self->markers, &self->runs, points, count);
    if (self->spans.sorter)
        pair_spans(&self->pairing, thread, points, count);
    for (size_t index = 0; index < count && (self->instants.sorter || self->flows.spool); index++) {
        const struct dc_marker *marker = &points[index].marker;
        if (marker->type == DC_ENTRY_INSTANT)
            dc_instant_table_add(&self->instants, marker);
        else if (marker->type > DC_ENTRY_INSTANT && self->flows.spool)
            dc_flow_pairing_add(&self->flow_pairing, thread, marker);
    }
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
        self->runs.gaps[block->key.source]++;
        return;
    }
    open_further_tables(host);
    struct dc_thread *thread = dc_runs_thread(&self->runs, block->key);
    if (!thread)
        return;
    if (host->is_following)
        dc_update_thread_name(&self->runs, thread);
    if (block->sequence.present)
        check_continuity(host, thread, block);
    for (size_t first = 0; first < block->count; first += DC_MOST_NEW_POINTS) {
        size_t left = block->count - first;
        add_markers(self, thread, block, first,
                    left < DC_MOST_NEW_POINTS ? left : DC_MOST_NEW_POINTS);
    }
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
    dc_runs_close(&self->runs);
    dc_marker_table_emit(&self->markers, &self->runs);
    dc_instant_table_emit(&self->instants, &self->runs);
    dc_pairing_finish(&self->pairing);
    dc_span_table_emit(&self->spans);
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
