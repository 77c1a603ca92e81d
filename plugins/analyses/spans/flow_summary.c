#include "flow_summary.h"

#include "ranking.h"
#include "totals.h"

#include <stdlib.h>

#define TIME(name, text, ...)                                                                      \
    {                                                                                              \
        name, DC_SECONDS, .unit = "s", .description = (text), .worse = DC_HIGHER_IS_WORSE,         \
                          __VA_ARGS__                                                              \
    }

static const struct dc_column columns[] = {
    {"event_id", DC_UINT, .description = "The id of the event.", .is_key = true},
    {"event", DC_TEXT, DC_LABEL, .description = "Its name, or else its id.", .is_key = true},
    {"count", DC_UINT, .description = "How many whole flows it has. The figures are of these.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    TIME("total_time_s", "The time of all its flows.", .roll_up = DC_ROLL_SUM),
    TIME("min_time_s", "The time of the quickest flow.", .roll_up = DC_ROLL_LEAST),
    TIME("mean_time_s", "The mean time of a flow.", .roll_up = DC_ROLL_MEAN, .weight = "count",
         .is_headline = true),
    TIME("median_time_s", "The median time of a flow.", .roll_up = DC_NO_ROLL_UP),
    TIME("p99_time_s", "The time that 99% of the flows do not exceed.", .is_headline = true),
    TIME("max_time_s", "The time of the slowest flow.", .roll_up = DC_ROLL_GREATEST,
         .is_headline = true),
    {"incomplete_count", DC_UINT,
     .description =
         "How many flows lack an end, have a gap or are ambiguous, and so are in no figure.",
     .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE},
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "flow_summary", DC_SUMMARY, columns, .yields_name = true,
    .description = "The statistics of one event's flows, over all runs and threads.");

/* Flows are spooled by event, so that one event at a time is summed up. */
struct stored_flow {
    struct dc_cell name, duration;
    uint64_t is_whole;
};

struct event {
    uint64_t key, count, incomplete_count;
    struct dc_cell name;
    struct dc_total time;
};

void dc_flow_summary_open(struct dc_flow_summary *summary, struct dc_host *host)
{
    summary->host = host;
    summary->table = host->declare(host, &schema);
    summary->spool = host->wanted(host, summary->table) ? host->spool_open(host) : NULL;
}

void dc_flow_summary_add(struct dc_flow_summary *summary, uint64_t event, struct dc_label label,
                         bool is_whole, struct dc_cell duration)
{
    const struct stored_flow flow = {label.name, duration, is_whole};
    summary->host->spool_append(summary->spool, &(struct dc_key){{dc_summary_key(event, label)}},
                                &flow, sizeof flow);
}

static void emit_event(struct dc_flow_summary *summary, const struct event *event,
                       struct dc_order_statistics order)
{
    uint64_t timed = event->time.count;
    uint64_t id = dc_event_of_key(event->key);
    struct dc_id_text id_text;
    struct dc_cell total = dc_total_cell(&event->time);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(id),
        dc_name_or_id(event->name, id, &id_text),
        dc_uint(event->count),
        total,
        dc_uint_if(timed, order.least),
        dc_uint_if(total.present, timed ? (total.as.u + timed / 2) / timed : 0),
        dc_uint_if(timed, (order.low_middle + order.high_middle) / 2),
        dc_uint_if(timed, order.p99),
        dc_uint_if(timed, event->time.most),
        dc_uint(event->incomplete_count),
    };
    summary->host->emit(summary->host, summary->table, row);
}

void dc_flow_summary_emit(struct dc_flow_summary *summary)
{
    struct dc_host *host = summary->host;
    struct dc_item item;
    host->spool_replay(summary->spool);
    bool more = host->spool_next(summary->spool, &item);
    struct dc_ranking *ranking = more ? dc_checked(host, calloc(1, sizeof *ranking)) : NULL;
    while (more && ranking) {
        struct event event = {item.key.word[0],
                              .name = ((const struct stored_flow *)item.data)->name};
        for (; more && item.key.word[0] == event.key;
             more = host->spool_next(summary->spool, &item)) {
            const struct stored_flow *flow = item.data;
            event.count += flow->is_whole;
            event.incomplete_count += !flow->is_whole;
            if (flow->is_whole && flow->duration.present) {
                dc_total_add(&event.time, flow->duration.as.u);
                dc_ranking_add(ranking, host, flow->duration.as.u);
            }
        }
        emit_event(summary, &event, dc_ranking_finish(ranking, host));
    }
    free(ranking);
}

void dc_flow_summary_close(struct dc_flow_summary *summary)
{
    summary->host->spool_close(summary->spool);
}
