#include "activity.h"

#include "time_summary.h"

static const struct dc_column columns[] = {
    {"kind", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "What went on: marker, hvx, island or thread."},
    {"id", DC_UINT, .description = "The number of the marker or the thread."},
    {"name", DC_TEXT, DC_LABEL, .description = "What went on, in words."},
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When its first sample began."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "From there to the end of its last sample."},
    {"samples", DC_UINT, .description = "How many samples it covers."},
    {"start_packets", DC_UINT, DC_START, DC_PACKETS, .unit = "packets",
     .description = "The packets that the core had run before it."},
    {"packets", DC_UINT, DC_LENGTH, DC_PACKETS, .unit = "packets",
     .description = "The packets that the whole core ran during it."},
    {"start_cycles", DC_UINT, DC_START, DC_CYCLES, .unit = "cycles",
     .description = "The cycles that the core had run before it."},
    {"cycles", DC_UINT, DC_LENGTH, DC_CYCLES, .unit = "cycles",
     .description = "The cycles that the whole core ran during it."},
    {"active_s", DC_SECONDS, DC_BUSY, .unit = "s",
     .description = "How long the thread ran during it."},
};

void dc_activity_open(struct dc_activity *activity, struct dc_host *host, const char *merged_name,
                      bool has_packets, bool has_cycles)
{
    const struct dc_schema schema = DC_SCHEMA_WITH(
        "activity", DC_SPANS, columns,
        .description = "A stretch of consecutive samples in which something was going on.",
        .merged_name = merged_name);
    *activity = (struct dc_activity){host, host->declare(host, &schema), has_packets, has_cycles};
}

void dc_episode_extend(struct dc_episode *episode, const struct dc_sample_extent *sample)
{
    if (sample->start_ns == DC_NO_TIME)
        return;
    if (!episode->samples++)
        episode->place = *sample;
    episode->place.end_ns = sample->end_ns;
    episode->place.end_packets = sample->end_packets;
    episode->place.end_cycles = sample->end_cycles;
}

void dc_episode_end(struct dc_episode *episode, const struct dc_activity *activity,
                    const char *kind, struct dc_cell id, struct dc_cell label)
{
    const struct dc_sample_extent *place = &episode->place;
    if (!episode->samples)
        return;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_text(kind),
        id,
        label,
        dc_time(place->start_ns),
        dc_time(place->end_ns - place->start_ns),
        dc_uint(episode->samples),
        dc_uint_if(activity->has_packets, place->start_packets),
        dc_uint_if(activity->has_packets, place->end_packets - place->start_packets),
        dc_uint_if(activity->has_cycles, place->start_cycles),
        dc_uint_if(activity->has_cycles, place->end_cycles - place->start_cycles),
        dc_microseconds_if(episode->active_us > 0, episode->active_us),
    };
    activity->host->emit(activity->host, activity->table, row);
    *episode = (struct dc_episode){0};
}
