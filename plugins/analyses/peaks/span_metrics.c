/* An event runs while any of its spans is open, on whichever thread. So its spans are first joined
 * where they overlap, and the edges of what remains are sorted by time. One walk along the samples
 * then keeps running totals of the core, and an event gains what they grew by between its edges.
 *
 * For example, `fft` runs from 0.5 to 2 ms, and the first two samples of 1 ms are at 400 and 700
 * MHz. The running total of the clock is 200 at its start and 1100 at its end, so its clock is 900
 * over 1.5 ms, or 600 MHz. */
#include "span_metrics.h"

#include <stdlib.h>

static const struct dc_column columns[] = {
    {"event_id", DC_UINT, .description = "The id of the event.", .is_key = true},
    {"event", DC_TEXT, DC_LABEL, .description = "Its name, or else its id.", .is_key = true},
    {"running_s", DC_SECONDS, .unit = "s",
     .description = "The time in which a whole span of it was open, on any thread.",
     .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    {"sampled_percent", DC_REAL, .decimals = 1, .unit = "%",
     .description = "How much of that time trusted samples cover. The figures are of that part.",
     .roll_up = DC_ROLL_MEAN, .weight = "running_s", .is_headline = true},
    FIGURE_COLUMNS(true),
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "span_metrics", DC_SUMMARY, columns, .yields_name = true,
    .description = "The whole core's figures while one marker event ran, other threads included.");

enum { FIRST_FIGURE = DC_COUNT(columns) - FIGURES };
enum { TIME_WORD, IS_START_WORD, EVENT_WORD };

struct event_tally {
    struct dc_interval latest_ns; /* its spans that are joined so far; of no length if none is */
    uint64_t running_ns;
    struct totals at_start, totals;
};

struct dc_table *declare_span_metrics(struct dc_host *host)
{
    return host->declare(host, &schema);
}

static void add_edges(struct dc_host *host, struct dc_spool *edges, struct event_tally *tally,
                      size_t event)
{
    struct dc_interval time = tally->latest_ns;
    if (time.first >= time.last)
        return;
    tally->running_ns += (uint64_t)time.last - (uint64_t)time.first;
    host->spool_append(edges, &(struct dc_key){{key_of_time(time.first), true, event}}, NULL, 0);
    host->spool_append(edges, &(struct dc_key){{key_of_time(time.last), false, event}}, NULL, 0);
}

static void join_spans(struct work *spans, struct dc_spool *edges, struct event_tally *tallies)
{
    struct dc_host *host = spans->host;
    work_replay(spans);
    for (struct stint span; work_next(spans, &span);) {
        struct dc_interval time = {
            span.start_ns > host->window_start_ns ? span.start_ns : host->window_start_ns,
            span.end_ns < host->window_end_ns ? span.end_ns : host->window_end_ns};
        if (!span.is_trusted || time.first >= time.last)
            continue;
        struct event_tally *tally = &tallies[span.event->number];
        struct dc_interval *latest = &tally->latest_ns;
        if (latest->first < latest->last && time.first <= latest->last) {
            dc_interval_cover(latest, time.last);
        } else {
            add_edges(host, edges, tally, span.event->number);
            *latest = time;
        }
    }
    for (size_t event = 0; event < dc_map_count(&spans->events); event++)
        add_edges(host, edges, &tallies[event], event);
}

struct walk {
    struct load *load;
    struct load_sample sample; /* its start moves on as it is used up */
    struct totals totals;
};

static void walk_to(struct walk *walk, int64_t time_ns)
{
    struct load_sample *sample = &walk->sample;
    do {
        int64_t until_ns = sample->end_ns < time_ns ? sample->end_ns : time_ns;
        if (sample->start_ns < until_ns) {
            totals_add(&walk->totals, &sample->metrics, ns_between(sample->start_ns, until_ns));
            sample->start_ns = until_ns;
        }
    } while (sample->end_ns < time_ns && load_next(walk->load, sample));
}

static void weigh(struct load *load, struct dc_spool *edges, struct event_tally *tallies)
{
    struct walk walk = {load, load_replay(load)};
    load->host->spool_replay(edges);
    for (struct dc_item edge; load->host->spool_next(edges, &edge);) {
        struct event_tally *tally = &tallies[edge.key.word[EVENT_WORD]];
        walk_to(&walk, time_of_key(edge.key.word[TIME_WORD]));
        if (edge.key.word[IS_START_WORD]) {
            tally->at_start = walk.totals;
        } else {
            totals_add_all(&tally->at_start, &walk.totals, -1);
            totals_add_all(&tally->totals, &tally->at_start, -1);
        }
    }
}

static void emit_rows(struct dc_table *table, struct work *spans, const struct event_tally *tallies)
{
    struct dc_host *host = spans->host;
    for (const struct event *event = NULL; (event = dc_map_next(&spans->events, event));) {
        const struct event_tally *tally = &tallies[event->number];
        if (!tally->running_ns)
            continue;
        struct dc_cell row[DC_COUNT(columns)] = {
            dc_uint(event->id),
            event->name,
            dc_uint(tally->running_ns),
            dc_real_if(true, 100 * tally->totals.sampled_ns / (double)tally->running_ns),
        };
        put_figures(row + FIRST_FIGURE, &tally->totals);
        host->emit(host, table, row);
    }
}

void emit_span_metrics(struct dc_table *table, struct load *load, struct work *spans)
{
    struct dc_host *host = load->host;
    struct event_tally *tallies =
        dc_checked(host, calloc(dc_map_count(&spans->events) + 1, sizeof *tallies));
    if (!tallies)
        return;
    struct dc_spool *edges = host->spool_open(host);
    join_spans(spans, edges, tallies);
    weigh(load, edges, tallies);
    host->spool_close(edges);
    emit_rows(table, spans, tallies);
    free(tallies);
}
