#include "histogram.h"

#include <math.h>

uint64_t dc_histogram_reach(struct dc_histogram *histogram, uint64_t key)
{
    const struct dc_histogram before = *histogram;
    uint64_t first = before.first && before.first < key ? before.first : key;
    uint64_t last = before.last > key ? before.last : key;
    unsigned bits = 0;
    while ((last >> bits) - (first >> bits) >= DC_BUCKETS)
        bits++;
    *histogram = (struct dc_histogram){before.dropped_bits + bits, first >> bits, last >> bits};
    for (uint64_t each = before.first; each <= before.last; each++) {
        const struct dc_bucket part = before.buckets[each % DC_BUCKETS];
        if (part.count)
            dc_bucket_add(&histogram->buckets[(each >> bits) % DC_BUCKETS], part);
    }
    return key >> bits;
}

static uint64_t least_length(const struct dc_histogram *histogram, uint64_t key)
{
    return (uint64_t)fmin(ceil(dc_uint(key << histogram->dropped_bits).as.real), 0x1p62) - 1;
}

void dc_histogram_put(const struct dc_histogram *histogram, struct dc_tile *tile, uint32_t event,
                      enum dc_axis axis)
{
    uint64_t strips[DC_BUCKETS];
    uint64_t values[DC_HISTOGRAM_COLUMNS][DC_BUCKETS];
    uint32_t count = 0;
    for (uint64_t key = histogram->first; key && key <= histogram->last; key++) {
        const struct dc_bucket *bucket = &histogram->buckets[key % DC_BUCKETS];
        uint64_t from = least_length(histogram, key);
        uint64_t to = least_length(histogram, key + 1);
        const uint64_t cells[] = {axis,
                                  bucket->count,
                                  bucket->shortest,
                                  bucket->longest,
                                  bucket->row_of_shortest,
                                  bucket->row_of_longest,
                                  from,
                                  to};
        for (size_t column = 0; column < DC_HISTOGRAM_COLUMNS; column++)
            values[column][count] = cells[column];
        strips[count] = event;
        count += from < to || bucket->count; /* the narrowest lie between two whole numbers */
    }
    bool is_begun = count && dc_tile_begin_rows(tile, strips, count);
    for (size_t column = 0; is_begun && column < DC_HISTOGRAM_COLUMNS; column++)
        dc_tile_put_integers(tile, &(struct dc_array){values[column]});
}
