/* Sorts the files of a run into logs: a rotated log gets its parts back in their order.
 *
 * 1. A file that starts with the last bytes of another (overlaps.h) continues that one.
 * 2. The files of a series (part_names.h) go by their numbers, up or down, and the seam between
 * each two neighbours is checked (seam.h). The direction with more evidence wins.
 * 3. The pieces that this leaves go by their first stamps. Each is checked once, against the
 * earlier piece that ends nearest to its start. In a ring of files, that is across the ends of
 * their series. Beside a rival of the same time, a silence alone joins no unnumbered piece.
 *
 * For example, of log_1, log_2, log_4 and other, the second step joins log_1 and log_2 by the
 * record that is cut across them. Nothing ties log_4 to them, so it is a log of its own, with a
 * part missing before it. The third step finds that `other` overlaps them in time, and leaves it
 * alone.
 */
#ifndef DC_ROTATION_H
#define DC_ROTATION_H

#include "log_files.h"

/* Lists the previewer's parts, and chains them. A part that --offset names always starts a log. */
bool dc_rotation_find(struct dc_log_files *list, const struct dc_previewer *previewer);

#endif
