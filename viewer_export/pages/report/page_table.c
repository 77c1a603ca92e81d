#include "page_table.h"

#include "alike_rows.h"
#include "digits.h"

/* These bound the memory of a table, and the work of loading one of its tiles. */
enum {
    MOST_ROWS_IN_TILE = 8192,
    FEWEST_ROWS_IN_TILE = 128,
    MOST_VALUES_IN_TILE = 1 << 15,
    MOST_TEXT_BYTES_IN_TILE = 1 << 18,
    BYTES_FOR_STRIPS = 6 << 20,
};

bool dc_page_shows(const struct dc_table *table)
{
    return table->kind != DC_SAMPLES || dc_has_series(table);
}

/* As dc_tile_put_reals takes it. */
static double scale_of(const struct dc_column *column)
{
    if (column->type != DC_REAL)
        return 1;
    return column->decimals ? pow(10, column->decimals) : 0;
}

static void choose_columns(struct dc_page_table *self)
{
    const struct dc_table *table = self->table;
    for (int index = 0; index < (int)table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        const struct dc_kept_column kept = {index, column->type, column->role, column->axis,
                                            scale_of(column)};
        if (table->kind == DC_SAMPLES && dc_is_series(column)) {
            self->series_scales[self->series_count] = kept.scale;
            self->series[self->series_count++] = kept;
        }
        if (column->type == DC_UTC && self->utc_column == DC_NO_COLUMN)
            self->utc_column = index;
        /* Samples are only plotted, so that the page has no use for their other columns. */
        if (table->kind != DC_SAMPLES || column->role != DC_NO_ROLE)
            self->columns[self->column_count++] = kept;
    }
}

static bool has_axis(const struct dc_table *table, enum dc_axis axis)
{
    return table->role_column[DC_START][axis] != DC_NO_COLUMN && table->kind != DC_SUMMARY &&
           (table->kind != DC_SAMPLES || axis == DC_TIME);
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
        .series_scales = dc_allocate(error, table->column_count * sizeof(double)),
        .utc_column = DC_NO_COLUMN,
        .utc_at_zero_us = DC_NO_INTERVAL,
    };
    if (!error->failed)
        choose_columns(self);
    size_t axis_count = 0;
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        self->has_axis[axis] = has_axis(table, axis);
        axis_count += self->has_axis[axis];
        dc_pyramid_open(&self->pyramids[axis], store, self->series_count, self->series_scales);
    }
    dc_tile_open(&self->tile, error, 2 * axis_count + self->column_count);
    size_t rows = MOST_VALUES_IN_TILE / (self->series_count + 1);
    self->most_rows_in_tile = rows > MOST_ROWS_IN_TILE     ? MOST_ROWS_IN_TILE
                              : rows < FEWEST_ROWS_IN_TILE ? FEWEST_ROWS_IN_TILE
                                                           : rows;
    size_t bytes_of_strip =
        self->pyramids->fan_in * axis_count *
            (sizeof(struct dc_bundle) + self->series_count * sizeof(struct dc_range)) +
        (self->column_count + 1) * sizeof(struct dc_prediction);
    dc_lines_open(&self->lines, error, table, BYTES_FOR_STRIPS / bytes_of_strip, json_budget);
    return self;
}

static int64_t within_reach(uint64_t position)
{
    int64_t value = (int64_t)position;
    if (value > DC_MOST_POSITION)
        return DC_MOST_POSITION;
    return value < -DC_MOST_POSITION ? -DC_MOST_POSITION : value;
}

/* Where a row says that it lies on one axis. With one end, both are that. */
struct reading {
    bool has_position, has_length;
    uint64_t start, end;
};

static const uint64_t zeros[DC_MAX_ARRAY_ROWS];

/* The columns that place a part's rows on one axis, and the positions that follow from them. */
struct axis {
    struct dc_array start, end, length;
    bool has_length_column;
    uint64_t starts[DC_MAX_ARRAY_ROWS], lengths[DC_MAX_ARRAY_ROWS]; /* 0 where it is unknown */
    uint64_t known[DC_MAX_ARRAY_ROWS / 64];
};

/* Some rows of a part that go into one tile. The arrays are indexed as the part is. */
struct addition {
    const struct dc_columns *part;
    struct dc_tile_row rows[DC_MAX_ARRAY_ROWS];
    size_t count;
    struct axis axes[DC_AXIS_COUNT];
    struct dc_array busy;
    uint64_t plotted[DC_MAX_ARRAY_ROWS / 64]; /* the trusted rows that have a time */
    uint32_t pyramid_rows[DC_MAX_ARRAY_ROWS]; /* of those */
};

/* An array of empty cells if there is no such column. */
static struct dc_array array_of(const struct dc_columns *part, enum dc_role role, enum dc_axis axis)
{
    int column = part->table->role_column[role][axis];
    return column == DC_NO_COLUMN ? (struct dc_array){zeros, zeros} : part->arrays[column];
}

/* UINT64_MAX if no row has the text. */
static uint64_t index_of(const struct dc_array *array, const char *text)
{
    for (size_t index = 0; index < array->entry_count; index++) {
        if (dc_cell_is(dc_entry_at(array, index), text))
            return index;
    }
    return UINT64_MAX;
}

static inline struct reading read_axis(const struct axis *axis, size_t row)
{
    uint64_t start = axis->start.values[row];
    uint64_t end = axis->end.values[row];
    bool has_length = dc_is_present(&axis->length, row);
    if (!dc_is_present(&axis->start, row))
        return (struct reading){dc_is_present(&axis->end, row), false, end, end};
    if (dc_is_present(&axis->end, row))
        return (struct reading){true, has_length || !axis->has_length_column, start, end};
    return (struct reading){true, has_length, start, start + axis->length.values[row]};
}

static struct dc_row_extent extent_of(struct reading reading, struct dc_origin *origins,
                                      enum dc_axis axis)
{
    if (axis != DC_TIME && !origins)
        return (struct dc_row_extent){false};
    if (axis != DC_TIME && !origins->of_axis[axis].present)
        origins->of_axis[axis] = dc_uint(reading.start);
    uint64_t origin = axis == DC_TIME ? 0 : origins->of_axis[axis].as.u;
    int64_t start = within_reach(reading.start - origin);
    int64_t end = within_reach(reading.end - origin);
    return (struct dc_row_extent){true, start, end > start ? end : start};
}

/* A row's own length may differ from that between its ends, as each of them is rounded. */
static void add_to_histogram(struct dc_histogram *histogram, const struct axis *axis,
                             struct reading reading, size_t row, uint64_t row_in_table)
{
    uint64_t length =
        dc_is_present(&axis->length, row) ? axis->length.values[row] : reading.end - reading.start;
    if (reading.has_length && length <= DC_MOST_POSITION)
        dc_histogram_add(histogram, length, row_in_table);
}

/* Gives a row its positions and its strip. A span is not trusted if it has no length on any axis. A
 * trusted span has no position on an axis on which its length is unknown, as where a counter stood
 * still. `axis_count` is a constant, which spares most tables the other two axes. */
DC_INLINE void place_row(struct dc_page_table *self, struct addition *added,
                         struct dc_tile_row *row, struct dc_line *line, struct dc_event *event,
                         bool is_ok, int axis_count)
{
    const size_t index = row->index;
    const bool is_span = self->table->kind == DC_SPANS;
    struct reading readings[DC_AXIS_COUNT] = {0};
    bool has_length = false;
    for (int axis = 0; axis < axis_count; axis++) {
        if (self->has_axis[axis])
            readings[axis] = read_axis(&added->axes[axis], index);
        has_length |= readings[axis].has_length;
    }
    const bool is_trusted = is_ok && (has_length || !is_span);
    struct dc_row_extent positions[DC_AXIS_COUNT] = {0};
    for (int axis = 0; axis < axis_count; axis++) {
        if (is_span && is_trusted ? readings[axis].has_length : readings[axis].has_position)
            positions[axis] = extent_of(readings[axis], line->origin, (enum dc_axis)axis);
    }
    row->strip = dc_line_place(&self->lines, line, positions, is_trusted);
    added->plotted[index / 64] |= (uint64_t)(is_trusted && positions[DC_TIME].is_known)
                                  << index % 64;
    added->pyramid_rows[index] = (uint32_t)self->pyramids[DC_TIME].levels->count;
    for (int axis = 0; axis < axis_count; axis++) {
        const struct dc_row_extent at = positions[axis];
        added->axes[axis].starts[index] = (uint64_t)at.start;
        added->axes[axis].lengths[index] = (uint64_t)(at.end - at.start);
        added->axes[axis].known[index / 64] |= (uint64_t)at.is_known << index % 64;
        uint64_t covered = (uint64_t)(at.end - at.start);
        if (axis == DC_TIME && is_span && dc_is_present(&added->busy, index) &&
            added->busy.values[index] < covered)
            covered = added->busy.values[index];
        if (at.is_known)
            dc_pyramid_add(&self->pyramids[axis], row->strip, at.start, at.end, covered);
        if (event && is_trusted)
            add_to_histogram(&event->histograms[axis], &added->axes[axis], readings[axis], index,
                             self->row_count);
    }
    const struct dc_array *utc =
        self->utc_column == DC_NO_COLUMN ? NULL : &added->part->arrays[self->utc_column];
    if (utc && dc_is_present(utc, index) && positions[DC_TIME].is_known)
        dc_interval_cover(&self->utc_at_zero_us,
                          (int64_t)utc->values[index] - positions[DC_TIME].start / 1000);
    self->row_count++;
}

static void place_rows(struct dc_page_table *self, struct addition *added)
{
    const struct dc_columns *part = added->part;
    uint16_t first_alike[DC_MAX_ARRAY_ROWS];
    dc_find_alike_rows(first_alike, part, self->lines.key_columns, self->lines.key_count);
    struct dc_line *lines[DC_MAX_ARRAY_ROWS];
    struct dc_event *events[DC_MAX_ARRAY_ROWS];
    memset((void *)lines, 0, part->row_count * sizeof(void *));
    const struct dc_array status = array_of(part, DC_STATUS, DC_TIME);
    const uint64_t ok = index_of(&status, "ok");
    for (size_t number = 0; number < added->count; number++) {
        struct dc_tile_row *row = &added->rows[number];
        size_t kind = first_alike[row->index];
        if (!lines[kind]) {
            struct dc_cell cells[DC_MAX_COLUMNS];
            lines[kind] = dc_line_of(&self->lines, dc_read_row(cells, part, row->index));
            events[kind] = dc_event_of(&self->lines, lines[kind], cells);
        }
        bool is_ok = status.values[row->index] == ok || !dc_is_present(&status, row->index);
        if (self->has_axis[DC_PACKETS] || self->has_axis[DC_CYCLES])
            place_row(self, added, row, lines[kind], events[kind], is_ok, DC_AXIS_COUNT);
        else
            place_row(self, added, row, lines[kind], events[kind], is_ok, 1);
    }
}

/* A start, an end or a length is stored less what the row's position says of it. */
static void put_integers(struct dc_page_table *self, const struct addition *added,
                         const struct dc_kept_column *column)
{
    const struct dc_array *array = &added->part->arrays[column->index];
    const struct axis *axis = &added->axes[column->axis];
    struct dc_array stored = {array->values, array->empty_count ? array->validity : NULL};
    uint64_t rests[DC_MAX_ARRAY_ROWS];
    if (column->role >= DC_START && column->role <= DC_LENGTH && self->has_axis[column->axis]) {
        const uint64_t *starts = column->role == DC_LENGTH ? zeros : axis->starts;
        const uint64_t *lengths = column->role == DC_START ? zeros : axis->lengths;
        for (const struct dc_tile_row *row = added->rows; row < added->rows + added->count; row++)
            rests[row->index] =
                array->values[row->index] - starts[row->index] - lengths[row->index];
        stored.values = rests;
    }
    dc_tile_put_integers(&self->tile, &stored);
}

static void put_rows(struct dc_page_table *self, const struct addition *added)
{
    struct dc_tile *tile = &self->tile;
    if (self->row_group.is_dropped || !dc_tile_begin_rows(tile, added->rows, added->count))
        return;
    for (const struct axis *axis = added->axes; axis < added->axes + DC_AXIS_COUNT; axis++) {
        if (self->has_axis[axis - added->axes]) {
            dc_tile_put_integers(tile, &(struct dc_array){axis->starts, axis->known});
            dc_tile_put_integers(tile, &(struct dc_array){axis->lengths, axis->known});
        }
    }
    const struct dc_kept_column *end = self->columns + self->column_count;
    for (const struct dc_kept_column *column = self->columns; column < end; column++) {
        const struct dc_array *array = &added->part->arrays[column->index];
        if (array->empty_count == added->part->row_count)
            dc_tile_put_nothing(tile);
        else if (array->offsets)
            dc_tile_put_data(tile, array, column->type);
        else if (column->type == DC_REAL)
            dc_tile_put_reals(tile, array, column->scale);
        else
            put_integers(self, added, column);
    }
}

/* Gives the rows' values to the pyramid of time. */
static void add_series(struct dc_page_table *self, const struct addition *added)
{
    struct dc_pyramid *pyramid = &self->pyramids[DC_TIME];
    for (uint32_t series = 0; series < self->series_count; series++) {
        const struct dc_array *array = &added->part->arrays[self->series[series].index];
        const enum dc_type type = self->series[series].type;
        struct dc_series_value *out = dc_pyramid_values(pyramid, added->count);
        if (!out)
            return;
        for (size_t first = 0; first < added->part->row_count; first += 64) {
            for (uint64_t rows = array->validity[first / 64] & added->plotted[first / 64]; rows;
                 rows &= rows - 1) {
                size_t row = first + (size_t)__builtin_ctzll(rows);
                const struct dc_cell cell = dc_uint(array->values[row]);
                /* Seconds stay nanoseconds, as the page counts them. */
                double value = type == DC_REAL   ? cell.as.real
                               : type == DC_UINT ? (double)cell.as.u
                                                 : (double)cell.as.i;
                *out++ = (struct dc_series_value){series, added->pyramid_rows[row], value};
            }
        }
        pyramid->value_count = (size_t)(out - pyramid->values);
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
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++)
        dc_pyramid_end_tile(&self->pyramids[axis], number, self->lines.strip_count);
}

bool dc_page_table_is_full(const struct dc_page_table *self)
{
    return self->row_count - self->first_row_of_tile == self->most_rows_in_tile ||
           self->tile.text_bytes > MOST_TEXT_BYTES_IN_TILE;
}

/* So many rows that none but the last can fill the tile. */
static size_t room_for_rows(const struct dc_page_table *self, const struct dc_columns *part)
{
    size_t bytes_of_row = 1;
    for (size_t column = 0; column < self->column_count; column++) {
        const struct dc_array *array = &part->arrays[self->columns[column].index];
        bool is_bytes = self->columns[column].type == DC_BYTES;
        size_t longest = is_bytes ? DC_TILE_BYTES_TEXT : 0;
        for (size_t index = 0; index < array->entry_count && !is_bytes; index++) {
            size_t length = dc_entry_at(array, index).length;
            longest = length > longest ? length : longest;
        }
        bytes_of_row += longest;
    }
    size_t by_text = (MOST_TEXT_BYTES_IN_TILE - self->tile.text_bytes) / bytes_of_row + 1;
    size_t by_count = self->most_rows_in_tile - (self->row_count - self->first_row_of_tile);
    return by_text < by_count ? by_text : by_count;
}

size_t dc_page_table_add(struct dc_page_table *self, const struct dc_columns *part, size_t row)
{
    struct addition added; /* too large to zero for a few rows */
    added.part = part;
    added.count = 0;
    /* The ends of spans are left out, as another table has them whole. */
    const struct dc_array phase = array_of(part, DC_PHASE, DC_TIME);
    const uint64_t instant = index_of(&phase, "instant");
    for (size_t room = room_for_rows(self, part); row < part->row_count && added.count < room;
         row++) {
        if (phase.values[row] == instant || !dc_is_present(&phase, row))
            added.rows[added.count++].index = (uint32_t)row;
    }
    if (!added.count)
        return row;
    added.busy = array_of(part, DC_BUSY, DC_TIME);
    memset(added.plotted, 0, sizeof added.plotted);
    for (enum dc_axis number = DC_TIME; (int)number < DC_AXIS_COUNT; number++) {
        struct axis *axis = &added.axes[number];
        axis->start = array_of(part, DC_START, number);
        axis->end = array_of(part, DC_END, number);
        axis->length = array_of(part, DC_LENGTH, number);
        axis->has_length_column = part->table->role_column[DC_LENGTH][number] != DC_NO_COLUMN;
        memset(axis->known, 0, sizeof axis->known);
    }
    place_rows(self, &added);
    put_rows(self, &added);
    add_series(self, &added);
    return row;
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
    free(self->series_scales);
    free(self);
}
