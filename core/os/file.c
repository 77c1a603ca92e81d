#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int dc_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int dc_open_to_write(const char *path)
{
    return open(path, O_RDWR | O_CLOEXEC);
}

bool dc_write_all(int descriptor, const void *bytes, size_t length)
{
    for (const char *next = bytes; length;) {
        ssize_t written = write(descriptor, next, length);
        if (written < 0 && errno != EINTR)
            return false;
        next += written > 0 ? written : 0;
        length -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool dc_close(int descriptor)
{
    return close(descriptor) == 0;
}

bool dc_standard_output_is_full(void)
{
    return poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, 0) == 0;
}

const char *dc_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

int dc_open_nameless(const char *folder)
{
    struct dc_path path = dc_path("%s/diagconv-XXXXXX", folder);
    int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path.text);
    return descriptor;
}

int dc_open_shared_temporary(const char *folder, struct dc_path *path)
{
    int descriptor = dc_open_nameless(folder);
    if (descriptor >= 0)
        *path = dc_path("/proc/%d/fd/%d", (int)getpid(), descriptor);
    return descriptor;
}
