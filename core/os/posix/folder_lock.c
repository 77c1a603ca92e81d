#include "folder_lock.h"

#include "file_facts.h"
#include "folder.h"
#include "path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define RANDOM_PART "XXXXXX"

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

static void remove_abandoned_folders(const char *parent, const char *prefix)
{
    struct dc_listing listing;
    dc_list_whole_folder(&listing, parent);
    for (size_t index = 0; index < listing.count; index++) {
        const char *name = listing.names[index];
        if (strstr(name, prefix) != name || strlen(name) != strlen(prefix) + strlen(RANDOM_PART))
            continue;
        struct dc_path path = dc_path("%s/%s", parent, name);
        struct dc_folder_lock lock = take_lock(path.text, LOCK_EX | LOCK_NB);
        if (lock.is_held)
            dc_remove_tree(path.text);
        dc_unlock_folder(lock);
    }
    dc_listing_free(&listing);
}

char *dc_make_scratch_folder(struct dc_folder_lock *lock, const char *parent, const char *prefix)
{
    remove_abandoned_folders(parent, prefix);
    for (;;) {
        struct dc_path path = dc_path("%s/%s" RANDOM_PART, parent, prefix);
        if (!mkdtemp(path.text))
            return NULL;
        *lock = dc_lock_folder(path.text);
        if (dc_exists(path.text)) {
            char *copy = strdup(path.text);
            if (!copy)
                rmdir(path.text);
            return copy;
        }
        /* Another program took the folder for abandoned, before it was locked. */
        dc_unlock_folder(*lock);
        *lock = (struct dc_folder_lock){0};
    }
}
