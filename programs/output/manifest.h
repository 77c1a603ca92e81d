/* manifest.json: what an input held, what was lost, and which files were written for it. */
#ifndef DC_MANIFEST_H
#define DC_MANIFEST_H

#include "model.h"

#include <jansson.h>
#include <stdio.h>

#define DC_MANIFEST_NAME "manifest.json"
/* The manifest has this name while its files come or go. So a kill leaves no mixture that passes
 * for whole, and no file that is not known to be ours. */
#define DC_PENDING_NAME ".pending-" DC_MANIFEST_NAME

/* Returns NULL with the cause in the model's error. It has no `files` yet. */
json_t *dc_manifest_of(struct dc_model *model);
/* Adds a name to the array `files`, which stays sorted. */
void dc_manifest_add_file(json_t *manifest, struct dc_error *error, const char *name);
bool dc_manifest_write(const json_t *manifest, struct dc_error *error, const char *path);

/* The names of the files that diagconv wrote into `folder`, as a JSON array; NULL if the folder
 * has no manifest of ours under that name. */
json_t *dc_manifest_files(const char *folder, const char *name);
bool dc_manifest_lists(const json_t *files, const char *name);
/* Any bytes, escaped as in every output. */
json_t *dc_json_text(const char *raw);
bool dc_manifest_print(const json_t *manifest, FILE *stream);

#endif
