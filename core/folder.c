#include "folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool dc_list_folder(struct dc_listing *listing, const char *folder)
{
    listing->entries = NULL;
    int count = scandir(folder, &listing->entries, is_visible, alphasort);
    listing->count = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

void dc_listing_free(struct dc_listing *listing)
{
    for (size_t index = 0; index < listing->count; index++)
        free(listing->entries[index]);
    free(listing->entries);
}

bool dc_make_folders(const char *path)
{
    char *parent = strdup(path);
    if (!parent)
        return false;
    /* Only the last mkdir decides: a parent may well exist without being ours to create. */
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool dc_leads_to(const char *path, const struct stat *file)
{
    struct stat found;
    return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}
