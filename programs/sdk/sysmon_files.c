/* The CSV files of a sysMon capture's ordinary samples. The decoder emits what describes the
 * capture first, and each sample's raw row right before its metrics. */
#include "held_row.h"
#include "hvx_invokes.h"
#include "metric_headings.h"
#include "sample_columns.h"
#include "sinks.h"

#include <stdio.h>
#include <stdlib.h>

enum { MARKERS = 32, STIDS = 256, MOST_COLUMNS = 256 };

struct sysmon_files {
    struct dc_sink sink;
    struct dc_error *error;
    const char *folder;
    char extras[128];
    bool is_from_v68;
    bool has_heading[MOST_COLUMNS];
    struct column processed_columns[MOST_COLUMNS];

    struct sample_tables tables;
    const struct dc_table *split_samples;
    struct held_row raw, metrics;
    bool is_trusted;
    int raw_markers_column, markers_column, stid_column, second_stid_column, duration_column,
        pcycles_column;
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

static struct sample_file *create(const struct sysmon_files *self, const char *name,
                                  const struct column *columns)
{
    return sample_file_create(self->error, self->folder, name, columns, self->extras,
                              &self->tables);
}

static void open_files(struct sysmon_files *self, const struct dc_table *samples)
{
    self->tables.metrics = samples;
    self->raw_markers_column = dc_column_named(self->tables.raw, "marker_bits");
    self->markers_column = dc_column_named(samples, "marker_bits");
    self->stid_column = dc_column_named(samples, "stid_0");
    self->second_stid_column = dc_column_named(samples, "stid_1");
    self->duration_column = dc_column_named(samples, "duration_s");
    self->pcycles_column = dc_column_named(samples, "pcycles");
    list_processed_columns(self);
    self->raw_file = create(self, "raw_pmu.csv", raw_columns);
    self->processed_file = create(self, "post_processed_metrics.csv", self->processed_columns);
    hvx_invokes_open(&self->hvx, self->error, self->folder, &self->tables);
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    if (dc_is_table(table, "raw_samples"))
        return open_raw_table(&self->tables, table);
    if (dc_is_table(table, "samples") && self->tables.raw)
        open_files(self, table);
    if (dc_is_table(table, "split_samples"))
        self->split_samples = table;
    return table == self->tables.metrics || table == self->split_samples ||
           dc_is_table(table, "capture") || dc_is_table(table, "events") ||
           dc_is_table(table, "metrics");
}

/* Into one of the files that are made as they are needed. */
static void write_under(const struct sysmon_files *self, struct sample_file **files, unsigned id,
                        const struct sample *sample)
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
    sample_file_write(files[id], sample);
}

static void write_under_stid(struct sysmon_files *self, const struct sample *sample)
{
    unsigned stid = (unsigned)number_at(sample->metrics, self->stid_column) % STIDS;
    if (stid)
        write_under(self, self->stid_files, stid, sample);
}

/* Then its halves follow as split samples. */
static bool is_split(const struct sysmon_files *self, struct part_row at)
{
    return number_at(at, self->stid_column) != number_at(at, self->second_stid_column);
}

static struct sample sample_with(const struct sysmon_files *self, struct part_row metrics)
{
    struct sample sample = sample_of(&self->tables, self->raw.at, metrics);
    sample.next_marker_bits = (uint32_t)number_at(metrics, self->markers_column);
    return sample;
}

/* A line tells how the markers change after it, so it waits for the next raw row, if any. */
static void write_held_sample(struct sysmon_files *self, const struct part_row *next_raw)
{
    if (!self->metrics.at.part)
        return;
    struct sample sample = sample_with(self, self->metrics.at);
    self->metrics.at.part = NULL;
    uint32_t markers = sample.next_marker_bits & ~1U;
    if (next_raw)
        sample.next_marker_bits = (uint32_t)number_at(*next_raw, self->raw_markers_column);
    sample_file_write(self->raw_file, &sample);
    sample_file_write(self->processed_file, &sample);
    if (!self->is_trusted) {
        hvx_invokes_interrupt(&self->hvx);
        return;
    }
    hvx_invokes_add(&self->hvx, &sample);
    pmu_stats_add(&self->stats, number_at(sample.metrics, self->duration_column),
                  number_at(sample.metrics, self->pcycles_column), sample.counters);
    for (; markers; markers &= markers - 1)
        write_under(self, self->marker_files, (unsigned)__builtin_ctz(markers), &sample);
    if (!is_split(self, sample.metrics))
        write_under_stid(self, &sample);
}

static void take_description(struct sysmon_files *self, struct part_row at)
{
    struct dc_cell cells[DC_MAX_COLUMNS];
    const struct dc_row row = {at.part->table, dc_read_row(cells, at.part, at.row)};
    if (dc_is_table(row.table, "capture"))
        take_capture(self, row);
    else if (dc_is_table(row.table, "events"))
        pmu_stats_describe(&self->stats, self->error, row);
    else
        take_metric(self, row);
}

static void take_row(struct dc_sink *sink, struct part_row at)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    const struct dc_table *table = at.part->table;
    if (table == self->tables.raw) {
        write_held_sample(self, &at);
        self->raw.at = at;
    } else if (table != self->tables.metrics && table != self->split_samples) {
        take_description(self, at);
    } else if (self->raw.at.part && table == self->split_samples) {
        const struct sample half = sample_with(self, at);
        write_under_stid(self, &half);
    } else if (self->raw.at.part) {
        int column = table->role_column[DC_STATUS][DC_TIME];
        self->metrics.at = at;
        self->is_trusted = column == DC_NO_COLUMN ||
                           dc_cell_is(dc_cell_at(&at.part->arrays[column], at.row), "ok");
    }
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    take_each_row(sink, self->error, batch, take_row);
    held_row_keep(&self->raw);
    held_row_keep(&self->metrics);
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
    write_held_sample(self, NULL);
    if (self->tables.metrics)
        pmu_stats_write(&self->stats, self->error, self->folder);
    close_files(self);
}

static void free_sink(struct dc_sink *sink)
{
    struct sysmon_files *self = (struct sysmon_files *)sink;
    close_files(self);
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
