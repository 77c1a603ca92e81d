#include "repeats.h"

#include <stdlib.h>
#include <xxhash.h>

enum { KEPT = 1 << 16, SLOTS = 2 * KEPT, KEPT_A_SECOND = 64 };

/* Never 0, which marks a free slot. */
static uint64_t fingerprint_of(const struct dc_record *record)
{
    uint64_t header =
        record->raw_stamp ^ (uint64_t)record->code << 40 ^ (uint64_t)record->source << 60;
    uint64_t hash = (XXH3_64bits(record->payload, record->length) + header) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) | 1ULL << 63;
}

/* The slot that holds the fingerprint, or else the free one where it belongs. */
static uint64_t *slot_of(uint64_t *set, uint64_t fingerprint)
{
    size_t index = fingerprint % SLOTS;
    while (set[index] && set[index] != fingerprint)
        index = (index + 1) % SLOTS;
    return &set[index];
}

static void remember_newest(struct dc_repeats *repeats, struct dc_error *error,
                            const struct dc_record *record)
{
    if (!repeats->in_order)
        repeats->in_order = dc_allocated(error, malloc(KEPT * sizeof *repeats->in_order));
    if (repeats->in_order)
        repeats->in_order[repeats->in_order_count++ % KEPT] =
            (struct dc_stamped_print){record->utc_us, fingerprint_of(record)};
}

static bool came_in_order(const struct dc_repeats *repeats, int64_t utc_us, uint64_t fingerprint)
{
    uint64_t end = repeats->in_order_count;
    for (uint64_t first = end > KEPT ? end - KEPT : 0; first < end;) {
        uint64_t middle = first + (end - first) / 2;
        const struct dc_stamped_print *known = &repeats->in_order[middle % KEPT];
        if (known->utc_us == utc_us)
            return known->fingerprint == fingerprint;
        if (known->utc_us < utc_us)
            first = middle + 1;
        else
            end = middle;
    }
    return false;
}

/* For a record that is not the newest. Returns whether it was known already. */
static bool remember(struct dc_repeats *repeats, struct dc_error *error,
                     const struct dc_record *record)
{
    uint64_t fingerprint = fingerprint_of(record);
    if (came_in_order(repeats, record->utc_us, fingerprint))
        return true;
    if (!repeats->recent || repeats->recent_count == KEPT) {
        free(repeats->older);
        repeats->older = repeats->recent;
        repeats->recent = dc_allocated(error, calloc(SLOTS, sizeof *repeats->recent));
        repeats->recent_count = 0;
    }
    if (!repeats->recent)
        return false;
    uint64_t *slot = slot_of(repeats->recent, fingerprint);
    if (*slot || (repeats->older && *slot_of(repeats->older, fingerprint)))
        return true;
    *slot = fingerprint;
    repeats->recent_count++;
    return false;
}

bool dc_is_repeat(struct dc_repeats *repeats, struct dc_error *error,
                  const struct dc_record *record, bool is_believed)
{
    if (!record->raw_stamp)
        return repeats->is_repeating;
    struct dc_code_rate *rate =
        &repeats->rates[(record->code ^ record->code >> 8) % DC_COUNT(repeats->rates)];
    int64_t second = record->utc_us / 1000000;
    rate->count = second == rate->second ? rate->count + 1 : 1;
    rate->second = second;
    rate->was_busy |= rate->count > KEPT_A_SECOND;

    bool is_kept = rate->count <= KEPT_A_SECOND;
    if (is_believed && record->utc_us > repeats->newest_us) {
        repeats->newest_us = record->utc_us;
        if (is_kept)
            remember_newest(repeats, error, record);
        return repeats->is_repeating = false;
    }
    bool is_known = is_kept && remember(repeats, error, record);
    if (repeats->is_repeating)
        repeats->is_repeating =
            is_known || (rate->was_busy && record->utc_us <= repeats->newest_us);
    else
        repeats->is_repeating = is_known && record->utc_us < repeats->newest_us;
    return repeats->is_repeating;
}

void dc_repeats_free(struct dc_repeats *repeats)
{
    free(repeats->in_order);
    free(repeats->recent);
    free(repeats->older);
}
