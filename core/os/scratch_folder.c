#include "file_facts.h"
#include "folder.h"
#include "folder_lock.h"
#include "path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RANDOM_PART "XXXXXX"

static void remove_abandoned_folders(const char *parent, const char *prefix)
{
    struct dc_listing listing;
    dc_list_whole_folder(&listing, parent);
    for (size_t index = 0; index < listing.count; index++) {
        const char *name = listing.names[index];
        if (strstr(name, prefix) != name || strlen(name) != strlen(prefix) + strlen(RANDOM_PART))
            continue;
        struct dc_path path = dc_path("%s/%s", parent, name);
        struct dc_folder_lock lock = dc_try_locking_folder(path.text);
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
        if (!dc_make_private_folder(path.text))
            return NULL;
        *lock = dc_lock_folder(path.text);
        if (dc_exists(path.text)) {
            char *copy = strdup(path.text);
            if (!copy)
                remove(path.text);
            return copy;
        }
        /* Another program took the folder for abandoned, before it was locked. */
        dc_unlock_folder(*lock);
        *lock = (struct dc_folder_lock){0};
    }
}
