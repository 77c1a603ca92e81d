#include "own_files.h"

#include "error.h"
#include "file_status.h"
#include "index_files.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MANIFEST_BYTES = 64 << 20 };

bool dc_manifest_lists(const json_t *files, const char *name)
{
    for (size_t index = 0; index < json_array_size(files); index++) {
        const char *listed = json_string_value(json_array_get(files, index));
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

json_t *dc_manifest_files(const char *folder, const char *name)
{
    struct dc_error error = {0};
    char *path = dc_format(&error, "%s/%s", folder, name);
    const struct dc_file_status file = dc_file_status(path ? path : "");
    bool is_likely = file.is_file && file.size <= MOST_MANIFEST_BYTES;
    json_t *manifest = is_likely ? json_load_file(path, 0, NULL) : NULL;
    json_t *files = json_object_get(manifest, "files");
    bool is_ours = json_object_get(manifest, "diagconv_manifest") && json_is_array(files);
    files = is_ours ? json_incref(files) : NULL;
    json_decref(manifest);
    free(path);
    return files;
}

struct dc_path dc_state_path(const char *output, const char *part, const char *name)
{
    return dc_path("%s/" DC_STATE_NAME "/%s/%s", output, part, name);
}

json_t *dc_state_load(const char *output, const char *part, const char *name)
{
    json_t *object = json_load_file(dc_state_path(output, part, name).text, 0, NULL);
    const json_int_t version = json_integer_value(json_object_get(object, DC_STATE_VERSION_KEY));
    if (version >= 1 && version <= DC_STATE_VERSION)
        return object;
    json_decref(object);
    return NULL;
}

bool dc_has_roll_up_name(const char *name)
{
    if (strstr(name, DC_ROLL_UP_PREFIX) != name || strchr(name, '/'))
        return false;
    const char *extension = strrchr(name + strlen(DC_ROLL_UP_PREFIX), '.');
    return extension && strcmp(extension, ".csv") == 0;
}

static bool is_roll_up_file(const char *output, const char *name)
{
    json_t *list = dc_has_roll_up_name(name) ? dc_state_load(output, ".", DC_ROLL_UP_LIST) : NULL;
    bool is_listed = json_object_get(list, name) != NULL;
    json_decref(list);
    return is_listed;
}

struct dc_own_files dc_own_files_in(const char *folder)
{
    /* In this order, a manifest that another run is just giving its final name is not missed. */
    json_t *pending = dc_manifest_files(folder, DC_PENDING_NAME);
    return (struct dc_own_files){folder, dc_manifest_files(folder, DC_MANIFEST_NAME), pending};
}

bool dc_is_own_file(const struct dc_own_files *own, const char *name)
{
    if (strcmp(name, DC_STATE_NAME) == 0)
        return dc_file_status(dc_state_path(own->folder, "inputs", "").text).exists;
    if (strstr(name, DC_PARTIAL_PREFIX) == name)
        return true;
    if (strcmp(name, DC_MANIFEST_NAME) == 0 || strcmp(name, DC_PENDING_NAME) == 0)
        return own->whole || own->pending;
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (strcmp(name, file->name) == 0 && dc_index_file_is_ours(own->folder, file))
            return true;
    }
    return is_roll_up_file(own->folder, name) || dc_manifest_lists(own->whole, name) ||
           dc_manifest_lists(own->pending, name);
}

void dc_own_files_free(struct dc_own_files *own)
{
    json_decref(own->whole);
    json_decref(own->pending);
}
