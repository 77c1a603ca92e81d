#include "spool_batch.h"

#include <stdlib.h>

static bool make_room(struct dc_spool_batch *batch, struct dc_error *error, size_t size)
{
    size_t bytes_needed = batch->used + size;
    size_t order_needed = 2 * (batch->count + 1);
    if (bytes_needed <= batch->byte_capacity && order_needed <= batch->order_capacity)
        return true;
    uint8_t *bytes = dc_grow(error, batch->bytes, &batch->byte_capacity, bytes_needed, 1);
    if (!bytes)
        return false;
    batch->bytes = bytes;
    uint32_t *order =
        dc_grow(error, batch->order, &batch->order_capacity, order_needed, sizeof *order);
    if (!order)
        return false;
    batch->order = order;
    return true;
}

void dc_spool_batch_add(struct dc_spool_batch *batch, struct dc_error *error,
                        const struct dc_key *key, const void *data, size_t length)
{
    size_t size = dc_entry_size(length);
    if (!make_room(batch, error, size))
        return;
    uint8_t *place = batch->bytes + batch->used;
    memset(place + size - 8, 0, 8); /* the padding */
    struct dc_entry *entry = (void *)place;
    if (batch->count && !batch->is_unsorted)
        batch->is_unsorted = dc_key_less(key, &dc_spool_batch_entry(batch, batch->count - 1)->key);
    entry->key = *key;
    entry->length = length;
    if (length)
        memcpy(entry->data, data, length);
    batch->order[batch->count++] = (uint32_t)batch->used;
    batch->used += size;
}

static inline bool less(const struct dc_spool_batch *batch, uint32_t a, uint32_t b)
{
    return dc_key_less((const void *)(batch->bytes + a), (const void *)(batch->bytes + b));
}

/* Merges from the back, and stops where the rest is in place. */
static void merge(const struct dc_spool_batch *batch, uint32_t *first, uint32_t *middle,
                  uint32_t *end)
{
    for (uint32_t *low = middle; low < end;) {
        uint32_t *probe = low + (end - low) / 2;
        if (less(batch, *probe, middle[-1]))
            low = probe + 1;
        else
            end = probe;
    }
    uint32_t *spare = batch->order + batch->count;
    uint32_t *right = mempcpy(spare, middle, (size_t)(end - middle) * sizeof *spare);
    for (uint32_t *left = middle; right > spare;)
        *--end = left > first && less(batch, right[-1], left[-1]) ? *--left : *--right;
}

/* Logs come nearly in order, so that neighbouring stretches overlap little or not at all. A merge
 * sort can exploit that, and qsort does not. */
void dc_spool_batch_sort(struct dc_spool_batch *batch)
{
    uint32_t *order = batch->order;
    for (size_t width = 1; width < batch->count && batch->is_unsorted; width *= 2) {
        for (size_t middle = width; middle < batch->count; middle += 2 * width) {
            size_t end = middle + width < batch->count ? middle + width : batch->count;
            if (less(batch, order[middle], order[middle - 1]))
                merge(batch, order + middle - width, order + middle, order + end);
        }
    }
}

void dc_spool_batch_empty(struct dc_spool_batch *batch)
{
    batch->used = batch->count = 0;
    batch->is_unsorted = false;
}

void dc_spool_batch_free(struct dc_spool_batch *batch)
{
    free(batch->bytes);
    free(batch->order);
    *batch = (struct dc_spool_batch){0};
}
