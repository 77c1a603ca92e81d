/* The state's record of each input: what it was made from, and its row of the index. */
#ifndef DC_RECORD_H
#define DC_RECORD_H

#include "batch.h"
#include "piece.h"

const char *dc_status_name(enum dc_status status);

/* Fills in the key and the shard from the place. */
void dc_piece_identify(struct dc_piece *piece, struct dc_error *error, struct dc_shard shard);
/* Fills in the source and the stamp of a file on disk, and returns its size. */
uint64_t dc_piece_examine(struct dc_piece *piece);

/* `manifest` is NULL for a piece with no output. If this fails, so does the verdict. */
void dc_record_save(const struct dc_batch_run *run, const struct dc_piece *piece,
                    struct dc_verdict *verdict, const json_t *manifest);
void dc_record_remove(const struct dc_state *state, const char *key);
/* Whether the piece needs no work, and then its verdict. A member with its content known may be
 * unchanged in a changed archive. */
bool dc_record_recall(const struct dc_batch_run *run, const struct dc_piece *piece,
                      struct dc_verdict *verdict);
bool dc_record_has_its_files(const char *output, const json_t *record);
/* Removes this shard's records whose output is gone, or that had none and whose file has changed.
 */
void dc_records_prune(const struct dc_batch_run *run);

/* An archive that was gone through without a failure need not be opened again. `counts` has the
 * number of its inputs in each status. */
void dc_archive_record_save(const struct dc_batch_run *run, const struct dc_piece *file,
                            const uint64_t *counts);
bool dc_archive_record_recall(const struct dc_batch_run *run, const struct dc_piece *file,
                              uint64_t *counts);

#endif
