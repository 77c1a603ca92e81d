#include "file_facts.h"

#include <string.h>
#include <sys/stat.h>

struct dc_file_facts dc_file_facts(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return (struct dc_file_facts){DC_IS_MISSING};
    return (struct dc_file_facts){S_ISREG(file.st_mode)   ? DC_IS_FILE
                                  : S_ISDIR(file.st_mode) ? DC_IS_FOLDER
                                                          : DC_IS_OTHER,
                                  file.st_mtim.tv_sec * 1000000000LL + file.st_mtim.tv_nsec};
}

bool dc_is_stream(const char *path)
{
    struct stat file;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           strstr(path, "/dev/fd/") == path || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode));
}
