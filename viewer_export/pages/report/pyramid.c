#include "pyramid.h"

/* The columns of a tile of bundles: these, and then four for each series. */
enum { START, LENGTH, TILE_BELOW, COUNT, COVERED, BUNDLE_COLUMNS };
/* The mean of whole numbers is seldom whole. */
#define LEAST_SCALE_OF_A_MEAN 1000.0

/* Where a strip's bundles begin within one tile. */
struct dc_strip_reach {
    int64_t first, last;
    size_t count;
    size_t open_bundle; /* its latest in the level above, plus 1 */
};

static struct dc_error *error_of(const struct dc_pyramid *pyramid)
{
    return pyramid->store->error;
}

void dc_pyramid_open(struct dc_pyramid *pyramid, struct dc_tile_store *store,
                     const struct dc_kept_column *series, size_t series_count)
{
    /* A lower fan-in makes a view quicker to draw, and the pyramid larger. Plots have few strips,
     * and large bundles. */
    *pyramid = (struct dc_pyramid){store, series_count ? 8 : 4, series, series_count};
}

static bool make_room(struct dc_pyramid *pyramid, struct dc_level *level, size_t count)
{
    struct dc_bundle *bundles =
        dc_grow(error_of(pyramid), level->bundles, &level->capacity, count, sizeof *bundles);
    level->bundles = bundles ? bundles : level->bundles;
    if (level != pyramid->levels) {
        struct dc_range *ranges = dc_grow(error_of(pyramid), level->ranges, &level->range_capacity,
                                          count * pyramid->series_count, sizeof *ranges);
        level->ranges = ranges ? ranges : level->ranges;
    }
    return !error_of(pyramid)->failed;
}

/* Keeps the values of the trusted rows. `places` says where each row stands in level 0. */
static void add_series(struct dc_pyramid *pyramid, const struct dc_placement *placed,
                       const uint32_t *places, const struct dc_columns *part)
{
    const size_t most = pyramid->value_count + part->row_count * pyramid->series_count;
    struct dc_series_value *out =
        dc_grow(error_of(pyramid), pyramid->values, &pyramid->value_capacity, most, sizeof *out);
    if (!out)
        return;
    pyramid->values = out;
    out += pyramid->value_count;
    for (uint32_t series = 0; series < pyramid->series_count; series++) {
        const struct dc_array array = part->arrays[pyramid->series[series].index];
        const enum dc_type type = part->table->columns[pyramid->series[series].index]->type;
        for (size_t word = 0; word * 64 < part->row_count; word++) {
            for (uint64_t rows = array.validity[word] & placed->trusted[word] &
                                 placed->axes[DC_TIME].known[word];
                 rows; rows &= rows - 1) {
                const size_t row = word * 64 + (size_t)__builtin_ctzll(rows);
                /* Seconds stay nanoseconds, as the page counts them. */
                const double value =
                    dc_number_of(type == DC_SECONDS ? DC_INT : type, dc_uint(array.values[row]));
                *out++ = (struct dc_series_value){series, places[row], value};
            }
        }
    }
    pyramid->value_count = (size_t)(out - pyramid->values);
}

void dc_pyramid_add(struct dc_pyramid *pyramid, const struct dc_placement *placed,
                    enum dc_axis axis, const struct dc_columns *part)
{
    struct dc_level *level = pyramid->levels;
    if (!make_room(pyramid, level, level->count + part->row_count))
        return;
    const struct dc_axis_placement *at = &placed->axes[axis];
    const struct dc_array busy = dc_role_array(part, DC_BUSY, DC_TIME);
    const bool can_idle = axis == DC_TIME && part->table->kind == DC_SPANS;
    uint32_t places[DC_MAX_ARRAY_ROWS];
    size_t count = level->count;
    for (size_t word = 0; word * 64 < part->row_count; word++) {
        const uint64_t idling = can_idle ? busy.validity[word] : 0;
        for (uint64_t rows = at->known[word]; rows; rows &= rows - 1) {
            const size_t row = word * 64 + (size_t)__builtin_ctzll(rows);
            const uint64_t length = at->lengths[row];
            const bool idles = idling >> row % 64 & 1 && busy.values[row] < length;
            places[row] = (uint32_t)count;
            level->bundles[count++] = (struct dc_bundle){
                (int64_t)at->starts[row], (int64_t)(at->starts[row] + length),
                idles ? busy.values[row] : length, 1, (uint32_t)placed->strips[row]};
        }
    }
    pyramid->row_count += count - level->count;
    level->count = count;
    if (pyramid->series_count)
        add_series(pyramid, placed, places, part);
}

/* Returns how many strips the level has. */
static size_t measure_strips(struct dc_pyramid *pyramid, const struct dc_level *level)
{
    size_t strips = 0;
    memset(pyramid->reaches, 0, pyramid->reach_count * sizeof *pyramid->reaches);
    for (size_t index = 0; index < level->count; index++) {
        int64_t start = level->bundles[index].start;
        struct dc_strip_reach *reach = &pyramid->reaches[level->bundles[index].strip];
        if (!reach->count++) {
            reach->first = reach->last = start;
            strips++;
        }
        reach->first = start < reach->first ? start : reach->first;
        reach->last = start > reach->last ? start : reach->last;
    }
    return strips;
}

/* The least width that should give about `target` bundles, besides the first of each strip. */
static double width_for(const struct dc_pyramid *pyramid, size_t target)
{
    enum { HALVINGS = 9 };
    double exponents[] = {0, 64};
    for (int step = 0; step < HALVINGS; step++) {
        double middle = (exponents[0] + exponents[1]) / 2;
        double per_width = exp2(-middle);
        double bundles = 0;
        for (size_t strip = 0; strip < pyramid->reach_count; strip++) {
            const struct dc_strip_reach *reach = &pyramid->reaches[strip];
            if (reach->count > 1)
                bundles += fmin((double)(reach->count - 1),
                                (double)(reach->last - reach->first) * per_width);
        }
        exponents[bundles <= (double)target] = middle;
    }
    return exp2(exponents[1]);
}

static void widen(struct dc_range *range, struct dc_range part)
{
    range->least = part.least < range->least ? part.least : range->least;
    range->greatest = part.greatest > range->greatest ? part.greatest : range->greatest;
    range->weighted_sum += part.weighted_sum;
    range->weight += part.weight;
}

/* Neighbouring values often go into one range, which meanwhile stays in registers. */
static void add_values(const struct dc_pyramid *pyramid, struct dc_range *ranges)
{
    const struct dc_bundle *rows = pyramid->levels->bundles;
    const size_t series_count = pyramid->series_count;
    const struct dc_series_value *const end = pyramid->values + pyramid->value_count;
    struct dc_range *open = ranges;
    struct dc_range range = *open;
    for (const struct dc_series_value *each = pyramid->values; each < end; each++) {
        const struct dc_bundle *row = &rows[each->row];
        struct dc_range *own = &ranges[row->bundle_above * series_count + each->series];
        if (own != open) {
            *open = range;
            range = *(open = own);
        }
        const double weight = (double)(int64_t)(row->covered + !row->covered);
        widen(&range, (struct dc_range){each->value, each->value, each->value * weight, weight});
    }
    *open = range;
}

/* Fills in the ranges of the bundles from `first` on, which the level above has just got. */
static void add_ranges(const struct dc_pyramid *pyramid, const struct dc_level *level, size_t first)
{
    const size_t series_count = pyramid->series_count;
    struct dc_range *ranges = level[1].ranges;
    for (size_t index = first * series_count; index < level[1].count * series_count; index++)
        ranges[index] = (struct dc_range){INFINITY, -INFINITY};
    if (level == pyramid->levels && pyramid->value_count)
        add_values(pyramid, ranges);
    for (size_t index = 0; level != pyramid->levels && index < level->count; index++) {
        for (size_t series = 0; series < series_count; series++)
            widen(&ranges[level->bundles[index].bundle_above * series_count + series],
                  level->ranges[index * series_count + series]);
    }
}

static bool joins(struct dc_bundle *bundle, const struct dc_bundle *part, int64_t width)
{
    int64_t start = part->start < bundle->start ? part->start : bundle->start;
    int64_t end = part->end > bundle->end ? part->end : bundle->end;
    if (end - start > width)
        return false;
    bundle->start = start;
    bundle->end = end;
    bundle->covered += part->covered;
    bundle->count += part->count;
    return true;
}

/* Bundles the level into the one above. Returns false, and adds nothing, if that would then have
 * more than `most`. */
static bool bundle_within(struct dc_pyramid *pyramid, struct dc_level *level, uint32_t tile,
                          int64_t width, size_t most)
{
    struct dc_level *above = level + 1;
    size_t count = above->count;
    for (size_t strip = 0; strip < pyramid->reach_count; strip++)
        pyramid->reaches[strip].open_bundle = 0;
    for (size_t index = 0; index < level->count; index++) {
        struct dc_bundle *part = &level->bundles[index];
        size_t *open = &pyramid->reaches[part->strip].open_bundle;
        if (!*open || !joins(&above->bundles[*open - 1], part, width)) {
            if (count == most)
                return false;
            above->bundles[count] = *part;
            above->bundles[count].tile = tile;
            *open = ++count;
        }
        part->bundle_above = (uint32_t)*open - 1;
    }
    above->count = count;
    return true;
}

static void free_level(struct dc_level *level)
{
    free(level->bundles);
    free(level->ranges);
    level->bundles = NULL;
    level->ranges = NULL;
    level->capacity = level->range_capacity = 0;
}

static void bundle(struct dc_pyramid *pyramid, struct dc_level *level, uint32_t tile)
{
    struct dc_level *above = level + 1;
    size_t target = level->count / pyramid->fan_in;
    /* A bundle of a plot takes four numbers for each series, where a row takes at most one. */
    if (level == pyramid->levels && pyramid->series_count)
        target /= 4;
    /* Each strip has a bundle anyway. With thousands, levels would otherwise grow and grow. */
    const size_t strips = measure_strips(pyramid, level);
    target -= strips < target - target / 8 ? strips : target - target / 8;
    size_t most = above->count + strips + target + target / 2;
    /* The other tiles of the fan-in will need as much, and growing later would copy it all. */
    if (!make_room(pyramid, above, above->capacity ? most : most * pyramid->fan_in))
        return;
    /* Rows that overlap or are out of order need a greater width than was estimated. */
    double width = width_for(pyramid, target);
    size_t first = above->count;
    while (!bundle_within(pyramid, level, tile, (int64_t)fmin(width, 4.0 * DC_MOST_POSITION), most))
        width *= 2;
    add_ranges(pyramid, level, first);
    above->tiles_below++;
    level->count = level->tiles_below = 0;
    /* With thousands of strips a level is large, and takes long to fill again. */
    if (level > pyramid->levels + 1)
        free_level(level);
}

enum { BUNDLES_AT_ONCE = 64 };

static void put_ranges(struct dc_tile *tile, const struct dc_range *range, size_t stride,
                       size_t count, double scale)
{
    const double scales[] = {scale, scale, scale > 0 ? fmax(scale, LEAST_SCALE_OF_A_MEAN) : 0, 1};
    uint64_t values[DC_COUNT(scales)][BUNDLES_AT_ONCE];
    uint64_t validity = 0;
    for (size_t index = 0; index < count; index++, range += stride) {
        const double cells[] = {range->least, range->greatest,
                                range->weight > 0 ? range->weighted_sum / range->weight : 0,
                                range->weight};
        for (size_t column = 0; column < DC_COUNT(cells); column++)
            values[column][index] = dc_real_if(true, cells[column]).as.u;
        validity |= (uint64_t)(range->weight > 0) << index;
    }
    for (size_t column = 0; column < DC_COUNT(scales); column++)
        dc_tile_put_reals(tile, &(struct dc_array){values[column], &validity}, scales[column]);
}

static void put_bundles(struct dc_tile *tile, const struct dc_pyramid *pyramid,
                        const struct dc_level *level, size_t first, size_t count)
{
    uint64_t strips[BUNDLES_AT_ONCE];
    uint64_t values[BUNDLE_COLUMNS][BUNDLES_AT_ONCE];
    for (uint32_t index = 0; index < count; index++) {
        const struct dc_bundle *each = &level->bundles[first + index];
        strips[index] = each->strip;
        values[START][index] = (uint64_t)each->start;
        values[LENGTH][index] = (uint64_t)(each->end - each->start);
        values[TILE_BELOW][index] = each->tile;
        values[COUNT][index] = each->count;
        values[COVERED][index] = each->covered;
    }
    if (!dc_tile_begin_rows(tile, strips, count))
        return;
    for (size_t column = 0; column < BUNDLE_COLUMNS; column++)
        dc_tile_put_integers(tile, &(struct dc_array){values[column]});
    for (size_t series = 0; series < pyramid->series_count; series++)
        put_ranges(tile, &level->ranges[first * pyramid->series_count + series],
                   pyramid->series_count, count, pyramid->series[series].scale);
}

static uint32_t store_level(struct dc_pyramid *pyramid, struct dc_level *level)
{
    struct dc_tile tile;
    dc_tile_open(&tile, error_of(pyramid), BUNDLE_COLUMNS + 4 * pyramid->series_count);
    size_t count = level->group.is_dropped ? 0 : level->count;
    for (size_t first = 0; first < count; first += BUNDLES_AT_ONCE)
        put_bundles(&tile, pyramid, level, first,
                    count - first < BUNDLES_AT_ONCE ? count - first : BUNDLES_AT_ONCE);
    const uint32_t number = dc_tile_store_add(pyramid->store, &level->group, &tile);
    dc_tile_close(&tile);
    return number;
}

void dc_pyramid_end_tile(struct dc_pyramid *pyramid, uint32_t tile, size_t strip_count)
{
    struct dc_level *level = pyramid->levels;
    if (level->count && strip_count > pyramid->reach_count) {
        free(pyramid->reaches);
        pyramid->reaches = dc_allocate(error_of(pyramid), strip_count * sizeof *pyramid->reaches);
        pyramid->reach_count = strip_count;
    }
    if (!level->count || error_of(pyramid)->failed)
        return;
    /* A full level waits for one more tile, so that the root never has a single tile below it. */
    size_t full = 0;
    while (level[full + 1].tiles_below == pyramid->fan_in)
        full++;
    for (; full && !error_of(pyramid)->failed; full--)
        bundle(pyramid, &level[full], store_level(pyramid, &level[full]));
    bundle(pyramid, level, tile);
    pyramid->value_count = 0;
}

void dc_pyramid_finish(struct dc_pyramid *pyramid)
{
    for (struct dc_level *level = pyramid->levels + 1; level->count; level++) {
        pyramid->root = store_level(pyramid, level);
        pyramid->height = (uint32_t)(level - pyramid->levels);
        if (level[1].count && !error_of(pyramid)->failed)
            bundle(pyramid, level, pyramid->root);
    }
}

void dc_pyramid_close(struct dc_pyramid *pyramid)
{
    for (size_t index = 0; index < DC_MOST_LEVELS; index++)
        free_level(&pyramid->levels[index]);
    free(pyramid->values);
    free(pyramid->reaches);
}
