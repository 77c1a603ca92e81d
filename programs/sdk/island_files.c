/* The two CSV files of island samples, if there are any. */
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
    const struct dc_table *raw;
    struct sample_block block;
    struct sample_file *files[DC_COUNT(kinds)];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct island_files *self = (struct island_files *)sink;
    if (dc_is_table(table, "raw_island_samples"))
        self->raw = table;
    return table == self->raw || (dc_is_table(table, "island_samples") &&
                                  sample_block_open(&self->block, self->error, self->raw, table));
}

static void write_block(struct island_files *self)
{
    struct dc_row_list all;
    dc_list_row_set(&all, dc_first_rows(self->block.count));
    sample_block_complete(&self->block, 0);
    for (size_t kind = 0; kind < DC_COUNT(kinds) && !self->error->failed; kind++) {
        if (!self->files[kind])
            self->files[kind] = sample_file_create(self->error, self->folder, kinds[kind].name,
                                                   kinds[kind].columns, "", &self->block);
        sample_file_write(self->files[kind], &all);
    }
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct island_files *self = (struct island_files *)sink;
    for (size_t index = 0; index < batch->part_count && self->block.columns; index++) {
        sample_block_take(&self->block, self->error, batch->parts[index]);
        if (batch->parts[index]->table != self->raw && !self->error->failed)
            write_block(self);
    }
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
    free(((struct island_files *)sink)->block.columns);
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
