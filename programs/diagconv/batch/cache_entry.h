/* The state has a cache entry for each input. It says what the output was made from, so that an
 * unchanged input is not converted again, and what its row of the index holds.
 *
 * Its array `logs` has an object for the log, or for each file of a merged run:
 *
 *     source     the real path of the file on disk that it is, or lies in; "" for a pipe
 *     member     which member of that file it is, or ""
 *     content    a digest of its bytes, after unpacking; "" if that is not known
 *     bytes      how many those are
 *     anchors    the rest of its imprint (digest.h), if that is known
 *     log        in a run, the name of the log that it is a part of
 *     log_bytes  and the size of that, in which bytes that parts repeat count once
 */
#ifndef DC_CACHE_ENTRY_H
#define DC_CACHE_ENTRY_H

#include "candidate.h"

/* Gives each entry that can be read to `visit`, until there is a failure. */
void dc_cache_visit(const struct dc_state *state, struct dc_error *error,
                    void (*visit)(void *context, const char *key, json_t *cached), void *context);
/* A visitor that removes the entries of this shard which are of no use any more. */
void dc_cache_entry_drop_if_useless(void *batch_run, const char *key, json_t *cached);
/* NULL if there is none. Only a lack of memory is a failure. */
json_t *dc_cache_entry_load(const struct dc_state *state, struct dc_error *error, const char *key);
int64_t dc_cache_entry_time(const struct dc_state *state, const char *key);
/* Takes over `made`, which has the `manifest`, `findings` and `logs` of an output. It is NULL for a
 * candidate with no output, whose earlier tables then go. If this fails, so does the verdict. */
void dc_cache_entry_save(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                         struct dc_verdict *verdict, json_t *made);
void dc_cache_entry_remove(const struct dc_state *state, const char *key);
/* Removes its output too, but for the files that the user has changed. */
void dc_cache_entry_retire(const struct dc_state *state, const char *key);
/* `folder` is below the output folder. */
bool dc_remove_output_of(const struct dc_state *state, const char *key, const char *folder);
/* Whether the candidate needs no work, and then its verdict. A member with its content known may be
 * unchanged in a changed archive. */
bool dc_cache_entry_recall(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                           struct dc_verdict *verdict);
bool dc_cache_entry_has_its_files(const char *output, const json_t *cached);
enum dc_status dc_status_in(const json_t *cached);

json_t *dc_stored_log(const char *source, const char *member, struct dc_imprint imprint);
struct dc_imprint dc_imprint_in(const json_t *log);
/* Where a log is now, whose cache entry was saved at that time. */
enum dc_whereabouts { DC_IN_PLACE, DC_CHANGED, DC_GONE };
enum dc_whereabouts dc_whereabouts_of(const json_t *log, int64_t saved_ns);

/* Replaces its tables with the sum of their `rows`, which is all that the index needs of them. */
void dc_shorten_manifest(json_t *manifest);
/* Whether the conversion of this manifest had a --window. */
bool dc_is_excerpt(const json_t *manifest);
/* Whether a manifest's array of problems or notes has one of this kind. */
bool dc_has_kind(const json_t *problems, const char *kind);

/* An archive that was gone through without a failure need not be opened again. `counts` has the
 * number of its inputs in each status. */
void dc_cache_archive_save(const struct dc_batch_run *run, const struct dc_candidate *file,
                           const uint64_t *counts);
bool dc_cache_archive_recall(const struct dc_batch_run *run, const struct dc_candidate *file,
                             uint64_t *counts);

#endif
