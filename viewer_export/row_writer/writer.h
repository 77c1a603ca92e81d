/* The buffered writer that every export goes through. Its failure sticks in the error.
 *
 * It writes whole blocks, each at a multiple of their size, into room that it has reserved. Linux
 * can then cache a file in large pieces, and on ext4 takes less than half of the time. */
#ifndef DC_WRITER_H
#define DC_WRITER_H

#include "digest.h"

#include <string.h>

enum { DC_WRITER_BLOCK = 128 << 10, DC_WRITER_BYTES = 64 << 10 };

struct dc_writer {
    char *end; /* of what the buffer holds */
    struct dc_error *error;
    char *name;
    int descriptor;
    char *folder;      /* NULL for standard output */
    dc_digest *digest; /* of a file that outgrew the buffer, if the program wants it */
    uint64_t written, reserved;
    char buffer[DC_WRITER_BLOCK + DC_WRITER_BYTES];
};

/* Both return NULL on failure. The file must not exist yet. */
struct dc_writer *dc_writer_create(struct dc_error *error, const char *folder, const char *name);
struct dc_writer *dc_writer_of_standard_output(struct dc_error *error);
/* Writes what is left, unless something has failed. Takes NULL. */
void dc_writer_close(struct dc_writer *writer);

void dc_writer_flush(struct dc_writer *writer);
/* Writes the buffer's block, if that is full. */
void dc_writer_write_block(struct dc_writer *writer);
void dc_write(struct dc_writer *writer, const char *text, size_t length);
/* For short pieces of our own markup: text from a log needs escaping. */
__attribute__((format(printf, 2, 3))) void dc_write_format(struct dc_writer *writer,
                                                           const char *format, ...);

/* Makes room for `length` bytes, at most DC_WRITER_BYTES. The caller then moves `end`. */
static inline char *dc_writer_room(struct dc_writer *writer, size_t length)
{
    if ((size_t)(writer->end - writer->buffer) + length > DC_WRITER_BLOCK)
        dc_writer_write_block(writer);
    return writer->end;
}

/* How many bytes it was given so far. */
static inline uint64_t dc_writer_offset(const struct dc_writer *writer)
{
    return writer->written + (uint64_t)(writer->end - writer->buffer);
}

static inline void dc_write_char(struct dc_writer *writer, char character)
{
    *dc_writer_room(writer, 1) = character;
    writer->end++;
}

static inline void dc_write_text(struct dc_writer *writer, const char *text)
{
    dc_write(writer, text, strlen(text));
}

#endif
