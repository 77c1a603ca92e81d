/* Recognises a stretch of records that the log holds twice, as where a logger flushed its buffer
 * again, or where files that overlap were joined.
 *
 * A repeat begins at a record that is older than the newest so far, and equals an earlier one in
 * its stamp, code, source and payload. It ends at the first record that is new.
 *
 * Fingerprints of at least the last 65,536 records are kept. So that a busy code cannot crowd out
 * the others, only its first 64 records of each second are. Within a repeat, the rest count as
 * repeated if they are no newer than the newest record before it. */
#ifndef DC_REPEATS_H
#define DC_REPEATS_H

#include "error.h"
#include "record_batch.h"

enum { DC_BUCKET_SLOTS = 8 };

/* It fills one line of the cache from its start. A free slot holds 0. */
struct dc_bucket {
    uint64_t slots[DC_BUCKET_SLOTS];
};

struct dc_repeats {
    /* Once `recent` is half full, it becomes `older`. */
    struct dc_fingerprint_set {
        struct dc_bucket *buckets;
        size_t bucket_count, count;
        void *memory; /* in which the buckets are aligned */
    } recent, older;
    int64_t newest_us, newest_of_older_us; /* of the stamps that are believed */
    bool is_repeating;
    struct dc_code_rate {
        int64_t second;
        uint32_t count;
        bool was_busy;
    } rates[256]; /* by a hash of the code */
};

/* Takes each batch in turn, and sets `is_repeat` in its records. */
void dc_mark_repeats(struct dc_repeats *repeats, struct dc_error *error,
                     struct dc_record_batch *batch);
void dc_repeats_free(struct dc_repeats *repeats);

#endif
