/* The spool's temporary file: sorted runs of entries, written once and read back merged. */
#ifndef DC_SPOOL_FILE_H
#define DC_SPOOL_FILE_H

#include "spool.h"

/* An item as it is stored, padded to 8 bytes. */
struct dc_entry {
    struct dc_key key;
    uint64_t length;
    uint8_t data[];
};

static inline size_t dc_entry_size(size_t length)
{
    return sizeof(struct dc_entry) + ((length + 7) & ~(size_t)7);
}

struct dc_sorted_run {
    uint64_t start, end;
};

struct dc_spool_file {
    struct dc_error *error;
    int descriptor;
    uint64_t size;
    struct dc_sorted_run *runs;
    size_t run_count, run_capacity;
    struct dc_key last_key;
    size_t largest_entry;
    size_t buffered;
    uint8_t buffer[1 << 16];
};

struct dc_spool_file *dc_spool_file_open(struct dc_error *error);
/* A key below the one before starts a new run. */
void dc_spool_file_write(struct dc_spool_file *file, const struct dc_entry *entry);
void dc_spool_file_flush(struct dc_spool_file *file);
bool dc_spool_file_read(const struct dc_spool_file *file, uint64_t offset, void *out,
                        size_t length);
void dc_spool_file_close(struct dc_spool_file *file);

/* Merges `count` runs of a flushed file. Of equal keys, the earlier run's comes first. */
struct dc_merge *dc_merge_open(const struct dc_spool_file *file, size_t first_run, size_t count);
const struct dc_entry *dc_merge_next(struct dc_merge *merge);
void dc_merge_close(struct dc_merge *merge);

#endif
