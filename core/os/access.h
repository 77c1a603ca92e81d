/* Who may read a file. An output is never made more readable than what it was made from. */
#ifndef DC_ACCESS_H
#define DC_ACCESS_H

#include "file_status.h"

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed, which keeps nobody out. */
struct dc_access {
    uint64_t denied;     /* permission bits, or on Windows a bit for each user and group */
    bool is_for_a_group; /* the group's bits may go to `group`, and to no other */
    uint64_t group;
    /* On POSIX, these bits are denied too, except within the folder that keeps those users out. */
    uint64_t denied_outside;
    struct dc_file_id closed_folder;
};

/* Keeps out all who may not read the file at `path`, where "-" is standard input, or may not enter
 * its folder. A pipe without a name is its owner's alone. A missing file changes nothing. */
void dc_access_narrow(struct dc_access *access, const char *path);
/* Takes permissions away from a file, or from a folder and all that is in it. */
void dc_access_apply(struct dc_access access, const char *path);
/* Takes from `path` the permissions that the file which it is about to replace lacks. */
void dc_access_inherit(const char *path, const char *replaced);

#endif
