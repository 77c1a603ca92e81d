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

void regions_add(struct regions *regions, const struct dc_pmu_sample *sample,
                 const struct dc_meter *meter)
{
    if (!sample->follows_on)
        regions_end_all(regions);
    uint32_t markers = sample->reading.markers & ~1U;
    keep_only_markers(regions, markers);
    for (; markers; markers &= markers - 1)
        dc_episode_extend(&regions->markers[__builtin_ctz(markers)], &sample->place);
    if (regions->hvx_metric < meter->count && meter->values[regions->hvx_metric] > 0)
        dc_episode_extend(&regions->hvx, &sample->place);
    else
        end_hvx(regions);
}
