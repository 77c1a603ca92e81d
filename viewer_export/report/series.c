/* Samples, as buckets of consecutive rows with the least, mean and greatest of each counter. When
 * the buckets are full, neighbours merge, so that every peak survives. */
#include "json.h"
#include "parts.h"
#include "registry.h"
#include "row.h"
#include "span.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { BUCKETS = 400, MOST_HELD_SERIES = 2400, MOST_NUMBERS = 190000, MOST_LANES = 1000 };

struct range {
    float least, most, mean;
    uint32_t count;
};

struct lane {
    const struct dc_table *table;
    size_t series_count, bucket_count;
    uint64_t rows, rows_in_bucket; /* in all, and in each bucket */
    float peak;                    /* of the first series */
    double *times;
    struct range *ranges; /* bucket by bucket; NULL for a lane that is left out */
};

struct series {
    const struct dc_report_settings *settings;
    struct dc_registry lanes;
    size_t held_series;
    bool has_omitted;
};

static void open_part(void *state, struct dc_error *error,
                      const struct dc_report_settings *settings)
{
    *(struct series *)state =
        (struct series){settings, {error, sizeof(struct lane), MOST_LANES, 100000}};
}

static void open_lane(struct series *self, struct lane *lane, const struct dc_span *span)
{
    const char *picked = self->settings->lane_names;
    *lane = (struct lane){span->table, .rows_in_bucket = 1};
    if (picked && span->lane.present && !dc_list_find(picked, span->lane_name))
        return;
    for (size_t index = 0; index < lane->table->column_count; index++)
        lane->series_count += dc_is_series(&lane->table->columns[index]);
    if (self->held_series + lane->series_count > MOST_HELD_SERIES) {
        self->has_omitted = true;
        return;
    }
    self->held_series += lane->series_count;
    lane->times = dc_allocate(self->lanes.error, BUCKETS * sizeof *lane->times);
    if (lane->times)
        lane->ranges =
            dc_allocate(self->lanes.error, BUCKETS * lane->series_count * sizeof *lane->ranges);
}

static void merge(struct range *into, struct range other)
{
    if (!other.count)
        return;
    into->least = into->count ? fminf(into->least, other.least) : other.least;
    into->most = into->count ? fmaxf(into->most, other.most) : other.most;
    into->count += other.count;
    into->mean += (float)(((double)other.mean - into->mean) * other.count / into->count);
}

static void halve(struct lane *lane)
{
    size_t width = lane->series_count;
    for (size_t bucket = 0; bucket < BUCKETS / 2; bucket++) {
        lane->times[bucket] = lane->times[2 * bucket];
        for (size_t index = 0; index < width; index++) {
            struct range both = lane->ranges[2 * bucket * width + index];
            merge(&both, lane->ranges[(2 * bucket + 1) * width + index]);
            lane->ranges[bucket * width + index] = both;
        }
    }
    memset(lane->ranges + BUCKETS / 2 * width, 0, BUCKETS / 2 * width * sizeof *lane->ranges);
    lane->rows_in_bucket *= 2;
}

static void add_row(struct lane *lane, double time, const struct dc_cell *row)
{
    if (lane->rows == BUCKETS * lane->rows_in_bucket)
        halve(lane);
    size_t bucket = lane->rows / lane->rows_in_bucket;
    if (lane->rows++ % lane->rows_in_bucket == 0)
        lane->times[bucket] = time;
    lane->bucket_count = bucket + 1;
    struct range *range = lane->ranges + bucket * lane->series_count;
    for (size_t index = 0; index < lane->table->column_count; index++) {
        if (!dc_is_series(&lane->table->columns[index]))
            continue;
        if (row[index].present) {
            double exact = dc_number_at((struct dc_row){lane->table, row}, (int)index);
            float value = fabs(exact) < FLT_MAX ? (float)exact : (float)copysign(FLT_MAX, exact);
            merge(range, (struct range){value, value, value, 1});
        }
        range++;
    }
    lane->peak = fmaxf(lane->peak, lane->ranges[bucket * lane->series_count].most);
}

static void add(void *state, const struct dc_table *table, const struct dc_cell *row)
{
    struct series *self = state;
    struct dc_cell time = dc_role_cell(table, row, DC_START, DC_TIME);
    if (!time.present)
        return;
    struct dc_span span;
    dc_span_read(&span, table, row, DC_TIME);
    size_t known = self->lanes.count;
    const struct dc_cell key[] = {dc_text(table->name), span.lane, span.lane_name};
    size_t number = dc_register(&self->lanes, key, DC_COUNT(key));
    self->has_omitted |= number == DC_NOT_REGISTERED;
    struct lane *lane =
        number == DC_NOT_REGISTERED ? NULL : dc_registry_value(&self->lanes, number);
    if (lane && number == known)
        open_lane(self, lane, &span);
    if (lane && lane->ranges)
        add_row(lane, (double)time.as.i / 1e9, row);
}

static bool has_values(const struct lane *lane, size_t series)
{
    for (size_t bucket = 0; bucket < lane->bucket_count; bucket++) {
        if (lane->ranges[bucket * lane->series_count + series].count)
            return true;
    }
    return false;
}

/* Each bucket is null, a value, or its least, mean and greatest. Returns how many numbers. */
static size_t write_values(struct dc_writer *writer, const struct lane *lane, size_t series)
{
    size_t numbers = 0;
    for (size_t bucket = 0; bucket < lane->bucket_count; bucket++) {
        struct range range = lane->ranges[bucket * lane->series_count + series];
        dc_write_text(writer, bucket ? "," : "");
        if (!range.count)
            dc_write_text(writer, "null");
        else if (range.least == range.most)
            dc_write_format(writer, "%.5g", range.most);
        else
            dc_write_format(writer, "[%.5g,%.5g,%.5g]", range.least, range.mean, range.most);
        numbers += range.least == range.most ? 1 : 3;
    }
    return numbers;
}

static void write_lane(struct series *self, struct dc_writer *writer, size_t number,
                       size_t *numbers)
{
    const struct lane *lane = dc_registry_value(&self->lanes, number);
    dc_write_json_text(writer,
                       *numbers ? ",\n{\"table\":" : "{\"table\":", dc_text(lane->table->name));
    dc_write_json_text(writer, ",\"lane\":", dc_text(dc_registry_part(&self->lanes, number, 1)));
    dc_write_json_text(writer,
                       ",\"laneName\":", dc_text(dc_registry_part(&self->lanes, number, 2)));
    dc_write_format(writer, ",\"rowsInBucket\":%" PRIu64 ",\"times\":[", lane->rows_in_bucket);
    for (size_t bucket = 0; bucket < lane->bucket_count; bucket++)
        dc_write_format(writer, "%s%.11g", bucket ? "," : "", lane->times[bucket]);
    *numbers += 2 * lane->bucket_count + 20;
    dc_write_text(writer, "],\"series\":[");
    bool is_first = true;
    for (size_t index = 0, series = 0; index < lane->table->column_count; index++) {
        const struct dc_column *column = &lane->table->columns[index];
        if (!dc_is_series(column) || !has_values(lane, series++))
            continue;
        if (*numbers > MOST_NUMBERS / self->settings->runs) {
            self->has_omitted = true;
            break;
        }
        dc_write_json_text(writer, is_first ? "{\"name\":" : ",{\"name\":", dc_text(column->name));
        dc_write_json_text(writer, ",\"unit\":", dc_text_within(dc_text(column->unit), 40));
        dc_write_text(writer, ",\"values\":[");
        *numbers += 20 + write_values(writer, lane, series - 1);
        dc_write_text(writer, "]}");
        is_first = false;
    }
    dc_write_text(writer, "]}");
}

/* Tables with no lanes as they came, then the lanes with the highest peaks. */
static int by_worth(const void *a, const void *b, void *lanes)
{
    const size_t numbers[] = {*(const size_t *)a, *(const size_t *)b};
    float worths[2];
    for (int side = 0; side < 2; side++) {
        const struct lane *lane = dc_registry_value(lanes, numbers[side]);
        worths[side] = dc_registry_part(lanes, numbers[side], 1)[0] ? lane->peak : INFINITY;
    }
    if (worths[0] != worths[1])
        return worths[0] > worths[1] ? -1 : 1;
    return numbers[0] < numbers[1] ? -1 : 1;
}

static void write_part(void *state, struct dc_writer *writer)
{
    struct series *self = state;
    size_t order[MOST_LANES];
    size_t count = 0;
    for (size_t number = 0; number < self->lanes.count; number++) {
        if (((const struct lane *)dc_registry_value(&self->lanes, number))->ranges)
            order[count++] = number;
    }
    qsort_r(order, count, sizeof *order, by_worth, &self->lanes);
    dc_write_text(writer, ",\"samples\":[");
    size_t numbers = 0;
    size_t written = 0;
    while (written < count && numbers <= MOST_NUMBERS / self->settings->runs)
        write_lane(self, writer, order[written++], &numbers);
    dc_write_format(writer, "],\"omitsSeries\":%s",
                    self->has_omitted || written < count ? "true" : "false");
}

static void close_part(void *state)
{
    struct series *self = state;
    for (size_t number = 0; number < self->lanes.count; number++) {
        struct lane *lane = dc_registry_value(&self->lanes, number);
        free(lane->times);
        free(lane->ranges);
    }
    dc_registry_free(&self->lanes);
}

const struct dc_part_kind dc_series_part = {
    sizeof(struct series), open_part, dc_has_series, add, write_part, close_part};
