#include "sink_plugin.h"

static void pass_failure_on(struct dc_host *host)
{
    const struct dc_sink_plugin *self = host->state;
    if (self->error.failed)
        host->fail(host, self->error.cause);
}

void dc_sink_plugin_start(struct dc_host *host)
{
    struct dc_sink_plugin *self = host->state;
    self->sink = dc_open_export(&self->error, host);
    pass_failure_on(host);
}

bool dc_sink_plugin_open_table(struct dc_host *host, const struct dc_table *table)
{
    const struct dc_sink_plugin *self = host->state;
    bool takes = self->sink->open_table(self->sink, table);
    pass_failure_on(host);
    return takes;
}

void dc_sink_plugin_take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    const struct dc_sink_plugin *self = host->state;
    dc_sink_take(self->sink, &self->error, batch);
    pass_failure_on(host);
}

void dc_sink_plugin_encode_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    struct dc_sink *sink = ((const struct dc_sink_plugin *)host->state)->sink;
    sink->encode_batch(sink, batch);
}

void dc_sink_plugin_finish(struct dc_host *host)
{
    const struct dc_sink_plugin *self = host->state;
    if (self->sink->finish)
        self->sink->finish(self->sink, host->rows->overview);
    pass_failure_on(host);
}

void dc_sink_plugin_release(struct dc_host *host)
{
    dc_sink_free(((struct dc_sink_plugin *)host->state)->sink);
}
