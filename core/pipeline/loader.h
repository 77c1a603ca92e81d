/* Finds and loads the plugins. */
#ifndef DC_LOADER_H
#define DC_LOADER_H

#include "library.h"
#include "options.h"

struct dc_plugins {
    struct dc_library *libraries; /* in search order, and by file name within a folder */
    size_t count, capacity;

    /* The caller may set these. The first is asked before each file is opened. The second is told
     * of each file or folder that is left out, with errno as the failure left it. */
    bool (*may_open)(void *context, const char *path);
    void (*tell_skipped)(void *context, const char *path, const char *cause);
    void *context;
};

/* A file that is not a usable plugin is skipped, and the rest still load. Returns false, with
 * errno, if the folder cannot be listed. */
bool dc_plugins_load_folder(struct dc_plugins *plugins, const char *folder);
/* DIAGCONV_PLUGIN_PATH, the user's data folder, then the folder installed beside the program. */
void dc_plugins_load_standard_folders(struct dc_plugins *plugins);
/* Each kind of plugin has names of its own. NULL if there is no such plugin. */
const struct dc_library *dc_plugins_find(const struct dc_plugins *plugins, enum dc_plugin_kind kind,
                                         const char *name);
/* Whether each assignment names an option and gives it a valid value. */
bool dc_settings_check(struct dc_error *error, struct dc_settings settings,
                       const struct dc_plugins *plugins);
void dc_plugins_free(struct dc_plugins *plugins);

#endif
