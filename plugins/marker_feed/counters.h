/* A marker's counters: an array, and a mask of those that it really has. */
#ifndef DC_COUNTERS_H
#define DC_COUNTERS_H

#include <diagconv/plugin.h>

enum {
    DC_PACKETS_COUNTER,
    DC_CYCLES_COUNTER,
    DC_INSTRUCTIONS_COUNTER,
    DC_STALLS_COUNTER,
    DC_USER_COUNTER, /* the first of four */
    DC_COUNTERS = 8,
};

static inline bool dc_has_counter(unsigned mask, int counter)
{
    return mask >> counter & 1;
}

static inline struct dc_cell dc_counter_cell(const uint64_t *counters, unsigned mask, int counter)
{
    return dc_has_counter(mask, counter) ? dc_uint(counters[counter]) : dc_uint_if(false, 0);
}

#endif
