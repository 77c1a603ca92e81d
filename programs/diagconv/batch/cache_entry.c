#include "cache_entry.h"

#include "file_facts.h"
#include "folder.h"
#include "log_list.h"
#include "manifest.h"
#include "one_log.h"
#include "operand.h"
#include "output_folder.h"
#include "volumes.h"

#include <stdlib.h>
#include <unistd.h>

const char *dc_status_name(enum dc_status status)
{
    static const char *const names[] = {"converted", "damaged", "not a log", "failed"};
    return names[status];
}

static enum dc_status status_in(const json_t *cached)
{
    enum dc_status status = DC_CONVERTED;
    while (status < DC_FAILED && strcmp(dc_text_in(cached, "status"), dc_status_name(status)) != 0)
        status++;
    return status;
}

bool dc_is_in_shard(const char *key, struct dc_shard shard)
{
    const char *last_digits = key + (strlen(key) > 16 ? strlen(key) - 16 : 0);
    return !shard.count || strtoull(last_digits, NULL, 16) % shard.count + 1 == shard.number;
}

void dc_candidate_identify(struct dc_candidate *candidate, struct dc_error *error,
                           struct dc_shard shard)
{
    candidate->key = dc_hash_text(dc_folder_hash(error, candidate->place.folder));
    candidate->is_mine = dc_is_in_shard(candidate->key.digits, shard);
}

/* With the time of the last change of status, which no program can set back. */
static struct dc_hash_text stamp_at(const struct stat *file, const char *path)
{
    struct dc_path facts = dc_path("%lld %lld.%ld %lld.%ld %s", (long long)file->st_size,
                                   (long long)file->st_mtim.tv_sec, file->st_mtim.tv_nsec,
                                   (long long)file->st_ctim.tv_sec, file->st_ctim.tv_nsec,
                                   dc_name_digest(path).digits);
    return dc_name_digest(facts.text);
}

/* That of a split archive covers all of its volumes. */
static struct dc_hash_text stamp_of_file(const char *path, struct stat *file)
{
    if (stat(path, file) != 0 || !S_ISREG(file->st_mode))
        return (struct dc_hash_text){""};
    struct dc_hash_text stamp = stamp_at(file, path);
    const struct dc_volumes volumes = dc_volumes_led_by(path);
    struct stat volume;
    for (unsigned index = 0; volumes.count > 1 && index < volumes.count; index++) {
        if (stat(dc_volume_path(&volumes, index).text, &volume) == 0)
            stamp = stamp_at(&volume, stamp.digits);
    }
    if (dc_is_further_volume(path))
        stamp = stamp_at(file, dc_path("%s%s", path, dc_lead_of_volume(path).text).text);
    return stamp;
}

/* Also sets the size in `all` to theirs together. */
static struct dc_hash_text stamp_of_files(const struct dc_log_list *files, struct stat *all)
{
    struct dc_hash_text stamp = dc_name_digest("");
    all->st_size = 0;
    for (size_t index = 0; index < files->count && stamp.digits[0]; index++) {
        const char *name = files->entries[index].name;
        size_t archive_length = dc_archive_in_path(name);
        struct dc_path path =
            dc_path("%.*s", archive_length ? (int)archive_length : PATH_MAX, name);
        struct stat file = {0};
        struct dc_hash_text own = stamp_of_file(path.text, &file);
        all->st_size += file.st_size;
        stamp = own.digits[0] ? dc_name_digest(dc_path("%s %s %s", stamp.digits, own.digits,
                                                       dc_name_digest(name).digits)
                                                   .text)
                              : own;
    }
    return stamp;
}

/* That of a folder covers the files right within it, which are a run. */
static struct dc_hash_text stamp_of(const char *path, struct stat *file)
{
    if (stat(path, file) != 0 || !S_ISDIR(file->st_mode))
        return stamp_of_file(path, file);
    struct dc_log_list files = {0};
    struct dc_hash_text stamp = {""};
    if (dc_list_files_within(&files, &(struct dc_error){0}, path))
        stamp = stamp_of_files(&files, file);
    dc_log_list_free(&files);
    return stamp;
}

/* It is the same in any order and spelling of the operands, and "" if one of them is a pipe. */
static struct dc_hash_text digest_of_operands(const struct dc_batch_order *batch)
{
    struct dc_hash sum = {0};
    for (size_t index = 0; index < batch->input_count; index++) {
        if (dc_is_stream(batch->inputs[index]))
            return (struct dc_hash_text){""};
        const struct dc_path identity = dc_identity_of_operand(batch->inputs[index]);
        dc_hash_add(&sum, identity.text);
    }
    return dc_hash_text(sum);
}

static void narrow_to_files(struct dc_access *access, const struct dc_log_list *files)
{
    for (size_t index = 0; index < files->count; index++)
        dc_access_narrow_to_log(access, files->entries[index].name);
}

uint64_t dc_candidate_examine_run(struct dc_candidate *candidate,
                                  const struct dc_batch_order *batch)
{
    struct stat all;
    candidate->is_run = candidate->is_nameless = true;
    candidate->operands = digest_of_operands(batch);
    candidate->source_key = candidate->key;
    candidate->stamp = stamp_of_files(batch->job->merged_files, &all);
    narrow_to_files(&candidate->access, batch->job->merged_files);
    return (uint64_t)all.st_size;
}

/* The logs of a folder's run are the files right within it. */
static struct dc_access access_of(const char *path)
{
    struct dc_access access = {0};
    struct dc_log_list files = {0};
    if (dc_file_facts(dc_path("%s/", path).text).kind == DC_IS_FOLDER)
        dc_list_files_within(&files, &(struct dc_error){0}, path);
    else
        dc_access_narrow(&access, path);
    narrow_to_files(&access, &files);
    dc_log_list_free(&files);
    return access;
}

uint64_t dc_candidate_examine(struct dc_candidate *candidate)
{
    struct stat file;
    struct dc_path path = dc_path("%s", candidate->place.input);
    size_t archive_length = dc_archive_in_path(path.text);
    if (archive_length)
        path.text[archive_length] = '\0';
    candidate->is_nameless = dc_is_stream(path.text);
    candidate->access = access_of(path.text);
    if (candidate->is_nameless || !realpath(path.text, candidate->source.text))
        candidate->source.text[0] = '\0';
    candidate->is_link =
        !candidate->is_named && lstat(path.text, &file) == 0 && S_ISLNK(file.st_mode);
    candidate->source_key = candidate->key;
    if (archive_length)
        candidate->member = dc_name_digest(candidate->place.input + archive_length);
    candidate->stamp = stamp_of(candidate->source.text, &file);
    return candidate->stamp.digits[0] ? (uint64_t)file.st_size : 0;
}

bool dc_cache_entry_is_of_0_1(const json_t *cached)
{
    return !json_object_get(cached, "member");
}

struct dc_path dc_cache_entry_source(const json_t *cached)
{
    return dc_path_in(cached, "source");
}

bool dc_cache_entry_was_made_from(const json_t *cached, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 &&
           strcmp(stamp_at(&file, dc_cache_entry_source(cached).text).digits,
                  dc_text_in(cached, "stamp")) == 0;
}

struct dc_hash_text dc_cache_entry_member(const json_t *cached)
{
    struct dc_hash_text member = {""};
    snprintf(member.digits, sizeof member.digits, "%s", dc_text_in(cached, "member"));
    struct dc_path folder = dc_path("%s", dc_text_in(cached, "folder"));
    for (char *end = folder.text + strlen(folder.text); end && !member.digits[0];
         end = strrchr(folder.text, '/')) {
        *end = '\0';
        struct dc_hash_text key = dc_hash_text(dc_folder_hash(&(struct dc_error){0}, folder.text));
        if (strcmp(key.digits, dc_text_in(cached, "source_key")) == 0)
            member = dc_name_digest(dc_text_in(cached, "folder") + (end - folder.text));
    }
    return member;
}

void dc_candidate_note_move(struct dc_candidate *candidate, const json_t *earlier)
{
    const struct dc_path source = dc_cache_entry_source(earlier);
    const char *content = dc_text_in(earlier, "content");
    /* A link that leads elsewhere has not moved. */
    if (candidate->is_link || !source.text[0] || strcmp(source.text, candidate->source.text) == 0)
        snprintf(candidate->moved_from.digits, sizeof candidate->moved_from.digits, "%s",
                 dc_text_in(earlier, "moved_from"));
    else if (content[0] ? strcmp(content, candidate->content.digits) == 0
                        : dc_cache_entry_was_made_from(earlier, candidate->source.text))
        candidate->moved_from = dc_name_digest(source.text);
}

void dc_remove_output_of(const struct dc_state *state, const char *key, const char *folder)
{
    dc_output_remove(dc_path("%s/%s", state->output, folder).text,
                     dc_state_path(state->output, "written", key).text);
}

/* This reaches the files that an earlier conversion wrote, when the log was more readable. */
static void restrict_output(const char *output, const struct dc_candidate *candidate,
                            const json_t *manifest)
{
    const json_t *files = json_object_get(manifest, "files");
    for (size_t index = 0; index <= json_array_size(files); index++) {
        const char *name = json_string_value(json_array_get(files, index));
        dc_access_apply(candidate->access, dc_path("%s/%s/%s", output, candidate->place.folder,
                                                   name ? name : DC_MANIFEST_NAME)
                                               .text);
    }
    dc_access_apply(candidate->access, dc_state_path(output, "events", candidate->key.digits).text);
}

void dc_cache_entry_save(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                         struct dc_verdict *verdict, const json_t *manifest)
{
    struct dc_error error = {0};
    /* A failure, such as a full disk, may pass, so it leaves the earlier tables. */
    if (!verdict->has_output && verdict->status != DC_FAILED)
        dc_remove_output_of(&run->state, candidate->key.digits, candidate->place.folder);
    if (manifest)
        restrict_output(run->state.output, candidate, manifest);
    json_t *cached = json_pack(
        "{so ss ss so sb sb ss so ss ss ss ss ss sO*}", "input",
        dc_json_text(candidate->place.input), "folder", candidate->place.folder, "status",
        dc_status_name(verdict->status), "note", dc_json_text(verdict->trouble.cause), "is_archive",
        candidate->is_archive, "is_link", candidate->is_link, "member", candidate->member.digits,
        "source", dc_json_path(candidate->source.text), "moved_from", candidate->moved_from.digits,
        "source_key", candidate->source_key.digits, "stamp", candidate->stamp.digits, "content",
        candidate->content.digits, "recipe", run->fingerprint.digits, "manifest", manifest);
    if (candidate->is_run)
        json_object_set_new(cached, "is_run", json_true());
    if (verdict->lacks_a_log) /* so that it is tried again, as any failure is */
        json_object_set_new(cached, "stamp", json_string(""));
    if (!dc_state_save_for(&run->state, &error, "inputs", candidate->key.digits, cached,
                           manifest ? candidate->access : (struct dc_access){0})) {
        verdict->status = DC_FAILED;
        dc_pass_on(&verdict->trouble, &error);
    }
}

void dc_cache_entry_remove(const struct dc_state *state, const char *key)
{
    dc_state_remove(state, "inputs", key);
    dc_state_remove(state, "events", key);
}

/* The folder's name is from a file that anyone may have changed. */
static bool is_within_output(const char *folder)
{
    return folder[0] && folder[0] != '.' && !strstr(folder, "/.");
}

bool dc_cache_entry_retire(const struct dc_state *state, const char *key, const json_t *cached)
{
    const char *folder = dc_text_in(cached, "folder");
    dc_state_remove(state, "archives", basename(dc_text_in(cached, "source_key")));
    if (unlink(dc_state_path(state->output, "inputs", key).text) != 0)
        return false;
    dc_state_remove(state, "events", key);
    struct dc_path path = dc_path("%s/%s", state->output, folder);
    if (!is_within_output(folder) || !path.text[0])
        return true;
    dc_remove_output_of(state, basename(key), folder);
    for (char *slash; (slash = strrchr(path.text + strlen(state->output) + 1, '/'));) {
        *slash = '\0';
        rmdir(path.text);
    }
    return true;
}

static bool has_same_content(const json_t *cached, const struct dc_candidate *candidate)
{
    json_t *input = dc_json_text(candidate->place.input);
    bool is_same = dc_has_text(cached, "content", candidate->content.digits) &&
                   json_equal(input, json_object_get(cached, "input"));
    json_decref(input);
    return is_same;
}

bool dc_cache_entry_recall(const struct dc_batch_run *run, const struct dc_candidate *candidate,
                           struct dc_verdict *verdict)
{
    if (run->batch->is_forced)
        return false;
    json_t *cached = dc_state_load(run->state.output, "inputs", candidate->key.digits);
    const json_t *manifest = json_object_get(cached, "manifest");
    struct dc_verdict earlier = {status_in(cached), manifest != NULL, .is_unchanged = true};
    bool has_same_stamp = dc_has_text(cached, "stamp", candidate->stamp.digits);
    bool is_current = earlier.status != DC_FAILED &&
                      dc_has_text(cached, "recipe", run->fingerprint.digits) &&
                      dc_has_text(cached, "folder", candidate->place.folder) &&
                      json_is_true(json_object_get(cached, "is_link")) == candidate->is_link &&
                      !json_is_true(json_object_get(cached, "is_archive")) &&
                      (manifest || !candidate->is_named) &&
                      (has_same_stamp || (manifest && has_same_content(cached, candidate)));
    if (is_current && !has_same_stamp) {
        struct dc_candidate renewed = *candidate;
        dc_candidate_note_move(&renewed, cached);
        dc_cache_entry_save(run, &renewed, &earlier, manifest);
    }
    if (is_current)
        *verdict = earlier;
    json_decref(cached);
    return is_current;
}

bool dc_cache_entry_has_its_files(const char *output, const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *files = json_object_get(manifest, "files");
    for (size_t index = 0; manifest && index <= json_array_size(files); index++) {
        const char *name = json_string_value(json_array_get(files, index));
        struct dc_path path = dc_path("%s/%s/%s", output, dc_text_in(cached, "folder"),
                                      name ? name : DC_MANIFEST_NAME);
        if (access(path.text, F_OK) != 0)
            return false;
    }
    return true;
}

bool dc_cache_entry_is_outdated(const char *output, const json_t *cached)
{
    struct stat file;
    if (json_object_get(cached, "manifest"))
        return !dc_cache_entry_has_its_files(output, cached);
    struct dc_path source = dc_cache_entry_source(cached);
    return !dc_has_text(cached, "stamp", stamp_of(source.text, &file).digits);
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
                                (json_int_t)counts[DC_NOT_A_LOG]));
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
