#include "repeats.h"

#include "hash.h"

#include <stdlib.h>

/* The first set is small, as many logs are. */
enum { FIRST_BUCKETS = DC_BATCH_RECORDS, BUCKETS = 2 * 65536 / DC_BUCKET_SLOTS };
enum { KEPT_A_SECOND = 64 };

/* What is worked out for a record while its slots are on their way into the cache. */
struct candidate {
    uint64_t fingerprint; /* 0 if it is not kept */
    bool is_of_busy_code, may_be_in_older;
};

/* Never 0, which marks a free slot. */
static uint64_t fingerprint_of(const struct dc_record *record)
{
    uint64_t header =
        record->raw_stamp ^ (uint64_t)record->code << 40 ^ (uint64_t)record->source << 60;
    uint64_t hash = (dc_hash(record->payload, record->length) + header) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) | 1ULL << 63;
}

static struct dc_bucket *bucket_at(struct dc_fingerprint_set set, uint64_t number)
{
    return &set.buckets[number & (set.bucket_count - 1)];
}

/* The bucket where the fingerprint belongs, or NULL if the set has it. All slots of a bucket are
 * looked at, as a branch at the first free one could not be predicted. */
static inline struct dc_bucket *bucket_for(struct dc_fingerprint_set set, uint64_t fingerprint)
{
    for (uint64_t number = fingerprint;; number++) {
        struct dc_bucket *bucket = bucket_at(set, number);
#pragma GCC unroll 8
        for (size_t index = 0; index < DC_BUCKET_SLOTS; index++) {
            if (bucket->slots[index] == fingerprint)
                return NULL;
        }
        if (!bucket->slots[DC_BUCKET_SLOTS - 1])
            return bucket;
    }
}

/* Makes sure that the recent set can take a batch. Returns false on failure. */
static bool make_room(struct dc_repeats *repeats, struct dc_error *error)
{
    const size_t size = sizeof(struct dc_bucket);
    if (repeats->recent.count < repeats->recent.bucket_count * DC_BUCKET_SLOTS / 2)
        return true;
    size_t count = repeats->recent.memory ? BUCKETS : FIRST_BUCKETS;
    char *memory = dc_allocated(error, realloc(repeats->older.memory, (count + 1) * size));
    if (!memory)
        return false;
    repeats->older = repeats->recent;
    repeats->newest_of_older_us = repeats->newest_us;
    repeats->recent = (struct dc_fingerprint_set){
        memset(memory + -(uintptr_t)memory % size, 0, count * size), count, .memory = memory};
    return true;
}

static struct candidate candidate_of(struct dc_repeats *repeats, const struct dc_record *record,
                                     bool is_believed)
{
    struct dc_code_rate *rate =
        &repeats->rates[(record->code ^ record->code >> 8) % DC_COUNT(repeats->rates)];
    int64_t second = record->utc_us / 1000000;
    rate->count = (second == rate->second) * rate->count + 1;
    rate->second = second;
    if (rate->count > KEPT_A_SECOND)
        return (struct candidate){0, rate->was_busy = true};
    uint64_t fingerprint = fingerprint_of(record);
    __builtin_prefetch(bucket_at(repeats->recent, fingerprint));
    bool may_be_in_older =
        repeats->older.memory && (!is_believed || record->utc_us <= repeats->newest_of_older_us);
    if (may_be_in_older)
        __builtin_prefetch(bucket_at(repeats->older, fingerprint));
    return (struct candidate){fingerprint, rate->was_busy, may_be_in_older};
}

/* Returns whether it was known already. */
static bool remember(struct dc_repeats *repeats, struct candidate candidate)
{
    struct dc_bucket *bucket = bucket_for(repeats->recent, candidate.fingerprint);
    if (!bucket ||
        (candidate.may_be_in_older && !bucket_for(repeats->older, candidate.fingerprint)))
        return true;
    const struct dc_bucket before = *bucket;
    memcpy(bucket->slots + 1, before.slots, sizeof before - sizeof *before.slots);
    bucket->slots[0] = candidate.fingerprint;
    repeats->recent.count++;
    return false;
}

static void follow(struct dc_repeats *repeats, const struct dc_record *record, bool is_believed,
                   struct candidate candidate)
{
    bool is_known = candidate.fingerprint && remember(repeats, candidate);
    if (is_believed && record->utc_us > repeats->newest_us) {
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
        candidates[index] = record->raw_stamp
                                ? candidate_of(repeats, record, batch->is_believed[index])
                                : (struct candidate){0};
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
    free(repeats->recent.memory);
    free(repeats->older.memory);
    repeats->recent = repeats->older = (struct dc_fingerprint_set){0};
}
