#include "tracks.h"

#include "json.h"
#include "lanes.h"
#include "row.h"
#include "spool.h"

#include <stdlib.h>

enum { MOST_TRACKS = 1 << 17, MOST_TEXT_BYTES = 1024 };

/* In the spool, its label, status and figures follow it. */
struct stored_span {
    bool has_start, has_end;
    uint32_t label_length, status_length;
};

void dc_tracks_open(struct dc_tracks *tracks, struct dc_error *error, struct dc_host *host)
{
    *tracks = (struct dc_tracks){
        .error = error,
        .axis = host->rows->axis,
        .spool = host->spool_open(host),
        .time_origin = dc_sortable(DC_TIME, 0),
        .lanes = dc_lanes_open(error),
        .item = dc_allocate(error, DC_MAX_ITEM),
    };
    dc_grouping_open(&tracks->grouping, error, MOST_TRACKS);
}

void dc_tracks_add(struct dc_tracks *tracks, const struct dc_table *table,
                   const struct dc_cell *row, bool with_figures)
{
    struct dc_span span;
    dc_span_read(&span, table, row, tracks->axis);
    if (tracks->error->failed || (!span.start.present && !span.end.present))
        return;
    const struct dc_track *track = dc_grouping_add(&tracks->grouping, &span);
    if (!track) {
        dc_fail(tracks->error, "its spans lie in more than the limit of %d tracks", MOST_TRACKS);
        return;
    }
    struct dc_stretch at = dc_stretch_of(&span);
    if (span.axis == DC_TIME && at.start < tracks->time_origin)
        tracks->time_origin = at.start;

    struct dc_cell label = dc_text_within(span.label, MOST_TEXT_BYTES);
    struct dc_cell status = dc_text_within(span.status, MOST_TEXT_BYTES);
    const struct stored_span stored = {span.start.present, span.end.present, label.length,
                                       status.length};
    char *out = mempcpy(tracks->item, &stored, sizeof stored);
    out = mempcpy(mempcpy(out, label.as.text, label.length), status.as.text, status.length);
    if (with_figures)
        out = dc_put_json_figures(out, table, row);
    const struct dc_key key = {
        {track->number, stored.has_start ? at.start : 0, stored.has_end ? ~at.end : 0}};
    dc_spool_append(tracks->spool, &key, tracks->item, (size_t)(out - tracks->item));
    tracks->span_count++;
}

static uint64_t origin_of(const struct dc_tracks *tracks, const struct dc_track *track)
{
    return track->axis == DC_TIME ? tracks->time_origin : track->first;
}

struct dc_stretch dc_track_range(const struct dc_tracks *tracks, const struct dc_track *track)
{
    uint64_t origin = origin_of(tracks, track);
    return (struct dc_stretch){track->first - origin, track->last - origin};
}

bool dc_tracks_next(struct dc_tracks *tracks, struct dc_placed_span *span)
{
    if (!tracks->current_track)
        dc_spool_replay(tracks->spool);
    struct dc_item item;
    if (!dc_spool_next(tracks->spool, &item))
        return false;
    const struct stored_span *stored = item.data;
    const char *texts = (const char *)(stored + 1);
    size_t text_length = stored->label_length + stored->status_length;
    const struct dc_track *track = dc_track_at(&tracks->grouping, item.key.word[0]);
    uint64_t origin = origin_of(tracks, track);
    *span = (struct dc_placed_span){
        .track = track,
        .starts_track = track != tracks->current_track,
        .at.start = (stored->has_start ? item.key.word[1] : track->first) - origin,
        .at.end = (stored->has_end ? ~item.key.word[2] : track->last) - origin,
        .label = dc_data(texts, stored->label_length),
        .status = dc_data(texts + stored->label_length, stored->status_length),
        .figures = dc_data(texts + text_length, item.length - sizeof *stored - text_length),
    };
    if (span->starts_track)
        dc_lanes_reset(tracks->lanes);
    tracks->current_track = track;
    size_t lane_count = dc_lanes_count(tracks->lanes);
    span->lane = dc_lanes_place(tracks->lanes, span->at.start, span->at.end);
    span->starts_lane = span->lane == lane_count;
    return true;
}

void dc_tracks_close(struct dc_tracks *tracks)
{
    dc_grouping_close(&tracks->grouping);
    dc_spool_close(tracks->spool);
    dc_lanes_close(tracks->lanes);
    free(tracks->item);
}
