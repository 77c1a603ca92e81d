#include "span_table.h"

static const struct dc_column columns[] = {
    {"run", DC_UINT, DC_GROUP},
    {"thread", DC_UINT, DC_LANE},
    {"event_id", DC_UINT},
    {"event", DC_TEXT, DC_LABEL},
    {"status", DC_TEXT, DC_STATUS},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s"},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s"},
    {"start_packets", DC_UINT, DC_START, DC_PACKETS, .unit = "packets"},
    {"end_packets", DC_UINT, DC_END, DC_PACKETS, .unit = "packets"},
    {"packets", DC_UINT, DC_LENGTH, DC_PACKETS, .unit = "packets"},
    {"net_packets", DC_UINT, DC_COUNTER, .unit = "packets"},
    {"cycles", DC_UINT, DC_LENGTH, DC_CYCLES, .unit = "cycles"},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, .unit = "s"},
    {"start_cycles", DC_UINT, DC_START, DC_CYCLES, .unit = "cycles"},
    {"end_cycles", DC_UINT, DC_END, DC_CYCLES, .unit = "cycles"},
    {"instructions", DC_UINT, DC_COUNTER, .unit = "instructions"},
    {"stall_cycles", DC_UINT, DC_COUNTER, .unit = "cycles"},
    {"user_0", DC_UINT, DC_COUNTER},
    {"user_1", DC_UINT, DC_COUNTER},
    {"user_2", DC_UINT, DC_COUNTER},
    {"user_3", DC_UINT, DC_COUNTER},
    {"thread_name", DC_TEXT, DC_LANE_NAME},
};
static const struct dc_schema schema = DC_SCHEMA("spans", DC_SPANS, columns);

enum status { OK, GAP, NO_START, NO_END };
static const char *const status_names[] = {"ok", "gap", "no_start", "no_end"};

/* Where one end lies on the three axes. */
struct position {
    uint64_t ticks;
    uint64_t counters[DC_CYCLES_COUNTER + 1];
};

struct stored_span {
    const struct dc_thread *thread;
    uint32_t event;
    uint8_t status, start_mask, end_mask, gain_mask;
    struct position start, end;
    uint64_t overhead;
    uint64_t gains[DC_COUNTERS]; /* stored only up to the highest of the mask */
};

void dc_span_table_open(struct dc_span_table *spans, struct dc_host *host)
{
    spans->host = host;
    spans->table = host->declare(host, &schema);
    dc_span_summary_open(&spans->summary, host);
    if (host->wanted(host, spans->table) || spans->summary.spool)
        spans->spool = host->spool_open(host);
}

static struct position position_of(const struct dc_point *point)
{
    return (struct position){
        point->ticks,
        {point->counters[DC_PACKETS_COUNTER], point->counters[DC_CYCLES_COUNTER]},
    };
}

/* A counter that fell has no gain. One that wrapped at 2^64 has. */
static void measure(struct stored_span *span, const struct dc_point *start,
                    const struct dc_point *end)
{
    span->status = start->gaps == end->gaps ? OK : GAP;
    span->overhead = end->overhead - start->overhead;
    for (unsigned mask = start->counter_mask & end->counter_mask; mask; mask &= mask - 1) {
        int counter = __builtin_ctz(mask);
        span->gains[counter] = end->counters[counter] - start->counters[counter];
        span->gain_mask |= (uint8_t)((span->gains[counter] <= INT64_MAX) << counter);
    }
}

void dc_span_table_add(void *context, const struct dc_point *start, const struct dc_point *end)
{
    struct dc_span_table *spans = context;
    const struct dc_point *first = start ? start : end;
    struct stored_span span = {first->thread, first->event, start ? NO_END : NO_START};
    if (start) {
        span.start = position_of(start);
        span.start_mask = start->counter_mask;
    }
    if (end) {
        span.end = position_of(end);
        span.end_mask = end->counter_mask;
    }
    if (start && end)
        measure(&span, start, end);
    const struct dc_key key = {{first->thread->run->index, first->ticks, first->order}};
    spans->host->spool_append(spans->spool, &key, &span,
                              offsetof(struct stored_span, gains) +
                                  dc_counter_bytes(span.gain_mask));
}

static struct dc_cell gain_of(const struct stored_span *span, int counter)
{
    return dc_counter_cell(span->gains, span->gain_mask, counter);
}

static struct dc_cell time_if(bool present, const struct dc_run *run, uint64_t from, uint64_t to)
{
    return dc_time(present && to >= from ? dc_ticks_ns(run, to - from) : DC_NO_TIME);
}

static struct dc_span_figures figures_of(const struct stored_span *span)
{
    struct dc_cell packets = gain_of(span, DC_PACKETS_COUNTER);
    return (struct dc_span_figures){
        packets,
        dc_uint_if(packets.present,
                   packets.as.u > span->overhead ? packets.as.u - span->overhead : 0),
        gain_of(span, DC_CYCLES_COUNTER),
        time_if(span->status <= GAP, span->thread->run, span->start.ticks, span->end.ticks),
    };
}

static void emit_span(struct dc_span_table *spans, const struct dc_roster *roster,
                      const struct stored_span *span)
{
    struct dc_host *host = spans->host;
    const struct dc_run *run = span->thread->run;
    struct dc_span_figures figures = figures_of(span);
    struct dc_cell start_s =
        time_if(span->status != NO_START, run, run->first_ticks, span->start.ticks);
    struct dc_cell end_s = time_if(span->status != NO_END, run, run->first_ticks, span->end.ticks);
    struct dc_label label = dc_event_label(roster, run, span->event, false);
    struct dc_id_text id_text;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(run->id),
        dc_uint(span->thread->id),
        dc_uint(span->event),
        dc_name_or_id(label.name, span->event, &id_text),
        dc_text(status_names[span->status]),
        start_s,
        figures.duration_ns,
        dc_counter_cell(span->start.counters, span->start_mask, DC_PACKETS_COUNTER),
        dc_counter_cell(span->end.counters, span->end_mask, DC_PACKETS_COUNTER),
        figures.packets,
        figures.net_packets,
        figures.cycles,
        end_s,
        dc_counter_cell(span->start.counters, span->start_mask, DC_CYCLES_COUNTER),
        dc_counter_cell(span->end.counters, span->end_mask, DC_CYCLES_COUNTER),
        gain_of(span, DC_INSTRUCTIONS_COUNTER),
        gain_of(span, DC_STALLS_COUNTER),
        gain_of(span, DC_USER_COUNTER),
        gain_of(span, DC_USER_COUNTER + 1),
        gain_of(span, DC_USER_COUNTER + 2),
        gain_of(span, DC_USER_COUNTER + 3),
        span->thread->name,
    };
    bool is_in_window = host->emit(host, spans->table, row);
    if (is_in_window && span->status == OK) {
        if (!label.name.present)
            label = dc_event_label(roster, run, span->event, true);
        dc_span_summary_add(&spans->summary, span->event, label, &figures);
    }
}

void dc_span_table_emit(struct dc_span_table *spans, const struct dc_roster *roster)
{
    struct dc_host *host = spans->host;
    host->spool_replay(spans->spool);
    for (struct dc_item item; host->spool_next(spans->spool, &item);)
        emit_span(spans, roster, item.data);
    host->spool_close(spans->spool);
    spans->spool = NULL;
    dc_span_summary_emit(&spans->summary);
}

void dc_span_table_close(struct dc_span_table *spans)
{
    spans->host->spool_close(spans->spool);
    dc_span_summary_close(&spans->summary);
}
