#include "folder_lock.h"

#include "path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static struct dc_folder_lock take_lock_of(int descriptor, int operation)
{
    if (descriptor >= 0 && flock(descriptor, operation) == 0)
        return (struct dc_folder_lock){true, descriptor};
    if (descriptor >= 0)
        close(descriptor);
    return (struct dc_folder_lock){0};
}

static struct dc_folder_lock take_lock(const char *folder, int operation)
{
    return take_lock_of(open(folder, O_DIRECTORY | O_CLOEXEC), operation);
}

struct dc_folder_lock dc_lock_shared_folder(const char *folder)
{
    const struct dc_path path = dc_path("%s/lock", folder);
    return take_lock_of(open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666), LOCK_EX);
}

struct dc_folder_lock dc_lock_folder(const char *folder)
{
    return take_lock(folder, LOCK_EX);
}

void dc_unlock_folder(struct dc_folder_lock lock)
{
    if (lock.is_held)
        close(lock.descriptor);
}

struct dc_folder_lock dc_try_locking_folder(const char *folder)
{
    return take_lock(folder, LOCK_EX | LOCK_NB);
}
