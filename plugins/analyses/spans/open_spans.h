/* How long a span that never ended was open at least. That tells a hang from the span in which a
 * program was stopped.
 *
 * A span is open until the last marker of its run, unless its end may be among markers that are
 * missing. Those may have been lost on the way, or still lie in the buffer of a program that was
 * killed. Then only its own thread's last marker counts, if nothing was lost before that one. */
#ifndef DC_OPEN_SPANS_H
#define DC_OPEN_SPANS_H

#include "paired_span.h"

/* Call this with all markers of the thread, in order. */
void dc_note_signs_of_life(struct dc_thread *thread, const struct dc_point *points, size_t count);
/* Once all markers are in: the latest place at which the span was still open. A figure that the log
 * cannot tell stays as it was at the start. */
struct dc_position dc_last_seen_open(const struct dc_point *start, uint32_t gaps_of_source);

#endif
