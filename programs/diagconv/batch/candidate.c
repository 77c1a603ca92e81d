#include "candidate.h"

#include "file_facts.h"
#include "input_path.h"
#include "log_list.h"
#include "volumes.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const dc_status_names[] = {"converted", "damaged", "not a log", "failed"};

struct dc_hash_text dc_key_of_folder(const char *folder)
{
    struct dc_error error = {0};
    const struct dc_hash hash = dc_folder_hash(&error, folder);
    if (error.failed)
        dc_end_for_lack_of_memory();
    return dc_hash_text(hash);
}

bool dc_is_in_shard(const char *key, struct dc_shard shard)
{
    const char *last_digits = key + (strlen(key) > 16 ? strlen(key) - 16 : 0);
    return !shard.count || strtoull(last_digits, NULL, 16) % shard.count + 1 == shard.number;
}

void dc_candidate_identify(struct dc_candidate *candidate, struct dc_shard shard)
{
    candidate->key = dc_key_of_folder(candidate->place.folder);
    candidate->is_mine = dc_is_in_shard(candidate->key.digits, shard);
}

struct dc_path dc_file_of_input(const char *input)
{
    const int archive_length = (int)dc_archive_in_path(input);
    return dc_path("%.*s", archive_length ? archive_length : PATH_MAX, input);
}

struct dc_path dc_identity_of_operand(const char *input)
{
    struct dc_path spelled = dc_file_of_input(input);
    const char *member = input + strlen(spelled.text);
    const struct dc_file_status file = dc_file_status(spelled.text);
    if (strcmp(input, "-") == 0)
        return dc_path("stdin");
    for (size_t length = strlen(spelled.text); length > 1 && spelled.text[length - 1] == '/';)
        spelled.text[--length] = '\0';
    const char *name = basename(spelled.text);
    const bool is_link = dc_is_link(spelled.text);
    const struct dc_path parent = dc_path("%.*s.", (int)(name - spelled.text), spelled.text);
    const struct dc_path real = dc_resolved_path(is_link ? parent.text : spelled.text);
    if (!real.text[0] || (!file.is_file && !file.is_folder))
        return dc_path("%s", input);
    return is_link ? dc_path("%s/%s%s", real.text, name, member)
                   : dc_path("%s%s", real.text, member);
}

/* ---- Stamps ---- */

struct dc_hash_text dc_stamp_at(struct dc_file_status file, const char *path)
{
    const int64_t second = 1000000000;
    return dc_name_digest(dc_path("%" PRIu64 " %" PRId64 ".%" PRId64 " %" PRId64 ".%" PRId64 " %s",
                                  file.size, file.written_ns / second, file.written_ns % second,
                                  file.touched_ns / second, file.touched_ns % second,
                                  dc_name_digest(path).digits)
                              .text);
}

static struct dc_hash_text stamp_of_file(const char *path)
{
    const struct dc_file_status file = dc_file_status(path);
    if (!file.is_file)
        return (struct dc_hash_text){""};
    struct dc_hash_text stamp = dc_stamp_at(file, path);
    const struct dc_volumes volumes = dc_volumes_led_by(path);
    for (unsigned index = 0; volumes.count > 1 && index < volumes.count; index++)
        stamp = dc_stamp_at(dc_file_status(dc_volume_path(&volumes, index).text), stamp.digits);
    if (dc_is_further_volume(path))
        stamp = dc_stamp_at(file, dc_path("%s%s", path, dc_lead_of_volume(path).text).text);
    return stamp;
}

/* Returns the size of all the files. */
static uint64_t examine_files(struct dc_candidate *candidate, const struct dc_log_list *files)
{
    uint64_t size = 0;
    struct dc_hash_text stamp = dc_name_digest("");
    for (size_t index = 0; index < files->count; index++) {
        const char *name = files->entries[index].name;
        const struct dc_path path = dc_file_of_input(name);
        const struct dc_hash_text own = stamp_of_file(path.text);
        const struct dc_path all =
            dc_path("%s %s %s", stamp.digits, own.digits, dc_name_digest(name).digits);
        stamp =
            own.digits[0] && stamp.digits[0] ? dc_name_digest(all.text) : (struct dc_hash_text){""};
        size += dc_file_status(path.text).size;
        dc_access_narrow(&candidate->access, path.text);
    }
    candidate->stamp = stamp;
    return size;
}

static uint64_t examine_source(struct dc_candidate *candidate)
{
    const struct dc_file_status source = dc_file_status(candidate->source.text);
    struct dc_log_list files = {0};
    uint64_t size = source.is_file ? source.size : 0;
    candidate->stamp = stamp_of_file(candidate->source.text);
    if (source.is_folder &&
        dc_list_files_within(&files, &(struct dc_error){0}, candidate->source.text))
        size = examine_files(candidate, &files);
    dc_log_list_free(&files);
    return size;
}

struct dc_hash_text dc_stamp_of(const char *path)
{
    struct dc_candidate candidate = {.source = dc_path("%s", path)};
    examine_source(&candidate);
    return candidate.stamp;
}

/* It is the same in any order and spelling of the operands, and "" if one of them is a pipe. */
static struct dc_hash_text digest_of_operands(const struct dc_batch_order *batch)
{
    struct dc_hash sum = {0};
    for (size_t index = 0; index < batch->input_count; index++) {
        if (dc_is_stream(batch->inputs[index]))
            return (struct dc_hash_text){""};
        dc_hash_add(&sum, dc_identity_of_operand(batch->inputs[index]).text);
    }
    return dc_hash_text(sum);
}

uint64_t dc_candidate_examine(struct dc_candidate *candidate, const struct dc_batch_order *batch)
{
    candidate->source_key = candidate->key;
    if (batch->job->merged_files) {
        candidate->is_run = candidate->is_nameless = true;
        candidate->operands = digest_of_operands(batch);
        return examine_files(candidate, batch->job->merged_files);
    }
    const struct dc_path path = dc_file_of_input(candidate->place.input);
    const char *member = candidate->place.input + strlen(path.text);
    candidate->is_nameless = dc_is_stream(path.text);
    candidate->is_link = !candidate->is_named && dc_is_link(path.text);
    if (member[0])
        candidate->member = dc_name_digest(member);
    if (!candidate->is_nameless)
        candidate->source = dc_resolved_path(path.text);
    if (!dc_file_status(path.text).is_folder)
        dc_access_narrow(&candidate->access, path.text);
    return examine_source(candidate);
}
