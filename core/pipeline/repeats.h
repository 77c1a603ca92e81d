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

#include <diagconv/plugin.h>

struct dc_repeats {
    /* Most records are newer than all before them. They go into a ring, which is thus sorted. */
    struct dc_stamped_print {
        int64_t utc_us;
        uint64_t fingerprint;
    } * in_order;
    uint64_t in_order_count;
    uint64_t *recent, *older; /* hash sets of the rest. Once `recent` is half full, it is `older` */
    size_t recent_count;
    int64_t newest_us;
    bool is_repeating;
    struct dc_code_rate {
        int64_t second;
        uint32_t count;
        bool was_busy;
    } rates[256]; /* by a hash of the code */
};

/* Takes each record in turn. `is_believed` is about its stamp. */
bool dc_is_repeat(struct dc_repeats *repeats, struct dc_error *error,
                  const struct dc_record *record, bool is_believed);
void dc_repeats_free(struct dc_repeats *repeats);

#endif
