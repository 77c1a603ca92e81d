/* The files of a run, as parts that can be read in any order and as often as needed.
 *
 * A part is a whole log, a stretch of a rotated one, or no log at all. A plain file is read where
 * it lies. What is compressed, in an archive or in a pipe is unpacked once, into one temporary
 * file. */
#ifndef DC_PARTS_H
#define DC_PARTS_H

#include "file_watch.h"
#include "input.h"
#include "job.h"
#include "naming.h"

struct dc_part {
    char *name;   /* as the user knows it */
    char *folder; /* that a batch would give it */
    bool is_named, is_member;
    bool is_stored; /* in the temporary file, from `start` on; else it is the file `name` */
    uint64_t start, size;
    struct dc_file_watch watch;     /* of that file, as it was first seen */
    const struct dc_plugin *reader; /* NULL if none knows it */
    char *cause;                    /* why it has no reader */
    bool is_unreadable;
    char *damage; /* of its container, or NULL */
};

/* Starts as DC_NO_PARTS. */
struct dc_parts {
    struct dc_part *items;
    size_t count, capacity;
    int store;
    const char *store_folder; /* for messages */
    uint64_t stored;
};
#define DC_NO_PARTS ((struct dc_parts){.store = -1})

/* Adds the file, or its members. `folder` is the output folder of the file itself. */
void dc_parts_add(struct dc_parts *parts, struct dc_error *error, const struct dc_job *job,
                  const struct dc_listed *file, const char *folder);
void dc_parts_free(struct dc_parts *parts);

/* Some bytes of a part. */
struct dc_slice {
    const struct dc_part *part;
    uint64_t from, to;
    const struct dc_slice *next; /* that is read after it, or NULL */
};

bool dc_slice_stands_in(const struct dc_parts *parts, struct dc_slice slice,
                        const struct dc_part *other, uint64_t offset);

/* The bytes of some slices, one after the other, as an input. */
struct dc_sliced_input {
    struct dc_input input;
    const struct dc_parts *parts;
    const struct dc_slice *slice; /* that is being read */
    uint64_t done;                /* of that */
    int descriptor;               /* of its file, or -1 */
    struct dc_file_watch watch;
};

void dc_sliced_input_open(struct dc_sliced_input *self, const struct dc_parts *parts,
                          const struct dc_slice *first);
void dc_sliced_input_close(struct dc_sliced_input *self);

#endif
