#include "file_status.h"

#include "folder.h"

#include <stdlib.h>
#include <sys/stat.h>

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

struct dc_file_status dc_file_status(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return (struct dc_file_status){0};
    return (struct dc_file_status){.exists = true,
                                   .is_file = S_ISREG(file.st_mode),
                                   .is_folder = S_ISDIR(file.st_mode),
                                   .size = (uint64_t)file.st_size,
                                   .written_ns = nanoseconds(file.st_mtim),
                                   .touched_ns = nanoseconds(file.st_ctim)};
}

bool dc_is_link(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
}

bool dc_lead_to_one_file(const char *path, const char *other)
{
    struct stat file;
    return stat(path, &file) == 0 && dc_leads_to(other, &file);
}

struct dc_path dc_resolved_path(const char *path)
{
    struct dc_path real;
    if (!realpath(path, real.text))
        real.text[0] = '\0';
    return real;
}
