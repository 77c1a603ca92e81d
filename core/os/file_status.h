/* The file that a path leads to, through any links. */
#ifndef DC_FILE_STATUS_H
#define DC_FILE_STATUS_H

#include "path.h"

#include <stdbool.h>
#include <stdint.h>

struct dc_file_status {
    bool exists; /* if not, errno says why, and the rest is zero */
    bool is_file, is_folder, is_pipe;
    uint64_t size;
    int64_t written_ns;
    int64_t touched_ns; /* when anything about it last changed, which no program can set back */
    struct dc_file_id {
        uint64_t device, number;
    } id;
};

struct dc_file_status dc_file_status(const char *path);
struct dc_file_status dc_open_file_status(int descriptor);
bool dc_is_link(const char *path);
/* The absolute path with no link in it, or "" if there is no such file. */
struct dc_path dc_resolved_path(const char *path);

static inline bool dc_is_same_file(struct dc_file_id a, struct dc_file_id b)
{
    return a.device == b.device && a.number == b.number;
}

/* True if both paths lead to one file or folder. */
static inline bool dc_lead_to_one_file(const char *path, const char *other)
{
    const struct dc_file_status first = dc_file_status(path);
    const struct dc_file_status second = dc_file_status(other);
    return first.exists && second.exists && dc_is_same_file(first.id, second.id);
}

#endif
