/* What diagconv keeps for itself in an output folder. This is version 2 of it:
 *
 *   inputs/        for each input, the content and source of its logs, and its row of the index
 *   summaries/     for each input, its rows for the roll-ups
 *   written/       which files are diagconv's, with a digest of each
 *   roots.json     the output folder of each name on a command line
 *   census.json    the files that the last index had, and which of them stand within others
 *   archives/      the archives that need not be opened again
 *   shards/        the shards that are finished
 *   work/          what is not yet whole
 *
 * Several runs may share it. A file in it is replaced by a rename, so it is whole or absent.
 * Building its JSON needs no checks, as a lack of memory in Jansson ends the program. */
#ifndef DC_STATE_H
#define DC_STATE_H

#include "access.h"
#include "digest.h"
#include "error.h"
#include "folder_lock.h"
#include "own_files.h"

#include <jansson.h>
#include <stdint.h>

#define DC_ROOTS_NAME "roots.json"

struct dc_state {
    const char *output;
    char *work; /* this run's own folder, for what is not yet whole */
    struct dc_folder_lock work_lock;
};

/* Creates what is missing, and removes the work of runs that were killed. It must be closed even if
 * this fails. */
bool dc_state_open(struct dc_state *state, struct dc_error *error, const char *output);
void dc_state_close(struct dc_state *state);
/* Keeps other runs from doing the same, where the file system has locks. */
struct dc_folder_lock dc_state_lock(const struct dc_state *state);

/* Takes over the object. One that tells of a log gets the access of that log. */
#define DC_ANY_READER ((struct dc_access){0})
bool dc_state_save(const struct dc_state *state, struct dc_error *error, const char *part,
                   const char *name, json_t *object, struct dc_access access);
void dc_state_remove(const struct dc_state *state, const char *part, const char *name);

/* "" if the object has no such text. */
const char *dc_text_in(const json_t *object, const char *key);
struct dc_hash_text dc_digest_in(const json_t *object, const char *key);
bool dc_flag_in(const json_t *object, const char *key);
/* Whether it has this very text, which is not "". */
bool dc_has_text(const json_t *object, const char *key, const char *text);
/* 0 if it has no such number. */
uint64_t dc_count_in(const json_t *object, const char *key);
/* A path is any bytes, and JSON is UTF-8, so it is stored in hexadecimal. */
json_t *dc_json_path(const char *path);
struct dc_path dc_path_in(const json_t *object, const char *key);

#endif
