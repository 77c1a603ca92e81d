#include "library.h"

#include "options.h"
#include "shared_library.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>

/* Every version of the descriptor starts with its size, interface, name and version. */
#define IDENTITY_SIZE (offsetof(struct dc_plugin, version) + sizeof(const char *))
#define FIRST_PLUGIN_SIZE (offsetof(struct dc_plugin, release) + sizeof(void (*)(void)))

const char *dc_plugin_kind_name(enum dc_plugin_kind kind)
{
    static const char *const names[] = {[DC_READER] = "reader",
                                        [DC_DECODER] = "decoder",
                                        [DC_ANALYSIS] = "analysis",
                                        [DC_EXPORTER] = "exporter"};
    return (size_t)kind < DC_COUNT(names) ? names[kind] : NULL;
}

static bool has_calls_of_its_kind(const struct dc_plugin *plugin)
{
    bool reads = plugin->kind == DC_READER;
    bool decodes = plugin->kind == DC_DECODER;
    bool takes_rows = plugin->kind == DC_ANALYSIS || plugin->kind == DC_EXPORTER;
    return dc_plugin_kind_name(plugin->kind) && !plugin->probe == !reads &&
           !plugin->read == !reads && !plugin->decode == !decodes &&
           !plugin->open_table == !takes_rows &&
           !(plugin->take_rows || plugin->take_batch) == !takes_rows;
}

static bool check_descriptor(struct dc_error *error, const struct dc_plugin *plugin)
{
    if (plugin->size < IDENTITY_SIZE || !plugin->interface_version)
        return dc_fail(error, "its descriptor was not made with DC_PLUGIN");
    if (!dc_is_name(plugin->name))
        return dc_fail(error, "its name must be " DC_NAME_RULE);
    if (plugin->interface_version > DC_INTERFACE_VERSION || plugin->size > sizeof *plugin)
        return dc_fail(error,
                       "plugin %s %s is too new: it was built for interface version %u, and this "
                       "diagconv has version %d",
                       plugin->name, plugin->version, plugin->interface_version,
                       DC_INTERFACE_VERSION);
    if (plugin->size < FIRST_PLUGIN_SIZE)
        return dc_fail(error, "the descriptor of plugin %s is cut short", plugin->name);
    if ((plugin->family || !plugin->open_table) && !dc_is_name(plugin->family))
        return dc_fail(error, "plugin %s must name the family of its records", plugin->name);
    if (!has_calls_of_its_kind(plugin))
        return dc_fail(error,
                       "plugin %s must have either probe and read, or decode, or open_table, "
                       "take_rows and the kind DC_ANALYSIS or DC_EXPORTER",
                       plugin->name);
    return dc_options_check(error, plugin);
}

static bool read_descriptor(struct dc_library *library, struct dc_error *error)
{
    const struct dc_plugin *exported = dc_shared_library_symbol(library->handle, "diagconv_plugin");
    if (!exported)
        return dc_fail(error, "not a plugin: it does not export diagconv_plugin");
    struct dc_plugin *plugin = &library->plugin;
    memcpy(plugin, exported, exported->size < sizeof *plugin ? exported->size : sizeof *plugin);
    if (!plugin->version)
        plugin->version = "-";
    if (!plugin->description)
        plugin->description = "";
    if (!plugin->kind)
        plugin->kind = plugin->read ? DC_READER : DC_DECODER;
    return check_descriptor(error, plugin);
}

bool dc_library_open(struct dc_library *library, struct dc_error *error, const char *path)
{
    /* Without a slash, the system's libraries would be searched. */
    *library =
        (struct dc_library){.path = dc_format(error, strchr(path, '/') ? "%s" : "./%s", path)};
    const char *cause = "";
    library->handle = library->path ? dc_shared_library_open(library->path, &cause) : NULL;
    if (library->handle && read_descriptor(library, error))
        return true;
    int reason = errno;
    dc_fail(error, "not a plugin: %s", cause);
    dc_library_close(library);
    errno = reason;
    return false;
}

void dc_library_close(struct dc_library *library)
{
    dc_shared_library_close(library->handle);
    free(library->path);
    *library = (struct dc_library){0};
}
