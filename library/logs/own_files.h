/* Tells what diagconv wrote from all else, file by file, as users keep logs among its outputs. */
#ifndef DC_OWN_FILES_H
#define DC_OWN_FILES_H

#include "path.h"

#include <jansson.h>
#include <stdbool.h>

#define DC_MANIFEST_NAME "manifest.json"
/* The manifest has this name while its files come or go. So a kill leaves no mixture that passes
 * for whole, and no file that is not known to be ours. */
#define DC_PENDING_NAME ".pending-" DC_MANIFEST_NAME

#define DC_PARTIAL_PREFIX ".diagconv-partial-"
#define DC_ROLL_UP_PREFIX "index."
#define DC_ROLL_UP_LIST "roll_ups.json"
#define DC_STATE_VERSION_KEY "diagconv_state"
#define DC_STATE_NAME ".diagconv"
enum { DC_STATE_VERSION = 2 };

/* The names of the files that diagconv wrote into `folder`, as a JSON array; NULL if the folder
 * has no manifest of ours under that name. */
json_t *dc_manifest_files(const char *folder, const char *name);
bool dc_manifest_lists(const json_t *files, const char *name);

/* Of `name` in a folder of the state, or in the state itself if `part` is ".". */
struct dc_path dc_state_path(const char *output, const char *part, const char *name);

/* NULL if it is missing, or of a later version. */
json_t *dc_state_load(const char *output, const char *part, const char *name);
/* True for a name such as index.TABLE.csv, whoever wrote the file. */
bool dc_has_roll_up_name(const char *name);

struct dc_own_files {
    const char *folder;
    json_t *whole, *pending; /* what its manifests list */
};

struct dc_own_files dc_own_files_in(const char *folder);
bool dc_is_own_file(const struct dc_own_files *own, const char *name);
void dc_own_files_free(struct dc_own_files *own);

#endif
