/* A paired span, as it waits to be emitted. */
#ifndef DC_PAIRED_SPAN_H
#define DC_PAIRED_SPAN_H

#include "runs.h"

enum dc_span_status { DC_SPAN_OK, DC_SPAN_GAP, DC_SPAN_NO_START, DC_SPAN_NO_END };

/* The first counters, then time. */
enum { DC_TICKS_FIGURE = DC_USER_COUNTER, DC_FIGURES };
enum { DC_SUMMED_COUNTERS = (1 << DC_USER_COUNTER) - 1 };

/* Where one end lies. */
struct dc_position {
    uint64_t ticks, order;
    uint64_t counters[DC_USER_COUNTER];
};

struct dc_paired_span {
    uint64_t run_index;       /* with the two words after it, a sorter's key */
    struct dc_position start; /* a span with no start has there where it ended */
    struct dc_position end;   /* a span with no end has there where it was last seen open */
    const struct dc_thread *thread;
    uint64_t event;
    uint16_t status, start_mask, end_mask, gain_mask;
    uint64_t overhead;
    uint64_t user_gains[DC_COUNTERS - DC_USER_COUNTER];
};

static inline struct dc_position dc_position_of(const struct dc_marker *marker)
{
    struct dc_position position = {marker->ticks, marker->order};
    memcpy(position.counters, marker->counters, sizeof position.counters);
    return position;
}

/* The counters that both ends have, but that fell or may have wrapped unseen in between. */
static inline unsigned dc_span_broken_mask(const struct dc_paired_span *span)
{
    return span->start_mask & span->end_mask & ~(unsigned)span->gain_mask;
}

static inline struct dc_cell dc_span_gain(const struct dc_paired_span *span, int counter)
{
    if (!dc_has_counter(span->gain_mask & ~span->thread->dead_mask, counter))
        return dc_uint_if(false, 0);
    return dc_uint(counter < DC_USER_COUNTER
                       ? span->end.counters[counter] - span->start.counters[counter]
                       : span->user_gains[counter - DC_USER_COUNTER]);
}

static inline struct dc_cell dc_span_duration(const struct dc_paired_span *span)
{
    uint64_t start = span->start.ticks;
    uint64_t end = span->end.ticks;
    bool is_known = span->status <= DC_SPAN_GAP && end >= start;
    return dc_time(is_known ? dc_run_length_ns(span->thread->run, end - start) : DC_NO_TIME);
}

static inline struct dc_cell dc_span_net_packets(const struct dc_paired_span *span)
{
    struct dc_cell packets = dc_span_gain(span, DC_PACKETS_COUNTER);
    return dc_uint_if(packets.present,
                      packets.as.u > span->overhead ? packets.as.u - span->overhead : 0);
}

#endif
