#include "span_summary.h"

static const struct dc_column columns[] = {
    {"event_id", DC_UINT},
    {"event", DC_TEXT, DC_LABEL},
    {"count", DC_UINT},
    {"total_packets", DC_UINT, .unit = "packets"},
    {"min_packets", DC_UINT, .unit = "packets"},
    {"mean_packets", DC_REAL, .decimals = 3, .unit = "packets"},
    {"median_packets", DC_REAL, .decimals = 1, .unit = "packets"},
    {"p99_packets", DC_UINT, .unit = "packets"},
    {"max_packets", DC_UINT, .unit = "packets"},
    {"total_net_packets", DC_UINT, .unit = "packets"},
    {"total_cycles", DC_UINT, .unit = "cycles"},
    {"total_time_s", DC_SECONDS, .unit = "s"},
    {"cycles_per_packet", DC_REAL, .decimals = 6, .unit = "cycles/packet"},
};
static const struct dc_schema schema = DC_SCHEMA("span_summary", DC_SUMMARY, columns);

/* Spans are spooled by event, and within it by packets; those without any come last. */
enum { EVENT_WORD, LACKS_PACKETS_WORD, PACKETS_WORD };

struct stored_span {
    struct dc_cell name;
    uint64_t net_packets, cycles, duration_ns;
    bool has_cycles, has_duration;
};

struct total {
    uint64_t sum, count;
    bool overflowed;
};

struct event {
    uint64_t key, count;
    struct dc_cell name;
    struct total packets, net_packets, cycles, duration_ns;
    double cycles_beside_packets, packets_beside_cycles;
};

void dc_span_summary_open(struct dc_span_summary *summary, struct dc_host *host)
{
    summary->host = host;
    summary->table = host->declare(host, &schema);
    summary->spool = host->wanted(host, summary->table) ? host->spool_open(host) : NULL;
}

void dc_span_summary_add(struct dc_span_summary *summary, uint32_t event, struct dc_label label,
                         const struct dc_span_figures *figures)
{
    const struct dc_key key = {{
        [EVENT_WORD] = (uint64_t)event << 32 | label.number,
        [LACKS_PACKETS_WORD] = !figures->packets.present,
        [PACKETS_WORD] = figures->packets.as.u,
    }};
    const struct stored_span span = {
        label.name,
        figures->net_packets.as.u,
        figures->cycles.as.u,
        figures->duration_ns.as.u,
        figures->cycles.present,
        figures->duration_ns.present,
    };
    summary->host->spool_append(summary->spool, &key, &span, sizeof span);
}

static void add_if(bool present, struct total *total, uint64_t value)
{
    if (!present)
        return;
    total->overflowed |= __builtin_add_overflow(total->sum, value, &total->sum);
    total->count++;
}

static void add_span(struct event *event, const struct dc_item *item)
{
    const struct stored_span *span = item->data;
    bool has_packets = !item->key.word[LACKS_PACKETS_WORD];
    uint64_t packets = item->key.word[PACKETS_WORD];
    event->name = span->name;
    event->count++;
    add_if(has_packets, &event->packets, packets);
    add_if(has_packets, &event->net_packets, span->net_packets);
    add_if(span->has_cycles, &event->cycles, span->cycles);
    add_if(span->has_duration, &event->duration_ns, span->duration_ns);
    if (has_packets && span->has_cycles) {
        event->cycles_beside_packets += (double)span->cycles;
        event->packets_beside_cycles += (double)packets;
    }
}

static void total_events(struct dc_span_summary *summary, struct dc_spool *events)
{
    static const struct dc_key in_order = {{0}};
    struct dc_host *host = summary->host;
    struct dc_item item;
    host->spool_replay(summary->spool);
    for (bool more = host->spool_next(summary->spool, &item); more;) {
        struct event event = {.key = item.key.word[EVENT_WORD]};
        for (; more && item.key.word[EVENT_WORD] == event.key;
             more = host->spool_next(summary->spool, &item))
            add_span(&event, &item);
        host->spool_append(events, &in_order, &event, sizeof event);
    }
}

static struct dc_cell sum_of(const struct total *total, uint64_t limit)
{
    return dc_uint_if(total->count && !total->overflowed && total->sum <= limit, total->sum);
}

/* Takes the event's spans from the replay, now that their number tells which ranks to pick. */
static void emit_event(struct dc_span_summary *summary, const struct event *event)
{
    enum { MIN, LOW_MIDDLE, HIGH_MIDDLE, P99, MAX, PICKS };
    struct dc_host *host = summary->host;
    uint64_t count = event->packets.count;
    const uint64_t ranks[PICKS] = {1, (count + 1) / 2, count / 2 + 1, count - count / 100, count};
    uint64_t picked[PICKS] = {0};
    struct dc_item item;
    for (uint64_t rank = 1; rank <= event->count && host->spool_next(summary->spool, &item);
         rank++) {
        for (int pick = 0; pick < PICKS; pick++)
            picked[pick] = rank == ranks[pick] ? item.key.word[PACKETS_WORD] : picked[pick];
    }

    uint32_t id = (uint32_t)(event->key >> 32);
    struct dc_id_text id_text;
    struct dc_cell packets = sum_of(&event->packets, UINT64_MAX);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(id),
        dc_name_or_id(event->name, id, &id_text),
        dc_uint(event->count),
        packets,
        dc_uint_if(count, picked[MIN]),
        dc_real_if(packets.present, (double)packets.as.u / (double)count),
        dc_real_if(count, ((double)picked[LOW_MIDDLE] + (double)picked[HIGH_MIDDLE]) / 2),
        dc_uint_if(count, picked[P99]),
        dc_uint_if(count, picked[MAX]),
        sum_of(&event->net_packets, UINT64_MAX),
        sum_of(&event->cycles, UINT64_MAX),
        sum_of(&event->duration_ns, INT64_MAX),
        dc_real_if(true, event->cycles_beside_packets / event->packets_beside_cycles),
    };
    host->emit(host, summary->table, row);
}

void dc_span_summary_emit(struct dc_span_summary *summary)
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

void dc_span_summary_close(struct dc_span_summary *summary)
{
    summary->host->spool_close(summary->spool);
}
