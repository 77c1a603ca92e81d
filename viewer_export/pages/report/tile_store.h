/* Decides where a run's tiles go: into the page, or each into a script in a folder beside it.
 *
 * Tiles are held in memory for as long as the page would have room for them. Whenever it would not,
 * the largest group of tiles is moved out, and its further tiles go straight to their files. So the
 * page keeps the overviews and the short tables. */
#ifndef DC_TILE_STORE_H
#define DC_TILE_STORE_H

#include "report.h"
#include "tile.h"

/* Tiles that go to the same place, such as one level of a pyramid. It starts zeroed. */
struct dc_tile_group {
    struct dc_held_tile *held; /* the latest first */
    uint64_t held_bytes;
    bool is_moved_out;
    bool is_dropped; /* it was moved out of a page that has no folder */
    struct dc_tile_group *next;
};

struct dc_tile_store {
    struct dc_error *error;
    const struct dc_report_settings *settings;
    uint64_t run_offset; /* in the page */
    struct dc_tile_group *groups;
    uint64_t held_bytes;
    bool has_moved_out;
    /* A file is named by its tile's number and checksum, so that a page never shows the tiles of
     * another run. */
    uint32_t *checksums;
    size_t tile_count, checksum_capacity;
    struct dc_text_buffer packed; /* the latest tile */
};

/* The run's JSON object is the next thing that the page gets. */
void dc_tile_store_open(struct dc_tile_store *store, const struct dc_writer *page,
                        const struct dc_report_settings *settings);
/* Takes the rows out of `tile`, and returns their tile's number. The group must stay in place until
 * the store is closed. The tiles of a dropped group need no rows. */
uint32_t dc_tile_store_add(struct dc_tile_store *store, struct dc_tile_group *group,
                           struct dc_tile *tile);
/* Writes the last members of the run's JSON object, which has `used` bytes so far. */
void dc_tile_store_write(struct dc_tile_store *store, struct dc_writer *page, uint64_t used);
void dc_tile_store_close(struct dc_tile_store *store);

#endif
