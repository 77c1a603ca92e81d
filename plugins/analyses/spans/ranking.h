/* Exact order statistics, such as a median, of any number of values in bounded memory. */
#ifndef DC_RANKING_H
#define DC_RANKING_H

#include <diagconv/plugin.h>

enum { DC_HELD_VALUES = 1 << 18 };

/* Starts zeroed. */
struct dc_ranking {
    uint64_t count, least, most;
    struct dc_spool *earlier; /* whole blocks of values; NULL until `held` first fills */
    uint64_t held[DC_HELD_VALUES];
};

struct dc_order_statistics {
    uint64_t least;
    uint64_t low_middle, high_middle; /* whose mean is the median */
    uint64_t p99;                     /* the least value that 99% of all do not exceed */
    double capped_mean; /* the mean, once the top 3% are cut down to the greatest of the others */
};

void dc_ranking_spill(struct dc_ranking *ranking, struct dc_host *host);

static inline void dc_ranking_add(struct dc_ranking *ranking, struct dc_host *host, uint64_t value)
{
    if (!ranking->count || value < ranking->least)
        ranking->least = value;
    if (value > ranking->most)
        ranking->most = value;
    ranking->held[ranking->count++ % DC_HELD_VALUES] = value;
    if (ranking->count % DC_HELD_VALUES == 0)
        dc_ranking_spill(ranking, host);
}

/* Leaves the ranking empty, with nothing to free. All is 0 if it had no values. */
struct dc_order_statistics dc_ranking_finish(struct dc_ranking *ranking, struct dc_host *host);

#endif
