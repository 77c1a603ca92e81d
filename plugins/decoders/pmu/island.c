#include "island.h"

#include "sample_columns.h"

static const struct dc_column raw_columns[] = {DC_SAMPLE_COLUMNS, DC_COUNTER_COLUMNS,
                                               DC_STATUS_COLUMN, DC_SAMPLE_OFFSET_COLUMN};

static void end_stay(struct island *island, struct dc_host *host)
{
    if (!island->stay.samples)
        return;
    island->stays = island->stays ? island->stays : host->spool_open(host);
    host->spool_append(island->stays, &(struct dc_key){{0}}, &island->stay, sizeof island->stay);
    island->stay.samples = 0;
}

void island_add(struct island *island, struct dc_host *host, const struct dc_pmu_sample *sample)
{
    if (!dc_is_in_island(sample) || !sample->follows_on)
        end_stay(island, host);
    if (sample->status == DC_SAMPLE_OK && dc_is_in_island(sample))
        dc_episode_extend(&island->stay, &sample->place);
}

void island_open_tables(struct island *island, struct dc_host *host,
                        const struct dc_capture *capture, const struct dc_meter *meter,
                        const bool *variables)
{
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "raw_island_samples", DC_SAMPLES, raw_columns,
        .description = "The counts of one sampling period of island mode, as they were recorded.");
    island->raw_table = host->declare(host, &schema);
    dc_metric_table_declare(&island->metric_table, host, "island_samples",
                            "The metrics of the core in one sampling period of island mode.", meter,
                            variables);
    struct dc_activity activity;
    dc_activity_open(&activity, host, NULL, !capture->lacks_packets, true);
    end_stay(island, host);
    host->spool_replay(island->stays);
    for (struct dc_item item; host->spool_next(island->stays, &item);) {
        struct dc_episode stay = *(const struct dc_episode *)item.data;
        dc_episode_end(&stay, &activity, "island", dc_text(NULL), dc_text("island mode"));
    }
}

void island_emit(const struct island *island, struct dc_host *host,
                 const struct dc_samples *samples)
{
    const struct dc_row_set rows = dc_samples_with(samples, DC_IS_SHORT_FORM);
    struct dc_array arrays[DC_COUNT(raw_columns)];
    struct dc_array *end = mempcpy(arrays, samples->arrays, DC_FIRST_CLOCK_FIELD * sizeof *arrays);
    *end++ = samples->arrays[DC_STATUS_FIELD];
    *end = samples->arrays[DC_OFFSET_FIELD];
    dc_emit_block(host, island->raw_table, arrays, rows);
    dc_metric_table_emit(&island->metric_table, host, samples, rows);
}
