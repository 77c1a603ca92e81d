/* Holds a run's tiles until all are known. Then the page takes as many as fit, and the others
 * become scripts in a folder, since a page that is opened from a file can load nothing but scripts.
 */
#ifndef DC_TILE_STORE_H
#define DC_TILE_STORE_H

#include "report.h"
#include "tile.h"

/* Tiles that go to the same place, such as one level of a pyramid. It starts zeroed. */
struct dc_tile_group {
    uint64_t page_bytes;
    bool is_in_page, is_dropped;
    struct dc_tile_group *next;
};

struct dc_tile_store {
    struct dc_error *error;
    const struct dc_report_settings *settings;
    struct dc_spool *spool;
    struct dc_tile_group *groups;
    uint32_t tile_count;
    uint64_t kept_bytes; /* of the groups that are not dropped */
    uint64_t digest;
    uint8_t *packed; /* the latest tile */
    size_t packed_capacity;
    char digit_pairs[1 << 12][2]; /* of base64 */
};

void dc_tile_store_open(struct dc_tile_store *store, struct dc_error *error,
                        const struct dc_report_settings *settings);
/* Takes the rows out of `tile`, and returns their tile's number. The group must stay in place.
 * A page with no folder drops its largest groups as it fills, and their tiles need no rows. */
uint32_t dc_tile_store_add(struct dc_tile_store *store, struct dc_tile_group *group,
                           struct dc_tile *tile);
/* Writes the last members of the run's JSON object, which began at `run_offset` in the page. */
void dc_tile_store_write(struct dc_tile_store *store, struct dc_writer *page, uint64_t run_offset);
void dc_tile_store_close(struct dc_tile_store *store);

/* How many bytes the page has so far. */
uint64_t dc_page_offset(struct dc_writer *page);

#endif
