#include "instant_table.h"

/* The event is the lane, since a value such as a queue's length is one series, whichever thread
 * reports it. */
static const struct dc_column columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the value was given."},
    {"run", DC_UINT, DC_GROUP, .description = "The id of one start of the marked program."},
    {"thread", DC_UINT, .description = "The id of the thread that gave it."},
    {"thread_name", DC_TEXT, .description = "The name of that thread."},
    {"event_id", DC_UINT, DC_LANE, .description = "The id that the program gave the event."},
    {"event", DC_TEXT, DC_LANE_NAME, .description = "The event's name, or else its id."},
    {"value", DC_UINT, DC_COUNTER, .description = "The value that the program gave.",
     .plot_group = "Marker values", .is_headline = true},
};
static const struct dc_schema schema =
    DC_SCHEMA_WITH("instants", DC_SAMPLES, columns, .yields_name = true,
                   .description = "The value of one instant marker.");

struct stored_instant {
    struct dc_key key; /* its run's index, its ticks, and its place among all markers */
    const struct dc_thread *thread;
    uint64_t event, value;
};

void dc_instant_table_open(struct dc_instant_table *instants, struct dc_host *host)
{
    instants->host = host;
    instants->table = host->declare(host, &schema);
    if (host->wanted(host, instants->table))
        instants->sorter = dc_sorter_open(host, sizeof(struct stored_instant));
}

void dc_instant_table_add(struct dc_instant_table *instants, const struct dc_marker *marker)
{
    const struct dc_thread *thread = marker->thread;
    const struct dc_key key = {{marker->run_index, marker->ticks, marker->order}};
    thread->run->has_instant_values |= marker->value != 0;
    struct stored_instant *stored = dc_sorter_add(instants->sorter, thread->index, &key);
    if (stored)
        *stored = (struct stored_instant){key, thread, marker->event, marker->value};
}

void dc_instant_table_emit(struct dc_instant_table *instants, const struct dc_runs *runs)
{
    struct dc_host *host = instants->host;
    dc_sorter_replay(instants->sorter);
    for (const struct stored_instant *instant; (instant = dc_sorter_next(instants->sorter));) {
        const struct dc_run *run = instant->thread->run;
        if (run->source == DC_FROM_LAYOUTS && !run->has_instant_values)
            continue; /* a layout that has no value feeds zeros */
        struct dc_id_text id_text;
        struct dc_cell name = dc_event_label(runs, instant->thread, instant->event, false).name;
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_time(dc_run_time_ns(host, run, instant->key.word[1])),
            dc_uint(run->id),
            dc_uint(instant->thread->id),
            instant->thread->name,
            dc_uint(instant->event),
            dc_name_or_id(name, instant->event, &id_text),
            dc_uint(instant->value),
        };
        host->emit(host, instants->table, row);
    }
    dc_instant_table_close(instants);
}

void dc_instant_table_close(struct dc_instant_table *instants)
{
    dc_sorter_close(instants->sorter);
    instants->sorter = NULL;
}
