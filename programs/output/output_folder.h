/* The folder of one input, with its manifest.
 *
 * A new conversion adds its files to those that were made from the same content and options. Other
 * files of ours are out of date, and go. What the user has changed or added always stays. */
#ifndef DC_OUTPUT_FOLDER_H
#define DC_OUTPUT_FOLDER_H

#include "staging.h"

#include <jansson.h>

/* Writes the manifest, whose `files` it fills in, and gives the staged files their final names. If
 * a file that we never wrote is in the way, nothing changes. See written.h for the last two. */
bool dc_output_commit(struct dc_staging *staging, struct dc_error *error, json_t *manifest,
                      const char *record_path, const char *origin);
/* Removes our unchanged files from `target`, and the folder if nothing else is in it. If a file
 * cannot be removed, it tells the user and returns false. */
bool dc_output_remove(const char *target, const char *record_path);
/* Whether it has a manifest of ours, or had one when a run was killed. */
bool dc_holds_output(const char *target);

#endif
