/* Locks on folders, which the system lifts when their holders end, however they end. */
#ifndef DC_FOLDER_LOCK_H
#define DC_FOLDER_LOCK_H

#include <stdbool.h>

/* Starts zeroed, which holds nothing. */
struct dc_folder_lock {
    bool is_held;
    int descriptor;
};

/* Waits for the lock. It is not held if the folder is missing, or its file system has no locks. */
struct dc_folder_lock dc_lock_folder(const char *folder);
/* The same, but it is not held either if another has it. */
struct dc_folder_lock dc_try_locking_folder(const char *folder);
/* The first by way of a file named `lock` in it, which is created. This also works over NFS. */
struct dc_folder_lock dc_lock_shared_folder(const char *folder);
void dc_unlock_folder(struct dc_folder_lock lock);

/* Creates a private folder in `parent` whose name starts with `prefix`, and locks it. First it
 * removes such folders whose makers were killed. Returns the path, to be freed, or NULL with errno
 * set. */
char *dc_make_scratch_folder(struct dc_folder_lock *lock, const char *parent, const char *prefix);

#endif
