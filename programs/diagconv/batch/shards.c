#include "shards.h"

#include "folder.h"

#include <inttypes.h>
#include <stdlib.h>

static struct dc_path name_of(struct dc_shard shard)
{
    return dc_path("%" PRIu64 "-of-%" PRIu64, shard.number, shard.count);
}

static uint64_t count_in(const char *name)
{
    const char *dash = strrchr(name, '-');
    return dash ? strtoull(dash + 1, NULL, 10) : 0;
}

void dc_shard_save(const struct dc_batch_run *run, struct dc_error *error, bool is_finished)
{
    if (run->batch->shard.count)
        dc_state_save(&run->state, error, "shards", name_of(run->batch->shard).text,
                      json_pack("{sb}", "is_finished", is_finished), DC_ANY_READER);
}

void dc_shard_begin(const struct dc_batch_run *run, struct dc_error *error)
{
    struct dc_listing listing;
    dc_list_folder(&listing, dc_state_path(run->state.output, "shards", "").text);
    for (size_t index = 0; index < listing.count; index++) {
        if (count_in(listing.names[index]) != run->batch->shard.count)
            dc_state_remove(&run->state, "shards", listing.names[index]);
    }
    dc_listing_free(&listing);
    dc_shard_save(run, error, false);
}

void dc_shards_check(const char *output, struct dc_error *error)
{
    struct dc_listing listing;
    dc_list_folder(&listing, dc_state_path(output, "shards", "").text);
    struct dc_shard shard = {.count = listing.count ? count_in(listing.names[0]) : 0};
    dc_listing_free(&listing);
    uint64_t missing = 0;
    uint64_t first_missing = 0;
    for (shard.number = 1; shard.number <= shard.count && shard.number <= DC_MOST_SHARDS;
         shard.number++) {
        json_t *cached = dc_state_load(output, "shards", name_of(shard).text);
        if (!dc_flag_in(cached, "is_finished") && !missing++)
            first_missing = shard.number;
        json_decref(cached);
    }
    if (missing)
        dc_fail(error,
                "the index is not whole: %" PRIu64 " of %" PRIu64
                " shards did not finish, the first of them --shard %" PRIu64 "/%" PRIu64,
                missing, shard.count, first_missing, shard.count);
}
