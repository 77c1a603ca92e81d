#include "repeats.h"

#include <stdlib.h>
#include <xxhash.h>

enum { SLOTS = 1 << 17, KEPT_A_SECOND = 64 };

/* Never 0, which marks a free slot. */
static uint64_t fingerprint_of(const struct dc_record *record)
{
    const uint64_t header[] = {record->raw_stamp, record->code, record->source};
    uint64_t seed = XXH3_64bits(header, sizeof header);
    return XXH3_64bits_withSeed(record->payload, record->length, seed) | 1ULL << 63;
}

/* The slot that holds the fingerprint, or else the free one where it belongs. */
static uint64_t *slot_of(uint64_t *set, uint64_t fingerprint)
{
    size_t index = fingerprint % SLOTS;
    while (set[index] && set[index] != fingerprint)
        index = (index + 1) % SLOTS;
    return &set[index];
}

/* Returns whether the record was known already. */
static bool remember(struct dc_repeats *repeats, struct dc_error *error,
                     const struct dc_record *record)
{
    if (!repeats->recent || repeats->recent_count == SLOTS / 2) {
        free(repeats->older);
        repeats->older = repeats->recent;
        repeats->recent = dc_allocated(error, calloc(SLOTS, sizeof *repeats->recent));
        repeats->recent_count = 0;
    }
    if (!repeats->recent)
        return false;
    uint64_t fingerprint = fingerprint_of(record);
    uint64_t *slot = slot_of(repeats->recent, fingerprint);
    bool may_be_older = repeats->older && record->utc_us <= repeats->newest_us;
    if (*slot || (may_be_older && *slot_of(repeats->older, fingerprint)))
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

    bool is_known = rate->count <= KEPT_A_SECOND && remember(repeats, error, record);
    if (repeats->is_repeating)
        repeats->is_repeating =
            is_known || (rate->was_busy && record->utc_us <= repeats->newest_us);
    else
        repeats->is_repeating = is_known && record->utc_us < repeats->newest_us;
    if (is_believed && record->utc_us > repeats->newest_us)
        repeats->newest_us = record->utc_us;
    return repeats->is_repeating;
}

void dc_repeats_free(struct dc_repeats *repeats)
{
    free(repeats->recent);
    free(repeats->older);
}
