#include "page_table.h"

#include "presence.h"

/* These bound the memory of a table, and the work of loading one of its tiles. */
enum {
    MOST_ROWS_IN_TILE = 8192,
    FEWEST_ROWS_IN_TILE = 128,
    MOST_VALUES_IN_TILE = 1 << 16,
    MOST_TEXT_BYTES_IN_TILE = 1 << 19,
    BYTES_FOR_STRIPS = 6 << 20,
    BYTES_OF_A_CELL = 16,
};

/* Samples with nothing to plot may still tell, by their offsets, when damage happened. */
bool dc_page_shows(const struct dc_table *table)
{
    return table->kind != DC_SAMPLES || dc_has_series(table) ||
           table->role_column[DC_OFFSET][DC_TIME] != DC_NO_COLUMN;
}

/* As dc_tile_put_reals takes it. */
static double scale_of(const struct dc_column *column)
{
    if (column->type != DC_REAL)
        return 1;
    return column->decimals ? pow(10, column->decimals) : 0;
}

/* The page reads some roles as numbers, and a line names the whole log where a row names a part. */
static bool is_told_by_line(const struct dc_lines *lines, size_t column)
{
    const enum dc_role role = lines->table->columns[column]->role;
    bool is_key = false;
    for (size_t index = 0; index < lines->key_count; index++)
        is_key |= lines->key_columns[index] == (int)column;
    return is_key && (role < DC_START || role > DC_LENGTH) && role != DC_COUNTER &&
           role != DC_BUSY && role != DC_INPUT;
}

static void choose_columns(struct dc_page_table *self)
{
    const struct dc_table *table = self->table;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        const struct dc_kept_column kept = {index, scale_of(column)};
        if (table->kind == DC_SAMPLES && dc_is_series(column))
            self->series[self->series_count++] = kept;
        if (column->type == DC_UTC && self->utc_column == DC_NO_COLUMN)
            self->utc_column = (int)index;
        /* Samples are only plotted, so that the page has no use for their other columns. */
        if (table->kind != DC_SAMPLES || column->role != DC_NO_ROLE)
            self->columns[self->column_count++] = kept;
    }
}

struct dc_page_table *dc_page_table_open(struct dc_tile_store *store, const struct dc_table *table,
                                         size_t *json_budget)
{
    struct dc_error *error = store->error;
    struct dc_page_table *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct dc_page_table){
        store,
        table,
        dc_allocate(error, table->column_count * sizeof *self->columns),
        .series = dc_allocate(error, table->column_count * sizeof *self->series),
        .utc_column = DC_NO_COLUMN,
        .utc_at_zero_us = DC_NO_INTERVAL,
    };
    if (!error->failed)
        choose_columns(self);
    size_t axis_count = 0;
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        if (dc_has_axis(table, axis)) {
            axis_count++;
            dc_pyramid_open(&self->pyramids[axis], store, self->series, self->series_count);
        }
    }
    dc_tile_open(&self->tile, error, 2 * axis_count + self->column_count);
    size_t rows = MOST_VALUES_IN_TILE / (self->series_count + 1);
    self->most_rows_in_tile = rows > MOST_ROWS_IN_TILE     ? MOST_ROWS_IN_TILE
                              : rows < FEWEST_ROWS_IN_TILE ? FEWEST_ROWS_IN_TILE
                                                           : rows;
    size_t bytes_of_strip = BYTES_OF_A_CELL * (self->column_count + 1);
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++)
        bytes_of_strip += self->pyramids[axis].fan_in *
                          (sizeof(struct dc_bundle) + self->series_count * sizeof(struct dc_range));
    dc_lines_open(&self->lines, error, table, BYTES_FOR_STRIPS / bytes_of_strip, json_budget);
    for (size_t index = 0; index < self->column_count; index++)
        self->columns[index].is_told_by_line =
            is_told_by_line(&self->lines, self->columns[index].index);
    return self;
}

/* A start, an end or a length is stored less what the row's position says of it. */
static void put_rests(struct dc_tile *tile, struct dc_array array, enum dc_role role,
                      const struct dc_axis_placement *at)
{
    const uint64_t less_start = role == DC_LENGTH ? 0 : UINT64_MAX;
    const uint64_t less_length = role == DC_START ? 0 : UINT64_MAX;
    uint64_t rests[DC_MAX_ARRAY_ROWS];
    for (size_t row = 0; row < tile->new_row_count; row++)
        rests[row] = array.values[row] - ((at->origins[row] + at->starts[row]) & less_start) -
                     (at->lengths[row] & less_length);
    array.values = rests;
    dc_tile_put_integers(tile, &array);
}

static void put_rows(struct dc_page_table *self, const struct dc_placement *placed,
                     const struct dc_columns *part)
{
    struct dc_tile *tile = &self->tile;
    if (self->row_group.is_dropped || !dc_tile_begin_rows(tile, placed->strips, part->row_count))
        return;
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        const struct dc_axis_placement *at = &placed->axes[axis];
        if (dc_has_axis(self->table, axis)) {
            dc_tile_put_integers(tile, &(struct dc_array){at->starts, at->known});
            dc_tile_put_integers(tile, &(struct dc_array){at->lengths, at->known});
        }
    }
    const struct dc_kept_column *end = self->columns + self->column_count;
    for (const struct dc_kept_column *kept = self->columns; kept < end; kept++) {
        const struct dc_column *column = self->table->columns[kept->index];
        struct dc_array array = part->arrays[kept->index];
        dc_row_set stored;
        for (size_t word = 0; kept->is_told_by_line && word * 64 < part->row_count; word++)
            stored[word] = array.validity[word] & placed->unnamed[word];
        array.validity = kept->is_told_by_line ? stored : array.validity;
        if (array.offsets)
            dc_tile_put_data(tile, &array, column->type);
        else if (column->type == DC_REAL)
            dc_tile_put_reals(tile, &array, kept->scale);
        else if (column->role >= DC_START && column->role <= DC_LENGTH &&
                 dc_has_axis(self->table, column->axis))
            put_rests(tile, array, column->role, &placed->axes[column->axis]);
        else
            dc_tile_put_integers(tile, &array);
    }
}

static void add_rows(struct dc_page_table *self, const struct dc_columns *part)
{
    struct dc_placement placed; /* too large to zero for a few rows */
    dc_place_rows(&placed, &self->lines, part, self->row_count);
    self->row_count += part->row_count;
    put_rows(self, &placed, part);
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        if (dc_has_axis(self->table, axis))
            dc_pyramid_add(&self->pyramids[axis], &placed, axis, part);
    }
    const struct dc_axis_placement *time = &placed.axes[DC_TIME];
    for (size_t row = 0; self->utc_column != DC_NO_COLUMN && row < part->row_count; row++) {
        const struct dc_array *utc = &part->arrays[self->utc_column];
        if ((utc->validity[row / 64] & time->known[row / 64]) >> row % 64 & 1)
            dc_interval_cover(&self->utc_at_zero_us,
                              (int64_t)utc->values[row] - (int64_t)time->starts[row] / 1000);
    }
}

void dc_page_table_end_tile(struct dc_page_table *self)
{
    uint32_t number = dc_tile_store_add(self->store, &self->row_group, &self->tile);
    struct dc_row_tile *tiles =
        dc_grow(self->store->error, self->row_tiles, &self->row_tile_capacity,
                self->row_tile_count + 1, sizeof *tiles);
    if (!tiles)
        return;
    self->row_tiles = tiles;
    tiles[self->row_tile_count++] = (struct dc_row_tile){number, self->first_row_of_tile};
    self->first_row_of_tile = self->row_count;
    self->text_bytes = 0;
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++)
        dc_pyramid_end_tile(&self->pyramids[axis], number, self->lines.strip_count);
}

bool dc_page_table_is_full(const struct dc_page_table *self)
{
    return self->row_count - self->first_row_of_tile == self->most_rows_in_tile ||
           self->text_bytes > MOST_TEXT_BYTES_IN_TILE;
}

/* Counts the text of the listed rows until it fills the tile. Returns how many rows that took. */
static size_t count_text(struct dc_page_table *self, const struct dc_columns *part,
                         const uint16_t *rows, size_t count)
{
    uint64_t bytes[DC_MAX_ARRAY_ROWS];
    bool has_text = false;
    for (size_t column = 0; column < self->column_count; column++) {
        const struct dc_kept_column *kept = &self->columns[column];
        const struct dc_array array = part->arrays[kept->index];
        if (!array.entry_count)
            continue;
        if (!has_text)
            memset(bytes, 0, count * sizeof *bytes);
        has_text = true;
        const bool is_text = self->table->columns[kept->index]->type == DC_TEXT;
        for (size_t index = 0; index < count; index++) {
            uint32_t length = dc_entry_at(&array, array.values[rows[index]]).length;
            length = is_text ? length : DC_MOST_SHOWN_BYTES;
            bytes[index] += dc_is_present(&array, rows[index]) ? length : 0;
        }
    }
    size_t taken = 0;
    while (has_text && taken < count && self->text_bytes <= MOST_TEXT_BYTES_IN_TILE)
        self->text_bytes += bytes[taken++];
    return has_text ? taken : count;
}

/* The arrays of only the listed rows, or NULL on failure. Neighbouring rows need no copy. */
static const struct dc_array *pick_rows(struct dc_page_table *self, const struct dc_columns *part,
                                        const uint16_t *rows, size_t count)
{
    const size_t first = rows[0];
    const bool are_neighbours = rows[count - 1] - first == count - 1;
    const size_t width = part->table->column_count;
    const size_t words = (count + 63) / 64;
    struct dc_array *arrays =
        dc_grow(self->store->error, self->picked, &self->picked_capacity,
                width * (sizeof *arrays + (words + (are_neighbours ? 0 : count)) * 8), 1);
    if (!arrays)
        return NULL;
    self->picked = arrays;
    uint64_t *room = (uint64_t *)(arrays + width);
    for (size_t column = 0; column < width; column++) {
        const struct dc_array *whole = &part->arrays[column];
        struct dc_array *array = memcpy(&arrays[column], whole, sizeof *array);
        uint64_t *validity = memset(room, 0, words * sizeof *room);
        room += words;
        array->validity = validity;
        array->values = are_neighbours ? whole->values + first : room;
        for (size_t index = 0; index < count && !are_neighbours; index++) {
            *room++ = whole->values[rows[index]];
            validity[index / 64] |= (uint64_t)dc_is_present(whole, rows[index]) << index % 64;
        }
        array->empty_count = count;
        for (size_t word = 0; word < words; word++) {
            if (are_neighbours)
                validity[word] = dc_presence_from(whole, first + word * 64, count - word * 64);
            array->empty_count -= (size_t)__builtin_popcountll(validity[word]);
        }
    }
    return arrays;
}

size_t dc_page_table_add(struct dc_page_table *self, const struct dc_columns *part, size_t row)
{
    /* The ends of spans are left out, as another table has them whole. */
    dc_row_set shown;
    dc_find_rows_unless_other(shown, part, DC_PHASE, "instant");
    uint16_t rows[DC_MAX_ARRAY_ROWS];
    size_t count = 0;
    for (; row < part->row_count; row = (row | 63) + 1) {
        for (uint64_t bits = shown[row / 64] >> row % 64; bits; bits &= bits - 1)
            rows[count++] = (uint16_t)(row + (size_t)__builtin_ctzll(bits));
    }
    const size_t room = self->most_rows_in_tile - (self->row_count - self->first_row_of_tile);
    count = count_text(self, part, rows, count < room ? count : room);
    if (!count)
        return part->row_count;
    const struct dc_array *arrays =
        count == part->row_count ? part->arrays : pick_rows(self, part, rows, count);
    if (arrays)
        add_rows(self, &(struct dc_columns){self->table, count, arrays});
    return dc_page_table_is_full(self) ? rows[count - 1] + 1U : part->row_count;
}

static void store_histograms(struct dc_page_table *self)
{
    struct dc_tile tile;
    dc_tile_open(&tile, self->store->error, DC_HISTOGRAM_COLUMNS);
    for (const struct dc_event *event = NULL; (event = dc_map_next(&self->lines.events, event));) {
        for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++)
            dc_histogram_put(&event->histograms[axis], &tile, event->number, axis);
    }
    self->histogram_tile = dc_tile_store_add(self->store, &self->histogram_group, &tile);
    dc_tile_close(&tile);
}

void dc_page_table_finish(struct dc_page_table *self)
{
    if (self->row_count > self->first_row_of_tile)
        dc_page_table_end_tile(self);
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++)
        dc_pyramid_finish(&self->pyramids[axis]);
    if (self->table->kind == DC_SPANS)
        store_histograms(self);
}

void dc_page_table_close(struct dc_page_table *self)
{
    if (!self)
        return;
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++)
        dc_pyramid_close(&self->pyramids[axis]);
    dc_lines_close(&self->lines);
    dc_tile_close(&self->tile);
    free(self->row_tiles);
    free(self->columns);
    free(self->series);
    free(self->picked);
    free(self);
}
