/* The CSV files of a sysMon capture's ordinary samples. The decoder emits what describes the
 * capture first. Then, for each block of samples, it emits the raw rows, their metrics, and the
 * metrics of the halves of those that are split. */
#include "hvx_invokes.h"
#include "metric_headings.h"
#include "pmu_stats.h"
#include "sample_columns.h"
#include "sinks.h"

#include <stdio.h>
#include <stdlib.h>

enum { MARKERS = 32, STIDS = 256 };

struct sysmon_files {
    struct dc_sink sink;
    struct dc_error *error;
    const char *folder;
    char extras[128];
    bool is_from_v68;
    bool has_heading[MOST_COLUMNS];
    struct column processed_columns[MOST_COLUMNS];

    const struct dc_table *raw, *split_samples;
    struct sample_block block;
    const struct held_column *markers, *stids[2];
    struct dc_row_list order; /* the trusted rows, with a split one's halves in its place */
    uint8_t stid_of_row[DC_BLOCK_ROWS];
    uint16_t parents[DC_BLOCK_ROWS]; /* of the halves */
    size_t half_count;
    struct sample_file *raw_file, *processed_file, *marker_files[MARKERS], *stid_files[STIDS];
    struct hvx_invokes hvx;
    struct pmu_stats stats;
};

static void take_capture(struct sysmon_files *self, struct dc_row row)
{
    struct dc_cell extras = dc_cell_named(row, "extras");
    struct dc_cell core = dc_cell_named(row, "core");
    if (extras.present)
        snprintf(self->extras, sizeof self->extras, "%.*s", (int)extras.length, extras.as.text);
    self->is_from_v68 =
        core.length == strlen("v68") && memcmp(core.as.text, "v68", core.length) >= 0;
}

static void take_metric(struct sysmon_files *self, struct dc_row row)
{
    struct dc_cell name = dc_cell_named(row, "metric");
    bool is_in_samples = dc_cell_named(row, "in_samples").as.u;
    for (size_t index = 0; index < metric_heading_count && is_in_samples; index++) {
        const struct metric_heading *heading = &metric_headings[index];
        if (heading->cores == ANY_CORE || (heading->cores == FROM_V68) == self->is_from_v68)
            self->has_heading[index] |= dc_cell_is(name, heading->metric);
    }
}

static void list_processed_columns(struct sysmon_files *self)
{
    struct column *end = self->processed_columns;
    for (const struct column *column = columns_before_metrics; column->heading; column++)
        *end++ = *column;
    for (size_t index = 0; index < metric_heading_count; index++) {
        if (self->has_heading[index])
            *end++ = (struct column){metric_headings[index].heading, metric_headings[index].metric};
    }
    for (const struct column *column = columns_after_metrics; column->heading; column++)
        *end++ = *column;
}

static struct sample_file *create(struct sysmon_files *self, const char *name,
                                  const struct column *columns)
{
    return sample_file_create(self->error, self->folder, name, columns, self->extras, &self->block);
}

static void open_files(struct sysmon_files *self)
{
    self->markers = column_named(&self->block, "marker_bits");
    self->stids[0] = column_named(&self->block, "stid_0");
    self->stids[1] = column_named(&self->block, "stid_1");
    list_processed_columns(self);
    self->raw_file = create(self, "raw_pmu.csv", raw_columns);
    self->processed_file = create(self, "post_processed_metrics.csv", self->processed_columns);
    hvx_invokes_open(&self->hvx, self->error, self->folder, &self->block);
}

static bool is_description(const struct dc_table *table)
{
    return dc_is_table(table, "capture") || dc_is_table(table, "events") ||
           dc_is_table(table, "metrics");
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    if (dc_is_table(table, "raw_samples"))
        self->raw = table;
    if (dc_is_table(table, "samples") &&
        sample_block_open(&self->block, self->error, self->raw, table))
        open_files(self);
    if (dc_is_table(table, "split_samples") && self->block.metrics &&
        table->column_count == self->block.metrics->column_count)
        self->split_samples = table;
    return table == self->raw || table == self->block.metrics || table == self->split_samples ||
           is_description(table);
}

/* Into one of the files that are made as they are needed. */
static void write_under(struct sysmon_files *self, struct sample_file **files, unsigned id,
                        const struct dc_row_list *rows)
{
    bool is_marker = files == self->marker_files;
    if (!files[id] && !self->error->failed) {
        char *name = dc_format(
            self->error, is_marker ? "MarkerID_%u_PP_Metrics.csv" : "STID_%u_Metrics.csv", id);
        files[id] = create(self, name, is_marker ? marker_columns : self->processed_columns);
        free(name);
    }
    if (files[id])
        files[id]->id = id;
    sample_file_write(files[id], rows);
}

static void write_under_markers(struct sysmon_files *self)
{
    const struct sample_block *block = &self->block;
    uint32_t markers = 0;
    for (size_t row = 0; row < block->count; row++)
        markers |= (uint32_t)self->markers->values[row];
    for (markers &= ~1U; markers; markers &= markers - 1) {
        const unsigned marker = (unsigned)__builtin_ctz(markers);
        const struct dc_row_set marked =
            dc_rows_with_bits(self->markers->values, block->count, 1U << marker);
        struct dc_row_list rows;
        dc_list_row_set(&rows, dc_rows_in_both(marked, block->trusted));
        if (rows.count)
            write_under(self, self->marker_files, marker, &rows);
    }
}

static void write_under_stids(struct sysmon_files *self)
{
    bool is_written[STIDS] = {[0] = true}; /* which stands for all threads */
    const uint16_t *end = self->order.rows + self->order.count;
    for (const uint16_t *first = self->order.rows; first < end; first++) {
        const unsigned stid = self->stid_of_row[*first];
        if (is_written[stid])
            continue;
        is_written[stid] = true;
        struct dc_row_list rows = {0};
        for (const uint16_t *row = first; row < end; row++) {
            if (self->stid_of_row[*row] == stid)
                rows.rows[rows.count++] = *row;
        }
        write_under(self, self->stid_files, stid, &rows);
    }
}

/* A line tells how the markers change after it, so a block waits for the next one, if any. */
static void write_block(struct sysmon_files *self, const struct dc_columns *next)
{
    struct sample_block *block = &self->block;
    if (!block->count)
        return;
    sample_block_complete(block, next ? next->arrays[self->markers - block->columns].values[0]
                                      : self->markers->values[block->count - 1]);
    struct dc_row_list all;
    dc_list_row_set(&all, dc_first_rows(block->count));
    sample_file_write(self->raw_file, &all);
    sample_file_write(self->processed_file, &all);
    hvx_invokes_add(&self->hvx, block);
    pmu_stats_add(&self->stats, block);
    write_under_markers(self);
    write_under_stids(self);
}

static bool is_half_used(const struct sample_block *block, size_t row, int half)
{
    uint64_t events = 0;
    for (int counter = half * COUNTERS / 2; counter < (half + 1) * COUNTERS / 2; counter++)
        events |= block->counters[(ptrdiff_t)2 * counter].values[row];
    return events;
}

/* A split sample has a row in `split_samples` for each half of its counters that is in use. */
static void list_rows_of_stids(struct sysmon_files *self)
{
    const struct sample_block *block = &self->block;
    self->order.count = self->half_count = 0;
    for (size_t row = 0; row < block->count; row++) {
        const bool is_split = self->stids[0]->values[row] != self->stids[1]->values[row];
        for (int half = 0; half <= is_split && dc_has_row(&block->trusted, row); half++) {
            const size_t listed = is_split ? block->count + self->half_count : row;
            if (is_split && (listed == DC_BLOCK_ROWS || !is_half_used(block, row, half)))
                continue;
            if (is_split)
                self->parents[self->half_count++] = (uint16_t)row;
            self->stid_of_row[listed] = (uint8_t)self->stids[half]->values[row];
            self->order.rows[self->order.count++] = (uint16_t)listed;
        }
    }
}

static void take_descriptions(struct sysmon_files *self, const struct dc_columns *part)
{
    struct dc_cell cells[DC_MAX_COLUMNS];
    for (size_t index = 0; index < part->row_count; index++) {
        const struct dc_row row = {part->table, dc_read_row(cells, part, index)};
        if (dc_is_table(row.table, "capture"))
            take_capture(self, row);
        else if (dc_is_table(row.table, "events"))
            pmu_stats_describe(&self->stats, self->error, row);
        else
            take_metric(self, row);
    }
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    for (size_t index = 0; index < batch->part_count && !self->error->failed; index++) {
        const struct dc_columns *part = batch->parts[index];
        if (is_description(part->table)) {
            take_descriptions(self, part);
        } else if (part->table == self->block.raw) {
            write_block(self, part);
            sample_block_take(&self->block, self->error, part);
            list_rows_of_stids(self);
        } else if (part->table == self->block.metrics) {
            sample_block_take(&self->block, self->error, part);
        } else if (part->table == self->split_samples && part->row_count == self->half_count) {
            sample_block_take_halves(&self->block, part, self->parents);
        }
    }
}

static void close_all(struct sample_file **files, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        sample_file_close(files[index]);
        files[index] = NULL;
    }
}

static void close_files(struct sysmon_files *self)
{
    close_all(&self->raw_file, 1);
    close_all(&self->processed_file, 1);
    close_all(self->marker_files, MARKERS);
    close_all(self->stid_files, STIDS);
    dc_writer_close(self->hvx.writer);
    self->hvx.writer = NULL;
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    (void)overview;
    write_block(self, NULL);
    if (self->block.metrics)
        pmu_stats_write(&self->stats, self->error, self->folder);
    close_files(self);
}

static void free_sink(struct dc_sink *sink)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    close_files(self);
    free(self->block.columns);
    pmu_stats_free(&self->stats);
    free(self);
}

struct dc_sink *sysmon_files_sink(struct dc_error *error, const char *folder)
{
    struct sysmon_files *self = dc_allocate(error, sizeof *self);
    if (self) {
        self->sink =
            (struct dc_sink){open_table, NULL, finish, free_sink, .take_batch = take_batch};
        self->error = error;
        self->folder = folder;
    }
    return (struct dc_sink *)self;
}
