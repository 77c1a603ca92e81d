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

/* The places of those columns. */
enum {
    TIME,
    RUN,
    THREAD,
    EVENT_ID,
    EVENT,
    TYPE,
    PACKETS,
    CYCLES,
    CLOCK,
    VALUE,
    INSTRUCTIONS,
    THREAD_NAME = 16
};

/* As -1, the id of a flush is a small step from those of numbered events, and so packs well. */
#define STORED_FLUSH UINT64_MAX

static const char *const type_names[] = {
    [DC_ENTRY_START] = "start", "end", "instant", "flow_start", "flow_end"};

void dc_marker_table_open(struct dc_marker_table *markers, struct dc_host *host)
{
    markers->host = host;
    markers->table = host->declare(host, &schema);
}

/* Turns a mask of counters into one of their columns, which stand in two groups. */
static uint32_t columns_of(unsigned counter_mask)
{
    return (counter_mask & 3) << PACKETS | counter_mask >> DC_INSTRUCTIONS_COUNTER << INSTRUCTIONS;
}

static void emit_rows(struct dc_gatherer *rows, const struct dc_runs *runs,
                      const void *const *markers, size_t count)
{
    enum {
        ALWAYS_PRESENT =
            1 << RUN | 1 << THREAD | 1 << EVENT_ID | 1 << EVENT | 1 << TYPE | 1 << VALUE
    };
    const size_t first = dc_gather_room(rows, count);
    uint64_t types[DC_COUNT(type_names)];
    for (size_t type = DC_ENTRY_START; type < DC_COUNT(types); type++)
        types[type] = dc_gather_text(rows, dc_text(type_names[type]), 0).as.u;

    unsigned counter_mask = 0;
    for (size_t row = first; row < first + count; row++) {
        const struct dc_marker *marker = markers[row - first];
        counter_mask |= marker->counter_mask;
        rows->present[row] = ALWAYS_PRESENT | columns_of(marker->counter_mask) |
                             (uint32_t)(marker->clock_khz != 0) << CLOCK;
        rows->values[EVENT_ID][row] =
            marker->event == STORED_FLUSH ? DC_FLUSH_EVENT : marker->event;
        rows->values[TYPE][row] = types[marker->type];
        rows->values[CLOCK][row] = dc_real_if(true, marker->clock_khz / 1000.0).as.u;
        rows->values[VALUE][row] = marker->value;
    }
    for (; counter_mask; counter_mask &= counter_mask - 1) {
        const int counter = __builtin_ctz(counter_mask);
        uint64_t *values = rows->values[__builtin_ctz(columns_of(1U << counter))] + first;
        for (size_t index = 0; index < count; index++)
            values[index] = ((const struct dc_marker *)markers[index])->counters[counter];
    }
    for (size_t row = first; row < first + count; row++) {
        const struct dc_marker *marker = markers[row - first];
        const struct dc_thread *thread = marker->thread;
        const int64_t time_ns = dc_run_time_ns(runs->host, thread->run, marker->ticks);
        rows->present[row] |= (uint32_t)(time_ns != DC_NO_TIME) << TIME |
                              (uint32_t)thread->name.present << THREAD_NAME;
        rows->values[TIME][row] = (uint64_t)time_ns;
        rows->values[RUN][row] = thread->run->id;
        rows->values[THREAD][row] = thread->id;
        rows->values[EVENT][row] =
            dc_gather_event(rows, runs, thread, rows->values[EVENT_ID][row]).as.u;
        if (thread->name.present)
            rows->values[THREAD_NAME][row] = dc_gather_text(rows, thread->name, 0).as.u;
    }
    dc_gather_filled_rows(rows, count);
}

void dc_marker_table_begin(struct dc_marker_table *markers)
{
    struct dc_host *host = markers->host;
    if (!host->wanted(host, markers->table) || (!markers->table->is_taken && !dc_has_window(host)))
        return;
    markers->rows = dc_gatherer_open(host, markers->table);
    if (markers->rows && !host->is_following)
        markers->sorter = dc_sorter_open(host, sizeof(struct dc_marker));
}

void dc_marker_table_add(struct dc_marker_table *markers, const struct dc_runs *runs,
                         const struct dc_point *points, size_t count)
{
    /* With --follow there is no sorter, as the user waits for each row. */
    for (size_t index = 0; index < count && markers->rows && !markers->sorter; index++)
        emit_rows(markers->rows, runs, &(const void *){&points[index].marker}, 1);
    for (size_t rising = 0; count && markers->sorter; points += rising, count -= rising) {
        const struct dc_marker *first = &points->marker;
        for (rising = 1;
             rising < count && points[rising].marker.ticks >= points[rising - 1].marker.ticks;)
            rising++;
        struct dc_marker *stored = dc_sorter_add_rising(
            markers->sorter, first->thread->index,
            &(struct dc_key){{first->run_index, first->ticks, first->order}}, &rising);
        for (size_t index = 0; stored && index < rising; index++) {
            stored[index] = points[index].marker;
            stored[index].event = points[index].marker.event == DC_FLUSH_EVENT
                                      ? STORED_FLUSH
                                      : points[index].marker.event;
        }
    }
}

/* Rows that nobody takes need no cells. */
static void count_rows(const struct dc_marker_table *markers, const struct dc_runs *runs)
{
    static const struct dc_array empty[DC_COUNT(columns)];
    struct dc_host *host = markers->host;
    for (uint64_t left = runs->marker_count, count = 0; left; left -= count) {
        count = left < DC_MAX_ARRAY_ROWS ? left : DC_MAX_ARRAY_ROWS;
        host->emit_columns(host, &(struct dc_columns){markers->table, count, empty});
    }
}

void dc_marker_table_emit(struct dc_marker_table *markers, const struct dc_runs *runs)
{
    if (!markers->rows && markers->host->wanted(markers->host, markers->table))
        count_rows(markers, runs);
    dc_sorter_replay(markers->sorter);
    const void *const *some = NULL;
    for (size_t count; markers->rows && (count = dc_sorter_next_some(markers->sorter, &some));)
        emit_rows(markers->rows, runs, some, count);
    dc_marker_table_close(markers);
}

void dc_marker_table_close(struct dc_marker_table *markers)
{
    dc_gatherer_close(markers->rows);
    dc_sorter_close(markers->sorter);
    markers->rows = NULL;
    markers->sorter = NULL;
}
