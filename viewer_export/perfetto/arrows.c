#include "arrows.h"

#include "json.h"
#include "spool.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_THREADS = 1 << 17, MOST_TITLE_BYTES = 16 << 20 };

/* In the spool, four texts follow it, each with a NUL: the two titles, and as JSON its name and its
 * arguments. */
struct stored_end {
    uint64_t time, arrow; /* `arrow` is 0 if the flow has only this end */
    bool is_start;
};

void dc_arrows_open(struct dc_arrows *arrows, struct dc_error *error, struct dc_host *host)
{
    *arrows = (struct dc_arrows){
        .ends = host->spool_open(host),
        .threads = {error, sizeof(struct dc_trace_thread), MOST_THREADS, MOST_TITLE_BYTES},
        .item = dc_allocate(error, DC_MAX_ITEM),
    };
}

static void add_end(struct dc_arrows *arrows, const struct dc_span *flow, const struct dc_cell *row,
                    bool is_start, uint64_t *time_origin)
{
    struct dc_cell time = is_start ? flow->start : flow->end;
    if (!time.present)
        return;
    const struct stored_end stored = {dc_sortable(DC_TIME, time.as.u),
                                      flow->length.present ? arrows->count : 0, is_start};
    *time_origin = stored.time < *time_origin ? stored.time : *time_origin;
    struct dc_titles titles;
    dc_span_titles(&titles, flow);
    char *out = mempcpy(arrows->item, &stored, sizeof stored);
    out = stpcpy(stpcpy(out, titles.group) + 1, titles.lane) + 1;
    out = dc_put_json_text(out, flow->label);
    *out++ = '\0';
    out = stpcpy(out, is_start ? "{\"flow\":\"start\"" : "{\"flow\":\"end\"");
    out = dc_put_json_text(stpcpy(out, ",\"status\":"), flow->status);
    out = stpcpy(dc_put_json_figures(out, flow->table, row), "}") + 1;
    dc_spool_append(arrows->ends, &(struct dc_key){{0}}, arrows->item,
                    (size_t)(out - arrows->item));
}

void dc_arrows_add(struct dc_arrows *arrows, const struct dc_table *table,
                   const struct dc_cell *row, uint64_t *time_origin)
{
    struct dc_span flow;
    dc_span_read(&flow, table, row, DC_TIME);
    if (flow.axis != DC_TIME || (!flow.start.present && !flow.end.present))
        return;
    arrows->count++;
    add_end(arrows, &flow, row, true, time_origin);
    char digits[DC_NUMBER_BYTES];
    flow.lane = dc_role_text(table, row, DC_END_LANE, digits);
    flow.lane_name = dc_role_cell(table, row, DC_END_LANE_NAME, DC_TIME);
    add_end(arrows, &flow, row, false, time_origin);
}

/* Zeroed if the titles are new. NULL on failure. */
static struct dc_trace_thread *thread_of(struct dc_arrows *arrows, const char *group,
                                         const char *lane)
{
    size_t number =
        dc_register(&arrows->threads, (const struct dc_cell[]){dc_text(group), dc_text(lane)}, 2);
    if (number != DC_NOT_REGISTERED)
        return dc_registry_value(&arrows->threads, number);
    dc_fail(arrows->threads.error, "its flows and spans lie in more than the limit of %d tracks",
            MOST_THREADS);
    return NULL;
}

void dc_arrows_offer_thread(struct dc_arrows *arrows, const struct dc_titles *titles,
                            struct dc_trace_thread thread)
{
    struct dc_trace_thread *kept =
        arrows->count ? thread_of(arrows, titles->group, titles->lane) : NULL;
    if (kept && !kept->thread)
        *kept = thread;
}

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static void start_event(struct dc_trace_file *file, const char *phase,
                        struct dc_trace_thread thread, uint64_t time, const char *name)
{
    dc_trace_start_event(file, phase, thread);
    dc_trace_write_amount(file, ",\"ts\":", DC_TIME, time);
    dc_write_text(file->writer, ",\"cat\":\"flow\",\"name\":");
    dc_write_text(file->writer, name);
}

void dc_arrows_write(struct dc_arrows *arrows, struct dc_trace_file *file, uint64_t time_origin)
{
    dc_spool_replay(arrows->ends);
    for (struct dc_item item; dc_spool_next(arrows->ends, &item);) {
        const struct stored_end *end = item.data;
        const char *group = (const char *)(end + 1);
        const char *lane = next_text(group);
        const char *name = next_text(lane);
        struct dc_trace_thread *thread = thread_of(arrows, group, lane);
        if (!thread)
            return;
        if (!thread->thread)
            *thread = dc_trace_add_thread(file, dc_trace_process(file, group, DC_TIME), lane, 0);
        start_event(file, "i", *thread, end->time - time_origin, name);
        dc_write_text(file->writer, ",\"s\":\"t\",\"args\":");
        dc_write_text(file->writer, next_text(name));
        dc_write_char(file->writer, '}');
        if (end->arrow) {
            start_event(file, end->is_start ? "s" : "f", *thread, end->time - time_origin, name);
            dc_write_format(file->writer, ",\"bp\":\"e\",\"id\":%" PRIu64 "}", end->arrow);
        }
    }
}

void dc_arrows_close(struct dc_arrows *arrows)
{
    dc_spool_close(arrows->ends);
    dc_registry_free(&arrows->threads);
    free(arrows->item);
}
