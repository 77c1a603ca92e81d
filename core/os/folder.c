#include "folder.h"

#include "file_facts.h"
#include "path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lister {
    struct dc_listing *listing;
    bool takes_hidden, is_out_of_memory;
    size_t capacity;
};

static bool add_name(void *context, const char *name)
{
    struct lister *self = context;
    struct dc_listing *listing = self->listing;
    if (name[0] == '.' && !self->takes_hidden)
        return true;
    char **names = listing->names;
    if (listing->count == self->capacity) {
        self->capacity = 2 * self->capacity + 16;
        names = reallocarray(names, self->capacity, sizeof *names);
    }
    char *copy = names ? strdup(name) : NULL;
    if (names)
        listing->names = names;
    if (copy)
        names[listing->count++] = copy;
    self->is_out_of_memory = !copy;
    return copy != NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool list(struct dc_listing *listing, const char *folder, bool takes_hidden)
{
    struct lister lister = {listing, takes_hidden};
    *listing = (struct dc_listing){0};
    if (!dc_visit_folder(folder, add_name, &lister) || lister.is_out_of_memory) {
        int cause = lister.is_out_of_memory ? ENOMEM : errno;
        dc_listing_free(listing);
        *listing = (struct dc_listing){0};
        errno = cause;
        return false;
    }
    if (listing->count)
        qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
    return true;
}

bool dc_list_folder(struct dc_listing *listing, const char *folder)
{
    return list(listing, folder, false);
}

bool dc_list_whole_folder(struct dc_listing *listing, const char *folder)
{
    return list(listing, folder, true);
}

void dc_listing_free(struct dc_listing *listing)
{
    for (size_t index = 0; index < listing->count; index++)
        free(listing->names[index]);
    free(listing->names);
}

bool dc_make_folders(const char *path)
{
    if (dc_make_folder(path) || errno == EEXIST)
        return true;
    char *parent = strdup(path);
    if (!parent)
        return false;
    int cause = 0;
    /* A parent may well exist without being ours to create. */
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!dc_make_folder(parent) && errno != EEXIST && errno != ENOENT)
            cause = errno;
        *slash = '/';
    }
    free(parent);
    if (dc_make_folder(path) || errno == EEXIST)
        return true;
    errno = cause && errno == ENOENT ? cause : errno;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
void dc_remove_tree(const char *path)
{
    struct dc_listing listing = {0};
    if (dc_file_facts(path).kind == DC_IS_FOLDER)
        dc_list_whole_folder(&listing, path);
    for (size_t index = 0; index < listing.count; index++)
        dc_remove_tree(dc_path("%s/%s", path, listing.names[index]).text);
    dc_listing_free(&listing);
    remove(path);
}
