/* Sorts spans into tracks. The chart, the traces and the report all group their spans with this.
 *
 * A track holds the spans of one table, input, group and lane that lie on one axis, such as those
 * of thread 64 in run 1 on the packets axis. Flows belong to no lane, since they lead from one to
 * another, so those of a group share one track that has no lane. */
#ifndef DC_GROUPING_H
#define DC_GROUPING_H

#include "registry.h"
#include "span.h"

struct dc_track {
    size_t number; /* in the order of first appearance */
    const struct dc_table *table;
    const char *input, *group, *lane, *lane_name; /* "" where there is none */
    enum dc_axis axis;
    uint64_t first, last; /* of its spans so far, as dc_sortable has them */
};

struct dc_grouping {
    struct dc_registry tracks; /* its `most_keys` may be changed between spans */
};

void dc_grouping_open(struct dc_grouping *grouping, struct dc_error *error, size_t most_tracks);
/* Returns the span's track, which stays where it is. Returns NULL if the span has no position, or
 * if its track is new and there is no room. */
struct dc_track *dc_grouping_add(struct dc_grouping *grouping, const struct dc_span *span);
void dc_grouping_close(struct dc_grouping *grouping);

static inline size_t dc_track_count(const struct dc_grouping *grouping)
{
    return grouping->tracks.count;
}

static inline struct dc_track *dc_track_at(const struct dc_grouping *grouping, size_t number)
{
    return dc_registry_value(&grouping->tracks, number);
}

void dc_track_titles(struct dc_titles *titles, const struct dc_track *track);

/* What a span covers for certain, as dc_sortable has it. With one end, that is a point. */
struct dc_stretch {
    uint64_t start, end;
};

static inline struct dc_stretch dc_stretch_of(const struct dc_span *span)
{
    uint64_t start = dc_sortable(span->axis, (span->start.present ? span->start : span->end).as.u);
    return (struct dc_stretch){start, start + (span->length.present ? span->length.as.u : 0)};
}

static inline void dc_track_cover(struct dc_track *track, struct dc_stretch stretch)
{
    track->first = stretch.start < track->first ? stretch.start : track->first;
    track->last = stretch.end > track->last ? stretch.end : track->last;
}

#endif
