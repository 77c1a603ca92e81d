/* The state has a cache entry for each input: what its output was made from, so that an unchanged
 * input is not converted again, and what its row of the index says. */
#ifndef DC_CACHE_ENTRY_H
#define DC_CACHE_ENTRY_H

#include "batch_run.h"
#include "candidate.h"

const char *dc_status_name(enum dc_status status);

bool dc_is_in_shard(const char *key, struct dc_shard shard);
/* Fills in the key and the shard from the place. */
void dc_candidate_identify(struct dc_candidate *candidate, struct dc_error *error,
                           struct dc_shard shard);
/* Fills in the source, the stamp and the access of a file on disk, and returns its size. */
uint64_t dc_candidate_examine(struct dc_candidate *candidate);
/* The same for the one run of --merge. */
uint64_t dc_candidate_examine_run(struct dc_candidate *candidate,
                                  const struct dc_batch_order *batch);
/* Fills in `moved_from`, once the content is known. `earlier` is its folder's cache entry, or NULL.
 */
void dc_candidate_note_move(struct dc_candidate *candidate, const json_t *earlier);

/* `manifest` is NULL for a candidate with no output, whose earlier tables then go. If this fails,
 * so does the verdict. */
void dc_cache_entry_save(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                         struct dc_verdict *verdict, const json_t *manifest);
void dc_cache_entry_remove(const struct dc_state *state, const char *key);
/* `folder` is below the output folder. The files that the user has changed stay. */
void dc_remove_output_of(const struct dc_state *state, const char *key, const char *folder);
/* Removes its output too. Returns false if another process was first. */
bool dc_cache_entry_retire(const struct dc_state *state, const char *key, const json_t *cached);
/* Whether the candidate needs no work, and then its verdict. A member with its content known may be
 * unchanged in a changed archive. */
bool dc_cache_entry_recall(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                           struct dc_verdict *verdict);
bool dc_cache_entry_has_its_files(const char *output, const json_t *cached);
/* True if its output is gone, or if it had none and its file has changed. */
bool dc_cache_entry_is_outdated(const char *output, const json_t *cached);

bool dc_cache_entry_is_of_0_1(const json_t *cached);
/* The real path of the file that it is, or lies in; "" for a pipe. */
struct dc_path dc_cache_entry_source(const json_t *cached);
/* Tells the members of one archive apart: a digest of the output folder below the archive's. */
struct dc_hash_text dc_cache_entry_member(const json_t *cached);
/* Whether the file at `path` is that very file, untouched but for a move of its folder. */
bool dc_cache_entry_was_made_from(const json_t *cached, const char *path);

/* An archive that was gone through without a failure need not be opened again. `counts` has the
 * number of its inputs in each status. */
void dc_cache_archive_save(const struct dc_batch_run *run, const struct dc_candidate *file,
                           const uint64_t *counts);
bool dc_cache_archive_recall(const struct dc_batch_run *run, const struct dc_candidate *file,
                             uint64_t *counts);

#endif
