/* An analysis or an exporter at work: the host's side of rows.h. Each is a stage of its own. */
#ifndef DC_ROW_PLUGIN_H
#define DC_ROW_PLUGIN_H

#include "instance.h"

struct dc_row_plugin {
    struct dc_instance instance; /* first, so that a plugin's host pointer leads back here */
    struct dc_model *source;     /* whose rows it takes */
    struct dc_error error;
    struct dc_stage stage;
    struct dc_sink sink;
    struct dc_connection connection;
    struct dc_sink_queue queue; /* of an exporter */
    struct dc_row_host row_host;
    struct dc_overview overview;
    struct dc_created_file *files;
    char *spelling;
    size_t spelling_capacity;
};

/* Starts the plugin, whose own tables go into `model`. It must be zeroed but for its source,
 * and stay where it is. */
void dc_row_plugin_open(struct dc_row_plugin *self, const struct dc_plugin *plugin,
                        const struct dc_job *job, struct dc_model *model,
                        const struct dc_clock_list *readers_clocks);
/* True if `self` takes a table that `other` declared. */
bool dc_row_plugin_depends_on(const struct dc_row_plugin *self, const struct dc_row_plugin *other);
/* For an analysis. An exporter is finished through its queue. */
void dc_row_plugin_finish(struct dc_row_plugin *self);
void dc_row_plugin_close(struct dc_row_plugin *self);

#endif
