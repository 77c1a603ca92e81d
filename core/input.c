#include "input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_BYTES = 128 << 10, BUFFER_BYTES = DC_MAX_PEEK + READ_BYTES };

static ssize_t read_descriptor(void *context, void *out, size_t length)
{
    return read(*(int *)context, out, length);
}

struct dc_source dc_source_of_descriptor(int *descriptor)
{
    return (struct dc_source){read_descriptor, descriptor};
}

void dc_input_open(struct dc_input *input, struct dc_error *error, struct dc_source source)
{
    *input = (struct dc_input){error, source, malloc(BUFFER_BYTES)};
    if (!input->buffer)
        dc_fail(error, "out of memory");
}

static void fill(struct dc_input *input, size_t length)
{
    if (input->start + length > DC_MAX_PEEK) {
        memmove(input->buffer, input->buffer + input->start, input->end - input->start);
        input->end -= input->start;
        input->start = 0;
    }
    while (input->end - input->start < length && !input->exhausted) {
        ssize_t got =
            input->source.read(input->source.context, input->buffer + input->end, READ_BYTES);
        if (got < 0)
            dc_fail(input->error, "cannot read at offset %" PRIu64 ": %s",
                    input->offset + (input->end - input->start), strerror(errno));
        if (got <= 0)
            input->exhausted = true;
        else
            input->end += (size_t)got;
    }
}

struct dc_bytes dc_input_peek(struct dc_input *input, size_t length)
{
    if (length > DC_MAX_PEEK)
        dc_fail(input->error, "a reader may look ahead by up to %u bytes", DC_MAX_PEEK);
    if (!input->error->failed && input->end - input->start < length && !input->exhausted)
        fill(input, length);
    if (input->error->failed)
        return (struct dc_bytes){(const uint8_t *)"", 0};
    size_t held = input->end - input->start;
    return (struct dc_bytes){input->buffer + input->start, held < length ? held : length};
}

void dc_input_consume(struct dc_input *input, size_t length)
{
    if (length > input->end - input->start) {
        dc_fail(input->error, "a reader may consume only bytes that it has peeked at");
        return;
    }
    input->start += length;
    input->offset += length;
}

void dc_input_close(struct dc_input *input)
{
    free(input->buffer);
}
