#include "own_files.h"

#include "events_files.h"
#include "index_files.h"
#include "manifest.h"
#include "staging.h"

#include <unistd.h>

struct dc_own_files dc_own_files_in(const char *folder)
{
    /* In this order, a manifest that another run is just giving its final name is not missed. */
    json_t *pending = dc_manifest_files(folder, DC_PENDING_NAME);
    return (struct dc_own_files){folder, dc_manifest_files(folder, DC_MANIFEST_NAME), pending};
}

bool dc_is_own_file(const struct dc_own_files *own, const char *name)
{
    if (strcmp(name, DC_STATE_NAME) == 0)
        return access(dc_state_path(own->folder, "inputs", "").text, F_OK) == 0;
    if (strstr(name, DC_PARTIAL_PREFIX) == name)
        return true;
    if (strcmp(name, DC_MANIFEST_NAME) == 0 || strcmp(name, DC_PENDING_NAME) == 0)
        return own->whole || own->pending;
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (strcmp(name, file->name) == 0 && dc_index_file_is_ours(own->folder, file))
            return true;
    }
    return dc_is_roll_up_file(own->folder, name) || dc_manifest_lists(own->whole, name) ||
           dc_manifest_lists(own->pending, name);
}

void dc_own_files_free(struct dc_own_files *own)
{
    json_decref(own->whole);
    json_decref(own->pending);
}
