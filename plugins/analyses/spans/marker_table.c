#include "marker_table.h"

static const struct dc_column columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the marker was made."},
    {"run", DC_UINT, DC_GROUP, .description = "The id of one start of the marked program."},
    {"thread", DC_UINT, DC_LANE, .description = "The thread's id."},
    {"event_id", DC_UINT, .description = "The id that the program gave the event."},
    {"event", DC_TEXT, DC_LABEL, .description = "The event's name, or else its id."},
    {"type", DC_TEXT, DC_PHASE,
     .description = "One of start, end, instant, flow_start and flow_end."},
    {"packets", DC_UINT, DC_START, DC_PACKETS, .unit = "packets",
     .description = "The thread's count of packets so far."},
    {"cycles", DC_UINT, DC_START, DC_CYCLES, .unit = "cycles",
     .description = "The count of cycles so far."},
    {"clock_mhz", DC_REAL, DC_COUNTER, .decimals = 3, .unit = "MHz",
     .description = "The core's clock at that moment."},
    {"value", DC_UINT, .description = "A value of the program's choice."},
    {"instructions", DC_UINT, .unit = "instructions",
     .description = "The thread's count of instructions so far."},
    {"stall_cycles", DC_UINT, .unit = "cycles", .description = "The count of stall cycles so far."},
    {"user_0", DC_UINT, .description = "The first of the program's own counters."},
    {"user_1", DC_UINT, .description = "The second of the program's own counters."},
    {"user_2", DC_UINT, .description = "The third of the program's own counters."},
    {"user_3", DC_UINT, .description = "The fourth of the program's own counters."},
    {"thread_name", DC_TEXT, DC_LANE_NAME, .description = "The name that the thread gave itself."},
};
static const struct dc_schema schema =
    DC_SCHEMA_WITH("markers", DC_EVENTS, columns, .description = "One call of the marker library.",
                   .can_be_followed = true);

/* The key holds its run and ticks. */
struct stored_marker {
    const struct dc_thread *thread;
    uint64_t event;
    uint32_t clock_khz, value;
    uint8_t type, counter_mask;
    uint64_t counters[DC_COUNTERS]; /* stored only up to the highest of the mask */
};

void dc_marker_table_open(struct dc_marker_table *markers, struct dc_host *host)
{
    markers->host = host;
    markers->table = host->declare(host, &schema);
    markers->spool =
        host->wanted(host, markers->table) && !host->is_following ? host->spool_open(host) : NULL;
}

static struct dc_cell counter_of(const struct stored_marker *marker, int counter)
{
    return dc_counter_cell(marker->counters, marker->counter_mask, counter);
}

static void emit_row(struct dc_marker_table *markers, const struct stored_marker *marker,
                     uint64_t ticks, struct dc_cell name, struct dc_cell thread_name)
{
    static const struct dc_cell type_names[] = {{{.text = "start"}, 5, true},
                                                {{.text = "end"}, 3, true},
                                                {{.text = "instant"}, 7, true},
                                                {{.text = "flow_start"}, 10, true},
                                                {{.text = "flow_end"}, 8, true}};
    const struct dc_thread *thread = marker->thread;
    struct dc_id_text id_text;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(dc_run_time_ns(markers->host, thread->run, ticks)),
        dc_uint(thread->run->id),
        dc_uint(thread->id),
        dc_uint(marker->event),
        dc_name_or_id(name, marker->event, &id_text),
        type_names[marker->type],
        counter_of(marker, DC_PACKETS_COUNTER),
        counter_of(marker, DC_CYCLES_COUNTER),
        dc_real_if(marker->clock_khz != 0, marker->clock_khz / 1000.0),
        dc_uint(marker->value),
        counter_of(marker, DC_INSTRUCTIONS_COUNTER),
        counter_of(marker, DC_STALLS_COUNTER),
        counter_of(marker, DC_USER_COUNTER),
        counter_of(marker, DC_USER_COUNTER + 1),
        counter_of(marker, DC_USER_COUNTER + 2),
        counter_of(marker, DC_USER_COUNTER + 3),
        thread_name,
    };
    markers->host->emit(markers->host, markers->table, row);
}

void dc_marker_table_add(struct dc_marker_table *markers, const struct dc_runs *runs,
                         const struct dc_thread *thread, const struct dc_marker *marker)
{
    if (!markers->spool && !markers->host->is_following)
        return;
    struct stored_marker stored = {
        thread, marker->event, marker->clock_khz, marker->value, marker->type, marker->counter_mask,
    };
    memcpy(stored.counters, marker->counters, sizeof stored.counters);
    if (!markers->spool) { /* the user waits for it, so it is not sorted */
        emit_row(markers, &stored, marker->ticks, dc_event_name_so_far(runs, thread, marker->event),
                 dc_thread_name_so_far(runs, thread));
        return;
    }
    const struct dc_key key = {{thread->run->index, marker->ticks}};
    markers->host->spool_append(markers->spool, &key, &stored,
                                offsetof(struct stored_marker, counters) +
                                    dc_counter_bytes(marker->counter_mask));
}

void dc_marker_table_emit(struct dc_marker_table *markers, const struct dc_runs *runs)
{
    struct dc_host *host = markers->host;
    host->spool_replay(markers->spool);
    for (struct dc_item item; host->spool_next(markers->spool, &item);) {
        const struct stored_marker *marker = item.data;
        const struct dc_thread *thread = marker->thread;
        emit_row(markers, marker, item.key.word[1],
                 dc_event_label(runs, thread, marker->event, false).name, thread->name);
    }
    dc_marker_table_close(markers);
}

void dc_marker_table_close(struct dc_marker_table *markers)
{
    markers->host->spool_close(markers->spool);
    markers->spool = NULL;
}
