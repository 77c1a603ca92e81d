#include "flow_summary.h"

#include "ranks.h"

#include "totals.h"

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

/* Flows are spooled by event, and within it by duration. Those without one come last. */
enum { EVENT_WORD, CLASS_WORD, DURATION_WORD };
enum { TIMED, UNTIMED, INCOMPLETE, CLASSES };

struct event {
    uint64_t key, counts[CLASSES];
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
    struct dc_key key = {{dc_summary_key(event, label), INCOMPLETE, duration.as.u}};
    if (is_whole)
        key.word[CLASS_WORD] = duration.present ? TIMED : UNTIMED;
    summary->host->spool_append(summary->spool, &key, &label.name, sizeof label.name);
}

static void total_events(struct dc_flow_summary *summary, struct dc_spool *events)
{
    struct dc_host *host = summary->host;
    struct dc_item item;
    host->spool_replay(summary->spool);
    for (bool more = host->spool_next(summary->spool, &item); more;) {
        struct event event = {item.key.word[EVENT_WORD],
                              .name = *(const struct dc_cell *)item.data};
        for (; more && item.key.word[EVENT_WORD] == event.key;
             more = host->spool_next(summary->spool, &item)) {
            event.counts[item.key.word[CLASS_WORD]]++;
            if (item.key.word[CLASS_WORD] == TIMED)
                dc_total_add(&event.time, item.key.word[DURATION_WORD]);
        }
        host->spool_append(events, &(struct dc_key){{event.key}}, &event, sizeof event);
    }
}

/* Takes the event's flows from the replay, now that their number tells which ranks to pick. */
static void emit_event(struct dc_flow_summary *summary, const struct event *event)
{
    enum { MIN, LOW_MIDDLE, HIGH_MIDDLE, P99, PICKS };
    struct dc_host *host = summary->host;
    uint64_t timed = event->counts[TIMED];
    uint64_t whole = timed + event->counts[UNTIMED];
    const uint64_t ranks[PICKS] = {1, dc_middle_ranks(timed).low, dc_middle_ranks(timed).high,
                                   dc_percentile_rank(timed, 99)};
    uint64_t picked[PICKS] = {0};
    struct dc_item item;
    for (uint64_t rank = 1;
         rank <= whole + event->counts[INCOMPLETE] && host->spool_next(summary->spool, &item);
         rank++) {
        for (int pick = 0; pick < PICKS; pick++)
            picked[pick] = rank == ranks[pick] ? item.key.word[DURATION_WORD] : picked[pick];
    }

    uint64_t id = dc_event_of_key(event->key);
    struct dc_id_text id_text;
    struct dc_cell total = dc_total_cell(&event->time);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(id),
        dc_name_or_id(event->name, id, &id_text),
        dc_uint(whole),
        total,
        dc_uint_if(timed, picked[MIN]),
        dc_uint_if(total.present, timed ? (total.as.u + timed / 2) / timed : 0),
        dc_uint_if(timed, (picked[LOW_MIDDLE] + picked[HIGH_MIDDLE]) / 2),
        dc_uint_if(timed, picked[P99]),
        dc_uint_if(timed, event->time.most),
        dc_uint(event->counts[INCOMPLETE]),
    };
    host->emit(host, summary->table, row);
}

void dc_flow_summary_emit(struct dc_flow_summary *summary)
{
    struct dc_host *host = summary->host;
    struct dc_spool *events = host->spool_open(host);
    total_events(summary, events);
    host->spool_replay(events);
    host->spool_replay(summary->spool);
    for (struct dc_item item; host->spool_next(events, &item);)
        emit_event(summary, item.data);
    host->spool_close(events);
}

void dc_flow_summary_close(struct dc_flow_summary *summary)
{
    summary->host->spool_close(summary->spool);
}
