#include "session.h"

#include "allocator.h"
#include "heartbeat.h"
#include "host.h"

#include <stdlib.h>

enum { LONG_LOG_BYTES = 64 << 20 };

static const struct dc_problem unread_bytes = {"unread_bytes", "the reader stopped before the end"};

struct dc_session *dc_session_open(const struct dc_job *job, struct dc_input *input,
                                   struct dc_model *model)
{
    struct dc_session *session = dc_allocate(&model->error, sizeof *session);
    if (!session)
        return NULL;
    session->job = job;
    model->keeps_identities = job->wants_identities;
    session->model = session->analyses_model = model;
    dc_decoding_open(&session->decoding, model);
    dc_reading_open(&session->reading, model, input, &session->decoding);
    size_t most = (job->plugins ? job->plugins->count : 0) + job->exporter_count + 1;
    session->instances = dc_allocate(&session->reading.error, most * sizeof *session->instances);
    session->row_plugins = dc_allocate(&session->reading.error, most * sizeof(void *));
    return session;
}

/* Learns of a stage's failure. Returns whether all is still well. */
static bool check(struct dc_session *session, const struct dc_stage *stage)
{
    return dc_pass_on(&session->reading.error, stage->error);
}

static void add_row_plugin(struct dc_session *session, const struct dc_plugin *plugin)
{
    struct dc_row_plugin *added = dc_allocate(&session->reading.error, sizeof *added);
    if (!added)
        return;
    session->row_plugins[session->row_plugin_count++] = added;
    added->source = session->model;
    struct dc_model *model = plugin->kind == DC_ANALYSIS ? session->analyses_model : session->model;
    dc_row_plugin_open(added, plugin, session->job, model, &session->reading.leaders);
    check(session, &added->stage);
}

void dc_session_add(struct dc_session *session, const struct dc_plugin *plugin)
{
    struct dc_reading *reading = &session->reading;
    if (reading->error.failed)
        return;
    if (plugin->open_table) {
        add_row_plugin(session, plugin);
        return;
    }
    bool is_reader = plugin->kind == DC_READER;
    struct dc_instance *instance = &session->instances[session->instance_count++];
    *instance = (struct dc_instance){
        .plugin = plugin,
        .job = session->job,
        .model = session->model,
        .stage = is_reader ? &reading->stage : &session->decoding.stage,
        .reading = reading,
        .decoding = &session->decoding,
        .offset = is_reader ? &reading->input->offset : NULL,
        .readers_clocks = is_reader ? NULL : &reading->leaders,
    };
    dc_reading_settle(reading);
    dc_heartbeat->offset = reading->input->offset;
    dc_host_open(instance);
    dc_instance_start(instance);
    check(session, instance->stage);
}

void dc_session_add_exporters(struct dc_session *session)
{
    const struct dc_job *job = session->job;
    for (size_t index = 0; session->model->output_folder && index < job->exporter_count; index++)
        dc_session_add(session, job->exporters[index]);
}

bool dc_session_is_well(const struct dc_session *session)
{
    return !session->reading.error.failed && !session->model->error.failed;
}

/* Each stage has met its problems in the order of the input. */
static void collect_problems(struct dc_session *session)
{
    struct dc_error *error = &session->reading.error;
    size_t count = 0;
    struct dc_problems **lists =
        dc_allocate(error, (session->row_plugin_count + 2) * sizeof(void *));
    if (!lists)
        return;
    lists[count++] = &session->reading.stage.problems;
    lists[count++] = &session->decoding.stage.problems;
    for (size_t index = 0; index < session->row_plugin_count; index++)
        lists[count++] = &session->row_plugins[index]->stage.problems;
    dc_problems_merge(&session->model->problems, error, lists, count);
    free(lists);
}

static void finish_input(struct dc_session *session)
{
    struct dc_error *error = &session->reading.error;
    struct dc_input *input = session->reading.input;
    struct dc_model *model = session->model;
    uint64_t stop = input->offset;
    if (!error->failed)
        dc_input_consume_all(input);
    dc_pass_on(error, &input->error);
    dc_heartbeat->offset = model->input_bytes = input->offset;
    model->utc_us = session->reading.utc_us;
    model->time_ns = session->reading.time_ns;
    dc_problems_add(&model->problems, error, &unread_bytes, stop, input->offset > stop,
                    input->offset - stop);
    const struct dc_problem damaged_container = {"damaged_container", input->damage.cause};
    dc_problems_add(&model->problems, error, &damaged_container, input->offset,
                    input->damage.failed, 0);
}

void dc_session_read(struct dc_session *session)
{
    struct dc_instance *reader = session->instances;
    if (session->instance_count) {
        dc_instance_run(reader, reader->plugin->read);
        dc_instance_run(reader, reader->plugin->finish); /* in which it may still dispatch */
    }
    dc_reading_finish(&session->reading);
    if (check(session, &session->decoding.stage))
        dc_stage_settle(&session->decoding.stage);
    dc_reading_settle(&session->reading);
    check(session, &session->decoding.stage);
    collect_problems(session);
    finish_input(session);
}

static void finish_decoders(struct dc_session *session)
{
    struct dc_stage *stage = &session->decoding.stage;
    for (size_t index = 0; index < session->instance_count && check(session, stage); index++) {
        struct dc_instance *instance = &session->instances[index];
        if (instance->plugin->kind == DC_DECODER)
            dc_instance_run(instance, instance->plugin->finish);
    }
    check(session, stage);
    dc_stage_settle(stage);
    dc_model_absorb(session->model, stage);
    check(session, stage);
}

static bool is_open_analysis(const struct dc_row_plugin *plugin)
{
    return dc_is_analysis(&plugin->connection) && !plugin->connection.is_finished;
}

static bool awaits_rows(const struct dc_session *session, const struct dc_row_plugin *analysis)
{
    for (size_t index = 0; index < session->row_plugin_count; index++) {
        const struct dc_row_plugin *other = session->row_plugins[index];
        if (is_open_analysis(other) && dc_row_plugin_depends_on(analysis, other))
            return true;
    }
    return false;
}

/* One that has all its rows. If all wait for each other, any will do to show the circle. */
static struct dc_row_plugin *next_analysis(const struct dc_session *session)
{
    struct dc_row_plugin *waiting = NULL;
    for (size_t index = 0; index < session->row_plugin_count; index++) {
        struct dc_row_plugin *plugin = session->row_plugins[index];
        if (is_open_analysis(plugin) && !awaits_rows(session, plugin))
            return plugin;
        waiting = is_open_analysis(plugin) ? plugin : waiting;
    }
    return waiting;
}

void dc_session_complete(struct dc_session *session)
{
    struct dc_reading *reading = &session->reading;
    finish_decoders(session);
    /* On a long log, the analyses and exporters need most memory as they finish. */
    dc_reading_free_buffers(reading);
    if (reading->input->offset > LONG_LOG_BYTES)
        dc_return_free_pages();
    for (struct dc_row_plugin *next; !reading->error.failed && (next = next_analysis(session));) {
        next->stage.most_products = reading->stage.most_products;
        dc_row_plugin_finish(next);
        dc_reading_settle(reading);
        dc_model_absorb(session->analyses_model, &next->stage);
        check(session, &next->stage);
    }
    dc_model_absorb(session->model, &reading->stage); /* last, as others follow its clocks */
    dc_pass_on(&session->model->error, &reading->error);
}

void dc_session_export(struct dc_session *session)
{
    struct dc_model *model = session->model;
    if (model->error.failed)
        return;
    for (size_t index = 0; index < session->row_plugin_count; index++) {
        struct dc_sink_queue *queue = session->row_plugins[index]->connection.queue;
        if (queue)
            dc_sink_queue_finish(queue);
    }
    dc_delivery_settle(&model->delivery, &model->error);
    for (size_t index = 0; index < session->row_plugin_count; index++) {
        if (session->row_plugins[index]->connection.queue)
            dc_model_absorb(model, &session->row_plugins[index]->stage);
    }
}

void dc_session_close(struct dc_session *session)
{
    if (!session)
        return;
    dc_reading_settle(&session->reading);
    dc_pass_on(&session->model->error, &session->reading.error);
    for (size_t index = 0; index < session->instance_count; index++)
        dc_instance_close(&session->instances[index]);
    for (size_t index = 0; index < session->row_plugin_count; index++) {
        dc_row_plugin_close(session->row_plugins[index]);
        free(session->row_plugins[index]);
    }
    dc_decoding_close(&session->decoding);
    dc_reading_close(&session->reading);
    free(session->instances);
    free(session->row_plugins);
    free(session);
}
