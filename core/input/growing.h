/* A file that is still being written, or a pipe, read as its bytes arrive.
 *
 * A file is followed by its name, as by `tail -F`. If it is truncated, or another file takes its
 * name, the input goes on with the start of what stands there now. */
#ifndef DC_GROWING_H
#define DC_GROWING_H

#include "file_watch.h"
#include "input.h"

struct dc_growing {
    struct dc_input input;
    const char *path;
    void (*advise)(const char *path, const char *advice); /* may be NULL */
    int descriptor;
    bool is_file; /* which never ends */
    struct dc_file_watch watch;
    unsigned idle_looks; /* since another file took the name */
};

/* "-" is standard input. A failure goes to the input's error. */
void dc_growing_open(struct dc_growing *self, const char *path,
                     void (*advise)(const char *path, const char *advice));
void dc_growing_close(struct dc_growing *self);

#endif
