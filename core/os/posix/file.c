#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DESCRIPTOR_FOLDER "/dev/fd/"

int dc_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int dc_open_to_write(const char *path)
{
    return open(path, O_RDWR | O_CLOEXEC);
}

int dc_create_file(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int dc_open_standard_output(void)
{
    return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

ptrdiff_t dc_read(int descriptor, void *out, size_t length)
{
    return read(descriptor, out, length);
}

ptrdiff_t dc_read_at(int descriptor, uint64_t offset, void *out, size_t length)
{
    return pread(descriptor, out, length, (off_t)offset);
}

bool dc_can_read(int descriptor, int milliseconds)
{
    return poll(&(struct pollfd){descriptor, POLLIN}, 1, milliseconds) != 0;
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

bool dc_file_seek(int descriptor, uint64_t offset)
{
    return lseek(descriptor, (off_t)offset, SEEK_SET) >= 0;
}

int64_t dc_file_offset(int descriptor)
{
    return lseek(descriptor, 0, SEEK_CUR);
}

/* ext4 then need not account for each block as it is written, which is a third of its work. Others
 * would lose: tmpfs gets slower, and Btrfs stops compressing. */
bool dc_file_reserve(int descriptor, uint64_t offset, uint64_t length)
{
    struct statfs system;
    if (fstatfs(descriptor, &system) != 0 || system.f_type != EXT4_SUPER_MAGIC)
        return false;
    /* On a full disk it may get only a part, which must be given back too. */
    fallocate(descriptor, FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)length);
    return true;
}

bool dc_file_trim(int descriptor, uint64_t length)
{
    return ftruncate(descriptor, (off_t)length) == 0;
}

bool dc_link_or_copy(const char *path, const char *new_path)
{
    if (link(path, new_path) == 0)
        return true;
    int source = dc_open_to_read(path);
    int target = dc_create_file(new_path);
    ssize_t copied = 0;
    while ((copied = sendfile(target, source, NULL, 1 << 30)) > 0)
        continue;
    close(source);
    return close(target) == 0 && copied == 0;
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

/* The file takes the number of a shell's /dev/fd/63, so that messages name it as it was given. */
struct dc_path dc_keep_in_place_of_pipe(int nameless, const char *pipe)
{
    if (strstr(pipe, DESCRIPTOR_FOLDER) == pipe) {
        int given = (int)strtol(pipe + strlen(DESCRIPTOR_FOLDER), NULL, 10);
        if (given > STDERR_FILENO && dup2(nameless, given) == given) {
            close(nameless);
            return dc_path("%s", pipe);
        }
    }
    fcntl(nameless, F_SETFD, 0);
    return dc_path(DESCRIPTOR_FOLDER "%d", nameless);
}
