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

void dc_span_table_open(struct dc_span_table *spans, struct dc_host *host,
                        const uint32_t *gaps_of_sources)
{
    spans->host = host;
    spans->gaps_of_sources = gaps_of_sources;
    spans->table = host->declare(host, &schema);
    spans->selves = (struct dc_self_figures){host, dc_thread_summary_add_work, &spans->by_thread};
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

static struct dc_position position_of(const struct dc_point *point)
{
    struct dc_position position = {point->order, {[DC_TICKS_FIGURE] = point->ticks}};
    memcpy(position.at, point->counters, DC_USER_COUNTER * sizeof *point->counters);
    return position;
}

/* A counter has no gain across a step in which it fell or may have wrapped unseen. */
static void measure(struct dc_paired_span *span, const struct dc_point *start,
                    const struct dc_point *end)
{
    span->status = start->gaps == end->gaps ? DC_SPAN_OK : DC_SPAN_GAP;
    span->overhead = end->overhead - start->overhead;
    for (unsigned mask = start->counter_mask & end->counter_mask; mask; mask &= mask - 1) {
        int counter = __builtin_ctz(mask);
        uint64_t gain = end->counters[counter] - start->counters[counter];
        span->gain_mask |=
            (uint16_t)((start->breaks[counter] == end->breaks[counter] && gain <= INT64_MAX)
                       << counter);
        if (counter >= DC_USER_COUNTER)
            span->user_gains[counter - DC_USER_COUNTER] = gain;
    }
}

void dc_span_table_add(void *context, const struct dc_point *start, const struct dc_point *end)
{
    struct dc_span_table *spans = context;
    const struct dc_point *first = start ? start : end;
    const struct dc_key key = {{first->thread->run->index, first->ticks, first->order}};
    struct dc_paired_span *span = dc_sorter_add(spans->sorter, first->thread->index, &key);
    if (!span)
        return;
    span->key = key;
    span->thread = first->thread;
    span->event = first->event;
    span->status = start ? DC_SPAN_NO_END : DC_SPAN_NO_START;
    span->start_mask = start ? start->counter_mask : 0;
    span->end_mask = end ? end->counter_mask : 0;
    span->overhead = span->gain_mask = 0;
    span->start = start ? position_of(start) : (struct dc_position){0};
    span->end = end ? position_of(end)
                    : dc_last_seen_open(start, spans->gaps_of_sources[start->thread->run->source]);
    memset(span->user_gains, 0, sizeof span->user_gains);
    if (start && end)
        measure(span, start, end);
    else
        spans->host->report(spans->host, &lone_ends[span->status], first->offset, 1, 0);
}

static struct dc_cell time_if(bool present, struct dc_host *host, const struct dc_run *run,
                              const struct dc_position *end)
{
    return dc_time(present ? dc_run_time_ns(host, run, end->at[DC_TICKS_FIGURE]) : DC_NO_TIME);
}

static struct dc_cell self_cell(const struct dc_figures *self, int figure)
{
    return self && dc_has_counter(self->known, figure) ? dc_uint(self->values[figure])
                                                       : dc_uint_if(false, 0);
}

/* Returns whether the window keeps the span. */
static bool emit_row(struct dc_span_table *spans, const struct dc_paired_span *span,
                     struct dc_cell depth, const struct dc_figures *self)
{
    const struct dc_run *run = span->thread->run;
    struct dc_gatherer *rows = spans->rows;
    if (!rows)
        return true;
    unsigned end_mask = span->end_mask & ~dc_span_broken_mask(span);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(run->id),
        dc_uint(span->thread->id),
        dc_uint(span->event),
        dc_gather_event(rows, spans->runs, span->thread, span->event),
        dc_gather_text(rows, status_names[span->status], 0),
        time_if(span->status != DC_SPAN_NO_START, spans->host, run, &span->start),
        dc_span_duration(span),
        dc_counter_cell(span->start.at, span->start_mask, DC_PACKETS_COUNTER),
        dc_counter_cell(span->end.at, end_mask, DC_PACKETS_COUNTER),
        dc_span_gain(span, DC_PACKETS_COUNTER),
        dc_span_net_packets(span),
        dc_span_gain(span, DC_CYCLES_COUNTER),
        time_if(span->status != DC_SPAN_NO_END, spans->host, run, &span->end),
        dc_counter_cell(span->start.at, span->start_mask, DC_CYCLES_COUNTER),
        dc_counter_cell(span->end.at, end_mask, DC_CYCLES_COUNTER),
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
    return dc_gather_row(rows, row, DC_COUNT(row));
}

static bool has_both_ends(const struct dc_paired_span *span)
{
    return span->status == DC_SPAN_OK || span->status == DC_SPAN_GAP;
}

static void emit_and_sum_up(struct dc_span_table *spans, const struct dc_paired_span *span)
{
    struct dc_call_stack *stack = NULL;
    const struct dc_figures total = dc_figures_of(span);
    struct dc_figures figures = total;
    bool is_on_stack = has_both_ends(span) && dc_call_stacks_push(&spans->stacks, span, &stack);
    bool has_self = has_both_ends(span) && dc_self_figures_next(&spans->selves, span, &figures);
    /* In a gap, spans may have been lost whose cost would pass for this one's own. */
    const struct dc_figures *self = has_self && span->status == DC_SPAN_OK ? &figures : NULL;
    if (!emit_row(spans, span, dc_uint_if(is_on_stack, is_on_stack ? stack->count - 1 : 0), self))
        return;

    struct dc_label label = dc_event_label(spans->runs, span->thread, span->event, true);
    if (span->status != DC_SPAN_OK) {
        dc_span_summary_count_incomplete(&spans->summary, span, label);
        return;
    }
    dc_span_summary_add(&spans->summary, span, label, &total, self);
    dc_thread_summary_add(&spans->by_thread, span->thread, self);
    dc_call_tree_add(&spans->call_tree, spans->runs, span, stack, is_on_stack, &total, self);
}

void dc_span_table_emit(struct dc_span_table *spans, const struct dc_runs *runs)
{
    struct dc_host *host = spans->host;
    spans->runs = runs;
    if (!spans->sorter || !dc_self_figures_open(&spans->selves, runs->thread_count) ||
        !dc_call_stacks_open(&spans->stacks, host, runs->thread_count) ||
        !dc_thread_summary_begin(&spans->by_thread, runs->thread_count))
        return;
    /* Where the rows are only counted, no figure matters. */
    bool needs_figures = spans->table->is_taken || spans->summary.table->is_taken ||
                         spans->by_thread.table->is_taken || spans->call_tree.table->is_taken;
    dc_sorter_replay(spans->sorter);
    for (const struct dc_paired_span *span;
         needs_figures && (span = dc_sorter_next(spans->sorter));) {
        if (has_both_ends(span))
            dc_self_figures_add(&spans->selves, span);
    }
    dc_self_figures_finish(&spans->selves);
    if (host->wanted(host, spans->table) || dc_has_window(host))
        spans->rows = dc_gatherer_open(host, spans->table);
    dc_sorter_replay(spans->sorter);
    for (const struct dc_paired_span *span; (span = dc_sorter_next(spans->sorter));)
        emit_and_sum_up(spans, span);
    dc_gatherer_close(spans->rows);
    dc_sorter_close(spans->sorter);
    spans->sorter = NULL;
    dc_span_summary_emit(&spans->summary, runs);
    dc_thread_summary_emit(&spans->by_thread, runs);
    dc_call_tree_emit(&spans->call_tree);
}

void dc_span_table_close(struct dc_span_table *spans)
{
    dc_sorter_close(spans->sorter);
    dc_self_figures_close(&spans->selves);
    dc_call_stacks_close(&spans->stacks);
    dc_span_summary_close(&spans->summary);
    dc_thread_summary_close(&spans->by_thread);
    dc_call_tree_close(&spans->call_tree);
}
