/* The values are never sorted. Instead, each wanted rank is narrowed down by counting: a pass over
 * all values cuts the range that holds the rank into buckets, and the bucket in which the
 * running count reaches the rank is the range of the next pass. With many values there are 4096
 * buckets, so that takes one pass for each 12 bits of the distance between the least and the
 * greatest value.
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

enum { FEWEST_BUCKET_BITS = 4, MOST_BUCKET_BITS = 12, ITEM_VALUES = 4096 };
enum { LOW_MIDDLE, HIGH_MIDDLE, P97, P99, SEARCHES };

struct search {
    uint64_t start; /* of its range */
    uint64_t rank;  /* within that, from 1 */
};

/* A bucket is 2^shift wide. */
struct pass {
    struct search searches[SEARCHES];
    int shift;
    uint64_t bucket_count;
    uint64_t counts[SEARCHES][1 << MOST_BUCKET_BITS];
};

void dc_ranking_spill(struct dc_ranking *ranking, struct dc_host *host)
{
    if (!ranking->earlier)
        ranking->earlier = host->spool_open(host);
    for (size_t first = 0; first < DC_HELD_VALUES; first += ITEM_VALUES)
        host->spool_append(ranking->earlier, &(struct dc_key){{0}}, ranking->held + first,
                           ITEM_VALUES * sizeof *ranking->held);
}

/* Searches of one range stand together, and share the counts of the first. */
static bool shares_counts(const struct search *searches, int index)
{
    return index && searches[index].start == searches[index - 1].start;
}

static void count_values(struct pass *pass, const uint64_t *values, size_t count)
{
    const int shift = pass->shift;
    for (int index = 0; index < SEARCHES; index++) {
        if (shares_counts(pass->searches, index))
            continue;
        const uint64_t start = pass->searches[index].start;
        const uint64_t width = (pass->bucket_count << shift) - 1;
        const uint64_t reach = width < UINT64_MAX - start ? width : UINT64_MAX - start;
#pragma GCC unroll 4
        for (size_t each = 0; each < count; each++) {
            if (values[each] - start <= reach)
                pass->counts[index][(values[each] - start) >> shift]++;
        }
    }
}

static void narrow(struct pass *pass)
{
    for (int index = SEARCHES; index--;) {
        struct search *search = &pass->searches[index];
        int counter = index;
        while (shares_counts(pass->searches, counter))
            counter--;
        const uint64_t *counts = pass->counts[counter];
        uint64_t bucket = 0;
        for (; bucket < pass->bucket_count - 1 && counts[bucket] < search->rank; bucket++)
            search->rank -= counts[bucket];
        search->start += bucket << pass->shift;
    }
}

/* The halves of the values are added up apart, so that neither sum overflows. */
static double capped_sum(const uint64_t *values, size_t count, uint64_t cap)
{
    uint64_t low = 0;
    uint64_t high = 0;
    for (const uint64_t *value = values; value < values + count; value++) {
        uint64_t capped = *value < cap ? *value : cap;
        low += (uint32_t)capped;
        high += capped >> 32;
    }
    return 0x1p32 * (double)high + (double)low;
}

static double capped_mean(const struct dc_ranking *ranking, struct dc_host *host, uint64_t cap)
{
    double sum = capped_sum(ranking->held, ranking->count % DC_HELD_VALUES, cap);
    host->spool_replay(ranking->earlier);
    for (struct dc_item block; host->spool_next(ranking->earlier, &block);)
        sum += capped_sum(block.data, ITEM_VALUES, cap);
    return sum / (double)ranking->count;
}

static int bit_width(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* The top 3% are rounded up, so that even among few spans one stall or warm-up is capped. */
static uint64_t rank_of_cap(uint64_t count)
{
    enum { FEWEST_TO_CAP = 4 };
    return count < FEWEST_TO_CAP ? count : count * 97 / 100;
}

static struct dc_order_statistics statistics_of(const struct dc_ranking *ranking,
                                                struct dc_host *host)
{
    const uint64_t count = ranking->count;
    const struct search first_searches[SEARCHES] = {
        [LOW_MIDDLE] = {ranking->least, dc_middle_ranks(count).low},
        [HIGH_MIDDLE] = {ranking->least, dc_middle_ranks(count).high},
        [P97] = {ranking->least, rank_of_cap(count)},
        [P99] = {ranking->least, dc_percentile_rank(count, 99)}};
    struct pass pass; /* too large to be zeroed for an event with a few spans */
    const struct search *searches = memcpy(pass.searches, first_searches, sizeof first_searches);
    int bucket_bits = bit_width(count | 1U << (FEWEST_BUCKET_BITS - 1));
    bucket_bits = bucket_bits < MOST_BUCKET_BITS ? bucket_bits : MOST_BUCKET_BITS;
    for (int bits = bit_width(ranking->most - ranking->least); bits; bits = pass.shift) {
        pass.shift = bits > bucket_bits ? bits - bucket_bits : 0;
        pass.bucket_count = 1ULL << (bits - pass.shift);
        for (int index = 0; index < SEARCHES; index++)
            memset(pass.counts[index], 0, pass.bucket_count * sizeof **pass.counts);
        host->spool_replay(ranking->earlier);
        for (struct dc_item block; host->spool_next(ranking->earlier, &block);)
            count_values(&pass, block.data, ITEM_VALUES);
        count_values(&pass, ranking->held, count % DC_HELD_VALUES);
        narrow(&pass);
    }
    return (struct dc_order_statistics){ranking->least, searches[LOW_MIDDLE].start,
                                        searches[HIGH_MIDDLE].start, searches[P99].start,
                                        capped_mean(ranking, host, searches[P97].start)};
}

struct dc_order_statistics dc_ranking_finish(struct dc_ranking *ranking, struct dc_host *host)
{
    struct dc_order_statistics statistics =
        ranking->count ? statistics_of(ranking, host) : (struct dc_order_statistics){0};
    host->spool_close(ranking->earlier);
    ranking->earlier = NULL;
    ranking->count = ranking->most = 0;
    return statistics;
}
