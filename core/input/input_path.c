#include "input_path.h"

#include "file_status.h"

#include <limits.h>
#include <string.h>

size_t dc_archive_in_path(const char *path)
{
    char start[PATH_MAX];
    if (dc_file_status(path).exists || strlen(path) >= sizeof start)
        return 0;
    memcpy(start, path, strlen(path) + 1);
    for (char *slash; (slash = strrchr(start, '/'));) {
        *slash = '\0';
        const struct dc_file_status status = dc_file_status(start);
        if (status.exists)
            return status.is_folder ? 0 : strlen(start);
    }
    return 0;
}

bool dc_can_be_read_again(const char *path)
{
    return strcmp(path, "-") != 0 && dc_file_status(path).is_file;
}
