#include "regions.h"

#include <stdio.h>

void regions_open(struct regions *regions, struct dc_host *host, const struct dc_capture *capture,
                  const struct dc_meter *meter)
{
    dc_activity_open(&regions->activity, host, NULL, !capture->lacks_packets, true);
    regions->hvx_metric = dc_meter_find(meter, "hvx_mpps");
}

static void keep_only_markers(struct regions *regions, uint32_t markers)
{
    struct dc_host *host = regions->activity.host;
    for (uint32_t ended = regions->open_markers & ~markers; ended; ended &= ended - 1) {
        uint32_t marker = (uint32_t)__builtin_ctz(ended);
        char label[sizeof "marker 4294967295"];
        snprintf(label, sizeof label, "marker %u", marker);
        struct dc_cell name = host->user_name(host, marker);
        dc_episode_end(&regions->markers[marker], &regions->activity, "marker", dc_uint(marker),
                       name.present ? name : dc_text(label));
    }
    regions->open_markers = markers;
}

static void end_hvx(struct regions *regions)
{
    dc_episode_end(&regions->hvx, &regions->activity, "hvx", dc_text(NULL), dc_text("HVX active"));
}

void regions_end_all(struct regions *regions)
{
    keep_only_markers(regions, 0);
    end_hvx(regions);
}

static bool has_hvx_work(const struct regions *regions, const struct dc_meter *meter, size_t row)
{
    const size_t metric = regions->hvx_metric;
    return metric < meter->count && dc_has_row(&meter->metric_rows[metric], row) &&
           meter->values[metric][row] > 0;
}

void regions_add(struct regions *regions, const struct dc_samples *samples,
                 const struct dc_meter *meter)
{
    for (size_t row = 0; row < samples->count; row++) {
        const uint64_t traits = samples->fields[DC_TRAITS_FIELD][row];
        if (!(traits & DC_IS_TRUSTED) || traits & DC_IS_HALF)
            continue;
        struct dc_sample_extent place = dc_time_of_sample(samples, row);
        place.start_packets = regions->packets;
        place.start_cycles = regions->cycles;
        if (dc_has_row(&meter->variable_rows[DC_PACKETS_EVENT], row))
            regions->packets += (uint32_t)meter->variables[DC_PACKETS_EVENT][row];
        place.end_packets = regions->packets;
        place.end_cycles = regions->cycles += samples->fields[DC_PCYCLES_FIELD][row];

        if (!(traits & DC_FOLLOWS_ON))
            regions_end_all(regions);
        uint32_t markers = markers_of(samples, row);
        keep_only_markers(regions, markers);
        for (; markers; markers &= markers - 1)
            dc_episode_extend(&regions->markers[__builtin_ctz(markers)], &place);
        if (has_hvx_work(regions, meter, row))
            dc_episode_extend(&regions->hvx, &place);
        else if (regions->hvx.samples)
            end_hvx(regions);
    }
}
