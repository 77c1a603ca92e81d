#include "conversion.h"

#include "cache_entry.h"
#include "events.h"
#include "feed.h"
#include "manifest.h"
#include "nameless.h"
#include "orphans.h"
#include "output_folder.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>

static struct dc_path staged_events(const struct dc_batch_run *run)
{
    return dc_path("%s/events", run->state.work.text);
}

static void describe_output(const struct dc_model *model, struct dc_verdict *verdict)
{
    uint64_t rows = 0;
    for (size_t index = 0; index < model->table_count; index++)
        rows += model->tables[index]->rows;
    verdict->has_output = true;
    verdict->lacks_a_log = dc_model_lacks_a_log(model);
    verdict->status = dc_problems_hold_damage(&model->problems) ? DC_DAMAGED : DC_CONVERTED;
    snprintf(verdict->result, sizeof verdict->result, "%s, %" PRIu64 " row%s in %zu table%s",
             model->format, rows, DC_PLURAL(rows), model->table_count,
             DC_PLURAL(model->table_count));
    FILE *lines = fmemopen(verdict->problems, sizeof verdict->problems - 1, "w");
    if (lines) {
        dc_print_problems_of(lines, "", model, false);
        fclose(lines);
    }
}

/* The content of a member that the command line names is not known, so its stamp stands in. */
static struct dc_hash_text origin_of(const struct dc_batch_run *run,
                                     const struct dc_candidate *candidate)
{
    const char *log =
        candidate->content.digits[0] ? candidate->content.digits : candidate->stamp.digits;
    return log[0] ? dc_name_digest(dc_path("%s %s", log, run->options.digits).text)
                  : (struct dc_hash_text){""};
}

/* The cache entry is removed first and saved last, so that an input counts as unfinished if the run
 * is killed in between. */
static bool commit(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                   struct dc_staging *staging, json_t *manifest, struct dc_error *error)
{
    const char *output = run->state.output;
    const char *key = candidate->key.digits;
    const struct dc_path staged = staged_events(run);
    const struct dc_path events = dc_state_path(output, "events", key);
    staging->target =
        dc_format(error, "%s%s%s", output, dc_slash_after(output), candidate->place.folder);
    staging->access = candidate->access;
    dc_access_apply(candidate->access, staged.text);
    dc_cache_entry_remove(&run->state, key);
    if (!error->failed &&
        dc_output_commit(staging, error, manifest, dc_state_path(output, "written", key).text,
                         origin_of(run, candidate).digits) &&
        rename(staged.text, events.text) != 0 && errno != ENOENT)
        dc_fail(error, "cannot write %s: %s", events.text, strerror(errno));
    return !error->failed;
}

/* Whether its folder had another log, or none. A log that release 0.1 converted in this very place
 * is new as well, since 0.1 left the earlier output of a moved log standing. */
static bool is_new(const json_t *earlier, const struct dc_candidate *candidate)
{
    const char *content = dc_text_in(earlier, "content");
    if (dc_cache_entry_is_of_0_1(earlier) &&
        strcmp(dc_cache_entry_source(earlier).text, candidate->source.text) == 0)
        return true;
    return !json_object_get(earlier, "manifest") ||
           (content[0] && strcmp(content, candidate->content.digits) != 0);
}

void dc_commit_conversion(const struct dc_batch_run *run, struct dc_candidate *candidate,
                          struct dc_result *result, struct dc_verdict *verdict)
{
    const struct dc_outcome *outcome = &result->outcome;
    const struct dc_path events = staged_events(run);
    struct dc_model *model = &result->model;
    const char *folder = result->input.output_folder;
    struct dc_staging staging = {folder ? dc_copy_text(&model->error, folder) : NULL};
    struct dc_sink *sink = dc_events_sink(&model->error, events.text);
    json_t *manifest =
        dc_feed_sinks(run->batch->runner, result, &sink, 1) ? dc_manifest_of(model) : NULL;
    candidate->content = outcome->content;
    if (outcome->member_folder && outcome->member_folder[0])
        candidate->member = dc_name_digest(outcome->member_folder);
    const struct dc_folder_lock claim =
        manifest ? dc_nameless_claim(run, &model->error, candidate) : (struct dc_folder_lock){0};

    *verdict = (struct dc_verdict){DC_FAILED};
    json_t *earlier = dc_state_load(run->state.output, "inputs", candidate->key.digits);
    bool may_have_moved = json_object_size(run->orphans) && is_new(earlier, candidate);
    dc_candidate_note_move(candidate, earlier);
    json_decref(earlier);
    if (manifest && commit(run, candidate, &staging, manifest, &model->error))
        describe_output(model, verdict);
    else if (model->is_no_log)
        verdict->status = outcome->is_damaged ? DC_DAMAGED : DC_NOT_A_LOG;
    if (verdict->has_output && may_have_moved)
        dc_orphans_replace(run, candidate, manifest);
    verdict->trouble = model->error;
    dc_staging_close(&staging);
    remove(events.text);
    dc_cache_entry_save(run, candidate, verdict, verdict->has_output ? manifest : NULL);
    dc_unlock_folder(claim);
    json_decref(manifest);
}
