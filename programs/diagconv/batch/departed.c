#include "departed.h"

#include "cache_entry.h"
#include "file.h"
#include "folder.h"
#include "output_folder.h"
#include "walk.h"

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

/* A search for the starts of a log that have a known content. */
struct search {
    struct dc_error *error;
    const uint64_t *sizes; /* to try, in rising order */
    size_t size_count;
    const json_t *contents; /* its keys are the known digests */
    json_t *found;
};

static void search_log(struct dc_walk *walk, const struct dc_find *find)
{
    const struct search *self = walk->context;
    walk->is_over = true;
    if (find->kind != DC_STREAM || find->is_member)
        return;
    dc_digest *digest = dc_digest_start(self->error);
    uint64_t done = 0;
    for (size_t index = 0; index < self->size_count;) {
        const struct dc_bytes bytes = dc_input_peek_any(find->input);
        if (!bytes.length)
            break;
        const uint64_t lacking = self->sizes[index] - done;
        const size_t length = lacking < bytes.length ? (size_t)lacking : bytes.length;
        dc_digest_add(digest, bytes.data, length);
        dc_input_consume(find->input, length);
        done += length;
        if (length < lacking)
            continue;
        index++;
        const struct dc_hash_text start = dc_hash_text(dc_digest_so_far(digest));
        if (length && json_object_get(self->contents, start.digits) &&
            json_array_append_new(self->found, json_string(start.digits)) != 0)
            dc_fail(self->error, DC_OUT_OF_MEMORY);
    }
    dc_digest_end(digest);
}

/* Reads the log once, unpacked, and returns the list of digests. An archive is not searched. */
static json_t *known_starts(struct search search, const char *path)
{
    struct dc_place place = {.folder = "log"};
    snprintf(place.input, sizeof place.input, "%s", path);
    search.found = dc_allocated(search.error, json_array());
    if (search.size_count && dc_file_status(path).is_file)
        dc_walk_file(&(struct dc_walk){search_log, &search, 0, dc_temporary_folder()}, &place);
    return search.found;
}

bool dc_log_starts_with(struct dc_error *error, const char *path, uint64_t bytes,
                        const char *content)
{
    json_t *contents = dc_allocated(error, json_pack("{sb}", content, true));
    json_t *found = known_starts((struct search){error, &bytes, 1, contents}, path);
    const bool is_found = json_array_size(found) != 0;
    json_decref(found);
    json_decref(contents);
    return is_found;
}

struct dc_hash_text dc_digest_of_start(struct dc_error *error, const char *path, uint64_t bytes)
{
    FILE *file = dc_file_status(path).is_file ? fopen(path, "rbe") : NULL;
    if (!file)
        return (struct dc_hash_text){""};
    dc_digest *digest = dc_digest_start(error);
    char buffer[1 << 16];
    for (size_t length = 1; bytes && length; bytes -= length) {
        length = fread(buffer, 1, bytes < sizeof buffer ? bytes : sizeof buffer, file);
        dc_digest_add(digest, buffer, length);
    }
    fclose(file);
    const struct dc_hash_text content = dc_digest_end(digest);
    return bytes ? (struct dc_hash_text){""} : content;
}

void dc_departed_recognise(const struct dc_departed *departed, struct dc_error *error, json_t *log)
{
    if (json_object_get(departed->contents, dc_text_in(log, "content")) &&
        json_object_set_new(log, "has_arrived", json_true()) != 0)
        dc_fail(error, DC_OUT_OF_MEMORY);
    if (dc_text_in(log, "member")[0])
        return;
    struct search search = {error, departed->sizes, 0, departed->contents};
    while (search.size_count < json_array_size(departed->logs) &&
           search.sizes[search.size_count] < dc_count_in(log, "bytes"))
        search.size_count++;
    json_t *earlier = known_starts(search, dc_path_in(log, "source").text);
    if (json_array_size(earlier) && json_object_set(log, "grew_from", earlier) != 0)
        dc_fail(error, DC_OUT_OF_MEMORY);
    json_decref(earlier);
}

void dc_departed_free(struct dc_departed *departed)
{
    json_decref(departed->logs);
    json_decref(departed->contents);
    free(departed->sizes);
}
