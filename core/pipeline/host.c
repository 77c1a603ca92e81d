#include "host.h"

#include "heartbeat.h"
#include "reading.h"
#include "sheet/sheet.h"
#include "spool.h"

/* ---- Readers and decoders ---- */

static struct dc_reading *reading_of(struct dc_host *host)
{
    struct dc_instance *instance = dc_instance_of(host);
    if (instance->plugin->kind == DC_READER && instance->reading)
        return instance->reading;
    dc_instance_fail(host, "only a reader may peek, consume and dispatch");
    return NULL;
}

static struct dc_bytes peek(struct dc_host *host, size_t length)
{
    struct dc_reading *reading = reading_of(host);
    return reading ? dc_reading_peek(reading, length) : (struct dc_bytes){(const uint8_t *)"", 0};
}

static struct dc_bytes peek_so_far(struct dc_host *host, size_t length, bool *may_grow)
{
    struct dc_reading *reading = reading_of(host);
    *may_grow = false;
    return reading && reading->input->wait ? dc_reading_peek_so_far(reading, length, may_grow)
                                           : peek(host, length);
}

static void consume(struct dc_host *host, size_t length)
{
    struct dc_reading *reading = reading_of(host);
    if (reading)
        dc_reading_consume(reading, length);
}

static uint64_t offset(struct dc_host *host)
{
    const struct dc_instance *instance = dc_instance_of(host);
    if (instance->offset)
        return *instance->offset;
    return instance->reading ? instance->reading->input->offset : 0;
}

/* Of a reader that was built before the struct grew. */
__attribute__((noinline)) static void dispatch_older_record(struct dc_reading *reading,
                                                            const struct dc_record *record)
{
    dc_reading_dispatch(reading, memcpy(&(struct dc_record){0}, record, record->size));
}

static void dispatch(struct dc_host *host, const struct dc_record *record)
{
    struct dc_reading *reading = reading_of(host);
    if (record->size < offsetof(struct dc_record, suspect) + sizeof record->suspect ||
        record->length > DC_MAX_PAYLOAD)
        dc_instance_fail(host, "a record needs its size set, and at most DC_MAX_PAYLOAD bytes");
    else if (reading && record->size < sizeof *record)
        dispatch_older_record(reading, record);
    else if (reading)
        dc_reading_dispatch(reading, record);
}

static void claim(struct dc_host *host, uint32_t first, uint32_t last)
{
    struct dc_instance *instance = dc_instance_of(host);
    if (instance->plugin->kind == DC_DECODER && instance->decoding)
        dc_decoding_claim(instance->decoding, (struct dc_claim){first, last, instance});
    else
        dc_instance_fail(host, "only a decoder may claim records, and not in `prepare`");
}

static void count_decoded(struct dc_host *host, uint64_t *counts, size_t code_count)
{
    const struct dc_instance *instance = dc_instance_of(host);
    if (instance->plugin->kind == DC_DECODER && instance->decoding)
        instance->decoding->decoded =
            (struct dc_decoded_counts){counts ? instance : NULL, counts, counts ? code_count : 0};
}

/* ---- Tables ---- */

static struct dc_table *declare(struct dc_host *host, const struct dc_schema *schema)
{
    const struct dc_instance *instance = dc_instance_of(host);
    if (instance->plugin->kind == DC_EXPORTER)
        dc_instance_fail(host, "an exporter may not declare tables");
    /* The reader's rows and the decoders' must keep one order. */
    if (instance->plugin->kind == DC_READER && instance->reading) {
        dc_reading_settle(instance->reading);
        instance->reading->is_in_step = true;
    }
    if (dc_error_of(host)->failed)
        return NULL;
    struct dc_schema own;
    struct dc_table *table = NULL;
    if (dc_schema_read(&own, dc_error_of(host), schema)) {
        own.size = sizeof own;
        own.can_be_followed |= instance->plugin->kind != DC_ANALYSIS &&
                               (own.kind == DC_EVENTS || own.kind == DC_SAMPLES);
        table = dc_model_declare_for(instance->model, instance->stage, &own, NULL);
    }
    if (!table)
        dc_blame(dc_error_of(host), "plugin %s", instance->plugin->name);
    return table;
}

static bool emit(struct dc_host *host, struct dc_table *table, const struct dc_cell *row)
{
    return dc_stage_emit(dc_instance_of(host)->stage, table, row);
}

static void emit_columns(struct dc_host *host, const struct dc_columns *columns)
{
    dc_stage_emit_columns(dc_instance_of(host)->stage, columns);
}

/* While decoded records are counted, no other decoder may spare its rows. */
static bool has_rows_counted(const struct dc_instance *instance)
{
    const struct dc_instance *asker = instance->decoding ? instance->decoding->decoded.asker : NULL;
    return asker && asker != instance && instance->plugin->kind == DC_DECODER;
}

static bool wanted(struct dc_host *host, const struct dc_table *table)
{
    return !dc_error_of(host)->failed && table &&
           (table->is_taken || has_rows_counted(dc_instance_of(host)) ||
            (dc_instance_of(host)->model->counts_all_tables && !table->is_internal));
}

/* ---- All plugins ---- */

static void report(struct dc_host *host, const struct dc_problem *problem, uint64_t at,
                   uint64_t count, uint64_t bytes)
{
    const struct dc_instance *instance = dc_instance_of(host);
    dc_problems_add(&instance->stage->problems, dc_error_of(host), problem, at, count, bytes);
    if (instance->plugin->kind == DC_READER && instance->reading && count && !problem->harmless)
        instance->reading->damage_count++;
}

static void advise(struct dc_host *host, const char *advice)
{
    const struct dc_instance *instance = dc_instance_of(host);
    if (instance->job->advise)
        instance->job->advise(instance->model->input, advice);
}

static struct dc_cell option(struct dc_host *host, const char *name)
{
    const struct dc_instance *instance = dc_instance_of(host);
    return dc_settings_value(dc_error_of(host), instance->job->settings, instance->plugin, name);
}

static struct dc_cell user_name(struct dc_host *host, uint32_t id)
{
    const struct dc_names *names = dc_instance_of(host)->job->names;
    return dc_text(names ? dc_names_find(names, id) : NULL);
}

static struct dc_spool *spool_open(struct dc_host *host)
{
    return dc_spool_count_steps(dc_spool_open(dc_error_of(host), DC_SPOOL_MEMORY),
                                &dc_heartbeat->steps);
}

static void read_sheet(struct dc_host *host, const struct dc_sheet *sheet)
{
    dc_sheet_read(dc_error_of(host), sheet, dc_instance_of(host)->job->encoding);
}

static struct dc_clock *open_clock(struct dc_host *host, enum dc_clock_kind kind,
                                   uint32_t ticks_per_second)
{
    const struct dc_instance *instance = dc_instance_of(host);
    return dc_clock_open(&instance->stage->clocks, dc_error_of(host), kind, ticks_per_second,
                         instance->readers_clocks);
}

static void refuse_removed_call(struct dc_host *host)
{
    dc_instance_fail(host, "it uses dispatch_all, needs_cells, count_rows or count_records, which "
                           "are gone: rebuild it with dispatch and emit in their place");
}

void dc_host_open(struct dc_instance *instance)
{
    instance->host = (struct dc_host){
        .size = sizeof(struct dc_host),
        .state = dc_allocate(instance->stage->error, instance->plugin->state_size),
        .window_start_ns = instance->model->window.first,
        .window_end_ns = instance->model->window.last,
        .peek = peek,
        .peek_so_far = peek_so_far,
        .is_following = instance->job->follows,
        .lists_tables = instance->job->lists_tables,
        .consume = consume,
        .offset = offset,
        .dispatch = dispatch,
        .claim = claim,
        .count_decoded = count_decoded,
        .declare = declare,
        .emit = emit,
        .emit_columns = emit_columns,
        .wanted = wanted,
        .report = report,
        .fail = dc_instance_fail,
        .option = option,
        .user_name = user_name,
        .spool_open = spool_open,
        .spool_append = dc_spool_append,
        .spool_replay = dc_spool_replay,
        .spool_next = dc_spool_next,
        .spool_close = dc_spool_close,
        .read_sheet = read_sheet,
        .reserved = {refuse_removed_call, refuse_removed_call, refuse_removed_call,
                     refuse_removed_call},
        .open_clock = open_clock,
        .start_clock = dc_clock_start,
        .time_of = dc_clock_time_of,
        .tie_clock = dc_clock_tie,
        .input = instance->model->input,
        .advise = advise,
    };
}
