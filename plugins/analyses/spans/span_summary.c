#include "span_summary.h"

#include "plugin_support.h"
#include "ranking.h"

#include <stdlib.h>

/* clang-format off */
#define FIGURE(name, type, measure, meaning, ...) \
    {name, type, .unit = (measure), .description = (meaning), .worse = DC_HIGHER_IS_WORSE, \
     __VA_ARGS__}
#define PLAIN .is_headline = false
#define HEADLINE .is_headline = true

static const struct dc_column columns[] = {
    {"event_id", DC_UINT, .description = "The id of the event.", .is_key = true},
    {"event", DC_TEXT, DC_LABEL, .description = "Its name, or else its id.", .is_key = true},
    FIGURE("count", DC_UINT, NULL, "How many whole spans it has. The figures are of these.",
           .roll_up = DC_ROLL_SUM, HEADLINE),
    FIGURE("total_packets", DC_UINT, "packets",
           "The packets of all its spans, with nested spans and the cost of marking.",
           .roll_up = DC_ROLL_SUM, HEADLINE),
    FIGURE("min_packets", DC_UINT, "packets", "The fewest packets of a span.",
           .roll_up = DC_ROLL_LEAST),
    FIGURE("mean_packets", DC_REAL, "packets", "The mean packets of a span.", .decimals = 3,
           .roll_up = DC_ROLL_MEAN, .weight = "spans_with_packets", .gate = DC_GATED, HEADLINE),
    FIGURE("median_packets", DC_REAL, "packets", "The median packets of a span.", .decimals = 1),
    FIGURE("p99_packets", DC_UINT, "packets", "The packets that 99% of the spans do not exceed.",
           PLAIN),
    FIGURE("max_packets", DC_UINT, "packets", "The most packets of a span.",
           .roll_up = DC_ROLL_GREATEST, HEADLINE),
    FIGURE("total_net_packets", DC_UINT, "packets",
           "The packets of all its spans, without the cost of marking.", PLAIN),
    FIGURE("total_cycles", DC_UINT, "cycles", "The cycles of all its spans.",
           .roll_up = DC_ROLL_SUM, HEADLINE),
    FIGURE("total_time_s", DC_SECONDS, "s", "The time of all its spans.",
           .roll_up = DC_ROLL_SUM, HEADLINE),
    DC_RATE_COLUMNS,
    FIGURE("self_packets", DC_UINT, "packets",
           "The packets of all its spans, without those of the spans nested in them.", PLAIN),
    FIGURE("self_cycles", DC_UINT, "cycles",
           "The cycles of all its spans, without those of the spans nested in them.", PLAIN),
    FIGURE("self_time_s", DC_SECONDS, "s",
           "The time of all its spans, without that of the spans nested in them.", HEADLINE),
    FIGURE("max_cycles", DC_UINT, "cycles", "The most cycles of a span.",
           .roll_up = DC_ROLL_GREATEST),
    FIGURE("max_time_s", DC_SECONDS, "s", "The time of the longest span.",
           .roll_up = DC_ROLL_GREATEST, HEADLINE),
    FIGURE("incomplete_count", DC_UINT, NULL,
           "How many spans lack an end or have a gap, and so are in no figure.",
           .roll_up = DC_ROLL_SUM),
    FIGURE("min_net_packets", DC_UINT, "packets", "The fewest net packets of a span.", PLAIN),
    FIGURE("mean_net_packets", DC_REAL, "packets",
           "The mean packets of a span, without the cost of marking.", .decimals = 3),
    FIGURE("median_net_packets", DC_REAL, "packets", "The median net packets of a span.",
           .decimals = 1),
    FIGURE("p99_net_packets", DC_UINT, "packets",
           "The net packets that 99% of the spans do not exceed.", PLAIN),
    FIGURE("min_cycles", DC_UINT, "cycles", "The fewest cycles of a span.", PLAIN),
    FIGURE("mean_cycles", DC_REAL, "cycles", "The mean cycles of a span.", .decimals = 3,
           .gate = DC_GATED_STAND_IN),
    FIGURE("median_cycles", DC_REAL, "cycles", "The median cycles of a span.", .decimals = 1),
    FIGURE("p99_cycles", DC_UINT, "cycles", "The cycles that 99% of the spans do not exceed.",
           PLAIN),
    FIGURE("min_time_s", DC_SECONDS, "s", "The time of the shortest span.", PLAIN),
    FIGURE("mean_time_s", DC_REAL, "s", "The mean time of a span.", .decimals = 9,
           .gate = DC_GATED_STAND_IN),
    FIGURE("median_time_s", DC_REAL, "s", "The median time of a span.", .decimals = 9),
    FIGURE("p99_time_s", DC_SECONDS, "s", "The time that 99% of the spans do not exceed.", PLAIN),
    FIGURE("max_net_packets", DC_UINT, "packets", "The most net packets of a span.", PLAIN),
    FIGURE("total_instructions", DC_UINT, "instructions", "The instructions of all its spans.",
           PLAIN),
    FIGURE("mean_instructions", DC_REAL, "instructions", "The mean instructions of a span.",
           .decimals = 3),
    {"spans_with_packets", DC_UINT, .description = "How many of its whole spans counted packets."},
    FIGURE("capped_mean_net_packets", DC_REAL, "packets",
           "The mean net packets, with the top 3% of the spans cut down to the next.",
           .decimals = 3),
    FIGURE("capped_mean_cycles", DC_REAL, "cycles",
           "The mean cycles, with the top 3% of the spans cut down to the next.", .decimals = 3),
    FIGURE("capped_mean_time_s", DC_REAL, "s",
           "The mean time, with the top 3% of the spans cut down to the next.", .decimals = 9),
    FIGURE("open_packets", DC_UINT, "packets",
           "The most packets that a span with no end is known to have run.", PLAIN),
    FIGURE("open_cycles", DC_UINT, "cycles",
           "The most cycles that a span with no end is known to have taken.", PLAIN),
    FIGURE("open_time_s", DC_SECONDS, "s",
           "The longest that a span with no end is known to have lasted.", PLAIN),
    {"file", DC_TEXT,
     .description = "The source file of its scope, or of the first if several have the name."},
    {"line", DC_UINT, .description = "The line of that scope."},
};
/* clang-format on */
static const struct dc_schema schema =
    DC_SCHEMA_WITH("span_summary", DC_SUMMARY, columns,
                   .description = "The statistics of one marker event, over all runs and threads.");

enum { FIRST_RATE_COLUMN = 12 };

/* Spans are sorted by event, so that one event at a time is summed up. */
enum { EVENT_WORD };

/* The figures that have a median and a 99th percentile. */
enum { PACKETS, NET_PACKETS, CYCLES, TIME, RANKED_FIGURES };

/* The figures that have a self_ column and an open_ column. */
static const int self_figures[] = {DC_PACKETS_COUNTER, DC_CYCLES_COUNTER, DC_TICKS_FIGURE};

struct stored_span {
    struct dc_key key;
    const char *name;
    uint32_t name_length, is_incomplete;
    struct dc_figures figures;
    uint64_t net_packets;
    union {
        uint64_t self[DC_COUNT(self_figures)]; /* UINT64_MAX if unknown */
        uint64_t open[DC_COUNT(self_figures)]; /* at least; 0 unless it lacks its end */
    };
};

struct event {
    uint64_t key, count, incomplete_count;
    uint64_t most_open[DC_COUNT(self_figures)];
    struct dc_cell name;
    struct dc_totals totals;
    struct dc_total net_packets, self[DC_COUNT(self_figures)];
    struct dc_ranking *rankings; /* one for each ranked figure */
};

void dc_span_summary_open(struct dc_span_summary *summary, struct dc_host *host)
{
    summary->host = host;
    summary->table = host->declare(host, &schema);
    if (host->wanted(host, summary->table))
        summary->sorter = dc_sorter_open(host, sizeof(struct stored_span));
}

/* Returns NULL if the span is not needed, and on failure. */
static inline struct stored_span *store(struct dc_span_summary *summary,
                                        const struct dc_paired_span *span, struct dc_label label)
{
    const struct dc_key key = {{[EVENT_WORD] = dc_summary_key(span->event, label)}};
    if (summary->sorter &&
        !summary->table->is_taken) { /* one span of each event gives the count of rows */
        uint64_t *recent =
            &summary->recent_keys[dc_slot_of(key.word[EVENT_WORD], DC_RECENT_KEY_BITS)];
        if (*recent == ~key.word[EVENT_WORD])
            return NULL;
        *recent = ~key.word[EVENT_WORD];
    }
    struct stored_span *stored = dc_sorter_add(summary->sorter, 0, &key);
    if (stored) {
        stored->key = key;
        stored->name = label.name.as.text;
        stored->name_length = label.name.length;
        stored->is_incomplete = span->status != DC_SPAN_OK;
    }
    return stored;
}

void dc_span_summary_add(struct dc_span_summary *summary, const struct dc_paired_span *span,
                         struct dc_label label, const struct dc_figures *total,
                         const struct dc_figures *self)
{
    struct stored_span *stored = store(summary, span, label);
    if (!stored)
        return;
    stored->figures = *total;
    stored->net_packets = dc_span_net_packets(span).as.u;
    for (size_t index = 0; index < DC_COUNT(self_figures); index++)
        stored->self[index] = self ? self->values[self_figures[index]] : UINT64_MAX;
}

void dc_span_summary_count_incomplete(struct dc_span_summary *summary,
                                      const struct dc_paired_span *span, struct dc_label label)
{
    struct stored_span *stored = store(summary, span, label);
    if (!stored)
        return;
    stored->figures = (struct dc_figures){0};
    stored->net_packets = 0;
    for (size_t index = 0; index < DC_COUNT(self_figures); index++) {
        int figure = self_figures[index];
        uint64_t gain =
            figure == DC_TICKS_FIGURE
                ? (uint64_t)dc_run_length_ns(span->thread->run, span->end.ticks - span->start.ticks)
                : span->end.counters[figure] - span->start.counters[figure];
        stored->open[index] = span->status == DC_SPAN_NO_END && gain <= INT64_MAX ? gain : 0;
    }
}

static bool has_figure(const struct stored_span *span, int figure)
{
    return span->figures.known >> figure & 1;
}

static void rank_span(struct dc_host *host, struct dc_ranking *rankings,
                      const struct stored_span *span)
{
    const uint64_t *values = span->figures.values;
    if (has_figure(span, DC_PACKETS_COUNTER)) {
        dc_ranking_add(&rankings[PACKETS], host, values[DC_PACKETS_COUNTER]);
        dc_ranking_add(&rankings[NET_PACKETS], host, span->net_packets);
    }
    if (has_figure(span, DC_CYCLES_COUNTER))
        dc_ranking_add(&rankings[CYCLES], host, values[DC_CYCLES_COUNTER]);
    if (has_figure(span, DC_TICKS_FIGURE))
        dc_ranking_add(&rankings[TIME], host, values[DC_TICKS_FIGURE]);
}

static void add_incomplete_span(struct event *event, const struct stored_span *span)
{
    event->incomplete_count++;
    for (size_t index = 0; index < DC_COUNT(self_figures); index++) {
        if (span->open[index] > event->most_open[index])
            event->most_open[index] = span->open[index];
    }
}

__attribute__((flatten)) static void add_span(struct dc_host *host, struct event *event,
                                              const struct stored_span *span)
{
    event->count++;
    dc_totals_add(&event->totals, &span->figures);
    rank_span(host, event->rankings, span);
    if (has_figure(span, DC_PACKETS_COUNTER))
        dc_total_add(&event->net_packets, span->net_packets);
    event->net_packets.is_unknown |= dc_has_counter(span->figures.broken, DC_PACKETS_COUNTER);
    for (size_t index = 0; index < DC_COUNT(self_figures); index++) {
        if (has_figure(span, self_figures[index]))
            dc_total_add(&event->self[index], span->self[index]);
        event->self[index].is_unknown |= dc_has_counter(span->figures.broken, self_figures[index]);
    }
}

static struct dc_cell most_of(const struct dc_total *total)
{
    return dc_uint_if(total->count && !total->is_unknown, total->most);
}

/* `scale` turns nanoseconds into seconds. */
static struct dc_cell mean_of(const struct dc_total *total, double scale)
{
    bool is_known = dc_total_cell(total).present;
    return dc_real_if(is_known, is_known ? (double)total->sum / scale / (double)total->count : 0);
}

static double median_of(struct dc_order_statistics order)
{
    return ((double)order.low_middle + (double)order.high_middle) / 2;
}

/* Puts the least, the mean, the median and the 99th percentile. */
static struct dc_cell *put_statistics(struct dc_cell *cell, const struct dc_total *total,
                                      struct dc_order_statistics order, double scale)
{
    bool is_known = most_of(total).present;
    *cell++ = dc_uint_if(is_known, order.least);
    *cell++ = mean_of(total, scale);
    *cell++ = dc_real_if(is_known, median_of(order) / scale);
    *cell++ = dc_uint_if(is_known, order.p99);
    return cell;
}

static void emit_event(struct dc_span_summary *summary, const struct dc_runs *runs,
                       const struct event *event)
{
    struct dc_host *host = summary->host;
    const struct dc_total *of = event->totals.of;
    uint64_t count = of[DC_PACKETS_COUNTER].count;
    struct dc_order_statistics order[RANKED_FIGURES];
    for (int figure = 0; figure < RANKED_FIGURES; figure++)
        order[figure] = dc_ranking_finish(&event->rankings[figure], host);

    uint64_t id = dc_event_of_key(event->key);
    struct dc_place place = dc_event_place(runs, id);
    struct dc_id_text id_text;
    struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(id),
        dc_name_or_id(event->name, id, &id_text),
        dc_uint(event->count),
        dc_total_cell(&of[DC_PACKETS_COUNTER]),
        dc_uint_if(count, order[PACKETS].least),
        mean_of(&of[DC_PACKETS_COUNTER], 1),
        dc_real_if(count, median_of(order[PACKETS])),
        dc_uint_if(count, order[PACKETS].p99),
        most_of(&of[DC_PACKETS_COUNTER]),
        dc_total_cell(&event->net_packets),
        dc_total_cell(&of[DC_CYCLES_COUNTER]),
        dc_total_cell(&of[DC_TICKS_FIGURE]),
    };
    struct dc_cell *cell = row + FIRST_RATE_COLUMN;
    cell = dc_put_rate_cells(cell, &event->totals);
    for (size_t index = 0; index < DC_COUNT(self_figures); index++)
        *cell++ = dc_total_cell(&event->self[index]);
    *cell++ = most_of(&of[DC_CYCLES_COUNTER]);
    *cell++ = most_of(&of[DC_TICKS_FIGURE]);
    *cell++ = dc_uint(event->incomplete_count);
    cell = put_statistics(cell, &event->net_packets, order[NET_PACKETS], 1);
    cell = put_statistics(cell, &of[DC_CYCLES_COUNTER], order[CYCLES], 1);
    cell = put_statistics(cell, &of[DC_TICKS_FIGURE], order[TIME], 1e9);
    *cell++ = most_of(&event->net_packets);
    *cell++ = dc_total_cell(&of[DC_INSTRUCTIONS_COUNTER]);
    *cell++ = mean_of(&of[DC_INSTRUCTIONS_COUNTER], 1);
    *cell++ = dc_uint(count);
    *cell++ = dc_real_if(most_of(&event->net_packets).present, order[NET_PACKETS].capped_mean);
    *cell++ = dc_real_if(most_of(&of[DC_CYCLES_COUNTER]).present, order[CYCLES].capped_mean);
    *cell++ = dc_real_if(most_of(&of[DC_TICKS_FIGURE]).present, order[TIME].capped_mean / 1e9);
    for (size_t index = 0; index < DC_COUNT(self_figures); index++)
        *cell++ = dc_uint_if(event->most_open[index] > 0, event->most_open[index]);
    *cell++ = place.file;
    *cell = place.line;
    host->emit(host, summary->table, row);
}

void dc_span_summary_emit(struct dc_span_summary *summary, const struct dc_runs *runs)
{
    struct dc_host *host = summary->host;
    struct dc_ranking *rankings = dc_checked(host, calloc(RANKED_FIGURES, sizeof *rankings));
    dc_sorter_replay(summary->sorter);
    for (const struct stored_span *span = rankings ? dc_sorter_next(summary->sorter) : NULL;
         span;) {
        struct event event = {.key = span->key.word[EVENT_WORD],
                              .name = dc_data(span->name, span->name_length),
                              .rankings = rankings};
        for (; span && span->key.word[EVENT_WORD] == event.key;
             span = dc_sorter_next(summary->sorter)) {
            if (span->is_incomplete)
                add_incomplete_span(&event, span);
            else
                add_span(host, &event, span);
        }
        emit_event(summary, runs, &event);
    }
    free(rankings);
}

void dc_span_summary_close(struct dc_span_summary *summary)
{
    dc_sorter_close(summary->sorter);
}
