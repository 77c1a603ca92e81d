#include "open_spans.h"

/* A thread that is silent for this many times as long as its last buffer took to fill has stopped.
 */
enum { SILENT_BUFFERS = 4 };

void dc_note_sign_of_life(struct dc_thread *thread, const struct dc_marker *marker, uint32_t gaps)
{
    if (marker->event == DC_FLUSH_EVENT && marker->type == DC_MARKER_START) {
        thread->run->markers_in_a_buffer = thread->buffered_markers;
        thread->buffered_markers = 0;
    }
    if (!thread->buffered_markers++)
        thread->buffer_start_ticks = marker->ticks;
    thread->gaps_at_latest_marker = gaps;
}

/* A thread sends a full buffer when it makes its next marker. So if its last buffer was full, it
 * went on to fill another, which a program that is killed never sends. */
static bool may_have_unsent_markers(const struct dc_thread *thread)
{
    return thread->buffered_markers == thread->run->markers_in_a_buffer &&
           (thread->run->last_ticks - thread->ticks) / SILENT_BUFFERS <
               thread->ticks - thread->buffer_start_ticks;
}

struct dc_position dc_last_seen_open(const struct dc_point *start, uint32_t gaps_of_source)
{
    const struct dc_thread *thread = start->thread;
    bool is_unbroken = start->gaps == thread->gaps_at_latest_marker;
    struct dc_position seen = {start->order, {[DC_TICKS_FIGURE] = start->ticks}};
    for (int counter = 0; counter < DC_USER_COUNTER; counter++) {
        bool is_known = is_unbroken && dc_has_counter(start->counter_mask, counter) &&
                        start->breaks[counter] == thread->breaks[counter];
        seen.at[counter] = is_known ? thread->counters[counter] : start->counters[counter];
    }
    if (start->gaps == thread->gaps + gaps_of_source && !may_have_unsent_markers(thread))
        seen.at[DC_TICKS_FIGURE] = thread->run->last_ticks;
    else if (is_unbroken && thread->ticks > start->ticks)
        seen.at[DC_TICKS_FIGURE] = thread->ticks;
    return seen;
}
