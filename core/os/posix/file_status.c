#include "file_status.h"

#include "file_facts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static struct dc_file_status status_of(const struct stat *file)
{
    return (struct dc_file_status){.exists = true,
                                   .is_file = S_ISREG(file->st_mode),
                                   .is_folder = S_ISDIR(file->st_mode),
                                   .is_pipe = S_ISFIFO(file->st_mode),
                                   .size = (uint64_t)file->st_size,
                                   .written_ns = nanoseconds(file->st_mtim),
                                   .touched_ns = nanoseconds(file->st_ctim),
                                   .id = {file->st_dev, file->st_ino}};
}

struct dc_file_status dc_file_status(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? status_of(&file) : (struct dc_file_status){0};
}

struct dc_file_status dc_open_file_status(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 ? status_of(&file) : (struct dc_file_status){0};
}

bool dc_is_link(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
}

struct dc_path dc_resolved_path(const char *path)
{
    struct dc_path real;
    if (!realpath(path, real.text))
        real.text[0] = '\0';
    return real;
}

struct dc_file_facts dc_file_facts(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return (struct dc_file_facts){DC_IS_MISSING};
    return (struct dc_file_facts){S_ISREG(file.st_mode)   ? DC_IS_FILE
                                  : S_ISDIR(file.st_mode) ? DC_IS_FOLDER
                                                          : DC_IS_OTHER,
                                  nanoseconds(file.st_mtim)};
}

bool dc_is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           strstr(path, "/dev/fd/") == path || dc_file_status(path).is_pipe;
}
