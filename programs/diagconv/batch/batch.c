#include "batch.h"

#include "cache_entry.h"
#include "file_facts.h"
#include "fingerprint.h"
#include "index.h"
#include "messages.h"
#include "migration.h"
#include "schedule.h"
#include "shards.h"
#include "stop_signal.h"
#include "text.h"

#include <inttypes.h>

static struct dc_path index_page(const char *output)
{
    return dc_path("%s%sindex.html", output, dc_slash_after(output));
}

static struct dc_path left_out(struct dc_index_counts counts)
{
    if (!counts.left_out)
        return (struct dc_path){""};
    return dc_path("The totals leave out %" PRIu64 " input%s, and the index says why. ",
                   counts.left_out, DC_PLURAL(counts.left_out));
}

static void convert_all(struct dc_batch_run *run, struct dc_error *error,
                        struct dc_progress *progress)
{
    struct dc_found_files files = {0};
    dc_take_fingerprints(run, error);
    dc_shard_begin(run, error);
    dc_cache_visit(&run->state, error, dc_cache_entry_drop_if_useless, run);
    if (!error->failed && dc_find_files(&files, error, run)) {
        progress->total_bytes = files.bytes;
        dc_defer_stop_signals();
        dc_schedule(run, error, &files, progress);
    }
    dc_map_clear(&files.list);
    dc_map_clear(&files.texts);
    dc_progress_hide(progress);
}

static void finish(const struct dc_batch_run *run, struct dc_error *error,
                   const struct dc_progress *progress)
{
    const struct dc_batch_order *batch = run->batch;
    struct dc_path ending = {"When all shards are done, `diagconv index` joins them"};
    if (batch->shard.count) {
        dc_shard_save(run, error, true);
    } else {
        const struct dc_index_counts counts =
            dc_index_write(&run->state, error, batch->add_index_sinks);
        ending = dc_path("%sSee %s", left_out(counts).text, index_page(batch->output).text);
    }
    dc_progress_sum_up(progress, error->failed ? "" : ending.text);
}

enum dc_exit dc_batch_convert(const struct dc_batch_order *batch)
{
    struct dc_error error = {0};
    struct dc_batch_run run = {batch};
    struct dc_progress progress;
    dc_progress_start(&progress, batch);
    if (dc_state_open(&run.state, &error, batch->output) && dc_migrate_state(&run.state, &error))
        convert_all(&run, &error, &progress);
    if (dc_is_asked_to_stop())
        dc_progress_sum_up(&progress, "Stopped: the same command goes on from here");
    else if (!error.failed && !dc_runner_has_failed(batch->runner))
        finish(&run, &error, &progress);
    dc_state_close(&run.state);
    dc_obey_stop_signals();
    return error.failed ? dc_tell_failure(batch->output, &error) : progress.status;
}

enum dc_exit dc_batch_join(const struct dc_batch_order *batch)
{
    struct dc_error error = {0};
    struct dc_state state = {0};
    struct dc_index_counts counts = {0};
    if (!dc_exists(dc_state_path(batch->output, "inputs", "").text))
        dc_fail(&error, "it is no output folder of `diagconv convert`");
    else if (dc_state_open(&state, &error, batch->output) && dc_migrate_state(&state, &error))
        counts = dc_index_write(&state, &error, batch->add_index_sinks);
    if (!error.failed) {
        dc_print_line(stdout, "%s%s: %" PRIu64 " input%s", left_out(counts).text,
                      index_page(batch->output).text, counts.inputs, DC_PLURAL(counts.inputs));
        dc_shards_check(batch->output, &error);
    }
    dc_state_close(&state);
    return error.failed ? dc_tell_failure(batch->output, &error) : DC_EXIT_DONE;
}
