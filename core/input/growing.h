/* A file that is still being written, or a pipe, read as its bytes arrive.
 *
 * A file is followed by its name, as by `tail -F`. If it is truncated, or another file takes its
 * name, the input goes on with the start of what stands there now, unless that is a later copy. A
 * file that is filled in place is a failure, as its zeros have been given out already. */
#ifndef DC_GROWING_H
#define DC_GROWING_H

#include "file_watch.h"
#include "input.h"

struct dc_growing {
    struct dc_input input;
    const char *path;
    void (*advise)(const char *path, const char *advice); /* may be NULL */
    /* May be NULL. It is shown ever more of a new start, and may set the input's error. */
    void (*check_new_start)(struct dc_growing *, struct dc_bytes start);
    int descriptor;
    bool is_file; /* which never ends */
    bool has_started_again;

    /* Of what was read since the latest start. */
    struct dc_file_watch watch;
    uint64_t offset;
    uint64_t zeros; /* that it ends with */
    uint8_t *head;
    size_t head_length;

    enum dc_file_change change; /* after which it is not yet clear where to go on */
    uint64_t copied_size;       /* of the file, at the latest look since that change */
    unsigned idle_looks;        /* since it had that size, or since another file took the name */
};

/* "-" is standard input. A failure goes to the input's error. */
void dc_growing_open(struct dc_growing *self, const char *path,
                     void (*advise)(const char *path, const char *advice));
void dc_growing_close(struct dc_growing *self);

#endif
