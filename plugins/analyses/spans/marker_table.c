#include "marker_table.h"

#include "digits.h"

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

void dc_marker_table_open(struct dc_marker_table *markers, struct dc_host *host)
{
    markers->host = host;
    markers->table = host->declare(host, &schema);
}

static struct dc_cell counter_of(const struct dc_marker *marker, int counter)
{
    return dc_counter_cell(marker->counters, marker->counter_mask, counter);
}

DC_INLINE void emit_row(struct dc_marker_table *markers, const struct dc_marker *marker,
                        struct dc_cell event, struct dc_cell thread_name)
{
    static const struct dc_cell type_names[] = {{{.text = "start"}, 5, true},
                                                {{.text = "end"}, 3, true},
                                                {{.text = "instant"}, 7, true},
                                                {{.text = "flow_start"}, 10, true},
                                                {{.text = "flow_end"}, 8, true}};
    const struct dc_thread *thread = marker->thread;
    struct dc_gatherer *rows = markers->rows;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(dc_run_time_ns(markers->host, thread->run, marker->ticks)),
        dc_uint(thread->run->id),
        dc_uint(thread->id),
        dc_uint(marker->event),
        event,
        dc_gather_text(rows, type_names[marker->type - DC_ENTRY_START], 0),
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
        dc_gather_text(rows, thread_name, 0),
    };
    dc_gather_row(rows, row, DC_COUNT(row));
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

/* The user waits for each row, so it has the names that are known so far. */
static void emit_at_once(struct dc_marker_table *markers, const struct dc_runs *runs,
                         const struct dc_marker *marker)
{
    struct dc_id_text id_text;
    struct dc_cell name = dc_event_name_so_far(runs, marker->thread, marker->event);
    emit_row(
        markers, marker,
        dc_gather_text(markers->rows, dc_name_or_id(name, marker->event, &id_text), marker->event),
        dc_thread_name_so_far(runs, marker->thread));
}

void dc_marker_table_add(struct dc_marker_table *markers, const struct dc_runs *runs,
                         const struct dc_point *points, size_t count)
{
    for (size_t index = 0; index < count && markers->rows; index++) {
        const struct dc_marker *marker = &points[index].marker;
        const struct dc_key key = {{marker->run_index, marker->ticks, marker->order}};
        struct dc_marker *stored = dc_sorter_add(markers->sorter, marker->thread->index, &key);
        if (stored)
            *stored = *marker;
        else if (markers->host->is_following)
            emit_at_once(markers, runs, marker);
    }
}

/* Rows that nobody takes need no cells. The clocks must still learn how far they reach. */
static void count_rows(const struct dc_marker_table *markers, const struct dc_runs *runs)
{
    static const struct dc_array empty[DC_COUNT(columns)];
    struct dc_host *host = markers->host;
    for (uint64_t left = runs->marker_count, count = 0; left; left -= count) {
        count = left < DC_MAX_ARRAY_ROWS ? left : DC_MAX_ARRAY_ROWS;
        host->emit_columns(host, &(struct dc_columns){markers->table, count, empty});
    }
    for (const struct dc_run *run = NULL; (run = dc_map_next(&runs->by_id, run));) {
        if (run->first_ticks <= run->last_ticks) {
            dc_run_time_ns(host, run, run->first_ticks);
            dc_run_time_ns(host, run, run->last_ticks);
        }
    }
}

void dc_marker_table_emit(struct dc_marker_table *markers, const struct dc_runs *runs)
{
    if (!markers->rows && markers->host->wanted(markers->host, markers->table))
        count_rows(markers, runs);
    dc_sorter_replay(markers->sorter);
    for (const struct dc_marker *marker;
         markers->rows && (marker = dc_sorter_next(markers->sorter));)
        emit_row(markers, marker,
                 dc_gather_event(markers->rows, runs, marker->thread, marker->event),
                 marker->thread->name);
    dc_marker_table_close(markers);
}

void dc_marker_table_close(struct dc_marker_table *markers)
{
    dc_gatherer_close(markers->rows);
    dc_sorter_close(markers->sorter);
    markers->rows = NULL;
    markers->sorter = NULL;
}
