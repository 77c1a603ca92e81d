#include "flow_table.h"

static const struct dc_column columns[] = {
    {"run", DC_UINT, DC_GROUP, .description = "The id of one start of the marked program."},
    {"event_id", DC_UINT, .description = "The id that the program gave the event."},
    {"event", DC_TEXT, DC_LABEL, .description = "The event's name, or else its id."},
    {"value", DC_UINT, DC_COUNTER,
     .description = "The value that tells it from the event's other flows."},
    {"status", DC_TEXT, DC_STATUS,
     .description = "Whether it is ok, has a gap, is ambiguous, or lacks an end."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s", .description = "When it started."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "How long it was under way."},
    {"end_s", DC_SECONDS, DC_END, DC_TIME, .unit = "s", .description = "When it ended."},
    {"thread", DC_UINT, DC_LANE, .description = "The id of the thread that started it."},
    {"thread_name", DC_TEXT, DC_LANE_NAME,
     .description = "The name of the thread that started it."},
    {"end_thread", DC_UINT, DC_END_LANE, .description = "The id of the thread that ended it."},
    {"end_thread_name", DC_TEXT, DC_END_LANE_NAME,
     .description = "The name of the thread that ended it."},
};
static const struct dc_schema schema =
    DC_SCHEMA_WITH("flows", DC_SPANS, columns, .yields_name = true,
                   .description = "A piece of work on its way from one thread to another.");

static const char *const status_names[] = {"ok", "gap", "ambiguous", "no_start", "no_end"};

void dc_flow_table_open(struct dc_flow_table *flows, struct dc_host *host)
{
    flows->host = host;
    flows->table = host->declare(host, &schema);
    dc_flow_summary_open(&flows->summary, host);
    if (host->wanted(host, flows->table) || flows->summary.spool)
        flows->spool = host->spool_open(host);
}

static const struct dc_run *run_of(const struct dc_flow *flow)
{
    return (flow->from ? flow->from : flow->to)->run;
}

void dc_flow_table_add(void *context, const struct dc_flow *flow)
{
    struct dc_flow_table *flows = context;
    const struct dc_key key = {{run_of(flow)->index, flow->start_ticks}};
    flows->host->spool_append(flows->spool, &key, flow, sizeof *flow);
}

static void emit_flow(struct dc_flow_table *flows, const struct dc_runs *runs,
                      const struct dc_flow *flow)
{
    struct dc_host *host = flows->host;
    const struct dc_thread *thread = flow->from ? flow->from : flow->to;
    const struct dc_run *run = thread->run;
    const struct dc_cell none = {0};
    struct dc_cell duration =
        flow->from && flow->to ? dc_time(dc_run_length_ns(run, flow->end_ticks - flow->start_ticks))
                               : none;
    struct dc_id_text id_text;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(run->id),
        dc_uint(flow->event),
        dc_name_or_id(dc_event_label(runs, thread, flow->event, false).name, flow->event, &id_text),
        dc_uint(flow->value),
        dc_text(status_names[flow->status]),
        flow->from ? dc_time(dc_run_time_ns(host, run, flow->start_ticks)) : none,
        duration,
        flow->to ? dc_time(dc_run_time_ns(host, run, flow->end_ticks)) : none,
        flow->from ? dc_uint(flow->from->id) : none,
        flow->from ? flow->from->name : none,
        flow->to ? dc_uint(flow->to->id) : none,
        flow->to ? flow->to->name : none,
    };
    if (host->emit(host, flows->table, row))
        dc_flow_summary_add(&flows->summary, flow->event,
                            dc_event_label(runs, thread, flow->event, true),
                            flow->status == DC_FLOW_OK, duration);
}

void dc_flow_table_emit(struct dc_flow_table *flows, const struct dc_runs *runs)
{
    struct dc_host *host = flows->host;
    host->spool_replay(flows->spool);
    for (struct dc_item item; host->spool_next(flows->spool, &item);)
        emit_flow(flows, runs, item.data);
    dc_flow_summary_emit(&flows->summary);
}

void dc_flow_table_close(struct dc_flow_table *flows)
{
    flows->host->spool_close(flows->spool);
    dc_flow_summary_close(&flows->summary);
}
