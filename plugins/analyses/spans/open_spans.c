#include "open_spans.h"

/* A thread that is silent for this many times as long as its last buffer took to fill has stopped.
 */
enum { SILENT_BUFFERS = 4 };

void dc_note_signs_of_life(struct dc_thread *thread, const struct dc_point *points, size_t count)
{
    uint64_t buffered = thread->buffered_markers;
    for (const struct dc_point *point = points; point < points + count; point++) {
        if (point->marker.event == DC_FLUSH_EVENT && point->marker.type == DC_ENTRY_START) {
            thread->run->markers_in_a_buffer = buffered;
            buffered = 0;
        }
        if (!buffered++)
            thread->buffer_start_ticks = point->marker.ticks;
    }
    thread->buffered_markers = buffered;
    thread->gaps_at_latest_marker = points->gaps;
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
    const struct dc_thread *thread = start->marker.thread;
    bool is_unbroken = start->gaps == thread->gaps_at_latest_marker;
    struct dc_position seen = dc_position_of(&start->marker);
    for (int counter = 0; counter < DC_USER_COUNTER; counter++) {
        bool is_known = is_unbroken && dc_has_counter(start->marker.counter_mask, counter) &&
                        start->breaks[counter] == thread->breaks[counter];
        if (is_known)
            seen.counters[counter] = thread->counters[counter];
    }
    if (start->gaps == thread->gaps + gaps_of_source && !may_have_unsent_markers(thread))
        seen.ticks = thread->run->last_ticks;
    else if (is_unbroken && thread->ticks > start->marker.ticks)
        seen.ticks = thread->ticks;
    return seen;
}
