/* Listing and making folders, and what stands in them. A failure is false, with errno set. */
#ifndef DC_FOLDER_H
#define DC_FOLDER_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

struct dc_listing {
    char **names; /* sorted by their bytes */
    struct dirent **entries;
    size_t count;
};

/* Without the hidden entries, and with them. A listing that failed is empty. */
bool dc_list_folder(struct dc_listing *listing, const char *folder);
bool dc_list_whole_folder(struct dc_listing *listing, const char *folder);
void dc_listing_free(struct dc_listing *listing);

/* For a folder that may be huge: visits its names in any order, until `visit` returns false. */
bool dc_visit_folder(const char *folder, bool (*visit)(void *context, const char *name),
                     void *context);

/* Like mkdir -p. */
bool dc_make_folders(const char *path);

/* Like rm -rf. */
void dc_remove_tree(const char *path);
/* Whether `path` leads to `file`, by whatever name or link. */
bool dc_leads_to(const char *path, const struct stat *file);

#endif
