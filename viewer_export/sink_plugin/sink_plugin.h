/* Makes an exporter plugin of a sink. The plugin defines dc_open_export and then says
 *
 *     DC_SINK_PLUGIN(.name = "mine", .description = "mine.txt, for my viewer");
 */
#ifndef DC_SINK_PLUGIN_H
#define DC_SINK_PLUGIN_H

#include "sink.h"

/* Returns NULL on failure. */
struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host);

struct dc_sink_plugin {
    struct dc_error error;
    struct dc_sink *sink;
};

void dc_sink_plugin_start(struct dc_host *host);
bool dc_sink_plugin_open_table(struct dc_host *host, const struct dc_table *table);
void dc_sink_plugin_take_batch(struct dc_host *host, const struct dc_row_batch *batch);
/* A plugin whose sink has `encode_batch` names this as its own. */
void dc_sink_plugin_encode_batch(struct dc_host *host, const struct dc_row_batch *batch);
void dc_sink_plugin_finish(struct dc_host *host);
void dc_sink_plugin_release(struct dc_host *host);

#define DC_SINK_PLUGIN(...)                                                                        \
    DC_PLUGIN(.kind = DC_EXPORTER, .version = DC_VERSION, .is_reusable = true,                     \
              .state_size = sizeof(struct dc_sink_plugin), .start = dc_sink_plugin_start,          \
              .open_table = dc_sink_plugin_open_table, .take_batch = dc_sink_plugin_take_batch,    \
              .finish = dc_sink_plugin_finish, .release = dc_sink_plugin_release, __VA_ARGS__)

#endif
