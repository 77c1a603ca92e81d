/* Writes all tables into one SQLite database. */
#include "file_status.h"
#include "huge_counter.h"
#include "insertion.h"
#include "sink_plugin.h"

#include <errno.h>

#define FILE_NAME "tables.sqlite"

struct sqlite_sink {
    struct dc_sink sink;
    struct dc_host *host;
    struct dc_database database;
    struct dc_map names;
    struct dc_typed_table tables[DC_MAX_EXPORTED_TABLES];
    struct dc_insertion insertions[DC_MAX_EXPORTED_TABLES];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *source)
{
    struct sqlite_sink *self = (struct sqlite_sink *)sink;
    struct dc_typed_table *table = &self->tables[source->index];
    if (!dc_typed_table_open(table, self->database.error, source, self->host->rows->overview->input,
                             &self->names))
        return false;
    dc_database_describe(&self->database, table);
    return dc_insertion_open(&self->insertions[source->index], &self->database, table, NULL);
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct sqlite_sink *self = (struct sqlite_sink *)sink;
    for (size_t index = 0; index < batch->part_count; index++)
        dc_insert(&self->insertions[batch->parts[index]->table->index], batch->parts[index]);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct sqlite_sink *self = (struct sqlite_sink *)sink;
    for (size_t index = 0; index < overview->input_problem_count; index++)
        dc_database_add_problem(&self->database, overview->input_problems[index].input,
                                overview->input_problems[index].tally);
    for (size_t index = 0; !overview->input_problems && index < overview->problem_count; index++)
        dc_database_add_problem(&self->database, overview->input, &overview->problems[index]);
    dc_database_finish(&self->database);
    if (self->database.huge_count)
        self->host->rows->advise(self->host, "in " FILE_NAME ", " DC_HUGE_ADVICE);
}

static void free_sink(struct dc_sink *sink)
{
    struct sqlite_sink *self = (struct sqlite_sink *)sink;
    for (size_t index = 0; index < DC_MAX_EXPORTED_TABLES; index++) {
        dc_insertion_close(&self->insertions[index]);
        dc_typed_table_close(&self->tables[index]);
    }
    dc_database_close(&self->database);
    dc_map_clear(&self->names);
    free(self);
}

static void open_database(struct dc_database *database, struct dc_error *error, const char *folder)
{
    /* SQLite would take a relative path that starts with file: for a URI. It also limits the length
     * of the whole path, and then only says that it cannot open the file. */
    const sqlite3_vfs *system = dc_allocated(error, sqlite3_vfs_find(NULL));
    const struct dc_path whole = dc_resolved_path(folder);
    if (!whole.text[0])
        dc_fail(error, "cannot write " FILE_NAME ": %s", strerror(errno));
    else if (system &&
             strlen(whole.text) + sizeof "/" FILE_NAME "-journal" > (size_t)system->mxPathname)
        dc_fail(error, "cannot write " FILE_NAME ": its path is too long for SQLite's %d bytes",
                system->mxPathname);
    else if (system)
        dc_database_open(database, error, dc_path("%s/" FILE_NAME, whole.text).text, FILE_NAME);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct sqlite_sink *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct dc_sink){open_table, NULL, finish, free_sink, .take_batch = take_batch};
    self->host = host;
    self->database.error = error;
    open_database(&self->database, error, host->rows->folder);
    return &self->sink;
}

DC_SINK_PLUGIN(.name = "sqlite", .description = FILE_NAME ", with all tables and the problems");
