#include "host.h"

#include "sheet/sheet.h"
#include "spool.h"

#include <inttypes.h>
#include <stdlib.h>

#define FIRST_RECORD_SIZE (offsetof(struct dc_record, suspect) + sizeof(bool))

/* Rows and records are progress, but no input has more than a few for each of its bytes. */
enum { MOST_PRODUCTS_A_BYTE = 4 };

static struct dc_instance *instance_of(struct dc_host *host)
{
    return (struct dc_instance *)host;
}

static struct dc_session *session_of(struct dc_host *host)
{
    return instance_of(host)->session;
}

static struct dc_error *error_of(struct dc_host *host)
{
    return &session_of(host)->model->error;
}

__attribute__((cold)) static void fail(struct dc_host *host, const char *cause)
{
    const struct dc_session *session = session_of(host);
    const struct dc_plugin *plugin = instance_of(host)->plugin;
    if (session->current || plugin->read)
        dc_fail(error_of(host), "%s (plugin %s, at offset %" PRIu64 ")", cause, plugin->name,
                session->current ? session->current->offset : session->input->offset);
    else
        dc_fail(error_of(host), "%s (plugin %s)", cause, plugin->name);
}

struct dc_bytes dc_session_peek(struct dc_session *session, size_t length)
{
    struct dc_error *error = &session->model->error;
    struct dc_bytes bytes = dc_input_peek(session->input, error->failed ? 0 : length);
    dc_pass_on(error, &session->input->error);
    session->most_products = MOST_PRODUCTS_A_BYTE * (session->input->offset + bytes.length + 1);
    return bytes;
}

static struct dc_bytes peek(struct dc_host *host, size_t length)
{
    return dc_session_peek(session_of(host), length);
}

static void consume(struct dc_host *host, size_t length)
{
    struct dc_session *session = session_of(host);
    dc_input_consume(session->input, length);
    dc_pass_on(error_of(host), &session->input->error);
    session->pulse->offset = session->input->offset;
    session->pulse->steps += length;
}

static void count_product(struct dc_session *session)
{
    session->pulse->steps += session->products++ < session->most_products;
}

static uint64_t offset(struct dc_host *host)
{
    return session_of(host)->input->offset;
}

__attribute__((always_inline)) static inline void
deliver_all(struct dc_session *session, const struct dc_record *records, size_t count)
{
    volatile struct dc_pulse *pulse = session->pulse;
    const struct dc_plugin *reader = pulse->plugin;
    const bool *has_failed = &session->model->error.failed;
    for (const struct dc_record *record = records; record < records + count; record++) {
        const struct dc_instance *served = NULL;
        session->current = record;
        pulse->offset = record->offset;
        for (size_t index = 0; index < session->claim_count; index++) {
            const struct dc_claim *claim = &session->claims[index];
            if (record->code - claim->first > claim->width || claim->decoder == served ||
                *has_failed)
                continue;
            served = claim->decoder; /* whose claims may overlap */
            pulse->plugin = served->plugin;
            served->plugin->decode(&claim->decoder->host, record);
        }
    }
    count_product(session);
    pulse->plugin = reader;
    session->current = NULL;
}

__attribute__((always_inline)) static inline void deliver(void *session,
                                                          const struct dc_record *record)
{
    deliver_all(session, record, 1);
}

static inline bool is_whole(const struct dc_record *record)
{
    return record->size >= FIRST_RECORD_SIZE && record->length <= DC_MAX_PAYLOAD;
}

static inline bool may_dispatch(struct dc_host *host, const struct dc_record *record)
{
    bool is_right = instance_of(host)->plugin->read && is_whole(record);
    if (!is_right)
        fail(host, "only a reader may dispatch, with the record's size set, up to DC_MAX_PAYLOAD");
    return is_right;
}

__attribute__((always_inline)) static inline void take_record(struct dc_session *session,
                                                              struct dc_record *record)
{
    session->records++;
    if (dc_clock_lets_pass(&session->clock, &session->clock.hands, record))
        deliver(session, record);
    else
        dc_clock_take(&session->clock, record);
}

static void dispatch(struct dc_host *host, const struct dc_record *given)
{
    if (!may_dispatch(host, given))
        return;
    /* Field by field: a wide load of what the reader has just stored would stall. */
    const volatile struct dc_record *fields = given;
    take_record(session_of(host),
                &(struct dc_record){sizeof *given, fields->code, fields->source, fields->offset,
                                    fields->payload, fields->length, fields->utc_us,
                                    fields->time_ns, fields->suspect});
}

static void dispatch_all(struct dc_host *host, struct dc_record *records, size_t count)
{
    /* Records grow from version to version, and then those of this reader may be shorter. */
    _Static_assert(sizeof *records - FIRST_RECORD_SIZE < sizeof(void *), "step by records->size");
    struct dc_session *session = session_of(host);
    /* The clock goes ahead, in a copy that can stay in registers. */
    struct dc_clock_hands hands = session->clock.hands;
    size_t timed = 0;
    while (timed < count && is_whole(&records[timed]) &&
           dc_clock_lets_pass(&session->clock, &hands, &records[timed]))
        timed++;
    session->clock.hands = hands;
    session->records += timed;
    if (timed && may_dispatch(host, records))
        deliver_all(session, records, timed);
    for (size_t index = timed; index < count && may_dispatch(host, &records[index]); index++)
        take_record(session, &records[index]);
}

static void claim(struct dc_host *host, uint32_t first, uint32_t last)
{
    struct dc_session *session = session_of(host);
    if (!instance_of(host)->plugin->decode) {
        fail(host, "only a decoder may claim records");
        return;
    }
    session->has_claimed = true;
    if (first > last)
        return;
    struct dc_claim *claims = dc_grow(error_of(host), session->claims, &session->claim_capacity,
                                      session->claim_count + 1, sizeof *claims);
    if (!claims)
        return;
    session->claims = claims;
    claims[session->claim_count++] = (struct dc_claim){first, last - first, instance_of(host)};
}

static struct dc_table *declare(struct dc_host *host, const struct dc_schema *schema)
{
    struct dc_error *error = error_of(host);
    if (error->failed)
        return NULL;
    struct dc_table *table = dc_model_declare(session_of(host)->model, schema);
    if (!table)
        dc_blame(error, "plugin %s", instance_of(host)->plugin->name);
    return table;
}

static bool emit(struct dc_host *host, struct dc_table *table, const struct dc_cell *row)
{
    count_product(session_of(host));
    return dc_model_emit(session_of(host)->model, table, row);
}

static bool wanted(struct dc_host *host, const struct dc_table *table)
{
    return !error_of(host)->failed && table && table->wanted;
}

static bool needs_cells(struct dc_host *host, const struct dc_table *table)
{
    return wanted(host, table) &&
           (table->has_reader || !dc_is_all_time(session_of(host)->model->window));
}

static void count_rows(struct dc_host *host, struct dc_table *table, uint64_t count)
{
    if (count && needs_cells(host, table))
        fail(host, "rows may only be counted where needs_cells is false");
    else if (table)
        table->rows += count;
}

static void report(struct dc_host *host, const struct dc_problem *problem, uint64_t at,
                   uint64_t count, uint64_t bytes)
{
    dc_problems_add(&session_of(host)->model->problems, error_of(host), problem, at, count, bytes);
}

static struct dc_cell option(struct dc_host *host, const char *name)
{
    return dc_settings_value(error_of(host), session_of(host)->job->settings,
                             instance_of(host)->plugin, name);
}

static struct dc_cell user_name(struct dc_host *host, uint32_t id)
{
    const struct dc_names *names = session_of(host)->job->names;
    return dc_text(names ? dc_names_find(names, id) : NULL);
}

static struct dc_spool *spool_open(struct dc_host *host)
{
    return dc_spool_count_steps(dc_spool_open(error_of(host), DC_SPOOL_MEMORY),
                                &session_of(host)->pulse->steps);
}

static void read_sheet(struct dc_host *host, const struct dc_sheet *sheet)
{
    dc_sheet_read(error_of(host), sheet, session_of(host)->job->encoding);
}

void dc_session_open(struct dc_session *session, const struct dc_job *job, struct dc_input *input,
                     struct dc_model *model)
{
    *session = (struct dc_session){.job = job, .model = model, .input = input};
    session->pulse = job->pulse ? job->pulse : &session->unwatched;
    dc_clock_init(&session->clock, model, deliver, session);
}

void dc_session_close(struct dc_session *session)
{
    free(session->claims);
}

void dc_instance_open(struct dc_instance *instance, struct dc_session *session,
                      const struct dc_plugin *plugin)
{
    instance->plugin = plugin;
    instance->session = session;
    instance->host = (struct dc_host){
        .size = sizeof(struct dc_host),
        .state = dc_allocate(&session->model->error, plugin->state_size),
        .window_start_ns = session->model->window.first,
        .window_end_ns = session->model->window.last,
        .peek = peek,
        .consume = consume,
        .offset = offset,
        .dispatch = dispatch,
        .claim = claim,
        .declare = declare,
        .emit = emit,
        .wanted = wanted,
        .report = report,
        .fail = fail,
        .option = option,
        .user_name = user_name,
        .spool_open = spool_open,
        .spool_append = dc_spool_append,
        .spool_replay = dc_spool_replay,
        .spool_next = dc_spool_next,
        .spool_close = dc_spool_close,
        .read_sheet = read_sheet,
        .dispatch_all = dispatch_all,
        .needs_cells = needs_cells,
        .count_rows = count_rows,
    };
}

static void call(struct dc_instance *instance, void (*step)(struct dc_host *))
{
    volatile struct dc_pulse *pulse = instance->session->pulse;
    pulse->offset = instance->session->input->offset;
    pulse->steps++;
    pulse->plugin = instance->plugin;
    step(&instance->host);
    pulse->plugin = NULL;
}

void dc_instance_run(struct dc_instance *instance, void (*step)(struct dc_host *))
{
    if (step && !instance->session->model->error.failed)
        call(instance, step);
}

void dc_instance_close(struct dc_instance *instance)
{
    if (instance->host.state && instance->plugin->release)
        call(instance, instance->plugin->release);
    free(instance->host.state);
}
