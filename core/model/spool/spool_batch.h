/* The spool's entries while they are in memory. */
#ifndef DC_SPOOL_BATCH_H
#define DC_SPOOL_BATCH_H

#include "spool_file.h"

struct dc_spool_batch {
    uint8_t *bytes;
    size_t used, byte_capacity;
    uint32_t *order; /* offsets of the entries; twice as long as needed, for sorting */
    size_t count, order_capacity;
    bool is_unsorted; /* as the entries lie in `bytes` */
};

void dc_spool_batch_add(struct dc_spool_batch *batch, struct dc_error *error,
                        const struct dc_key *key, const void *data, size_t length);
/* Stable. */
void dc_spool_batch_sort(struct dc_spool_batch *batch);
void dc_spool_batch_empty(struct dc_spool_batch *batch);
void dc_spool_batch_free(struct dc_spool_batch *batch);

static inline const struct dc_entry *dc_spool_batch_entry(const struct dc_spool_batch *batch,
                                                          size_t index)
{
    return (const void *)(batch->bytes + batch->order[index]);
}

#endif
