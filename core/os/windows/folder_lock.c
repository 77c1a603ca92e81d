#include "folder_lock.h"

#include "file_status.h"
#include "system.h"

enum { WAIT_MS = 10 };

/* Windows cannot lock a folder. The lock is an object that is named after the folder, and that is
 * there for as long as its maker holds it. So only programs on this machine see it. */
static struct dc_folder_lock take_lock(const char *folder, bool waits)
{
    const struct dc_file_status status = dc_file_status(folder);
    const struct dc_path name =
        dc_path("Global\\diagconv-%llx-%llx", status.id.device, status.id.number);
    while (status.is_folder) {
        HANDLE object = CreateMutexA(NULL, FALSE, name.text);
        if (object && GetLastError() != ERROR_ALREADY_EXISTS)
            return (struct dc_folder_lock){true, HandleToLong(object)};
        if (!object || !CloseHandle(object) || !waits)
            break;
        Sleep(WAIT_MS);
    }
    return (struct dc_folder_lock){0};
}

struct dc_folder_lock dc_lock_folder(const char *folder)
{
    return take_lock(folder, true);
}

struct dc_folder_lock dc_try_locking_folder(const char *folder)
{
    return take_lock(folder, false);
}

struct dc_folder_lock dc_lock_shared_folder(const char *folder)
{
    HANDLE file = dc_open_handle(dc_path("%s/lock", folder).text, GENERIC_WRITE, OPEN_ALWAYS, 0);
    if (file && LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0}))
        return (struct dc_folder_lock){true, HandleToLong(file)};
    if (file)
        CloseHandle(file);
    return (struct dc_folder_lock){0};
}

void dc_unlock_folder(struct dc_folder_lock lock)
{
    if (lock.is_held)
        CloseHandle(LongToHandle(lock.descriptor));
}
