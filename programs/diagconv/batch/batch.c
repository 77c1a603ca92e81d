#include "batch.h"

#include "fingerprint.h"
#include "index.h"
#include "messages.h"
#include "orphans.h"
#include "schedule.h"
#include "shards.h"
#include "spool.h"
#include "stop_signal.h"
#include "text.h"

#include <inttypes.h>
#include <unistd.h>

static struct dc_path index_page(const char *output)
{
    return dc_path("%s%sindex.html", output, dc_slash_after(output));
}

static void convert_all(struct dc_batch_run *run, struct dc_error *error,
                        struct dc_progress *progress)
{
    struct dc_found_files files = {0};
    dc_take_fingerprints(run, error);
    dc_shard_begin(run, error);
    dc_orphans_collect(run, error);
    if (!error->failed && dc_find_files(&files, error, run)) {
        progress->total_bytes = files.bytes;
        dc_defer_stop_signals();
        dc_schedule(run, error, &files, progress);
    }
    dc_spool_close(files.spool);
    json_decref(run->orphans);
    dc_progress_hide(progress);
}

static void finish(const struct dc_batch_run *run, struct dc_error *error,
                   struct dc_progress *progress)
{
    const struct dc_batch_order *batch = run->batch;
    struct dc_path ending = {"When all shards are done, `diagconv index` joins them"};
    if (batch->shard.count)
        dc_shard_end(run, error);
    else if (dc_index_write(&run->state, error, batch->add_index_sinks, NULL))
        ending = dc_path("See %s", index_page(batch->output).text);
    dc_progress_sum_up(progress, error->failed ? "" : ending.text);
}

enum dc_exit dc_batch_convert(const struct dc_batch_order *batch)
{
    struct dc_error error = {0};
    struct dc_batch_run run = {batch};
    struct dc_progress progress;
    dc_progress_start(&progress, batch);
    if (dc_state_open(&run.state, &error, batch->output))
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
    if (access(dc_state_path(batch->output, "inputs", "").text, F_OK) != 0) {
        dc_fail(&error, "it is no output folder of `diagconv convert`");
        return dc_tell_failure(batch->output, &error);
    }
    struct dc_state state;
    uint64_t rows = 0;
    if (dc_state_open(&state, &error, batch->output) &&
        dc_index_write(&state, &error, batch->add_index_sinks, &rows)) {
        dc_print_line(stdout, "%s: %" PRIu64 " input%s", index_page(batch->output).text, rows,
                      DC_PLURAL(rows));
        dc_shards_check(batch->output, &error);
    }
    dc_state_close(&state);
    return error.failed ? dc_tell_failure(batch->output, &error) : DC_EXIT_DONE;
}
