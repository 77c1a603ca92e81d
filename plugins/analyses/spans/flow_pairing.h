/* Pairs each flow's end with the start of the same run, event and value, on any thread.
 *
 * Threads write their markers at different times, so an end may stand before its start in the log.
 * All flow markers therefore go into a spool, which gives those of one run, event and value
 * together, in order of time. Below, S is a start and E an end.
 *
 * Mostly they alternate, as S1 E2 S3 E4, because a value such as a buffer's number is used again
 * once its flow has ended. In S1 S2 E3, the first flow was abandoned: it has no end, and S2-E3 is
 * whole. But S1 S2 E3 E4 shows that flows of this value are under way at the same time, and the log
 * cannot tell which end is whose. A first pass finds such values. Their flows are paired first in,
 * first out, and those that overlap another are ambiguous.
 *
 * In S1 S2 E2 E3, one flow ends at the tick at which the next starts, so S2 and E2 are swapped. But
 * without E3, it may as well be that S1 was abandoned and S2-E2 took no time. The first pass finds
 * such values too, and their flows with a swapped end are ambiguous.
 *
 * A flow has a gap if one of its two threads lost markers while it was under way: its own end and
 * the next start may be among them. A start cannot know of a loss that is still to come, so it
 * holds an index into `losses`, where the thread's next loss is noted when it happens. */
#ifndef DC_FLOW_PAIRING_H
#define DC_FLOW_PAIRING_H

#include "runs.h"

enum dc_flow_status {
    DC_FLOW_OK,
    DC_FLOW_GAP,
    DC_FLOW_AMBIGUOUS,
    DC_FLOW_NO_START,
    DC_FLOW_NO_END
};

struct dc_flow {
    const struct dc_thread *from, *to; /* one of them is NULL if that end is missing */
    uint64_t start_ticks, end_ticks;
    uint64_t event;
    uint32_t value;
    enum dc_flow_status status;
};

struct dc_flow_pairing {
    struct dc_host *host;
    void (*on_flow)(void *context, const struct dc_flow *flow);
    void *context;

    struct dc_spool *markers; /* NULL until the first */
    uint64_t *losses; /* the ticks of a thread's last marker before a loss; UINT64_MAX until then */
    uint32_t loss_count, loss_capacity;
};

void dc_flow_pairing_add(struct dc_flow_pairing *pairing, struct dc_thread *thread,
                         const struct dc_marker *marker);
/* Notes that the thread has lost markers since its latest one. */
void dc_flow_pairing_note_loss(struct dc_flow_pairing *pairing, struct dc_thread *thread);
/* Calls `on_flow` once for each pair, and once for each marker that finds no partner. */
void dc_flow_pairing_finish(struct dc_flow_pairing *pairing);
void dc_flow_pairing_free(struct dc_flow_pairing *pairing);

#endif
