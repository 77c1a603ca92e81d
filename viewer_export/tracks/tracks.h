/* What the viewers' formats share. Spans are held back and then given track by track. Each track is
 * split into lanes in which its spans nest, since viewers drop or garble spans that only overlap.
 */
#ifndef DC_TRACKS_H
#define DC_TRACKS_H

#include "grouping.h"
#include "sink.h"

struct dc_tracks {
    struct dc_error *error;
    enum dc_axis axis;
    struct dc_grouping grouping;
    struct dc_spool *spool;
    uint64_t span_count;
    uint64_t time_origin; /* as dc_sortable has it: 0 s, or the earliest span if that is before */
    struct dc_lanes *lanes;
    const struct dc_track *current_track; /* NULL until the first dc_tracks_next */
    char *item;                           /* room to put one item of the spool together */
};

/* Time counts from `time_origin`, and a counter from the start of the track. A span with one end
 * reaches from that end to the edge of its track. */
struct dc_placed_span {
    const struct dc_track *track;
    size_t lane;
    bool starts_track, starts_lane;
    struct dc_stretch at;
    struct dc_cell label, status;
    struct dc_cell figures; /* as members of a JSON object, each after a comma */
};

void dc_tracks_open(struct dc_tracks *tracks, struct dc_error *error, struct dc_host *host);
void dc_tracks_add(struct dc_tracks *tracks, const struct dc_table *table,
                   const struct dc_cell *row, bool with_figures);
/* Call this after the last span was added. Within a track, spans come by their starts, and the
 * longer first. */
bool dc_tracks_next(struct dc_tracks *tracks, struct dc_placed_span *span);
void dc_tracks_close(struct dc_tracks *tracks);

/* From the track's start to its end, counted as for a placed span. */
struct dc_stretch dc_track_range(const struct dc_tracks *tracks, const struct dc_track *track);

#endif
