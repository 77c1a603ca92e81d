/* Temporary files whose failure is told in words. */
#ifndef DC_TEMPORARY_H
#define DC_TEMPORARY_H

#include "error.h"
#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A file with no name. Returns -1 on failure. */
static inline int dc_open_temporary(struct dc_error *error, const char *folder)
{
    int descriptor = dc_open_nameless(folder);
    if (descriptor < 0)
        dc_fail(error, "cannot create a temporary file in %s: %s", folder, strerror(errno));
    return descriptor;
}

/* The same as a stream, for writing and then reading. Returns NULL on failure. */
static inline FILE *dc_open_temporary_stream(struct dc_error *error, const char *folder)
{
    int descriptor = dc_open_temporary(error, folder);
    FILE *stream = descriptor < 0 ? NULL : dc_allocated(error, fdopen(descriptor, "w+b"));
    if (descriptor >= 0 && !stream)
        dc_close(descriptor);
    return stream;
}

#endif
