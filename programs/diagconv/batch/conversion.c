#include "conversion.h"

#include "cache_entry.h"
#include "feed.h"
#include "file_facts.h"
#include "folders.h"
#include "manifest.h"
#include "output_folder.h"
#include "roll_up_findings.h"
#include "summaries.h"
#include "text.h"

#include <errno.h>

/* The cache entry is withdrawn first and saved last, so that an input counts as unfinished if the
 * run is killed in between. That of a nameless input must still say whose folder it is. */
static void withdraw_cache_entry(const struct dc_batch_run *run,
                                 const struct dc_candidate *candidate)
{
    struct dc_verdict unfinished = {DC_FAILED};
    dc_fail(&unfinished.trouble, "its conversion was stopped");
    if (candidate->is_nameless)
        dc_cache_entry_save(run, candidate, &unfinished, NULL);
    else
        dc_state_remove(&run->state, "inputs", candidate->key.digits);
    dc_state_remove(&run->state, "summaries", candidate->key.digits);
}

static bool commit(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                   struct dc_staging *staging, json_t *manifest, const char *staged_summaries,
                   struct dc_error *error)
{
    const char *output = run->state.output;
    const char *key = candidate->key.digits;
    const struct dc_path summaries = dc_state_path(output, "summaries", key);
    const struct dc_hash_text origin =
        dc_name_digest(dc_path("%s %s", candidate->content.digits, run->options.digits).text);
    staging->target =
        dc_format(error, "%s%s%s", output, dc_slash_after(output), candidate->place.folder);
    staging->access = candidate->access;
    dc_access_apply(candidate->access, staged_summaries);
    withdraw_cache_entry(run, candidate);
    if (!error->failed &&
        dc_output_commit(staging, error, manifest, dc_state_path(output, "written", key).text,
                         origin.digits) &&
        rename(staged_summaries, summaries.text) != 0 && errno != ENOENT)
        dc_fail(error, "cannot write %s: %s", summaries.text, strerror(errno));
    return !error->failed;
}

static json_t *file_of_run(const struct dc_model *model, const struct dc_run_file *file)
{
    const struct dc_merged_log *log = &model->logs[file->log];
    const struct dc_path path = dc_file_of_input(file->name);
    const char *member = file->name + strlen(path.text);
    const struct dc_path source =
        dc_is_stream(path.text) ? (struct dc_path){""} : dc_resolved_path(path.text);
    json_t *stored =
        dc_stored_log(source.text, member[0] ? dc_name_digest(member).digits : "", file->imprint);
    json_object_set_new(stored, "log", dc_json_text(log->name));
    json_object_set_new(stored, "log_bytes", json_integer((json_int_t)log->bytes));
    return stored;
}

/* A run replaces its earlier output, even if a logger has deleted or reused some files since. Files
 * are known by their starts, as they may have grown, or been renamed or compressed. */
static bool has_lost_files(const struct dc_batch_run *run, const char *key, struct dc_error *error,
                           const json_t *made)
{
    json_t *cached = dc_state_load(run->state.output, "inputs", key);
    const json_t *earlier = json_object_get(cached, "logs");
    const json_t *files = json_object_get(made, "logs");
    struct dc_map heads = {0};
    bool has_lost = false;
    for (size_t index = 0; index < json_array_size(files); index++) {
        const uint64_t head = dc_imprint_in(json_array_get(files, index)).head;
        dc_allocated(error, dc_map_get(&heads, &head, sizeof head, 1));
    }
    for (size_t index = 0; index < json_array_size(earlier); index++) {
        const struct dc_imprint old = dc_imprint_in(json_array_get(earlier, index));
        has_lost |= old.head && old.bytes >= DC_HEAD_BYTES &&
                    !dc_map_find(&heads, &old.head, sizeof old.head);
    }
    dc_map_clear(&heads);
    json_decref(cached);
    return has_lost;
}

static json_t *logs_of(const struct dc_candidate *candidate, struct dc_result *result)
{
    const struct dc_outcome *outcome = &result->outcome;
    if (!candidate->is_run)
        return json_pack("[o]", dc_stored_log(candidate->source.text, candidate->member.digits,
                                              outcome->imprint));
    json_t *logs = json_array();
    for (size_t index = 0; index < outcome->run_file_count; index++)
        json_array_append_new(logs, file_of_run(&result->model, &outcome->run_files[index]));
    return logs;
}

/* Returns what the cache entry says of the output, or NULL on failure. */
static json_t *take_rows(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                         struct dc_result *result, const char *summaries)
{
    struct dc_error *error = &result->model.error;
    json_t *findings = json_array();
    struct dc_sink *sinks[] = {dc_summaries_sink(error, summaries),
                               dc_findings_sink(error, findings)};
    json_t *made = NULL;
    if (dc_feed_sinks(run->batch->runner, result, sinks, DC_COUNT(sinks)))
        made = json_pack("{so sO so}", "manifest", dc_manifest_of(&result->model), "findings",
                         findings, "logs", logs_of(candidate, result));
    json_decref(findings);
    return made;
}

void dc_commit_conversion(const struct dc_batch_run *run, struct dc_candidate *candidate,
                          struct dc_result *result, struct dc_verdict *verdict)
{
    const struct dc_outcome *outcome = &result->outcome;
    const struct dc_path summaries = dc_path("%s/summaries", run->state.work);
    struct dc_model *model = &result->model;
    const char *folder = result->input.output_folder;
    struct dc_staging staging = {folder ? dc_copy_text(&model->error, folder) : NULL};
    candidate->content = outcome->content;
    if (outcome->member_folder && outcome->member_folder[0])
        candidate->member = dc_name_digest(outcome->member_folder);
    json_t *made = take_rows(run, candidate, result, summaries.text);

    /* Another run must not choose the same free folder before the output is in it. */
    struct dc_folder_lock lock = {0};
    if (made && candidate->is_nameless) {
        lock = dc_state_lock(&run->state);
        dc_place_if_nameless(&run->state, candidate);
    }
    const bool has_lost = made && candidate->is_run &&
                          has_lost_files(run, candidate->key.digits, &model->error, made);
    *verdict = (struct dc_verdict){DC_FAILED};
    if (made && commit(run, candidate, &staging, json_object_get(made, "manifest"), summaries.text,
                       &model->error))
        *verdict = (struct dc_verdict){
            dc_problems_hold_damage(&model->problems) ? DC_DAMAGED : DC_CONVERTED,
            .has_output = true, .lacks_a_log = dc_model_lacks_a_log(model), .model = model};
    else if (model->is_no_log)
        verdict->status = outcome->is_damaged ? DC_DAMAGED : DC_NOT_A_LOG;
    verdict->trouble = model->error;
    if (has_lost && verdict->has_output)
        stpcpy(verdict->trouble.cause, "a file that it had before is gone, and so are its results");
    dc_staging_close(&staging);
    remove(summaries.text);
    dc_cache_entry_save(run, candidate, verdict, verdict->has_output ? json_incref(made) : NULL);
    dc_unlock_folder(lock);
    json_decref(made);
}
