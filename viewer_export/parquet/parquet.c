/* Writes each table that has rows as a Parquet file.
 *
 * Debian 12 packages no Parquet library, and flat tables need little of the format. So this is a
 * writer of our own, made from the specification at github.com/apache/parquet-format.
 *
 *     "PAR1"
 *     row group      for each column, in turn: [a dictionary page], a data page
 *     row group ...
 *     footer         the schema, and each row group's offsets, sizes and statistics
 *     the footer's length, "PAR1"
 *
 * Rows wait in memory (column.c) until they fill a row group. Each column is then encoded and
 * compressed (chunk.c), and written (parquet_file.c). What the footer must say of it (metadata.c)
 * waits in a spool. */
#include "parquet_file.h"
#include "path.h"
#include "spool.h"

#include <stdlib.h>

/* Beyond this, a table ends its row group early and gives its memory back. */
enum { MOST_HELD_BYTES = 16 << 20 };

struct exporter {
    struct dc_error error;
    struct workspace workspace;
    struct dc_map names;
    struct parquet_file files[DC_MAX_EXPORTED_TABLES];
    size_t held_bytes; /* of all files */
};

static void pass_failure_on(struct dc_host *host)
{
    const struct exporter *self = host->state;
    if (self->error.failed)
        host->fail(host, self->error.cause);
}

static void start(struct dc_host *host)
{
    struct exporter *self = host->state;
    struct dc_error *error = &self->error;
    self->workspace = (struct workspace){
        .error = error,
        .metadata = {error},
        .row_groups = host->spool_open(host),
    };
    chunk_encoder_open(&self->workspace.encoder, error);
    pass_failure_on(host);
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct exporter *self = host->state;
    struct parquet_file *file = &self->files[table->index];
    file->workspace = &self->workspace;
    bool is_open = dc_typed_table_open(&file->table, &self->error, table,
                                       host->rows->overview->input, &self->names);
    pass_failure_on(host);
    return is_open;
}

/* Returns false on failure. */
static bool create_file(struct dc_host *host, struct parquet_file *file)
{
    file->writer = dc_writer_create(file->workspace->error, host->rows->folder,
                                    dc_path("%s.parquet", file->table.name).text);
    if (file->writer)
        parquet_file_start(file);
    return file->columns != NULL;
}

/* Tables mostly come one after the other. So another one that holds much is probably complete,
 * while the current one would only take its memory anew. */
static void free_memory(struct exporter *self, struct parquet_file *current)
{
    struct parquet_file *chosen = current;
    size_t most =
        current->held_bytes < MOST_HELD_BYTES / 8 ? current->held_bytes : MOST_HELD_BYTES / 8;
    for (size_t index = 0; index < DC_COUNT(self->files); index++) {
        if (&self->files[index] != current && self->files[index].held_bytes > most) {
            chosen = &self->files[index];
            most = chosen->held_bytes;
        }
    }
    self->held_bytes -= chosen->held_bytes;
    parquet_file_flush(chosen);
}

static void take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    struct exporter *self = host->state;
    for (size_t index = 0; index < batch->part_count && !self->error.failed; index++) {
        struct parquet_file *file = &self->files[batch->parts[index]->table->index];
        if (!file->columns && !create_file(host, file))
            break;
        self->held_bytes -= file->held_bytes;
        parquet_file_add_rows(file, batch->parts[index]);
        self->held_bytes += file->held_bytes;
        while (self->held_bytes > MOST_HELD_BYTES)
            free_memory(self, file);
    }
    pass_failure_on(host);
}

static void for_each_file(struct exporter *self, void (*act)(struct parquet_file *))
{
    for (size_t index = 0; index < DC_COUNT(self->files); index++) {
        if (self->files[index].columns)
            act(&self->files[index]);
    }
}

static void tell_of_huge_counters(struct dc_host *host, const struct parquet_file *file)
{
    for (size_t index = 0; file->columns && index < file->table.column_count; index++) {
        if (file->columns[index].is_unsigned)
            host->rows->advise(host, dc_path(DC_UNSIGNED_ADVICE, file->table.name,
                                             file->columns[index].schema->name)
                                         .text);
    }
}

static void finish(struct dc_host *host)
{
    struct exporter *self = host->state;
    for_each_file(self, parquet_file_flush);
    dc_spool_replay(self->workspace.row_groups);
    for_each_file(self, parquet_file_finish);
    for (size_t index = 0; index < DC_COUNT(self->files); index++)
        tell_of_huge_counters(host, &self->files[index]);
    pass_failure_on(host);
}

static void release(struct dc_host *host)
{
    struct exporter *self = host->state;
    struct workspace *work = &self->workspace;
    for (size_t index = 0; index < DC_COUNT(self->files); index++) {
        if (self->files[index].workspace)
            parquet_file_free(&self->files[index]);
    }
    chunk_encoder_close(&work->encoder);
    free(work->metadata.bytes);
    dc_spool_close(work->row_groups);
    dc_map_clear(&self->names);
}

DC_PLUGIN(.name = "parquet", .version = DC_VERSION, .is_reusable = true, .kind = DC_EXPORTER,
          .description = "TABLE.parquet for each table, for DuckDB, pandas or Spark",
          .state_size = sizeof(struct exporter), .start = start, .open_table = open_table,
          .take_batch = take_batch, .finish = finish, .release = release);
