#include "span_table.h"

#include "open_spans.h"

static const struct dc_column columns[] = {
    {"run", DC_UINT, DC_GROUP, .description = "The id of one start of the marked program."},
    {"thread", DC_UINT, DC_LANE, .description = "The thread's id."},
    {"event_id", DC_UINT, .description = "The id that the program gave the event."},
    {"event", DC_TEXT, DC_LABEL, .description = "The event's name, or else its id."},
    {"status", DC_TEXT, DC_STATUS,
     .description = "Whether it is ok, was open across lost markers (gap), or lacks an end."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s", .description = "When it started."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "How long it lasted."},
    {"start_packets", DC_UINT, DC_START, DC_PACKETS, .unit = "packets",
     .description = "The thread's count of packets at its start."},
    {"end_packets", DC_UINT, DC_END, DC_PACKETS, .unit = "packets",
     .description = "The thread's count of packets at its end."},
    {"packets", DC_UINT, DC_LENGTH, DC_PACKETS, .unit = "packets",
     .description = "The packets from its start to its end."},
    {"net_packets", DC_UINT, DC_COUNTER, .unit = "packets",
     .description = "Its packets, less those that marking itself cost."},
    {"cycles", DC_UINT, DC_LENGTH, DC_CYCLES, .unit = "cycles",
     .description = "The cycles from its start to its end."},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, .unit = "s", .description = "When it ended."},
    {"start_cycles", DC_UINT, DC_START, DC_CYCLES, .unit = "cycles",
     .description = "The count of cycles at its start."},
    {"end_cycles", DC_UINT, DC_END, DC_CYCLES, .unit = "cycles",
     .description = "The count of cycles at its end."},
    {"instructions", DC_UINT, DC_COUNTER, .unit = "instructions",
     .description = "The instructions from its start to its end."},
    {"stall_cycles", DC_UINT, DC_COUNTER, .unit = "cycles",
     .description = "The stall cycles from its start to its end."},
    {"user_0", DC_UINT, DC_COUNTER,
     .description = "What the first of the program's own counters gained."},
    {"user_1", DC_UINT, DC_COUNTER,
     .description = "What the second of the program's own counters gained."},
    {"user_2", DC_UINT, DC_COUNTER,
     .description = "What the third of the program's own counters gained."},
    {"user_3", DC_UINT, DC_COUNTER,
     .description = "What the fourth of the program's own counters gained."},
    {"thread_name", DC_TEXT, DC_LANE_NAME, .description = "The name that the thread gave itself."},
    {"depth", DC_UINT,
     .description = "0, or one more than that of the innermost span that encloses it."},
    {"self_time_s", DC_SECONDS, .unit = "s",
     .description = "Its time, without the spans inside it."},
    {"self_packets", DC_UINT, .unit = "packets",
     .description = "Its packets, without the spans inside it."},
    {"self_cycles", DC_UINT, .unit = "cycles",
     .description = "Its cycles, without the spans inside it."},
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "spans", DC_SPANS, columns,
    .description = "A piece of work of one thread, from its start marker to its end marker.");

static const struct dc_cell status_names[] = {{{.text = "ok"}, 2, true},
                                              {{.text = "gap"}, 3, true},
                                              {{.text = "no_start"}, 8, true},
                                              {{.text = "no_end"}, 6, true}};

static const struct dc_problem lone_ends[] = {
    [DC_SPAN_NO_START] = {"span_without_start", "a span has no start, and is in no statistic",
                          true},
    [DC_SPAN_NO_END] = {"span_without_end", "a span has no end, and is in no statistic", true},
};

struct stored_share {
    struct dc_key key; /* the second word is the number of its span */
    struct dc_share share;
};

struct span_in_log_order {
    struct dc_key key;
    struct dc_paired_span span;
};

struct waiting_row {
    struct dc_paired_span span; /* which starts with its key */
    uint32_t has_depth, depth;
    struct dc_figures self;
};

void dc_span_table_open(struct dc_span_table *spans, struct dc_host *host,
                        const struct dc_runs *runs)
{
    spans->host = host;
    spans->runs = runs;
    spans->table = host->declare(host, &schema);
    dc_span_summary_open(&spans->summary, host);
    dc_thread_summary_open(&spans->by_thread, host);
}

void dc_span_table_begin(struct dc_span_table *spans)
{
    struct dc_host *host = spans->host;
    dc_call_tree_open(&spans->call_tree, host);
    if (host->wanted(host, spans->table) || host->wanted(host, spans->by_thread.table) ||
        spans->summary.sorter || spans->call_tree.is_wanted)
        spans->sorter = dc_sorter_open(host, sizeof(struct dc_paired_span));
}

/* ---- Taking the spans in ---- */

/* A counter has no gain across a step in which it fell or may have wrapped unseen. */
static void measure(struct dc_paired_span *span, const struct dc_point *start,
                    const struct dc_point *end)
{
    unsigned gain_mask = 0;
    for (unsigned mask = start->marker.counter_mask & end->marker.counter_mask; mask;
         mask &= mask - 1) {
        int counter = __builtin_ctz(mask);
        uint64_t gain = end->marker.counters[counter] - start->marker.counters[counter];
        gain_mask |= (unsigned)(start->breaks[counter] == end->breaks[counter] && gain <= INT64_MAX)
                     << counter;
        if (counter >= DC_USER_COUNTER)
            span->user_gains[counter - DC_USER_COUNTER] = gain;
    }
    span->status = start->gaps == end->gaps ? DC_SPAN_OK : DC_SPAN_GAP;
    span->overhead = end->overhead - start->overhead;
    span->gain_mask = (uint16_t)gain_mask;
}

__attribute__((flatten)) void dc_span_table_add(void *context, const struct dc_point *start,
                                                const struct dc_point *end)
{
    struct dc_span_table *spans = context;
    const struct dc_marker *first = start ? &start->marker : &end->marker;
    const struct dc_key key = {{first->run_index, first->ticks, first->order}};
    struct dc_paired_span *span = dc_sorter_add(spans->sorter, first->thread->index, &key);
    if (!span)
        return;
    span->run_index = first->run_index;
    span->start = dc_position_of(first);
    span->end = end ? dc_position_of(&end->marker)
                    : dc_last_seen_open(start, spans->runs->gaps[first->thread->run->source]);
    span->thread = first->thread;
    span->event = first->event;
    span->status = start ? DC_SPAN_NO_END : DC_SPAN_NO_START;
    span->start_mask = start ? start->marker.counter_mask : 0;
    span->end_mask = end ? end->marker.counter_mask : 0;
    span->overhead = span->gain_mask = 0;
    memset(span->user_gains, 0, sizeof span->user_gains);
    if (start && end)
        measure(span, start, end);
    else
        spans->host->report(spans->host, &lone_ends[span->status], (start ? start : end)->offset, 1,
                            0);
}

static void sort_into_log_order(struct dc_span_table *spans)
{
    struct dc_sorter *by_time = spans->sorter;
    spans->sorter = dc_sorter_open(spans->host, sizeof(struct span_in_log_order));
    spans->waiting_rows = dc_sorter_open(spans->host, sizeof(struct waiting_row));
    dc_sorter_replay(by_time);
    for (const struct dc_paired_span *span; (span = dc_sorter_next(by_time));) {
        const struct dc_key key = {{span->run_index, span->start.order}};
        struct span_in_log_order *stored = dc_sorter_add(spans->sorter, span->thread->index, &key);
        if (stored)
            *stored = (struct span_in_log_order){key, *span};
    }
    dc_sorter_close(by_time);
}

static const struct dc_paired_span *next_span(struct dc_span_table *spans)
{
    const void *record = dc_sorter_next(spans->sorter);
    return record && spans->runs->has_time_fallen
               ? &((const struct span_in_log_order *)record)->span
               : record;
}

/* ---- The first pass ---- */

static bool has_both_ends(const struct dc_paired_span *span)
{
    return span->status == DC_SPAN_OK || span->status == DC_SPAN_GAP;
}

static struct dc_cell start_time(struct dc_host *host, const struct dc_paired_span *span)
{
    return dc_time(span->status == DC_SPAN_NO_START
                       ? DC_NO_TIME
                       : dc_run_time_ns(host, span->thread->run, span->start.ticks));
}

static struct dc_cell end_time(struct dc_host *host, const struct dc_paired_span *span)
{
    return dc_time(span->status == DC_SPAN_NO_END
                       ? DC_NO_TIME
                       : dc_run_time_ns(host, span->thread->run, span->end.ticks));
}

/* The same as the host decides for its row. */
static bool is_in_window(struct dc_host *host, const struct dc_paired_span *span)
{
    if (!dc_has_window(host))
        return true;
    struct dc_cell start = start_time(host, span);
    struct dc_cell end = end_time(host, span);
    return (start.present || end.present) &&
           dc_window_keeps((struct dc_interval){host->window_start_ns, host->window_end_ns},
                           start.present ? start.as.i : INT64_MIN,
                           end.present ? end.as.i : INT64_MAX);
}

/* Returns `total`, `room` or NULL. In a gap, spans may have been lost whose cost would pass for
 * this one's own. */
static const struct dc_figures *self_figures_of(const struct dc_paired_span *span,
                                                const struct dc_share *own,
                                                const struct dc_figures *total,
                                                struct dc_figures *room)
{
    if (span->status != DC_SPAN_OK || (own && own->is_unknown))
        return NULL;
    if (!own)
        return total;
    *room = *total;
    dc_keep_share(room, span->thread->run, own);
    return room;
}

__attribute__((flatten)) static void sum_up(void *context, const struct dc_paired_span *span,
                                            uint64_t number, const struct dc_share *own)
{
    struct dc_span_table *spans = context;
    const struct dc_key key = {{0, number}};
    struct stored_share *stored =
        own && spans->shares ? dc_sorter_add(spans->shares, 0, &key) : NULL;
    if (stored)
        *stored = (struct stored_share){key, *own};
    if ((!spans->summary.sorter && !spans->by_thread.totals) || !is_in_window(spans->host, span))
        return;
    struct dc_label label = dc_event_label(spans->runs, span->thread, span->event, true);
    if (span->status != DC_SPAN_OK) {
        dc_span_summary_count_incomplete(&spans->summary, span, label);
        return;
    }
    const struct dc_figures total = dc_figures_of(span);
    struct dc_figures room;
    const struct dc_figures *self = self_figures_of(span, own, &total, &room);
    dc_span_summary_add(&spans->summary, span, label, &total, self);
    dc_thread_summary_add(&spans->by_thread, span->thread, self);
}

static void sum_up_all(struct dc_span_table *spans)
{
    if (spans->table->is_taken || spans->call_tree.table->is_taken)
        spans->shares = dc_sorter_open(spans->host, sizeof(struct stored_share));
    /* Where the rows are only counted, no figure matters. */
    bool needs_figures =
        spans->shares || spans->summary.table->is_taken || spans->by_thread.table->is_taken;
    struct dc_self_figures selves = {spans->host, &spans->by_thread, sum_up, spans};
    if (dc_self_figures_open(&selves, spans->runs->thread_count))
        dc_sorter_replay(spans->sorter);
    for (const struct dc_paired_span *span; (span = next_span(spans));) {
        /* An id with several names is reported at the first span that starts with it. */
        if (span->thread->run->has_shared_ids)
            dc_event_label(spans->runs, span->thread, span->event, true);
        if (needs_figures && has_both_ends(span))
            dc_self_figures_add(&selves, span);
        else
            sum_up(spans, span, 0, NULL);
    }
    dc_self_figures_close(&selves);
}

/* ---- The second pass ---- */

static struct dc_cell self_cell(const struct dc_figures *self, int figure)
{
    return self && dc_has_counter(self->known, figure) ? dc_uint(self->values[figure])
                                                       : dc_uint_if(false, 0);
}

static void emit_row(struct dc_span_table *spans, const struct dc_paired_span *span,
                     struct dc_cell depth, const struct dc_figures *self)
{
    const struct dc_run *run = span->thread->run;
    struct dc_gatherer *rows = spans->rows;
    unsigned end_mask = span->end_mask & ~dc_span_broken_mask(span);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(run->id),
        dc_uint(span->thread->id),
        dc_uint(span->event),
        dc_gather_event(rows, spans->runs, span->thread, span->event),
        dc_gather_text(rows, status_names[span->status], 0),
        start_time(spans->host, span),
        dc_span_duration(span),
        dc_counter_cell(span->start.counters, span->start_mask, DC_PACKETS_COUNTER),
        dc_counter_cell(span->end.counters, end_mask, DC_PACKETS_COUNTER),
        dc_span_gain(span, DC_PACKETS_COUNTER),
        dc_span_net_packets(span),
        dc_span_gain(span, DC_CYCLES_COUNTER),
        end_time(spans->host, span),
        dc_counter_cell(span->start.counters, span->start_mask, DC_CYCLES_COUNTER),
        dc_counter_cell(span->end.counters, end_mask, DC_CYCLES_COUNTER),
        dc_span_gain(span, DC_INSTRUCTIONS_COUNTER),
        dc_span_gain(span, DC_STALLS_COUNTER),
        dc_span_gain(span, DC_USER_COUNTER),
        dc_span_gain(span, DC_USER_COUNTER + 1),
        dc_span_gain(span, DC_USER_COUNTER + 2),
        dc_span_gain(span, DC_USER_COUNTER + 3),
        dc_gather_text(rows, span->thread->name, 0),
        depth,
        self_cell(self, DC_TICKS_FIGURE),
        self_cell(self, DC_PACKETS_COUNTER),
        self_cell(self, DC_CYCLES_COUNTER),
    };
    dc_gather_row(rows, row, DC_COUNT(row));
}

static void hold_row(struct dc_span_table *spans, const struct dc_paired_span *span,
                     struct dc_cell depth, const struct dc_figures *self)
{
    const struct dc_key key = {{span->run_index, span->start.ticks, span->start.order}};
    struct waiting_row *row = dc_sorter_add(spans->waiting_rows, span->thread->index, &key);
    if (row)
        *row = (struct waiting_row){*span, depth.present, (uint32_t)depth.as.u,
                                    self ? *self : (struct dc_figures){.known = 0}};
}

static void emit_span(struct dc_span_table *spans, const struct dc_paired_span *span,
                      const struct dc_share *own)
{
    struct dc_cell depth =
        has_both_ends(span) ? dc_call_tree_enter(&spans->call_tree, span) : dc_uint_if(false, 0);
    const struct dc_figures total = dc_figures_of(span);
    struct dc_figures room;
    const struct dc_figures *self = self_figures_of(span, own, &total, &room);
    if (spans->rows && spans->waiting_rows)
        hold_row(spans, span, depth, self);
    else if (spans->rows)
        emit_row(spans, span, depth, self);
    if (span->status == DC_SPAN_OK && is_in_window(spans->host, span))
        dc_call_tree_add(&spans->call_tree, span, depth.present, &total, self);
}

static void emit_all(struct dc_span_table *spans)
{
    bool wants_rows = spans->host->wanted(spans->host, spans->table);
    if ((!wants_rows && !spans->call_tree.is_wanted) ||
        !dc_call_tree_begin(&spans->call_tree, spans->runs))
        return;
    spans->rows = wants_rows ? dc_gatherer_open(spans->host, spans->table) : NULL;
    dc_sorter_replay(spans->sorter);
    dc_sorter_replay(spans->shares);
    const struct stored_share *ahead = dc_sorter_next(spans->shares);
    uint64_t number = 0;
    for (const struct dc_paired_span *span; (span = next_span(spans));) {
        bool has_share = has_both_ends(span) && ahead && ahead->key.word[1] == number;
        number += has_both_ends(span);
        emit_span(spans, span, has_share ? &ahead->share : NULL);
        if (has_share)
            ahead = dc_sorter_next(spans->shares);
    }
    dc_sorter_replay(spans->waiting_rows);
    for (const struct waiting_row *row; spans->rows && (row = dc_sorter_next(spans->waiting_rows));)
        emit_row(spans, &row->span, dc_uint_if(row->has_depth, row->depth), &row->self);
    dc_gatherer_close(spans->rows);
}

static void close_sorters(struct dc_span_table *spans)
{
    dc_sorter_close(spans->sorter);
    dc_sorter_close(spans->shares);
    dc_sorter_close(spans->waiting_rows);
    spans->sorter = spans->shares = spans->waiting_rows = NULL;
}

void dc_span_table_emit(struct dc_span_table *spans)
{
    const struct dc_runs *runs = spans->runs;
    if (!spans->sorter)
        return;
    if (runs->has_time_fallen)
        sort_into_log_order(spans);
    dc_thread_summary_begin(&spans->by_thread, runs->thread_count);
    sum_up_all(spans);
    emit_all(spans);
    close_sorters(spans);
    dc_span_summary_emit(&spans->summary, runs);
    dc_thread_summary_emit(&spans->by_thread, runs);
    dc_call_tree_emit(&spans->call_tree);
}

void dc_span_table_close(struct dc_span_table *spans)
{
    close_sorters(spans);
    dc_span_summary_close(&spans->summary);
    dc_thread_summary_close(&spans->by_thread);
    dc_call_tree_close(&spans->call_tree);
}
