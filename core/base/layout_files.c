#include "layout_files.h"

#include "folder.h"
#include "search_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct folders {
    struct dc_error *error;
    const char *subfolder;
    char **paths;
    size_t count, capacity;
};

static void add_folder(void *context, const char *folder)
{
    struct folders *folders = context;
    char **paths = dc_grow(folders->error, folders->paths, &folders->capacity, folders->count + 1,
                           sizeof *paths);
    if (!paths)
        return;
    folders->paths = paths;
    paths[folders->count++] = strcmp(folders->subfolder, ".") == 0
                                  ? dc_copy_text(folders->error, folder)
                                  : dc_format(folders->error, "%s/%s", folder, folders->subfolder);
}

static void visit_folder(struct dc_error *error, const char *folder,
                         void (*visit)(void *context, const char *path), void *context)
{
    struct dc_listing listing;
    /* A home folder that is closed to this user, as under sudo, holds no layouts of theirs. */
    if (!dc_list_folder(&listing, folder) && errno != ENOENT && errno != ENOTDIR && errno != EACCES)
        dc_fail(error, "cannot list the layouts in %s: %s", folder, strerror(errno));
    for (size_t index = 0; index < listing.count; index++) {
        const char *name = listing.names[index];
        const char *extension = strrchr(name, '.');
        if (extension && strcasecmp(extension, ".xml") == 0)
            visit(context, dc_path("%s/%s", folder, name).text);
    }
    dc_listing_free(&listing);
}

bool dc_visit_layout_files(struct dc_error *error, const char *subfolder,
                           void (*visit)(void *context, const char *path), void *context)
{
    static const struct dc_search_path path = {"DIAGCONV_LAYOUT_PATH", "diagconv/layouts",
                                               "share/diagconv/layouts"};
    struct folders folders = {error, subfolder};
    dc_visit_search_path(&path, add_folder, &folders);
    while (folders.count--) {
        if (!error->failed)
            visit_folder(error, folders.paths[folders.count], visit, context);
        free(folders.paths[folders.count]);
    }
    free(folders.paths);
    return !error->failed;
}
