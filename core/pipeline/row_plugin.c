#include "row_plugin.h"

#include "heartbeat.h"
#include "host.h"
#include "number.h"
#include "path.h"
#include "shared_library.h"

#include <errno.h>
#include <stdlib.h>

struct dc_created_file {
    FILE *stream;
    struct dc_created_file *next;
    char name[];
};

static struct dc_row_plugin *of_sink(struct dc_sink *sink)
{
    return (struct dc_row_plugin *)((char *)sink - offsetof(struct dc_row_plugin, sink));
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct dc_instance *instance = &of_sink(sink)->instance;
    struct dc_visit visit = dc_instance_enter(instance);
    bool takes = instance->plugin->open_table(&instance->host, table);
    dc_heartbeat_leave(visit);
    return takes;
}

static void take_rows(void *context, const struct dc_row *rows, size_t count)
{
    struct dc_instance *instance = context;
    instance->plugin->take_rows(&instance->host, rows, count);
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct dc_instance *instance = &of_sink(sink)->instance;
    struct dc_visit visit = dc_instance_enter(instance);
    if (instance->plugin->take_batch)
        instance->plugin->take_batch(&instance->host, batch);
    else
        dc_give_as_rows(batch, instance->stage->error, take_rows, instance);
    dc_heartbeat_leave(visit);
}

static void encode_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct dc_instance *instance = &of_sink(sink)->instance;
    instance->plugin->encode_batch(&instance->host, batch);
}

static const char *spell(struct dc_host *host, const struct dc_row *row, size_t index)
{
    struct dc_row_plugin *self = (struct dc_row_plugin *)host;
    if (index >= row->table->column_count || !row->cells[index].present)
        return "";
    const struct dc_column *column = row->table->columns[index];
    const struct dc_cell *cell = &row->cells[index];
    bool is_data = column->type == DC_TEXT || column->type == DC_BYTES;
    char *out = dc_grow(&self->error, self->spelling, &self->spelling_capacity,
                        (is_data ? 2 * (size_t)cell->length : DC_NUMBER_BYTES) + 1, 1);
    if (!out)
        return "";
    self->spelling = out;
    if (column->type == DC_TEXT)
        out = mempcpy(out, cell->as.text, cell->length);
    else if (column->type == DC_BYTES)
        out = dc_put_hex(out, cell->as.text, cell->length);
    else
        out = dc_put_number(out, column, cell);
    *out = '\0';
    return self->spelling;
}

static FILE *create(struct dc_host *host, const char *name)
{
    struct dc_row_plugin *self = (struct dc_row_plugin *)host;
    if (!self->row_host.folder || !name[0] || name[0] == '.' || strchr(name, '/'))
        dc_instance_fail(host, "only an exporter may create a file, with no / or leading dot");
    if (!dc_shared_library_shares_streams(self->instance.plugin->name))
        dc_instance_fail(host, "it has another C runtime than diagconv, so it cannot use `create`: "
                               "it must open its files in `folder` by itself");
    size_t size = strlen(name) + 1;
    struct dc_created_file *file =
        self->error.failed ? NULL : dc_allocate(&self->error, sizeof *file + size);
    if (!file)
        return NULL;
    file->stream = fopen(dc_path("%s/%s", self->row_host.folder, name).text, "wxe");
    if (!file->stream)
        dc_fail(&self->error, "cannot write %s: %s", name, strerror(errno));
    memcpy(file->name, name, size);
    file->next = self->files;
    self->files = file;
    return file->stream;
}

static void close_files(struct dc_row_plugin *self)
{
    for (struct dc_created_file *file; (file = self->files);) {
        errno = EIO; /* stands if the failure was earlier */
        bool has_failed = file->stream && ferror(file->stream);
        if ((file->stream && fclose(file->stream) != 0) || has_failed)
            dc_fail(&self->error, "cannot write %s: %s", file->name, strerror(errno));
        self->files = file->next;
        free(file);
    }
}

static void finish_exporter(struct dc_sink_queue *queue)
{
    struct dc_row_plugin *self =
        (struct dc_row_plugin *)((char *)queue - offsetof(struct dc_row_plugin, queue));
    self->overview = dc_model_overview(self->source);
    dc_instance_run(&self->instance, self->instance.plugin->finish);
    close_files(self);
}

void dc_row_plugin_open(struct dc_row_plugin *self, const struct dc_plugin *plugin,
                        const struct dc_job *job, struct dc_model *model,
                        const struct dc_clock_list *readers_clocks)
{
    bool is_analysis = plugin->kind == DC_ANALYSIS;
    dc_model_open_stage(model, &self->stage, &self->error);
    dc_stage_claim_heartbeat(&self->stage);
    dc_sink_queue_open(&self->queue, &model->delivery, &self->stage, finish_exporter);
    self->instance = (struct dc_instance){.plugin = plugin,
                                          .job = job,
                                          .model = model,
                                          .stage = &self->stage,
                                          .readers_clocks = readers_clocks};
    self->sink =
        (struct dc_sink){open_table, .take_batch = take_batch,
                         .encode_batch = plugin->encode_batch ? encode_batch : NULL,
                         .takes_internal_tables = is_analysis || plugin->takes_internal_tables};
    self->connection =
        (struct dc_connection){&self->sink, &self->stage, is_analysis ? NULL : &self->queue};
    self->overview = dc_model_overview(self->source);
    self->row_host = (struct dc_row_host){
        .size = sizeof self->row_host,
        .overview = &self->overview,
        .spell = spell,
        .folder = is_analysis ? NULL : model->output_folder,
        .axis = job->axis,
        .create = create,
        .progress = &(self->stage.heartbeat ? self->stage.heartbeat : dc_heartbeat)->steps,
        .index_link = model->index_link,
    };
    dc_host_open(&self->instance);
    self->row_host.advise = self->instance.host.advise;
    self->instance.host.rows = &self->row_host;
    dc_instance_start(&self->instance);
    dc_model_connect(self->source, &self->connection);
}

bool dc_row_plugin_depends_on(const struct dc_row_plugin *self, const struct dc_row_plugin *other)
{
    const struct dc_model *model = self->source;
    for (size_t index = 0; index < DC_MAX_TABLES; index++) {
        const struct dc_table *table = index < DC_MAX_EXPORTED_TABLES
                                           ? model->tables[index]
                                           : model->internal_tables[index - DC_MAX_EXPORTED_TABLES];
        if (self->connection.takes[index] && dc_declared(table)->declarer == &other->stage)
            return true;
    }
    return false;
}

void dc_row_plugin_finish(struct dc_row_plugin *self)
{
    self->connection.is_finished = true;
    self->overview = dc_model_overview(self->source);
    dc_instance_run(&self->instance, self->instance.plugin->finish);
    dc_stage_settle(&self->stage);
    close_files(self);
}

void dc_row_plugin_close(struct dc_row_plugin *self)
{
    dc_model_disconnect(self->source, &self->connection);
    dc_instance_close(&self->instance);
    close_files(self);
    free(self->spelling);
    dc_stage_free(&self->stage);
}
