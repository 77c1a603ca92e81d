#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool dc_visit_folder(const char *folder, bool (*visit)(void *context, const char *name),
                     void *context)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    const struct dirent *entry = NULL;
    for (errno = 0; (entry = readdir(stream)); errno = 0) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(context, name))
            break;
    }
    int cause = entry ? 0 : errno;
    closedir(stream);
    errno = cause;
    return !cause;
}

bool dc_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool dc_make_private_folder(char *path)
{
    return mkdtemp(path) != NULL;
}
