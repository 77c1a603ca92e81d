/* Which shards of a batch have finished, so that the index is not taken for whole too early. */
#ifndef DC_SHARDS_H
#define DC_SHARDS_H

#include "batch_run.h"

/* Also forgets the shards of a run that was split in another way. */
void dc_shard_begin(const struct dc_batch_run *run, struct dc_error *error);
void dc_shard_save(const struct dc_batch_run *run, struct dc_error *error, bool is_finished);
/* Fails with those that are missing. */
void dc_shards_check(const char *output, struct dc_error *error);

#endif
