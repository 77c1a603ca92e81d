/* A paired span, as it waits to be emitted. */
#ifndef DC_PAIRED_SPAN_H
#define DC_PAIRED_SPAN_H

#include "runs.h"

enum dc_span_status { DC_SPAN_OK, DC_SPAN_GAP, DC_SPAN_NO_START, DC_SPAN_NO_END };

/* The first counters, then time. */
enum { DC_TICKS_FIGURE = DC_USER_COUNTER, DC_FIGURES };

/* Where one end lies. */
struct dc_position {
    uint64_t order; /* among all markers */
    uint64_t at[DC_FIGURES];
};

struct dc_paired_span {
    struct dc_key key; /* its run's index, and the ticks and the order of its first marker */
    const struct dc_thread *thread;
    uint64_t event;
    uint16_t status, start_mask, end_mask, gain_mask;
    struct dc_position start, end; /* a span with no end has there where it was last seen open */
    uint64_t overhead;
    uint64_t user_gains[DC_COUNTERS - DC_USER_COUNTER];
};

/* The counters that both ends have, but that fell or may have wrapped unseen in between. */
static inline unsigned dc_span_broken_mask(const struct dc_paired_span *span)
{
    return span->start_mask & span->end_mask & ~(unsigned)span->gain_mask;
}

static inline struct dc_cell dc_span_gain(const struct dc_paired_span *span, int counter)
{
    if (!dc_has_counter(span->gain_mask & ~span->thread->dead_mask, counter))
        return dc_uint_if(false, 0);
    return dc_uint(counter < DC_USER_COUNTER ? span->end.at[counter] - span->start.at[counter]
                                             : span->user_gains[counter - DC_USER_COUNTER]);
}

static inline struct dc_cell dc_span_duration(const struct dc_paired_span *span)
{
    uint64_t start = span->start.at[DC_TICKS_FIGURE];
    uint64_t end = span->end.at[DC_TICKS_FIGURE];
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
