/* What a batch was asked to do, and what its parts share while they do it. */
#ifndef DC_BATCH_RUN_H
#define DC_BATCH_RUN_H

#include "messages.h"
#include "runner.h"
#include "state.h"

enum { DC_MOST_SHARDS = 100000 };

struct dc_shard {
    uint64_t number, count; /* from 1; a count of 0 stands for all */
};

struct dc_batch_order {
    char *const *inputs;
    size_t input_count;
    const char *output;
    const struct dc_job *job;
    struct dc_runner *runner;

    /* Adds the sinks that write the tables of the index into `folder`. */
    void (*add_index_sinks)(struct dc_model *, const char *folder);

    struct dc_shard shard;
    bool merges_folders, is_forced, is_strict, is_quiet;
};

/* What the parts of a batch share. */
struct dc_batch_run {
    const struct dc_batch_order *batch;
    struct dc_state state;
    struct dc_hash_text options;     /* a digest of all that shapes the output, but for --to */
    struct dc_hash_text fingerprint; /* the same with --to */
};

#endif
