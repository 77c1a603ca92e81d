#include "cache_entry.h"

#include "file_facts.h"
#include "folder.h"
#include "manifest.h"
#include "output_folder.h"

#include <errno.h>

void dc_cache_visit(const struct dc_state *state, struct dc_error *error,
                    void (*visit)(void *context, const char *key, json_t *cached), void *context)
{
    struct dc_listing keys;
    if (!dc_list_folder(&keys, dc_state_path(state->output, "inputs", "").text))
        dc_fail(error, "cannot read its " DC_STATE_NAME ": %s", strerror(errno));
    for (size_t index = 0; index < keys.count && !error->failed; index++) {
        json_t *cached = dc_cache_entry_load(state, error, keys.names[index]);
        if (cached)
            visit(context, keys.names[index], cached);
        json_decref(cached);
    }
    dc_listing_free(&keys);
}

json_t *dc_cache_entry_load(const struct dc_state *state, struct dc_error *error, const char *key)
{
    errno = 0;
    json_t *cached = dc_state_load(state->output, "inputs", key);
    if (!cached && errno == ENOMEM)
        dc_fail(error, DC_OUT_OF_MEMORY);
    return cached;
}

int64_t dc_cache_entry_time(const struct dc_state *state, const char *key)
{
    return dc_file_status(dc_state_path(state->output, "inputs", key).text).written_ns;
}

enum dc_status dc_status_in(const json_t *cached)
{
    enum dc_status status = DC_CONVERTED;
    while (status < DC_FAILED && !dc_has_text(cached, "status", dc_status_names[status]))
        status++;
    return status;
}

json_t *dc_stored_log(const char *source, const char *member, struct dc_imprint imprint)
{
    return json_pack("{so ss ss sI s[III]}", "source", dc_json_path(source), "member", member,
                     "content", imprint.digest.digits, "bytes", (json_int_t)imprint.bytes,
                     "anchors", (json_int_t)imprint.first_anchor, (json_int_t)imprint.last_anchor,
                     (json_int_t)imprint.head);
}

struct dc_imprint dc_imprint_in(const json_t *log)
{
    json_int_t anchors[3] = {0};
    json_unpack(json_object_get(log, "anchors"), "[III]", &anchors[0], &anchors[1], &anchors[2]);
    return (struct dc_imprint){dc_digest_in(log, "content"), dc_count_in(log, "bytes"),
                               (uint64_t)anchors[0], (uint64_t)anchors[1], (uint64_t)anchors[2]};
}

/* A compressed file never has the size of its log, so the time must tell of a change too. */
enum dc_whereabouts dc_whereabouts_of(const json_t *log, int64_t saved_ns)
{
    if (!dc_text_in(log, "source")[0])
        return DC_IN_PLACE;
    const struct dc_file_status file = dc_file_status(dc_path_in(log, "source").text);
    if (!file.exists || file.is_folder)
        return DC_GONE;
    bool has_other_size = !dc_text_in(log, "member")[0] && file.size != dc_count_in(log, "bytes");
    return has_other_size && file.touched_ns >= saved_ns ? DC_CHANGED : DC_IN_PLACE;
}

void dc_shorten_manifest(json_t *manifest)
{
    uint64_t rows = 0;
    json_t *tables = json_object_get(manifest, "tables");
    for (void *at = json_object_iter(tables); at; at = json_object_iter_next(tables, at))
        rows += dc_count_in(json_object_iter_value(at), "rows");
    if (json_object_del(manifest, "tables") == 0)
        json_object_set_new(manifest, "rows", json_integer((json_int_t)rows));
}

bool dc_is_excerpt(const json_t *manifest)
{
    const json_t *window = json_object_get(manifest, "window");
    return json_is_number(json_object_get(window, "start_s")) ||
           json_is_number(json_object_get(window, "end_s"));
}

bool dc_has_kind(const json_t *problems, const char *kind)
{
    for (size_t index = 0; index < json_array_size(problems); index++) {
        if (dc_has_text(json_array_get(problems, index), "kind", kind))
            return true;
    }
    return false;
}

/* One of the files that the manifest lists or, past the last of those, the manifest itself. */
static struct dc_path output_file(const char *output, const json_t *cached, size_t index)
{
    const json_t *files = json_object_get(json_object_get(cached, "manifest"), "files");
    const char *name = json_string_value(json_array_get(files, index));
    return dc_path("%s/%s/%s", output, dc_text_in(cached, "folder"),
                   name ? name : DC_MANIFEST_NAME);
}

static size_t output_file_count(const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    return manifest ? json_array_size(json_object_get(manifest, "files")) + 1 : 0;
}

bool dc_cache_entry_has_its_files(const char *output, const json_t *cached)
{
    for (size_t index = 0; index < output_file_count(cached); index++) {
        if (!dc_exists(output_file(output, cached, index).text))
            return false;
    }
    return true;
}

/* ---- Saving and removing ---- */

bool dc_remove_output_of(const struct dc_state *state, const char *key, const char *folder)
{
    return dc_output_remove(dc_path("%s/%s", state->output, folder).text,
                            dc_state_path(state->output, "written", key).text);
}

void dc_cache_entry_save(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                         struct dc_verdict *verdict, json_t *made)
{
    struct dc_error error = {0};
    const char *output = run->state.output;
    const char *key = candidate->key.digits;
    const struct dc_access access = made ? candidate->access : DC_ANY_READER;
    /* A failure, such as a full disk, may pass, so it leaves the earlier tables. */
    if (!made && verdict->status != DC_FAILED &&
        !dc_remove_output_of(&run->state, key, candidate->place.folder)) {
        verdict->status = DC_FAILED;
        dc_fail(&verdict->trouble, "its earlier tables could not be removed");
    }
    if (!made)
        made = json_pack("{s[o]}", "logs",
                         dc_stored_log(candidate->source.text, candidate->member.digits,
                                       (struct dc_imprint){0}));
    /* A run that lacks a log gets no stamp, so that it is tried again, as any failure is. */
    json_t *cached = json_pack(
        "{so ss ss so sb sb sb so ss ss ss ss ss}", "input", dc_json_text(candidate->place.input),
        "folder", candidate->place.folder, "status", dc_status_names[verdict->status], "note",
        dc_json_text(verdict->trouble.cause), "is_archive", candidate->is_archive, "is_link",
        candidate->is_link, "is_run", candidate->is_run, "source",
        dc_json_path(candidate->source.text), "source_key", candidate->source_key.digits, "stamp",
        verdict->lacks_a_log ? "" : candidate->stamp.digits, "content", candidate->content.digits,
        "operands", candidate->operands.digits, "recipe", run->fingerprint.digits);
    json_object_update_missing(cached, made);
    json_decref(made);
    dc_shorten_manifest(json_object_get(cached, "manifest"));
    /* This reaches the files that an earlier conversion wrote, when the log was more readable. */
    for (size_t index = 0; access.denied && index < output_file_count(cached); index++)
        dc_access_apply(access, output_file(output, cached, index).text);
    dc_access_apply(access, dc_state_path(output, "summaries", key).text);
    if (!dc_state_save(&run->state, &error, "inputs", key, cached, access)) {
        verdict->status = DC_FAILED;
        dc_pass_on(&verdict->trouble, &error);
    }
}

void dc_cache_entry_remove(const struct dc_state *state, const char *key)
{
    dc_state_remove(state, "inputs", key);
    dc_state_remove(state, "summaries", key);
}

static void forget_archive_of(const struct dc_state *state, const json_t *cached)
{
    if (dc_text_in(cached, "source_key")[0])
        dc_state_remove(state, "archives", basename(dc_text_in(cached, "source_key")));
}

/* An entry whose folder still has some output is kept, as it says whose folder that is. */
void dc_cache_entry_drop_if_useless(void *batch_run, const char *key, json_t *cached)
{
    const struct dc_batch_run *run = batch_run;
    const struct dc_state *state = &run->state;
    if (!dc_is_in_shard(key, run->batch->shard))
        return;
    const bool has_output = json_object_get(cached, "manifest") != NULL;
    if (has_output
            ? dc_cache_entry_has_its_files(state->output, cached)
            : dc_has_text(cached, "stamp", dc_stamp_of(dc_path_in(cached, "source").text).digits))
        return;
    forget_archive_of(state, cached);
    if ((!has_output && dc_text_in(cached, "source")[0]) ||
        !dc_holds_output(dc_path("%s/%s", state->output, dc_text_in(cached, "folder")).text))
        dc_cache_entry_remove(state, key);
}

void dc_cache_entry_retire(const struct dc_state *state, const char *key)
{
    json_t *cached = dc_state_load(state->output, "inputs", key);
    const char *folder = dc_text_in(cached, "folder");
    struct dc_path path = dc_path("%s/%s", state->output, folder);
    forget_archive_of(state, cached);
    dc_cache_entry_remove(state, key);
    /* The folder's name is from a file that anyone may have changed. */
    if (folder[0] && folder[0] != '.' && !strstr(folder, "/.") && path.text[0]) {
        dc_remove_output_of(state, key, folder);
        for (char *slash; (slash = strrchr(path.text + strlen(state->output) + 1, '/'));) {
            *slash = '\0';
            if (dc_file_facts(path.text).kind == DC_IS_FOLDER)
                remove(path.text); /* if it is empty */
        }
    }
    json_decref(cached);
}

/* ---- What needs no work ---- */

static bool has_same_content(const json_t *cached, const struct dc_candidate *candidate)
{
    json_t *input = dc_json_text(candidate->place.input);
    const bool is_same = dc_has_text(cached, "content", candidate->content.digits) &&
                         json_equal(input, json_object_get(cached, "input")) &&
                         strcmp(dc_path_in(cached, "source").text, candidate->source.text) == 0;
    json_decref(input);
    return is_same;
}

bool dc_cache_entry_recall(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                           struct dc_verdict *verdict)
{
    if (run->batch->is_forced)
        return false;
    json_t *cached = dc_state_load(run->state.output, "inputs", candidate->key.digits);
    const bool has_output = json_object_get(cached, "manifest") != NULL;
    struct dc_verdict earlier = {dc_status_in(cached), has_output, .is_unchanged = true};
    bool has_same_stamp = dc_has_text(cached, "stamp", candidate->stamp.digits);
    bool is_current = earlier.status != DC_FAILED &&
                      dc_has_text(cached, "recipe", run->fingerprint.digits) &&
                      dc_has_text(cached, "folder", candidate->place.folder) &&
                      dc_flag_in(cached, "is_link") == candidate->is_link &&
                      !dc_flag_in(cached, "is_archive") && (has_output || !candidate->is_named) &&
                      (has_same_stamp || (has_output && has_same_content(cached, candidate))) &&
                      dc_cache_entry_has_its_files(run->state.output, cached);
    if (is_current && !has_same_stamp)
        dc_cache_entry_save(run, candidate, &earlier, json_incref(cached));
    if (is_current)
        *verdict = earlier;
    json_decref(cached);
    return is_current;
}

void dc_cache_archive_save(const struct dc_batch_run *run, const struct dc_candidate *file,
                           const uint64_t *counts)
{
    struct dc_error error = {0}; /* without it, the archive is only gone through again */
    if (!counts[DC_FAILED] && !run->batch->shard.count)
        dc_state_save(&run->state, &error, "archives", file->key.digits,
                      json_pack("{ss ss ss s[III]}", "folder", file->place.folder, "stamp",
                                file->stamp.digits, "recipe", run->fingerprint.digits, "counts",
                                (json_int_t)counts[DC_CONVERTED], (json_int_t)counts[DC_DAMAGED],
                                (json_int_t)counts[DC_NOT_A_LOG]),
                      DC_ANY_READER);
}

bool dc_cache_archive_recall(const struct dc_batch_run *run, const struct dc_candidate *file,
                             uint64_t *counts)
{
    if (run->batch->is_forced || run->batch->shard.count)
        return false;
    json_t *cached = dc_state_load(run->state.output, "archives", file->key.digits);
    bool is_current = dc_has_text(cached, "stamp", file->stamp.digits) &&
                      dc_has_text(cached, "folder", file->place.folder) &&
                      dc_has_text(cached, "recipe", run->fingerprint.digits);
    for (size_t status = 0; is_current && status < DC_STATUS_COUNT; status++)
        counts[status] =
            (uint64_t)json_integer_value(json_array_get(json_object_get(cached, "counts"), status));
    json_decref(cached);
    return is_current;
}
