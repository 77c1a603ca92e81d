/* The two CSV files of island samples, if there are any. */
#include "held_row.h"
#include "sample_columns.h"
#include "sinks.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *stem;
    const struct column *columns;
} kinds[] = {{"raw_pmu", raw_island_columns}, {"post_processed_metrics", island_columns}};

struct island_files {
    struct dc_sink sink;
    struct dc_error *error;
    const char *folder;
    struct held_row raw;
    struct sample_file *files[DC_COUNT(kinds)];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct island_files *self = (struct island_files *)sink;
    return dc_is_table(table, "raw_island_samples") ? held_row_open(&self->raw, table)
                                                    : dc_is_table(table, "island_samples");
}

static struct sample_file *create(const struct island_files *self, size_t kind, struct sample shape)
{
    const char *stem = kinds[kind].stem;
    char *name = dc_format(self->error, "%s_Island.csv", stem);
    char *path = dc_format(self->error, "%s/%s_Island.csv", self->folder, stem);
    char *alias = dc_format(self->error, "%s/%s_island.csv", self->folder, stem);
    struct sample_file *file =
        sample_file_create(self->error, self->folder, name, kinds[kind].columns, "", shape);
    /* The manual's spelling. Where letter case does not count, the file has that name already. */
    if (!self->error->failed && link(path, alias) != 0 && access(alias, F_OK) != 0 &&
        symlink(name, alias) != 0)
        dc_fail(self->error, "cannot give %s its second name: %s", name, strerror(errno));
    free(name);
    free(path);
    free(alias);
    return file;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct island_files *self = (struct island_files *)sink;
    if (table == self->raw.row.table) {
        held_row_take(&self->raw, cells);
        return;
    }
    const struct sample sample = {self->raw.row, {table, cells}};
    for (size_t kind = 0; kind < DC_COUNT(kinds) && !self->error->failed; kind++) {
        if (!self->files[kind])
            self->files[kind] = create(self, kind, sample);
        sample_file_write(self->files[kind], sample);
    }
}

static void finish(struct dc_sink *sink, const struct dc_model *model)
{
    struct island_files *self = (struct island_files *)sink;
    (void)model;
    for (size_t kind = 0; kind < DC_COUNT(kinds); kind++) {
        sample_file_close(self->files[kind]);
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
        *self = (struct island_files){{open_table, write_row, finish, free_sink}, error, folder};
    return (struct dc_sink *)self;
}
