#include "conversion.h"

#include "cache_entry.h"
#include "events.h"
#include "folder.h"
#include "manifest.h"
#include "merge/merge.h"
#include "nameless.h"
#include "one_log.h"
#include "orphans.h"
#include "output_folder.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static struct dc_path staged(const struct dc_batch_run *run, pid_t worker, const char *what)
{
    return dc_path("%s/%d.%s", run->state.work.text, (int)worker, what);
}

void dc_discard_conversion(const struct dc_batch_run *run, pid_t worker)
{
    dc_remove_tree(staged(run, worker, "output").text);
    unlink(staged(run, worker, "events").text);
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
    const struct dc_path staged_events = staged(run, getpid(), "events");
    const struct dc_path events = dc_state_path(output, "events", key);
    staging->target =
        dc_format(error, "%s%s%s", output, dc_slash_after(output), candidate->place.folder);
    staging->access = candidate->access;
    dc_access_apply(candidate->access, staged_events.text);
    dc_cache_entry_remove(&run->state, key);
    if (!error->failed &&
        dc_output_commit(staging, error, manifest, dc_state_path(output, "written", key).text,
                         origin_of(run, candidate).digits) &&
        rename(staged_events.text, events.text) != 0 && errno != ENOENT)
        dc_fail(error, "cannot write %s: %s", events.text, strerror(errno));
    return !error->failed;
}

/* The content of the run of --merge is that of its files, in whichever order they were named. */
static bool read_merged_files(const struct dc_job *job, struct dc_candidate *candidate,
                              struct dc_model *model)
{
    struct dc_parts parts = DC_NO_PARTS;
    struct dc_hash content = {0};
    dc_gather_merged_files(&parts, &model->error, job);
    for (size_t index = 0; index < parts.count && !model->error.failed; index++) {
        const struct dc_run_of_parts part = {.parts = &parts, .first = index, .count = 1};
        dc_hash_add(&content, dc_run_digest(&part, &model->error).digits);
    }
    candidate->content = dc_hash_text(content);
    bool is_converted = dc_convert_parts(job, &parts, 0, parts.count, model);
    dc_parts_free(&parts);
    return is_converted;
}

static bool read_candidate(const struct dc_job *job, struct dc_candidate *candidate,
                           struct dc_content content, struct dc_model *model)
{
    struct dc_input *input = content.input;
    const struct dc_run_of_parts *run = content.run;
    if (run) {
        candidate->content = dc_run_digest(run, &model->error);
        return dc_convert_parts(job, run->parts, run->first, run->count, model);
    }
    if (job->merged_files)
        return read_merged_files(job, candidate, model);
    if (!input) {
        struct dc_path folder = {""};
        bool is_converted = dc_convert_member(job, model, &folder);
        if (folder.text[0])
            candidate->member = dc_name_digest(folder.text);
        return is_converted;
    }
    if (candidate->content.digits[0])
        return dc_convert(job, input, model);
    dc_digest *digest = dc_digest_start(&model->error);
    dc_input_digest(input, digest);
    bool is_converted = dc_convert(job, input, model);
    dc_input_digest(input, NULL);
    candidate->content = dc_digest_end(digest);
    return is_converted;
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

/* Such as "../../index.html" for the folder "day1/run.dlf". */
static struct dc_path index_link_from(const char *folder)
{
    struct dc_path link = dc_path("../index.html");
    for (const char *slash = folder; (slash = strchr(slash, '/')); slash++)
        link = dc_path("../%s", link.text);
    return link;
}

void dc_convert_candidate(const struct dc_batch_run *run, const struct dc_job *job,
                          struct dc_candidate *candidate, struct dc_content content,
                          struct dc_verdict *verdict)
{
    const struct dc_path events = staged(run, getpid(), "events");
    const struct dc_path index_link = index_link_from(candidate->place.folder);
    struct dc_model model;
    struct dc_staging staging;
    json_t *manifest = NULL;
    dc_model_init(&model, candidate->place.input, job->window);
    if (dc_staging_open(&staging, &model.error, staged(run, getpid(), "output").text)) {
        model.output_folder = staging.folder;
        model.index_link = index_link.text;
        dc_model_add_sink(&model, dc_events_sink(&model.error, events.text));
    }
    if (!model.error.failed && read_candidate(job, candidate, content, &model))
        manifest = dc_manifest_of(&model);
    const struct dc_folder_lock claim =
        manifest ? dc_nameless_claim(run, &model.error, candidate) : (struct dc_folder_lock){0};

    *verdict = (struct dc_verdict){DC_FAILED};
    json_t *earlier = dc_state_load(run->state.output, "inputs", candidate->key.digits);
    bool may_have_moved = json_object_size(run->orphans) && is_new(earlier, candidate);
    dc_candidate_note_move(candidate, earlier);
    json_decref(earlier);
    if (manifest && commit(run, candidate, &staging, manifest, &model.error))
        describe_output(&model, verdict);
    else if (model.is_no_log)
        verdict->status = content.input && content.input->damage.failed ? DC_DAMAGED : DC_NOT_A_LOG;
    if (verdict->has_output && may_have_moved)
        dc_orphans_replace(run, candidate, manifest);
    verdict->trouble = model.error;
    dc_model_free(&model);
    dc_staging_close(&staging);
    unlink(events.text);
    dc_cache_entry_save(run, candidate, verdict, verdict->has_output ? manifest : NULL);
    dc_unlock_folder(claim);
    json_decref(manifest);
}
