#include "converter.h"

#include "exporters.h"
#include "pipeline.h"
#include "staging.h"

#include <stdlib.h>

enum { LONGEST_READ = 1000, CODE_COLUMN = 1, LENGTH_COLUMN = 3, OFFSET_COLUMN = 4 };

static struct dc_plugins plugins;
static struct dc_job prepared = {&plugins, .axis = DC_PACKETS};

static void unload_plugins(void)
{
    dc_job_discard_preparations(&prepared);
    dc_plugins_free(&plugins);
}

static size_t read_some(struct dc_input *input, void *out, size_t length)
{
    struct bytes *rest = input->context;
    length = length < LONGEST_READ ? length : LONGEST_READ;
    length = length < rest->length ? length : rest->length;
    memcpy(out, rest->data, length);
    rest->data += length;
    rest->length -= length;
    return length;
}

struct collector {
    struct dc_sink sink;
    struct bytes packets;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return strcmp(table->name, "log_packets") == 0;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    (void)table;
    const struct found_packet packet = {row[CODE_COLUMN].as.u, row[LENGTH_COLUMN].as.u,
                                        row[OFFSET_COLUMN].as.u};
    put(&((struct collector *)sink)->packets, &packet, sizeof packet);
}

static void leave(struct dc_sink *sink)
{
    (void)sink;
}

static uint64_t rows_in(const struct dc_model *model, const char *name)
{
    const struct dc_table *table = dc_model_find(model, name);
    return table ? table->rows : 0;
}

struct conversion convert(struct bytes input, bool exports)
{
    if (!plugins.count) {
        assert_true(dc_plugins_load_folder(&plugins, PLUGIN_FOLDER));
        assert_true(dc_job_prepare(&prepared, &(struct dc_error){0}));
        atexit(unload_plugins);
    }
    struct dc_model model;
    struct dc_staging staging = {0};
    struct collector *collector = scratch(sizeof *collector);
    *collector = (struct collector){{open_table, write_row, NULL, leave}};
    dc_model_init(&model, "input", DC_ALL_TIME);
    dc_model_add_sink(&model, &collector->sink);
    struct dc_job job = prepared;
    assert_true(dc_choose_exporters(&job, &model.error,
                                    "csv,xml,gantt,html,perfetto,paje,mspdi,pcapng,parquet"));
    if (exports) {
        assert_true(dc_staging_open_flat(&staging, &model.error, ".", ""));
        model.output_folder = staging.folder;
    }

    struct dc_input stream;
    dc_input_open(&stream, read_some, &input);
    struct conversion result = {dc_convert(&job, &stream, &model)};
    dc_input_close(&stream);
    free((void *)job.exporters);
    result.count = collector->packets.length / sizeof *result.packets;
    result.packets = (const void *)collector->packets.data;
    for (size_t index = 0; index < model.problems.count; index++)
        result.skipped_bytes += model.problems.tallies[index].bytes;
    result.samples = rows_in(&model, "samples") + rows_in(&model, "island_samples") +
                     rows_in(&model, "thread_samples");
    result.threads = rows_in(&model, "threads");
    dc_model_free(&model);
    dc_staging_close(&staging);
    return result;
}
