/* Lists the files on disk that a batch is to open, in an order that never varies. */
#ifndef DC_FINDER_H
#define DC_FINDER_H

#include "candidate.h"

struct dc_found_files {
    struct dc_spool *spool;
    uint64_t bytes;
};

/* The spool's failures go to `error` for as long as it is open. */
bool dc_find_files(struct dc_found_files *files, struct dc_error *error,
                   const struct dc_batch_run *run);
/* Sets the place and `is_named`. For what is not to be opened, the verdict has its trouble. */
bool dc_next_found_file(struct dc_found_files *files, struct dc_candidate *candidate,
                        struct dc_verdict *verdict);

#endif
