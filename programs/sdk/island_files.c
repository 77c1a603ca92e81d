/* The two CSV files of island samples, if there are any. */
#include "held_row.h"
#include "sample_columns.h"
#include "second_name.h"
#include "sinks.h"

#include <stdlib.h>

static const struct {
    const char *name, *alias; /* as the SDK's program and its manual spell it */
    const struct column *columns;
} kinds[] = {
    {"raw_pmu_Island.csv", "raw_pmu_island.csv", raw_island_columns},
    {"post_processed_metrics_Island.csv", "post_processed_metrics_island.csv", island_columns}};

struct island_files {
    struct dc_sink sink;
    struct dc_error *error;
    const char *folder;
    struct sample_tables tables;
    struct held_row raw;
    struct sample_file *files[DC_COUNT(kinds)];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct island_files *self = (struct island_files *)sink;
    return dc_is_table(table, "raw_island_samples") ? open_raw_table(&self->tables, table)
                                                    : dc_is_table(table, "island_samples");
}

static void take_row(struct dc_sink *sink, struct part_row at)
{
    struct island_files *self = (struct island_files *)sink;
    if (at.part->table == self->tables.raw)
        self->raw.at = at;
    if (at.part->table == self->tables.raw || !self->raw.at.part)
        return;
    self->tables.metrics = at.part->table;
    const struct sample sample = sample_of(&self->tables, self->raw.at, at);
    for (size_t kind = 0; kind < DC_COUNT(kinds) && !self->error->failed; kind++) {
        if (!self->files[kind])
            self->files[kind] = sample_file_create(self->error, self->folder, kinds[kind].name,
                                                   kinds[kind].columns, "", &self->tables);
        sample_file_write(self->files[kind], &sample);
    }
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct island_files *self = (struct island_files *)sink;
    take_each_row(sink, self->error, batch, take_row);
    held_row_keep(&self->raw);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct island_files *self = (struct island_files *)sink;
    (void)overview;
    for (size_t kind = 0; kind < DC_COUNT(kinds); kind++) {
        bool is_written = self->files[kind];
        sample_file_close(self->files[kind]);
        if (is_written)
            add_second_name(self->error, self->folder, kinds[kind].name, kinds[kind].alias);
        self->files[kind] = NULL;
    }
}

static void free_sink(struct dc_sink *sink)
{
    finish(sink, NULL);
    free(sink);
}

struct dc_sink *island_files_sink(struct dc_error *error, const char *folder)
{
    struct island_files *self = dc_allocate(error, sizeof *self);
    if (self)
        *self = (struct island_files){
            {open_table, NULL, finish, free_sink, .take_batch = take_batch}, error, folder};
    return (struct dc_sink *)self;
}
