#include "repeats.h"

#include "hash.h"

#include <stdlib.h>

/* The first set is small, as many logs are. */
enum { FIRST_SLOTS = 8 * DC_BATCH_RECORDS, SLOTS = 2 << 16, KEPT_A_SECOND = 64 };

/* What is worked out for a record while its slots are on their way into the cache. */
struct candidate {
    uint64_t fingerprint; /* 0 if it is not kept */
    bool is_of_busy_code;
};

/* Never 0, which marks a free slot. */
static uint64_t fingerprint_of(const struct dc_record *record)
{
    uint64_t header =
        record->raw_stamp ^ (uint64_t)record->code << 40 ^ (uint64_t)record->source << 60;
    uint64_t hash = (dc_hash(record->payload, record->length) + header) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) | 1ULL << 63;
}

/* The slot that holds the fingerprint, or else the free one where it belongs. */
static uint64_t *slot_of(struct dc_fingerprint_set set, uint64_t fingerprint)
{
    for (size_t at = fingerprint;; at++) {
        uint64_t *slot = &set.slots[at & (set.slot_count - 1)];
        if (!*slot || *slot == fingerprint)
            return slot;
    }
}

/* Makes sure that the recent set can take a batch. Returns false on failure. */
static bool make_room(struct dc_repeats *repeats, struct dc_error *error)
{
    if (repeats->recent.count < repeats->recent.slot_count / 2)
        return true;
    size_t slot_count = repeats->recent.slots ? SLOTS : FIRST_SLOTS;
    uint64_t *slots =
        dc_allocated(error, realloc(repeats->older.slots, slot_count * sizeof *slots));
    if (!slots)
        return false;
    repeats->older = repeats->recent;
    repeats->recent =
        (struct dc_fingerprint_set){memset(slots, 0, slot_count * sizeof *slots), slot_count};
    return true;
}

static struct candidate candidate_of(struct dc_repeats *repeats, const struct dc_record *record)
{
    struct dc_code_rate *rate =
        &repeats->rates[(record->code ^ record->code >> 8) % DC_COUNT(repeats->rates)];
    int64_t second = record->utc_us / 1000000;
    rate->count = (second == rate->second) * rate->count + 1;
    rate->second = second;
    if (rate->count > KEPT_A_SECOND)
        return (struct candidate){0, rate->was_busy = true};
    uint64_t fingerprint = fingerprint_of(record);
    __builtin_prefetch(&repeats->recent.slots[fingerprint & (repeats->recent.slot_count - 1)]);
    if (repeats->older.slots && record->utc_us <= repeats->newest_us)
        __builtin_prefetch(&repeats->older.slots[fingerprint & (repeats->older.slot_count - 1)]);
    return (struct candidate){fingerprint, rate->was_busy};
}

/* Returns whether it was known already. */
static bool remember(struct dc_repeats *repeats, uint64_t fingerprint, bool is_newest)
{
    uint64_t *slot = slot_of(repeats->recent, fingerprint);
    if (*slot || (!is_newest && repeats->older.slots && *slot_of(repeats->older, fingerprint)))
        return true;
    *slot = fingerprint;
    repeats->recent.count++;
    return false;
}

static void follow(struct dc_repeats *repeats, const struct dc_record *record, bool is_believed,
                   struct candidate candidate)
{
    bool is_newest = is_believed && record->utc_us > repeats->newest_us;
    bool is_known = candidate.fingerprint && remember(repeats, candidate.fingerprint, is_newest);
    if (is_newest) {
        repeats->newest_us = record->utc_us;
        repeats->is_repeating = false;
    } else if (repeats->is_repeating) {
        repeats->is_repeating =
            is_known || (candidate.is_of_busy_code && record->utc_us <= repeats->newest_us);
    } else {
        repeats->is_repeating = is_known && record->utc_us < repeats->newest_us;
    }
}

void dc_mark_repeats(struct dc_repeats *repeats, struct dc_error *error,
                     struct dc_record_batch *batch)
{
    struct candidate candidates[DC_BATCH_RECORDS];
    const size_t count = make_room(repeats, error) ? batch->count : 0;
    for (size_t index = 0; index < count; index++) {
        const struct dc_record *record = &batch->records[index];
        candidates[index] =
            record->raw_stamp ? candidate_of(repeats, record) : (struct candidate){0};
    }
    for (size_t index = 0; index < count; index++) {
        struct dc_record *record = &batch->records[index];
        if (record->raw_stamp)
            follow(repeats, record, batch->is_believed[index], candidates[index]);
        record->is_repeat = repeats->is_repeating;
    }
}

void dc_repeats_free(struct dc_repeats *repeats)
{
    free(repeats->recent.slots);
    free(repeats->older.slots);
}
