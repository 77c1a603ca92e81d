#include "loader.h"

#include "file_status.h"
#include "folder.h"
#include "path.h"
#include "search_path.h"

#include <errno.h>
#include <stdlib.h>

const struct dc_library *dc_plugins_find(const struct dc_plugins *plugins, enum dc_plugin_kind kind,
                                         const char *name)
{
    for (size_t index = 0; index < plugins->count; index++) {
        const struct dc_plugin *plugin = &plugins->libraries[index].plugin;
        if (plugin->kind == kind && strcmp(plugin->name, name) == 0)
            return &plugins->libraries[index];
    }
    return NULL;
}

static bool adopt(struct dc_plugins *plugins, struct dc_error *error,
                  const struct dc_library *library)
{
    const struct dc_library *namesake =
        dc_plugins_find(plugins, library->plugin.kind, library->plugin.name);
    if (namesake && namesake->handle == library->handle)
        return false; /* one file, reached twice */
    if (namesake)
        return dc_fail(error, "a plugin named %s is already loaded, from %s", library->plugin.name,
                       namesake->path);
    struct dc_library *libraries = dc_grow(error, plugins->libraries, &plugins->capacity,
                                           plugins->count + 1, sizeof *libraries);
    if (!libraries)
        return false;
    plugins->libraries = libraries;
    libraries[plugins->count++] = *library;
    return true;
}

static void load_file(struct dc_plugins *plugins, struct dc_error *error, const char *path)
{
    const struct dc_file_status status = dc_file_status(path);
    struct dc_library library;
    if (!status.exists)
        dc_fail(error, "%s", strerror(errno));
    else if (status.is_file && (!plugins->may_open || plugins->may_open(plugins->context, path)) &&
             dc_library_open(&library, error, path) && !adopt(plugins, error, &library))
        dc_library_close(&library);
}

bool dc_plugins_load_folder(struct dc_plugins *plugins, const char *folder)
{
    struct dc_listing listing;
    if (!dc_list_folder(&listing, folder))
        return false;
    for (size_t index = 0; index < listing.count; index++) {
        const struct dc_path path = dc_path("%s/%s", folder, listing.names[index]);
        struct dc_error error = {0};
        errno = 0;
        load_file(plugins, &error, path.text);
        if (error.failed && plugins->tell_skipped)
            plugins->tell_skipped(plugins->context, path.text, error.cause);
    }
    dc_listing_free(&listing);
    return true;
}

static void load_if_present(void *context, const char *folder)
{
    struct dc_plugins *plugins = context;
    if (!dc_plugins_load_folder(plugins, folder) && errno != ENOENT && plugins->tell_skipped)
        plugins->tell_skipped(plugins->context, folder, strerror(errno));
}

void dc_plugins_load_standard_folders(struct dc_plugins *plugins)
{
    static const struct dc_search_path path = {"DIAGCONV_PLUGIN_PATH", "diagconv/plugins",
                                               DC_PLUGIN_FOLDER};
    dc_visit_search_path(&path, load_if_present, plugins);
}

bool dc_settings_check(struct dc_error *error, struct dc_settings settings,
                       const struct dc_plugins *plugins)
{
    for (size_t index = 0; index < settings.count && !error->failed; index++) {
        const char *assignment = settings.assignments[index];
        bool is_known = false;
        for (size_t other = 0; other < plugins->count && !is_known; other++)
            is_known = dc_setting_is_for(error, assignment, &plugins->libraries[other].plugin);
        if (!is_known)
            dc_fail(error,
                    "unknown option in --set %s: it takes PLUGIN.NAME=VALUE, and `diagconv "
                    "plugins` lists the options",
                    assignment);
    }
    return !error->failed;
}

void dc_plugins_free(struct dc_plugins *plugins)
{
    for (size_t index = 0; index < plugins->count; index++)
        dc_library_close(&plugins->libraries[index]);
    free(plugins->libraries);
}
