/* The overviews of a table along one axis, from fine to coarse.
 *
 * An overview is made of bundles. A bundle stands for consecutive rows of one strip, and says
 * exactly where they begin and end, how many they are, how much of that stretch they cover, and the
 * least, greatest and mean of each series. When a tile of rows is full, its rows are bundled into
 * about a quarter as many bundles, none of which is wider than one limit. The bundles of four such
 * tiles are a tile of level 1. That is bundled in the same way for level 2, and so on, until one
 * tile is left: the root. Each bundle names the tile that it was made from.
 *
 * With a limit of 10, the spans 0-2, 3-4, 8-9, 50-90 and 91-92 give three bundles:
 *
 *     0-9      3 spans that cover 4
 *     50-90    1 span that covers 40. A long span stays as it is, and so does a long gap
 *     91-92    1 span that covers 1
 *
 * To draw a view, the page starts at the root, and opens a tile only where one of its bundles is
 * wider than a pixel or two and stands for several rows. Rows need not be sorted for any of this to
 * be true, though it is quickest if they nearly are. One tile of each level is held in memory. */
#ifndef DC_PYRAMID_H
#define DC_PYRAMID_H

#include "placement.h"
#include "tile_store.h"

enum { DC_MOST_LEVELS = 19 /* enough for 2^32 tiles */ };

/* A column of the table that the page holds. */
struct dc_kept_column {
    size_t index;
    double scale;         /* as dc_tile_put_reals takes it */
    bool is_told_by_line; /* so that most rows need not store it */
};

struct dc_bundle {
    int64_t start, end; /* within DC_MOST_POSITION of 0 */
    uint64_t covered, count;
    uint32_t strip;
    union {
        uint32_t tile;
        uint32_t bundle_above; /* once it is stored, and has gone into that */
    };
};

/* Of one series in one bundle. Each value weighs its row's length, and at least 1. */
struct dc_range {
    double least, greatest, weighted_sum, weight;
};

struct dc_series_value {
    uint32_t series, row; /* of level 0 */
    double value;
};

struct dc_level {
    struct dc_bundle *bundles;
    struct dc_range *ranges; /* bundle by bundle; not at level 0 */
    size_t count, capacity, range_capacity;
    size_t tiles_below; /* that its bundles come from */
    struct dc_tile_group group;
};

struct dc_pyramid {
    struct dc_tile_store *store;
    size_t fan_in; /* how many tiles go into one of the next level */
    const struct dc_kept_column *series;
    size_t series_count;

    struct dc_level levels[DC_MOST_LEVELS]; /* level 0 has a bundle for each row */
    struct dc_series_value *values;         /* of those rows; each series in their order */
    size_t value_count, value_capacity;
    struct dc_strip_reach *reaches; /* by strip; zeroed between uses */
    size_t reach_count;
    uint64_t row_count;
    uint32_t root, height; /* known after dc_pyramid_finish */
};

void dc_pyramid_open(struct dc_pyramid *pyramid, struct dc_tile_store *store,
                     const struct dc_kept_column *series, size_t series_count);
/* Adds the rows whose position is known. */
void dc_pyramid_add(struct dc_pyramid *pyramid, const struct dc_placement *placed,
                    enum dc_axis axis, const struct dc_columns *part);
/* The rows since the last call lie in this tile, and in strips below `strip_count`. */
void dc_pyramid_end_tile(struct dc_pyramid *pyramid, uint32_t tile, size_t strip_count);
void dc_pyramid_finish(struct dc_pyramid *pyramid);
void dc_pyramid_close(struct dc_pyramid *pyramid);

#endif
