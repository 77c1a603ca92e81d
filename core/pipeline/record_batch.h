/* Records on their way from the reader to the decoders. A batch holds its own copy of each payload,
 * so the reader can go on at once. */
#ifndef DC_RECORD_BATCH_H
#define DC_RECORD_BATCH_H

#include <diagconv/plugin.h>

enum { DC_BATCH_RECORDS = 256 };

struct dc_record_batch {
    size_t count, used;
    uint64_t most_products; /* as in the reader's stage */
    struct dc_record records[DC_BATCH_RECORDS];
    uint8_t payloads[DC_MAX_PAYLOAD];
};

static inline bool dc_record_batch_has_room(const struct dc_record_batch *batch, size_t length)
{
    return batch->count < DC_BATCH_RECORDS && length <= sizeof batch->payloads - batch->used;
}

static inline void dc_record_batch_add(struct dc_record_batch *batch,
                                       const struct dc_record *record, int64_t time_ns,
                                       bool is_repeat)
{
    uint8_t *payload = batch->payloads + batch->used;
    if (record->length)
        memcpy(payload, record->payload, record->length);
    batch->used += record->length;
    struct dc_record *added = &batch->records[batch->count++];
    *added = *record;
    added->size = sizeof *added;
    added->payload = payload;
    added->time_ns = time_ns;
    added->is_repeat = is_repeat;
}

#endif
