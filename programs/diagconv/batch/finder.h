/* Lists the files on disk that a batch is to open, in an order that never varies. */
#ifndef DC_FINDER_H
#define DC_FINDER_H

#include "candidate.h"
#include "map.h"

struct dc_found_file {
    const char *input, *folder;
    const char *trouble;   /* why it is not to be opened, or "" */
    enum dc_status status; /* that it then has */
    bool is_named;
};

/* Starts zeroed. The caller clears the maps. */
struct dc_found_files {
    struct dc_map list, texts;
    uint64_t bytes;
};

bool dc_find_files(struct dc_found_files *files, struct dc_error *error,
                   const struct dc_batch_run *run);

#endif
