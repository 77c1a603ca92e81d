/* A stream of bytes with look-ahead. It never seeks, so a pipe is as good as a file. */
#ifndef DC_INPUT_H
#define DC_INPUT_H

#include "error.h"

#include <diagconv/plugin.h>
#include <sys/types.h>

/* `read` works like read(2). */
struct dc_source {
    ssize_t (*read)(void *context, void *out, size_t length);
    void *context;
};

/* `descriptor` must outlive the source. */
struct dc_source dc_source_of_descriptor(int *descriptor);

struct dc_input {
    struct dc_error *error;
    struct dc_source source;
    uint8_t *buffer;
    size_t start, end;
    uint64_t offset; /* of buffer[start] */
    bool exhausted;
};

void dc_input_open(struct dc_input *input, struct dc_error *error, struct dc_source source);
struct dc_bytes dc_input_peek(struct dc_input *input, size_t length);
void dc_input_consume(struct dc_input *input, size_t length);
void dc_input_close(struct dc_input *input);

#endif
