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
    bool is_believed[DC_BATCH_RECORDS]; /* the stamp of each */
    uint8_t payloads[DC_MAX_PAYLOAD];
};

static inline bool dc_record_batch_has_room(const struct dc_record_batch *batch, size_t length)
{
    return batch->count < DC_BATCH_RECORDS && length <= sizeof batch->payloads - batch->used;
}

/* The reader has only just written the record, field by field. The processor would have to wait for
 * those writes if the record were read in larger pieces, and `volatile` keeps it from that. */
static inline void dc_record_batch_add(struct dc_record_batch *batch,
                                       const volatile struct dc_record *record, int64_t time_ns,
                                       bool is_believed, uint32_t damage_count)
{
    uint8_t *payload = batch->payloads + batch->used;
    const size_t length = record->length;
    batch->is_believed[batch->count] = is_believed;
    struct dc_record *added = &batch->records[batch->count++];
    added->size = sizeof *added;
    added->code = record->code;
    added->source = record->source;
    added->offset = record->offset;
    added->payload = payload;
    added->length = length;
    added->utc_us = record->utc_us;
    added->time_ns = time_ns;
    added->suspect = record->suspect;
    added->raw_stamp = record->raw_stamp;
    added->damage_count = damage_count;
    batch->used += length;
    if (length)
        memcpy(payload, record->payload, length);
}

#endif
