/* The logs that were converted before, and are no longer where or as they were. Such a log may turn
 * up in this batch: under another name, and longer if it was still growing. */
#ifndef DC_DEPARTED_H
#define DC_DEPARTED_H

#include "batch_run.h"

/* Goes through all cache entries. On the way, it removes those of this shard that are of no use. */
void dc_departed_find(struct dc_batch_run *run, struct dc_error *error);
/* Sets `has_arrived` and `grew_from` of a log that was just converted, if it is one of them. */
void dc_departed_recognise(const struct dc_departed *departed, struct dc_error *error, json_t *log);
void dc_departed_free(struct dc_departed *departed);

/* The real path of the folder that the output folder lies in. */
struct dc_path dc_around_output(const struct dc_state *state);
/* A digest of the first `bytes` of a file, or "" if it has fewer. */
struct dc_hash_text dc_digest_of_start(struct dc_error *error, const char *path, uint64_t bytes);
/* Whether the first `bytes` of the log in this file, which may be compressed, have that digest. */
bool dc_log_starts_with(struct dc_error *error, const char *path, uint64_t bytes,
                        const char *content);

#endif
