/* A meter tells the program itself what a stretch of code cost. It writes no log, so a test can
 * assert on it:
 *
 *     struct dcm_meter meter;
 *     struct dcm_cost cost;
 *     dcm_hexagon_meter_open(&meter, NULL);
 *     dcm_meter_start(&meter);
 *     filter(frame);
 *     dcm_meter_read(&meter, &cost);
 *     assert(cost.packets <= 12000);
 *
 * A meter belongs to the thread that opened it. To measure stretches that nest, use a meter for
 * each. With DIAGCONV_NO_MARKERS defined, nothing needs linking and nothing is counted. */
#ifndef DIAGCONV_MARKER_METER_H
#define DIAGCONV_MARKER_METER_H

#include "marker.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for a figure that the machine does not count, or did not count all the way. It is above
 * every budget, so that no test passes for want of a counter. */
#define DCM_NOT_COUNTED UINT64_MAX

struct dcm_cost {
    uint64_t packets, cycles, instructions, stall_cycles;
    uint64_t user[4];
    uint64_t ticks; /* as the port counts time: 19,200,000 a second on Hexagon, 10^9 on Linux */
};

/* The library's own. */
struct dcm_meter {
    struct dcm_port port;
    uint64_t start_ticks, start[8];
    uint64_t own_packets, own_instructions;
    uint64_t reserved[4];
};

#ifndef DIAGCONV_NO_MARKERS
#pragma GCC visibility push(default)

/* For a port of your own, whose `write_record` may be NULL. The ports to Hexagon and to Linux have
 * calls of their own for this. Returns false if the port is incomplete; the meter then counts
 * nothing. */
bool dcm_meter_open(struct dcm_meter *meter, const struct dcm_port *port);
void dcm_meter_start(struct dcm_meter *meter);
/* Gives the cost since the latest start, without the packets and instructions of the meter's own
 * two calls. A counter of 32 bits is not counted over a time in which it may have wrapped: 2 s, or
 * 0.5 s for instructions. */
void dcm_meter_read(struct dcm_meter *meter, struct dcm_cost *cost);

#pragma GCC visibility pop
#else

static inline void dcm_count_nothing(struct dcm_cost *cost)
{
    cost->packets = cost->cycles = cost->instructions = cost->stall_cycles = DCM_NOT_COUNTED;
    cost->user[0] = cost->user[1] = cost->user[2] = cost->user[3] = cost->ticks = DCM_NOT_COUNTED;
}

#define dcm_meter_open(meter, port) dcm_nothing(sizeof *(meter) + sizeof *(port))
#define dcm_meter_start(meter) ((void)sizeof *(meter))
#define dcm_meter_read(meter, cost) (dcm_meter_start(meter), dcm_count_nothing(cost))

#endif

#ifdef __cplusplus
}
#endif

#endif
