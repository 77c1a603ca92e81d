#include "folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int is_not_dots(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool list(struct dc_listing *listing, const char *folder,
                 int (*is_listed)(const struct dirent *))
{
    listing->entries = NULL;
    int count = scandir(folder, &listing->entries, is_listed, alphasort);
    listing->count = count < 0 ? 0 : (size_t)count;
    listing->names = calloc(listing->count + 1, sizeof *listing->names);
    for (size_t index = 0; listing->names && index < listing->count; index++)
        listing->names[index] = listing->entries[index]->d_name;
    if (listing->names)
        return count >= 0;
    dc_listing_free(listing);
    *listing = (struct dc_listing){0};
    return false;
}

bool dc_list_folder(struct dc_listing *listing, const char *folder)
{
    return list(listing, folder, is_visible);
}

bool dc_list_whole_folder(struct dc_listing *listing, const char *folder)
{
    return list(listing, folder, is_not_dots);
}

void dc_listing_free(struct dc_listing *listing)
{
    for (size_t index = 0; index < listing->count; index++)
        free(listing->entries[index]);
    free(listing->entries);
    free(listing->names);
}

bool dc_visit_folder(const char *folder, bool (*visit)(void *context, const char *name),
                     void *context)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (is_not_dots(entry) && !visit(context, entry->d_name))
            break;
    }
    closedir(stream);
    return true;
}

bool dc_make_folders(const char *path)
{
    char *parent = strdup(path);
    if (!parent)
        return false;
    int cause = 0;
    /* A parent may well exist without being ours to create. */
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(parent, 0777) != 0 && errno != EEXIST && errno != ENOENT)
            cause = errno;
        *slash = '/';
    }
    free(parent);
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    errno = cause && errno == ENOENT ? cause : errno;
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void dc_remove_tree(const char *path)
{
    const int open_folders = 8;
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}

bool dc_leads_to(const char *path, const struct stat *file)
{
    struct stat found;
    return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}
