/* How long the spans of one event are, along one axis, in buckets of a nearly logarithmic scale.
 *
 * The bits of a double rise with its value, and evenly within each power of two. So the bucket of a
 * length is the leading bits of that length plus 1, as a double. The buckets start as narrow as can
 * be. Whenever the lengths need more of them than there are, one bit less counts and neighbours
 * merge. With two bits of the fraction left, the lengths 7 and 8 share a bucket, as do 15 to 18. */
#ifndef DC_HISTOGRAM_H
#define DC_HISTOGRAM_H

#include "tile.h"

enum { DC_BUCKETS = 32 };

struct dc_bucket {
    uint64_t count, shortest, longest, row_of_shortest, row_of_longest;
};

/* It starts zeroed. */
struct dc_histogram {
    unsigned dropped_bits;
    uint64_t first, last;                 /* the leading bits of the buckets in use; 0 if none is */
    struct dc_bucket buckets[DC_BUCKETS]; /* by those bits, modulo their number */
};

/* Drops as many more bits as it takes for the buckets to reach `key`. Returns its bucket's bits. */
uint64_t dc_histogram_reach(struct dc_histogram *histogram, uint64_t key);

static inline void dc_bucket_add(struct dc_bucket *bucket, struct dc_bucket part)
{
    if (!bucket->count || part.shortest < bucket->shortest) {
        bucket->shortest = part.shortest;
        bucket->row_of_shortest = part.row_of_shortest;
    }
    if (!bucket->count || part.longest > bucket->longest) {
        bucket->longest = part.longest;
        bucket->row_of_longest = part.row_of_longest;
    }
    bucket->count += part.count;
}

static inline void dc_histogram_add(struct dc_histogram *histogram, uint64_t length, uint64_t row)
{
    const struct dc_cell real = {.as.real = (double)(int64_t)length + 1};
    uint64_t key = real.as.u >> histogram->dropped_bits;
    if (key < histogram->first || key > histogram->last)
        key = dc_histogram_reach(histogram, key);
    dc_bucket_add(&histogram->buckets[key % DC_BUCKETS],
                  (struct dc_bucket){1, length, length, row, row});
}

/* Adds a row for each bucket: the axis, the bucket's five fields, and the least length that
 * belongs in it and in the next. Buckets differ in width, so the page needs those two to draw them.
 */
enum { DC_HISTOGRAM_COLUMNS = 8 };
void dc_histogram_put(const struct dc_histogram *histogram, struct dc_tile *tile, uint32_t event,
                      enum dc_axis axis);

#endif
