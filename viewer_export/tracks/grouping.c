#include "grouping.h"

enum { MOST_KEY_BYTES = 16 << 20 };
enum { INPUT_PART, GROUP_PART, LANE_PART, LANE_NAME_PART, TABLE_PART, AXIS_PART, PARTS };

void dc_grouping_open(struct dc_grouping *grouping, struct dc_error *error, size_t most_tracks)
{
    grouping->tracks =
        (struct dc_registry){error, sizeof(struct dc_track), most_tracks, MOST_KEY_BYTES};
}

static struct dc_track new_track(const struct dc_registry *tracks, size_t number,
                                 const struct dc_span *span)
{
    return (struct dc_track){
        .number = number,
        .table = span->table,
        .input = dc_registry_part(tracks, number, INPUT_PART),
        .group = dc_registry_part(tracks, number, GROUP_PART),
        .lane = dc_registry_part(tracks, number, LANE_PART),
        .lane_name = dc_registry_part(tracks, number, LANE_NAME_PART),
        .axis = span->axis,
        .first = UINT64_MAX,
    };
}

struct dc_track *dc_grouping_add(struct dc_grouping *grouping, const struct dc_span *span)
{
    if (!span->start.present && !span->end.present)
        return NULL;
    bool is_flow = dc_has_flows(span->table);
    const struct dc_cell key[PARTS] = {
        [INPUT_PART] = span->input,
        [GROUP_PART] = span->group,
        [LANE_PART] = is_flow ? dc_text(NULL) : span->lane,
        [LANE_NAME_PART] = is_flow ? dc_text(NULL) : span->lane_name,
        [TABLE_PART] = dc_text(span->table->name),
        [AXIS_PART] = dc_text(dc_axis_name(span->axis)),
    };
    size_t number = dc_register(&grouping->tracks, key, PARTS);
    if (number == DC_NOT_REGISTERED)
        return NULL;
    struct dc_track *track = dc_track_at(grouping, number);
    if (!track->table)
        *track = new_track(&grouping->tracks, number, span);
    dc_track_cover(track, dc_stretch_of(span));
    return track;
}

static struct dc_cell cell_of(const char *text)
{
    return dc_text(*text ? text : NULL);
}

void dc_track_titles(struct dc_titles *titles, const struct dc_track *track)
{
    const struct dc_span span = {track->table, cell_of(track->input), cell_of(track->group),
                                 cell_of(track->lane), cell_of(track->lane_name)};
    dc_span_titles(titles, &span);
}

void dc_grouping_close(struct dc_grouping *grouping)
{
    dc_registry_free(&grouping->tracks);
}
