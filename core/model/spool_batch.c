#include "spool_batch.h"

#include <stdlib.h>

static bool make_room(struct dc_batch *batch, struct dc_error *error, size_t size)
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

void dc_batch_add(struct dc_batch *batch, struct dc_error *error, const struct dc_key *key,
                  const void *data, size_t length)
{
    size_t size = dc_entry_size(length);
    if (!make_room(batch, error, size))
        return;
    uint8_t *place = batch->bytes + batch->used;
    memset(place + size - 8, 0, 8); /* the padding */
    struct dc_entry *entry = (void *)place;
    entry->key = *key;
    entry->length = length;
    if (length)
        memcpy(entry->data, data, length);
    batch->order[batch->count++] = (uint32_t)batch->used;
    batch->used += size;
}

static bool less(const struct dc_batch *batch, uint32_t a, uint32_t b)
{
    return dc_key_less((const void *)(batch->bytes + a), (const void *)(batch->bytes + b));
}

static size_t ascent_end(const struct dc_batch *batch, const uint32_t *order, size_t start)
{
    if (start == batch->count)
        return start;
    size_t end = start + 1;
    while (end < batch->count && !less(batch, order[end], order[end - 1]))
        end++;
    return end;
}

/* Merges neighbouring ascents, and returns how many merges that took. */
static size_t merge_ascents(const struct dc_batch *batch, const uint32_t *from, uint32_t *to)
{
    size_t merges = 0;
    for (size_t left = 0; left < batch->count; merges++) {
        size_t middle = ascent_end(batch, from, left);
        size_t end = ascent_end(batch, from, middle);
        size_t right = middle;
        while (left < middle && right < end)
            *to++ = less(batch, from[right], from[left]) ? from[right++] : from[left++];
        while (left < middle)
            *to++ = from[left++];
        while (right < end)
            *to++ = from[right++];
        left = end;
    }
    return merges;
}

/* Logs come nearly in order, which a natural merge sort exploits and qsort does not. */
void dc_batch_sort(struct dc_batch *batch)
{
    if (!batch->count)
        return;
    uint32_t *from = batch->order;
    uint32_t *to = batch->order + batch->count;
    while (merge_ascents(batch, from, to) > 1) {
        uint32_t *merged = to;
        to = from;
        from = merged;
    }
    memmove(batch->order, to, batch->count * sizeof *to);
}

void dc_batch_free(struct dc_batch *batch)
{
    free(batch->bytes);
    free(batch->order);
    *batch = (struct dc_batch){0};
}
