#include "writer.h"

#include "file.h"
#include "output_digests.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FORMATTED_BYTES = 1024, FIRST_RESERVED_BYTE = 1 << 20, MOST_RESERVED_BYTES = 8 << 20 };

static void fail_to_write(struct dc_error *error, const char *name)
{
    error->is_closed_pipe |= !error->failed && errno == EPIPE;
    dc_fail(error, "cannot write %s: %s", name, strerror(errno));
}

/* Takes over the descriptor, which is negative if opening it failed. */
static struct dc_writer *writer_of(struct dc_error *error, int descriptor, const char *name)
{
    if (descriptor < 0) {
        fail_to_write(error, name);
        return NULL;
    }
    struct dc_writer *writer =
        dc_allocated(error, malloc(sizeof *writer)); /* not zeroed: it is large */
    if (!writer) {
        dc_close(descriptor);
        return NULL;
    }
    writer->end = writer->buffer;
    writer->error = error;
    writer->name = dc_copy_text(error, name);
    writer->descriptor = descriptor;
    writer->folder = NULL;
    writer->digest = NULL;
    writer->written = writer->reserved = 0;
    return writer;
}

struct dc_writer *dc_writer_create(struct dc_error *error, const char *folder, const char *name)
{
    char *path = dc_format(error, "%s/%s", folder, name);
    if (!path)
        return NULL;
    int descriptor = dc_create_file(path);
    struct dc_writer *writer = writer_of(error, descriptor, name);
    if (writer)
        writer->folder = dc_copy_text(error, folder);
    free(path);
    return writer;
}

struct dc_writer *dc_writer_of_standard_output(struct dc_error *error)
{
    return writer_of(error, dc_open_standard_output(), "to standard output");
}

static void write_out(struct dc_writer *writer, const char *text, size_t length)
{
    dc_digest_add(writer->digest, text, length);
    if (!writer->error->failed && !dc_write_all(writer->descriptor, text, length))
        fail_to_write(writer->error, writer->name);
    writer->written += length;
}

/* A file of less than a block gets no digest, as it is read back as quickly as a note. */
static void write_blocks(struct dc_writer *writer, const char *text, size_t length)
{
    const uint64_t written = writer->written;
    if (writer->folder && writer->name && !written && dc_are_digests_wanted(writer->folder))
        writer->digest = dc_output_digest_start(writer->error, writer->name);
    if (writer->folder && written >= FIRST_RESERVED_BYTE && written + length > writer->reserved) {
        uint64_t ahead = length + (written < MOST_RESERVED_BYTES ? written : MOST_RESERVED_BYTES);
        if (dc_file_reserve(writer->descriptor, written, ahead))
            writer->reserved = written + ahead;
    }
    write_out(writer, text, length);
}

void dc_writer_write_block(struct dc_writer *writer)
{
    const char *rest = writer->buffer + DC_WRITER_BLOCK;
    if (writer->end < rest)
        return;
    write_blocks(writer, writer->buffer, DC_WRITER_BLOCK);
    writer->end = mempcpy(writer->buffer, rest, (size_t)(writer->end - rest));
}

void dc_writer_flush(struct dc_writer *writer)
{
    write_out(writer, writer->buffer, (size_t)(writer->end - writer->buffer));
    writer->end = writer->buffer;
}

void dc_writer_close(struct dc_writer *writer)
{
    if (!writer)
        return;
    dc_writer_flush(writer);
    if (writer->reserved > writer->written && !writer->error->failed &&
        !dc_file_trim(writer->descriptor, writer->written))
        fail_to_write(writer->error, writer->name);
    if (!dc_close(writer->descriptor))
        fail_to_write(writer->error, writer->name);
    if (writer->digest)
        dc_note_digest(writer->folder, writer->name, dc_digest_end(writer->digest));
    free(writer->folder);
    free(writer->name);
    free(writer);
}

void dc_write(struct dc_writer *writer, const char *text, size_t length)
{
    for (size_t taken = 0; length; text += taken, length -= taken) {
        size_t held = (size_t)(dc_writer_room(writer, 1) - writer->buffer);
        taken = length < DC_WRITER_BLOCK - held ? length : DC_WRITER_BLOCK - held;
        if (taken < DC_WRITER_BLOCK) {
            writer->end = mempcpy(writer->end, text, taken);
        } else { /* whole blocks need no copy */
            taken = length - length % DC_WRITER_BLOCK;
            write_blocks(writer, text, taken);
        }
    }
}

void dc_write_format(struct dc_writer *writer, const char *format, ...)
{
    char *out = dc_writer_room(writer, MAX_FORMATTED_BYTES);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out, MAX_FORMATTED_BYTES, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= MAX_FORMATTED_BYTES)
        dc_fail(writer->error, "cannot write %s: a piece of markup is too long", writer->name);
    else
        writer->end += length;
}
