#include "departed.h"

#include "cache_entry.h"
#include "folder.h"
#include "output_folder.h"

#include <stdlib.h>

/* An entry whose folder still has some output is kept, as it says whose folder that is. */
static void drop_if_useless(const struct dc_state *state, const char *key, const json_t *cached)
{
    const bool has_output = json_object_get(cached, "manifest") != NULL;
    if (has_output
            ? dc_cache_entry_has_its_files(state->output, cached)
            : dc_has_text(cached, "stamp", dc_stamp_of(dc_path_in(cached, "source").text).digits))
        return;
    if (dc_text_in(cached, "source_key")[0])
        dc_state_remove(state, "archives", basename(dc_text_in(cached, "source_key")));
    if ((!has_output && dc_text_in(cached, "source")[0]) ||
        !dc_holds_output(dc_path("%s/%s", state->output, dc_text_in(cached, "folder")).text))
        dc_cache_entry_remove(state, key);
}

static void add_logs(struct dc_departed *self, struct dc_error *error, const json_t *cached,
                     int64_t saved_ns)
{
    const json_t *logs = json_object_get(cached, "logs");
    for (size_t index = 0; index < json_array_size(logs); index++) {
        json_t *log = json_array_get(logs, index);
        if ((self->has_output_moved || dc_whereabouts_of(log, saved_ns) != DC_IN_PLACE) &&
            (json_object_set_new(log, "stamp", json_string(dc_text_in(cached, "stamp"))) != 0 ||
             json_object_set_new(self->contents, dc_text_in(log, "content"), json_true()) != 0 ||
             json_array_append(self->logs, log) != 0))
            dc_fail(error, DC_OUT_OF_MEMORY);
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

struct dc_path dc_around_output(const struct dc_state *state)
{
    return dc_resolved_path(dc_path("%s/..", state->output).text);
}

void dc_departed_find(struct dc_batch_run *run, struct dc_error *error)
{
    const struct dc_state *state = &run->state;
    struct dc_departed *self = &run->departed;
    struct dc_listing keys;
    json_t *roots = dc_state_load(state->output, ".", DC_ROOTS_NAME);
    const struct dc_path around = dc_path_in(roots, "around_output");
    *self = (struct dc_departed){json_array(), json_object(),
                                 .has_output_moved =
                                     around.text[0] &&
                                     strcmp(around.text, dc_around_output(state).text) != 0};
    json_decref(roots);
    dc_list_folder(&keys, dc_state_path(state->output, "inputs", "").text);
    for (size_t index = 0; index < keys.count; index++) {
        const char *key = keys.names[index];
        json_t *cached = dc_cache_entry_load(state, error, key);
        if (json_object_get(cached, "manifest"))
            add_logs(self, error, cached, dc_cache_entry_time(state, key));
        if (cached && dc_is_in_shard(key, run->batch->shard))
            drop_if_useless(state, key, cached);
        json_decref(cached);
    }
    dc_listing_free(&keys);
    const size_t count = json_array_size(self->logs);
    self->sizes = dc_allocate(error, (count + 1) * sizeof *self->sizes);
    for (size_t index = 0; self->sizes && index < count; index++)
        self->sizes[index] = dc_count_in(json_array_get(self->logs, index), "bytes");
    if (self->sizes)
        qsort(self->sizes, count, sizeof *self->sizes, compare_sizes);
}

/* Returns false if the file ends first. */
static bool digest_more(dc_digest *digest, FILE *file, uint64_t count)
{
    char bytes[1 << 16];
    for (size_t length = 1; count && length; count -= length) {
        length = fread(bytes, 1, count < sizeof bytes ? count : sizeof bytes, file);
        dc_digest_add(digest, bytes, length);
    }
    return !count;
}

static FILE *open_if_file(const char *path)
{
    return dc_file_status(path).is_file ? fopen(path, "rbe") : NULL;
}

struct dc_hash_text dc_digest_of_start(struct dc_error *error, const char *path, uint64_t bytes)
{
    FILE *file = open_if_file(path);
    dc_digest *digest = dc_digest_start(error);
    const bool is_whole = file && digest_more(digest, file, bytes);
    const struct dc_hash_text content = dc_digest_end(digest);
    if (file)
        fclose(file);
    return is_whole ? content : (struct dc_hash_text){""};
}

/* It reads the file once, and looks its digest up at each size that a departed log had. */
void dc_departed_recognise(const struct dc_departed *departed, struct dc_error *error, json_t *log)
{
    const size_t count = json_array_size(departed->logs);
    if (json_object_get(departed->contents, dc_text_in(log, "content")) &&
        json_object_set_new(log, "has_arrived", json_true()) != 0)
        dc_fail(error, DC_OUT_OF_MEMORY);
    FILE *file = count && !dc_text_in(log, "member")[0]
                     ? open_if_file(dc_path_in(log, "source").text)
                     : NULL;
    if (!file)
        return;
    dc_digest *digest = dc_digest_start(error);
    json_t *earlier = json_array();
    uint64_t done = 0;
    for (const uint64_t *size = departed->sizes; size < departed->sizes + count; done = *size++) {
        if (*size >= dc_count_in(log, "bytes") || !digest_more(digest, file, *size - done))
            break;
        const struct dc_hash_text start = dc_hash_text(dc_digest_so_far(digest));
        if (*size > done && json_object_get(departed->contents, start.digits) &&
            json_array_append_new(earlier, json_string(start.digits)) != 0)
            dc_fail(error, DC_OUT_OF_MEMORY);
    }
    if (json_array_size(earlier) && json_object_set(log, "grew_from", earlier) != 0)
        dc_fail(error, DC_OUT_OF_MEMORY);
    json_decref(earlier);
    dc_digest_end(digest);
    fclose(file);
}

void dc_departed_free(struct dc_departed *departed)
{
    json_decref(departed->logs);
    json_decref(departed->contents);
    free(departed->sizes);
}
