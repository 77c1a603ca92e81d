/* Listing and making folders, and what stands in them. A failure is false, with errno set. */
#ifndef DC_FOLDER_H
#define DC_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

struct dc_listing {
    char **names; /* sorted by their bytes */
    size_t count;
};

/* Without the hidden entries, and with them. A listing that failed is empty. */
bool dc_list_folder(struct dc_listing *listing, const char *folder);
bool dc_list_whole_folder(struct dc_listing *listing, const char *folder);
void dc_listing_free(struct dc_listing *listing);

/* For a folder that may be huge: visits its names in any order, until `visit` returns false. */
bool dc_visit_folder(const char *folder, bool (*visit)(void *context, const char *name),
                     void *context);

/* Like mkdir, and like mkdir -p. */
bool dc_make_folder(const char *path);
bool dc_make_folders(const char *path);
/* Replaces the XXXXXX at the end of the path by what makes it new. */
bool dc_make_private_folder(char *path);

/* Like rm -rf. */
void dc_remove_tree(const char *path);

#endif
