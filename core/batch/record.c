#include "record.h"

#include "folder.h"
#include "manifest.h"

#include <stdlib.h>
#include <unistd.h>

const char *dc_status_name(enum dc_status status)
{
    static const char *const names[] = {"converted", "damaged", "not a log", "failed"};
    return names[status];
}

static enum dc_status status_in(const json_t *record)
{
    enum dc_status status = DC_CONVERTED;
    while (status < DC_FAILED && strcmp(dc_text_in(record, "status"), dc_status_name(status)) != 0)
        status++;
    return status;
}

static bool is_in_shard(const char *key, struct dc_shard shard)
{
    const char *last_digits = key + (strlen(key) > 16 ? strlen(key) - 16 : 0);
    return !shard.count || strtoull(last_digits, NULL, 16) % shard.count + 1 == shard.number;
}

void dc_piece_identify(struct dc_piece *piece, struct dc_error *error, struct dc_shard shard)
{
    piece->key = dc_hash_text(dc_folder_hash(error, piece->place.folder));
    piece->is_mine = is_in_shard(piece->key.digits, shard);
}

/* With the time of the last change of status, which no program can set back. */
static struct dc_hash_text stamp_of(const char *path, struct stat *file)
{
    if (stat(path, file) != 0 || !S_ISREG(file->st_mode))
        return (struct dc_hash_text){""};
    struct dc_path facts = dc_path("%lld %lld.%ld %lld.%ld %s", (long long)file->st_size,
                                   (long long)file->st_mtim.tv_sec, file->st_mtim.tv_nsec,
                                   (long long)file->st_ctim.tv_sec, file->st_ctim.tv_nsec,
                                   dc_hash_text(dc_hash_of(path, strlen(path))).digits);
    return dc_hash_text(dc_hash_of(facts.text, strlen(facts.text)));
}

uint64_t dc_piece_examine(struct dc_piece *piece)
{
    struct stat file;
    if (strcmp(piece->place.input, "-") == 0 || !realpath(piece->place.input, piece->source.text))
        piece->source.text[0] = '\0';
    piece->source_key = piece->key;
    piece->stamp = stamp_of(piece->source.text, &file);
    return piece->stamp.digits[0] ? (uint64_t)file.st_size : 0;
}

/* A path is any bytes, and JSON is UTF-8. */
static json_t *hex_of(const char *path)
{
    char digits[2 * PATH_MAX];
    size_t length = 0;
    for (; *path; path++) {
        digits[length++] = "0123456789abcdef"[(unsigned char)*path >> 4];
        digits[length++] = "0123456789abcdef"[*path & 15];
    }
    return json_stringn(digits, length);
}

static struct dc_path path_of(const char *digits)
{
    struct dc_path path = {""};
    for (size_t at = 0; digits[0] && digits[1] && at + 1 < sizeof path.text; at++, digits += 2)
        path.text[at] = (char)strtoul((const char[]){digits[0], digits[1], '\0'}, NULL, 16);
    return path;
}

void dc_record_save(const struct dc_batch_run *run, const struct dc_piece *piece,
                    struct dc_verdict *verdict, const json_t *manifest)
{
    struct dc_error error = {0};
    json_t *record =
        json_pack("{so ss ss so sb so ss ss ss ss sO*}", "input", dc_json_text(piece->place.input),
                  "folder", piece->place.folder, "status", dc_status_name(verdict->status), "note",
                  dc_json_text(verdict->trouble.cause), "is_archive", piece->is_archive, "source",
                  hex_of(piece->source.text), "source_key", piece->source_key.digits, "stamp",
                  piece->stamp.digits, "content", piece->content.digits, "recipe",
                  run->recipe.digits, "manifest", manifest);
    if (!dc_state_save(&run->state, &error, "inputs", piece->key.digits, record)) {
        verdict->status = DC_FAILED;
        dc_pass_on(&verdict->trouble, &error);
    }
}

void dc_record_remove(const struct dc_state *state, const char *key)
{
    dc_state_remove(state, "inputs", key);
    dc_state_remove(state, "events", key);
}

static bool holds(const json_t *record, const char *key, const char *text)
{
    return text[0] && strcmp(dc_text_in(record, key), text) == 0;
}

static bool has_same_content(const json_t *record, const struct dc_piece *piece)
{
    json_t *input = dc_json_text(piece->place.input);
    bool is_same = holds(record, "content", piece->content.digits) &&
                   json_equal(input, json_object_get(record, "input"));
    json_decref(input);
    return is_same;
}

bool dc_record_recall(const struct dc_batch_run *run, const struct dc_piece *piece,
                      struct dc_verdict *verdict)
{
    if (run->batch->is_forced)
        return false;
    json_t *record = dc_state_load(run->state.output, "inputs", piece->key.digits);
    const json_t *manifest = json_object_get(record, "manifest");
    struct dc_verdict earlier = {status_in(record), manifest != NULL, .is_unchanged = true};
    bool has_same_stamp = holds(record, "stamp", piece->stamp.digits);
    bool is_current = earlier.status != DC_FAILED && holds(record, "recipe", run->recipe.digits) &&
                      holds(record, "folder", piece->place.folder) &&
                      !json_is_true(json_object_get(record, "is_archive")) &&
                      (manifest || !piece->is_named) &&
                      (has_same_stamp || (manifest && has_same_content(record, piece)));
    if (is_current && !has_same_stamp)
        dc_record_save(run, piece, &earlier, manifest);
    if (is_current)
        *verdict = earlier;
    json_decref(record);
    return is_current;
}

bool dc_record_has_its_files(const char *output, const json_t *record)
{
    const json_t *manifest = json_object_get(record, "manifest");
    const json_t *files = json_object_get(manifest, "files");
    for (size_t index = 0; manifest && index <= json_array_size(files); index++) {
        const char *name = json_string_value(json_array_get(files, index));
        struct dc_path path = dc_path("%s/%s/%s", output, dc_text_in(record, "folder"),
                                      name ? name : DC_MANIFEST_NAME);
        if (access(path.text, F_OK) != 0)
            return false;
    }
    return true;
}

static bool is_outdated(const char *output, const json_t *record)
{
    struct stat file;
    if (json_object_get(record, "manifest"))
        return !dc_record_has_its_files(output, record);
    struct dc_path source = path_of(dc_text_in(record, "source"));
    return !holds(record, "stamp", stamp_of(source.text, &file).digits);
}

void dc_records_prune(const struct dc_batch_run *run)
{
    const struct dc_state *state = &run->state;
    struct dc_listing listing;
    dc_list_folder(&listing, dc_state_path(state->output, "inputs", "").text);
    for (size_t index = 0; index < listing.count; index++) {
        const char *key = listing.entries[index]->d_name;
        json_t *record = is_in_shard(key, run->batch->shard)
                             ? dc_state_load(state->output, "inputs", key)
                             : NULL;
        if (record && is_outdated(state->output, record)) {
            dc_state_remove(state, "archives", basename(dc_text_in(record, "source_key")));
            dc_record_remove(state, key);
        }
        json_decref(record);
    }
    dc_listing_free(&listing);
}

void dc_archive_record_save(const struct dc_batch_run *run, const struct dc_piece *file,
                            const uint64_t *counts)
{
    struct dc_error error = {0}; /* without it, the archive is only gone through again */
    if (!counts[DC_FAILED] && !run->batch->shard.count)
        dc_state_save(&run->state, &error, "archives", file->key.digits,
                      json_pack("{ss ss ss s[III]}", "folder", file->place.folder, "stamp",
                                file->stamp.digits, "recipe", run->recipe.digits, "counts",
                                (json_int_t)counts[DC_CONVERTED], (json_int_t)counts[DC_DAMAGED],
                                (json_int_t)counts[DC_NOT_A_LOG]));
}

bool dc_archive_record_recall(const struct dc_batch_run *run, const struct dc_piece *file,
                              uint64_t *counts)
{
    if (run->batch->is_forced || run->batch->shard.count)
        return false;
    json_t *record = dc_state_load(run->state.output, "archives", file->key.digits);
    bool is_current = holds(record, "stamp", file->stamp.digits) &&
                      holds(record, "folder", file->place.folder) &&
                      holds(record, "recipe", run->recipe.digits);
    for (size_t status = 0; is_current && status < DC_STATUS_COUNT; status++)
        counts[status] =
            (uint64_t)json_integer_value(json_array_get(json_object_get(record, "counts"), status));
    json_decref(record);
    return is_current;
}
