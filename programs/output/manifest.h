/* manifest.json: what an input held, what was lost, and which files were written for it. */
#ifndef DC_MANIFEST_H
#define DC_MANIFEST_H

#include "model.h"
#include "own_files.h"

#include <jansson.h>
#include <stdio.h>

/* Returns NULL with the cause in the model's error. It has no `files` yet. */
json_t *dc_manifest_of(struct dc_model *model);
/* Adds a name to the array `files`, which stays sorted. */
void dc_manifest_add_file(json_t *manifest, struct dc_error *error, const char *name);
bool dc_manifest_write(const json_t *manifest, struct dc_error *error, const char *path);

/* Any bytes, escaped as in every output. */
json_t *dc_json_text(const char *raw);
/* These two return NULL for the whole if a part is missing for lack of memory. */
json_t *dc_json_with_item(json_t *array, json_t *item);
json_t *dc_json_with_field(json_t *object, const char *key, json_t *value);
bool dc_manifest_print(const json_t *manifest, FILE *stream);

/* These write in one piece, and end the line. Jansson's own calls write each token by itself. */
bool dc_json_print(const json_t *value, FILE *stream, size_t flags);
bool dc_json_save(const json_t *value, const char *path);

#endif
