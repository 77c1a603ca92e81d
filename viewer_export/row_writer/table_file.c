#include "table_file.h"

#include "speller.h"

#include <stdlib.h>

struct dc_writer *dc_table_file_create(struct dc_error *error, const struct dc_syntax *syntax,
                                       const char *folder, const struct dc_table *table)
{
    char *name = dc_format(error, "%s.%s", table->name, syntax->extension);
    struct dc_writer *writer = name ? dc_writer_create(error, folder, name) : NULL;
    if (writer)
        syntax->write_head(writer, table);
    free(name);
    return writer;
}

void dc_table_file_close(struct dc_writer *writer, const struct dc_syntax *syntax)
{
    if (writer)
        dc_write_text(writer, syntax->foot);
    dc_writer_close(writer);
}

struct table_sink {
    struct dc_sink sink;
    struct dc_error *error;
    const struct dc_syntax *syntax;
    const char *folder;     /* for all tables, or */
    const char *table_name; /* for standard output */
    bool waits_for_rows;    /* before it creates a file */
    struct dc_writer *writers[DC_MAX_TABLES];
    /* One for each batch that is spelled ahead of its turn, and the last for all others. */
    struct dc_speller spellers[DC_BATCH_SLOTS + 1];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct table_sink *self = (struct table_sink *)sink;
    struct dc_writer *writer = NULL;
    if (self->waits_for_rows)
        return true;
    if (self->folder) {
        writer = dc_table_file_create(self->error, self->syntax, self->folder, table);
    } else if (strcmp(table->name, self->table_name) == 0) {
        writer = dc_writer_of_standard_output(self->error);
        if (writer)
            self->syntax->write_head(writer, table);
    }
    self->writers[table->index] = writer;
    return writer != NULL;
}

/* Each part's text comes after its length. */
static void encode_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct table_sink *self = (struct table_sink *)sink;
    struct dc_speller *speller = &self->spellers[batch->slot];
    struct dc_text_buffer *output = &speller->output;
    for (size_t index = 0; index < batch->part_count; index++) {
        size_t length = 0;
        if (!dc_text_buffer_room(output, &speller->error, sizeof length))
            return;
        size_t start = output->length += sizeof length;
        dc_spell_rows(speller, self->syntax, batch->parts[index], NULL);
        length = output->length - start;
        memcpy(output->text + start - sizeof length, &length, sizeof length);
    }
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct table_sink *self = (struct table_sink *)sink;
    struct dc_speller *speller = &self->spellers[batch->slot];
    const char *next = speller->output.length ? speller->output.text : NULL;
    if (!next && !speller->error.failed)
        speller = &self->spellers[DC_BATCH_SLOTS];
    for (size_t index = 0; index < batch->part_count && dc_pass_on(self->error, &speller->error);
         index++) {
        const struct dc_table *table = batch->parts[index]->table;
        struct dc_writer **writer = &self->writers[table->index];
        if (!*writer)
            *writer = dc_table_file_create(self->error, self->syntax, self->folder, table);
        if (!*writer)
            break;
        if (!next) {
            dc_spell_rows(speller, self->syntax, batch->parts[index], *writer);
        } else {
            size_t length = 0;
            memcpy(&length, next, sizeof length);
            dc_write(*writer, next + sizeof length, length);
            next += sizeof length + length;
        }
    }
    dc_pass_on(self->error, &speller->error);
    speller->output.length = 0;
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct table_sink *self = (struct table_sink *)sink;
    for (size_t index = 0; index < overview->table_count; index++) {
        dc_table_file_close(self->writers[index], self->syntax);
        self->writers[index] = NULL;
    }
}

static void flush(struct dc_sink *sink)
{
    const struct table_sink *self = (struct table_sink *)sink;
    for (size_t index = 0; index < DC_MAX_TABLES; index++) {
        if (self->writers[index])
            dc_writer_flush(self->writers[index]);
    }
}

static void free_sink(struct dc_sink *sink)
{
    struct table_sink *self = (struct table_sink *)sink;
    for (size_t index = 0; index < DC_MAX_TABLES; index++)
        dc_writer_close(self->writers[index]);
    for (size_t slot = 0; slot < DC_COUNT(self->spellers); slot++)
        dc_speller_free(&self->spellers[slot]);
    free(self);
}

static struct dc_sink *table_sink(struct dc_error *error, const struct dc_syntax *syntax,
                                  const char *folder, const char *table_name, bool waits_for_rows)
{
    struct table_sink *self = dc_allocate(error, sizeof *self);
    if (self) {
        self->sink = (struct dc_sink){open_table,
                                      NULL,
                                      finish,
                                      free_sink,
                                      .flush = flush,
                                      .take_batch = take_batch,
                                      .encode_batch = encode_batch};
        self->error = error;
        self->syntax = syntax;
        self->folder = folder;
        self->table_name = table_name;
        self->waits_for_rows = waits_for_rows;
    }
    return (struct dc_sink *)self;
}

struct dc_sink *dc_table_files_sink(struct dc_error *error, const struct dc_syntax *syntax,
                                    const char *folder, bool skips_empty)
{
    return table_sink(error, syntax, folder, NULL, skips_empty);
}

struct dc_sink *dc_table_output_sink(struct dc_error *error, const struct dc_syntax *syntax,
                                     const char *table_name)
{
    return table_sink(error, syntax, NULL, table_name, false);
}
