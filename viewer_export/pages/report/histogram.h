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
    uint64_t count, shortest, longest, row_of_longest;
};

/* It starts zeroed. */
struct dc_histogram {
    unsigned dropped_bits;
    uint64_t first, last;                 /* the leading bits of the buckets in use; 0 if none is */
    struct dc_bucket buckets[DC_BUCKETS]; /* by those bits, modulo their number */
};

void dc_histogram_add(struct dc_histogram *histogram, uint64_t length, uint64_t row);

/* Adds a row for each bucket: the axis, the bucket's four fields, and the least length that
 * belongs in it and in the next. Buckets differ in width, so the page needs those two to draw them.
 */
enum { DC_HISTOGRAM_COLUMNS = 7 };
void dc_histogram_put(const struct dc_histogram *histogram, struct dc_tile *tile, uint32_t event,
                      enum dc_axis axis);

#endif
