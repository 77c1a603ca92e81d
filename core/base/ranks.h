/* What a median and a percentile are, for every table and command. Ranks count sorted values from
 * 1, so each caller can find them in its own way: in an array, in a spool, or by counting. */
#ifndef DC_RANKS_H
#define DC_RANKS_H

#include <math.h>
#include <stdint.h>

/* The median is the mean of these two values, which are the same one if the count is odd. */
struct dc_middle_ranks {
    uint64_t low, high;
};

static inline struct dc_middle_ranks dc_middle_ranks(uint64_t count)
{
    return (struct dc_middle_ranks){(count + 1) / 2, count / 2 + 1};
}

/* The least value that `percent` of the values do not exceed. It is worked out in whole numbers, as
 * 99.9 per cent of 1000 is a little more than 999 in doubles. */
static inline uint64_t dc_percentile_rank(uint64_t count, double percent)
{
    const uint64_t whole = 100000000;
    uint64_t share = (uint64_t)llround(percent * 1e6);
    uint64_t rank = count / whole * share + (count % whole * share + whole - 1) / whole;
    return rank ? rank : 1;
}

#endif
