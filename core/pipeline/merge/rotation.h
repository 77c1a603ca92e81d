/* Sorts the files of a run into logs: a rotated log gets its parts back in their order.
 *
 * 1. A file that starts with the last bytes of another (overlaps.h) continues that one.
 * 2. The files of a series (part_names.h) go by their numbers, up or down, and the seam between
 * each two neighbours is checked (seam.h). The direction with more evidence wins.
 * 3. The pieces that this leaves go by their first stamps. Each is checked once, against the
 * earlier piece that ends nearest to its start. In a ring of files, that is across the ends of
 * their series.
 *
 * For example, of log_1, log_2, log_4 and other, the second step joins log_1 and log_2 by the
 * record that is cut across them. Nothing ties log_4 to them, so it is a log of its own, with a
 * part missing before it. The third step finds that `other` overlaps them in time, and leaves it
 * alone.
 */
#ifndef DC_ROTATION_H
#define DC_ROTATION_H

#include "seam.h"

enum { DC_MOST_PARTS = 10000 };

struct dc_joined_log {
    const struct dc_plugin *reader;
    struct dc_slice *slices; /* one for each part */
    size_t count;
    struct dc_gap {
        size_t before_slice;        /* `count` for one that follows the log */
        struct dc_interval time_ns; /* on the reader's clock; empty if it is unknown */
    } * gaps;
    size_t gap_count;
    size_t series; /* logs of one series have the same number, and stand in the series' order */
    bool starts_numbered; /* all its first records have sequence numbers, as those of markers do */
    struct dc_doubts doubts;
};

struct dc_rotation {
    struct dc_joined_log *logs;
    size_t log_count;
    const struct dc_part **strays; /* that are in no log */
    size_t stray_count;
    size_t repeats; /* files that are left out, wholly or in part, as others have their bytes */
};

/* A part that --offset names always starts a log. */
bool dc_rotation_find(struct dc_rotation *rotation, struct dc_error *error,
                      const struct dc_job *job, const struct dc_parts *parts);
void dc_rotation_free(struct dc_rotation *rotation);

#endif
