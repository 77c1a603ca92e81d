/* Decodes what a sysMon capture holds of island mode, in which the core runs from its own memory:
 * the samples taken there, and each stay. */
#include "metric_table.h"
#include "sample_columns.h"

static const struct dc_problem unconfigured = {
    "island_without_setup",
    "island samples come before their configuration: their events are unknown"};

struct island {
    struct dc_capture capture;
    struct dc_catalog catalog;
    struct dc_meter meter;
    bool variables[DC_VARIABLES];
    struct dc_samples samples;
    struct dc_spool *stays; /* held back, as their axes depend on all samples */
    struct dc_episode stay;
};

static void start(struct dc_host *host)
{
    struct island *island = host->state;
    host->claim(host, 0, UINT32_MAX);
    island->samples.spool = host->spool_open(host);
    island->stays = host->spool_open(host);
}

static void end_stay(struct dc_host *host, struct island *island)
{
    if (island->stay.samples)
        host->spool_append(island->stays, &(struct dc_key){{0}}, &island->stay,
                           sizeof island->stay);
    island->stay.samples = 0;
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct island *island = host->state;
    struct dc_pmu_sample sample;
    if (!dc_capture_take(&island->capture, record, &sample))
        return;
    if (!dc_is_in_island(&sample) || !sample.follows_on)
        end_stay(host, island);
    bool is_trusted = sample.status == DC_SAMPLE_OK;
    if (is_trusted && dc_is_in_island(&sample))
        dc_episode_extend(&island->stay, &sample.place);
    if (!sample.is_short_form)
        return;
    host->report(host, &unconfigured, record->offset, !island->capture.has_island_setup, 0);
    if (is_trusted)
        dc_note_variables(island->variables, &sample);
    dc_samples_add(&island->samples, &sample);
}

static void emit_samples(struct dc_host *host, struct island *island)
{
    static const struct dc_column columns[] = {DC_SAMPLE_COLUMNS, DC_COUNTER_COLUMNS,
                                               DC_STATUS_COLUMN, DC_SAMPLE_OFFSET_COLUMN};
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "raw_island_samples", DC_SAMPLES, columns,
        .description = "The counts of one sampling period of island mode, as they were recorded.");
    struct dc_table *raw = host->declare(host, &schema);
    struct dc_metric_table metrics = {0};
    dc_metric_table_declare(&metrics, host, "island_samples",
                            "The metrics of the core in one sampling period of island mode.",
                            &island->meter, island->variables);
    struct dc_samples *samples = &island->samples;
    for (dc_samples_replay(samples); dc_samples_next(samples);) {
        struct dc_array arrays[DC_COUNT(columns)];
        memcpy(arrays, samples->arrays, sizeof arrays);
        arrays[DC_COUNT(columns) - 2] = samples->arrays[DC_STATUS_FIELD];
        arrays[DC_COUNT(columns) - 1] = samples->arrays[DC_OFFSET_FIELD];
        dc_emit_block(host, raw, arrays, dc_first_rows(samples->count));
        dc_meter_measure(&island->meter, samples);
        dc_metric_table_emit(&metrics, host, samples, dc_first_rows(samples->count));
    }
}

static void emit_stays(struct dc_host *host, struct island *island)
{
    struct dc_activity activity;
    dc_activity_open(&activity, host, NULL, !island->capture.lacks_packets, true);
    host->spool_replay(island->stays);
    for (struct dc_item item; host->spool_next(island->stays, &item);) {
        struct dc_episode stay = *(const struct dc_episode *)item.data;
        dc_episode_end(&stay, &activity, "island", dc_text(NULL), dc_text("island mode"));
    }
}

static void finish(struct dc_host *host)
{
    struct island *island = host->state;
    end_stay(host, island);
    dc_catalog_load(&island->catalog, host, &island->capture.header);
    if (dc_meter_open(&island->meter, &island->catalog, island->variables))
        emit_samples(host, island);
    emit_stays(host, island);
}

static void release(struct dc_host *host)
{
    struct island *island = host->state;
    host->spool_close(island->samples.spool);
    dc_meter_free(&island->meter);
    host->spool_close(island->stays);
    dc_catalog_free(&island->catalog);
}

static const struct dc_option options[] = {DC_METRICS_OPTION, {NULL}};

DC_PLUGIN(.name = "island", .version = DC_VERSION, .is_reusable = true,
          .description = "gives the samples of island mode, and each stay in it",
          .family = "sysmon", .options = options, .state_size = sizeof(struct island),
          .start = start, .decode = decode, .finish = finish, .release = release);
