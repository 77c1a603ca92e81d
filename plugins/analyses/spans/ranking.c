/* The values are never sorted. Instead, each wanted rank is narrowed down by counting: a pass over
 * all values cuts the range that holds the rank into 256 buckets, and the bucket in which the
 * running count reaches the rank is the range of the next pass. That takes one pass for each byte
 * of the distance between the least and the greatest value.
 *
 * With 10 buckets, the third of 507, 120, 583, 551, 990 is found like this:
 *
 *     range      buckets that are not empty      the rank lies in     and is there
 *     0..999     1xx: 1   5xx: 3   9xx: 1        5xx                  the second
 *     500..599   50x: 1   55x: 1   58x: 1        55x                  the first
 *     550..559   551: 1                          551
 */
#include "ranking.h"

#include "ranks.h"

enum { BUCKET_BITS = 8, BUCKETS = 1 << BUCKET_BITS };
enum { LOW_MIDDLE, HIGH_MIDDLE, P97, P99, SEARCHES };

struct search {
    uint64_t start; /* of its range */
    uint64_t rank;  /* within that, from 1 */
    uint64_t counts[BUCKETS];
};

void dc_ranking_add(struct dc_ranking *ranking, struct dc_host *host, uint64_t value)
{
    ranking->least = !ranking->count || value < ranking->least ? value : ranking->least;
    ranking->most = !ranking->count || value > ranking->most ? value : ranking->most;
    ranking->held[ranking->count++ % DC_HELD_VALUES] = value;
    if (ranking->count % DC_HELD_VALUES)
        return;
    if (!ranking->earlier)
        ranking->earlier = host->spool_open(host);
    host->spool_append(ranking->earlier, &(struct dc_key){{0}}, ranking->held,
                       sizeof ranking->held);
}

/* Searches of one range stand together, and share the counts of the first. */
static bool shares_counts(const struct search *searches, int index)
{
    return index && searches[index].start == searches[index - 1].start;
}

/* A bucket is 2^shift wide. */
static void count_values(struct search *searches, int shift, const uint64_t *values, size_t count)
{
    for (int index = 0; index < SEARCHES; index++) {
        const uint64_t start = searches[index].start;
        for (size_t each = shares_counts(searches, index) ? count : 0; each < count; each++) {
            uint64_t bucket = (values[each] - start) >> shift;
            if (bucket < BUCKETS && values[each] >= start)
                searches[index].counts[bucket]++;
        }
    }
}

static void narrow(struct search *searches, int shift)
{
    for (int index = SEARCHES; index--;) {
        struct search *search = &searches[index];
        int counter = index;
        while (shares_counts(searches, counter))
            counter--;
        const uint64_t *counts = searches[counter].counts;
        uint64_t bucket = 0;
        for (; bucket < BUCKETS - 1 && counts[bucket] < search->rank; bucket++)
            search->rank -= counts[bucket];
        search->start += bucket << shift;
        memset(search->counts, 0, sizeof search->counts);
    }
}

static double capped_sum(const uint64_t *values, size_t count, uint64_t cap)
{
    double sum = 0;
    for (const uint64_t *value = values; value < values + count; value++)
        sum += (double)(*value < cap ? *value : cap);
    return sum;
}

static double capped_mean(const struct dc_ranking *ranking, struct dc_host *host, uint64_t cap)
{
    double sum = capped_sum(ranking->held, ranking->count % DC_HELD_VALUES, cap);
    host->spool_replay(ranking->earlier);
    for (struct dc_item block; host->spool_next(ranking->earlier, &block);)
        sum += capped_sum(block.data, DC_HELD_VALUES, cap);
    return sum / (double)ranking->count;
}

static struct dc_order_statistics statistics_of(const struct dc_ranking *ranking,
                                                struct dc_host *host)
{
    uint64_t count = ranking->count;
    struct search searches[SEARCHES] = {
        [LOW_MIDDLE] = {ranking->least, dc_middle_ranks(count).low},
        [HIGH_MIDDLE] = {ranking->least, dc_middle_ranks(count).high},
        [P97] = {ranking->least, dc_percentile_rank(count, 97)},
        [P99] = {ranking->least, dc_percentile_rank(count, 99)}};
    uint64_t distance = ranking->most - ranking->least;
    for (int bits = distance ? 64 - __builtin_clzll(distance) : 0; bits > 0; bits -= BUCKET_BITS) {
        int shift = bits > BUCKET_BITS ? bits - BUCKET_BITS : 0;
        host->spool_replay(ranking->earlier);
        for (struct dc_item block; host->spool_next(ranking->earlier, &block);)
            count_values(searches, shift, block.data, DC_HELD_VALUES);
        count_values(searches, shift, ranking->held, count % DC_HELD_VALUES);
        narrow(searches, shift);
    }
    return (struct dc_order_statistics){
        ranking->least,
        ((double)searches[LOW_MIDDLE].start + (double)searches[HIGH_MIDDLE].start) / 2,
        searches[P99].start, capped_mean(ranking, host, searches[P97].start)};
}

struct dc_order_statistics dc_ranking_finish(struct dc_ranking *ranking, struct dc_host *host)
{
    struct dc_order_statistics statistics =
        ranking->count ? statistics_of(ranking, host) : (struct dc_order_statistics){0};
    host->spool_close(ranking->earlier);
    ranking->earlier = NULL;
    ranking->count = 0;
    return statistics;
}
