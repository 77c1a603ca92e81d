/* Listing and making folders. These return false with errno set. */
#ifndef DC_FOLDER_H
#define DC_FOLDER_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>

struct dc_listing {
    struct dirent **entries; /* by name, without the hidden ones */
    size_t count;
};

/* A listing that failed is empty. */
bool dc_list_folder(struct dc_listing *listing, const char *folder);
void dc_listing_free(struct dc_listing *listing);

/* Like mkdir -p. */
bool dc_make_folders(const char *path);

#endif
