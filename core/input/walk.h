/* Goes through a file's compression and nested archives, to the streams that may be logs. */
#ifndef DC_WALK_H
#define DC_WALK_H

#include "digest.h"
#include "input.h"
#include "naming.h"

enum { DC_MOST_MEMBERS = 1000000 };

enum dc_find_kind {
    DC_STREAM,
    DC_NO_FILE,         /* a link, a device, or an archive with nothing in it */
    DC_WHOLE_ARCHIVE,   /* after its members */
    DC_DAMAGED_ARCHIVE, /* after those that could be read */
    DC_VOLUME,          /* of a split archive, which is read under the name of its lead */
    DC_UNREADABLE,
};

struct dc_find {
    enum dc_find_kind kind;
    const struct dc_place *place;
    bool is_member;
    struct dc_input *input; /* of a stream */
    const char *cause;      /* of the others */
};

struct dc_walk {
    void (*visit)(struct dc_walk *, const struct dc_find *);
    void *context;
    uint64_t expansion_limit;
    const char *temporary_folder; /* for an archive that must be a file of its own */
    const char *encoding;         /* of names that are not UTF-8, or NULL */
    bool is_over;                 /* `visit` may set it */
};

/* The file is at place->input, where "-" is standard input. */
void dc_walk_file(struct dc_walk *walk, const struct dc_place *place);

/* Writes the rest of the input to a temporary file in `folder`. A failure goes to the input's
 * error. `digest` may be NULL. */
void dc_input_save(struct dc_input *input, int descriptor, const char *folder, dc_digest *digest);

#endif
