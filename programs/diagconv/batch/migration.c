#include "migration.h"

#include "cache_entry.h"
#include "file_facts.h"
#include "folder.h"
#include "imprints.h"
#include "roll_up.h"
#include "summaries.h"

#include <errno.h>

/* Version 1 kept the summaries in this folder, which goes when all is migrated. */
#define OLD_SUMMARIES "events"

/* ---- Summaries. Release 0.1 stored an object for each marker event, and no description. ---- */

/* It lacked the roll-up's last column, whose place the weight of the mean takes here. */
enum { TOTAL = 3, MEAN = 5, WEIGHT = 11, COLUMN_COUNT };

static void rewrite_events(FILE *file, struct dc_error *error, const char *path)
{
    struct dc_column columns[COLUMN_COUNT] = {[WEIGHT] = {"with_packets", DC_UINT, .unit = ""}};
    const struct dc_column *pointers[COLUMN_COUNT];
    for (size_t index = 0; index < COLUMN_COUNT; index++) {
        columns[index] = index == WEIGHT ? columns[index] : *dc_span_roll_up.columns[index];
        columns[index].weight = index == MEAN ? columns[WEIGHT].name : "";
        pointers[index] = &columns[index];
    }
    const struct dc_table table = {.merged_name = dc_span_roll_up.name,
                                   .kind = DC_SUMMARY,
                                   .columns = pointers,
                                   .column_count = COLUMN_COUNT};
    struct dc_sink *sink = dc_summaries_sink(error, path);
    const bool is_open = sink && sink->open_table(sink, &table);
    for (json_t *line; is_open && (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(line)) {
        struct dc_cell cells[COLUMN_COUNT] = {dc_text(dc_text_in(line, columns[0].name))};
        for (size_t index = 1; index < COLUMN_COUNT; index++)
            cells[index] = dc_uint_if(json_object_get(line, columns[index].name),
                                      dc_count_in(line, columns[index].name));
        if (cells[TOTAL].present && cells[WEIGHT].as.u)
            cells[MEAN] = dc_real_if(true, (double)cells[TOTAL].as.u / (double)cells[WEIGHT].as.u);
        sink->write_row(sink, &table, cells);
    }
    if (!feof(file))
        dc_fail(error, "a summary in its " DC_STATE_NAME "/" OLD_SUMMARIES " cannot be read");
    dc_sink_free(sink);
}

static void migrate_summaries(const struct dc_state *state, struct dc_error *error, const char *key)
{
    const struct dc_path old = dc_state_path(state->output, OLD_SUMMARIES, key);
    const struct dc_path path = dc_state_path(state->output, "summaries", key);
    json_t *first = json_load_file(old.text, JSON_DISABLE_EOF_CHECK, NULL);
    FILE *file = json_object_get(first, "event") ? fopen(old.text, "re") : NULL;
    struct dc_access access = {0};
    dc_access_narrow(&access, old.text);
    if (file) {
        rewrite_events(file, error, path.text);
        dc_access_apply(access, path.text);
        fclose(file);
    } else if (rename(old.text, path.text) != 0 && errno != ENOENT) {
        dc_fail(error, "cannot write %s: %s", path.text, strerror(errno));
    }
    json_decref(first);
}

/* ---- Cache entries, which had no array of logs ---- */

/* Version 1 lacks many digests. One is taken now, if the file is untouched since it was read. */
static json_t *log_of(struct dc_error *error, const char *path, const char *member,
                      const char *content, uint64_t bytes, int64_t saved_ns)
{
    const struct dc_file_status file = dc_file_status(path);
    struct dc_imprint imprint = {.bytes = bytes};
    snprintf(imprint.digest.digits, sizeof imprint.digest.digits, "%s", content);
    if (!content[0] && !member[0] && file.size == bytes && file.touched_ns <= saved_ns)
        imprint = dc_imprint_of_start(error, path, bytes);
    return dc_stored_log(path, member, imprint);
}

/* A member that was found in an archive is known by its folder below that of the archive. */
static struct dc_hash_text member_in(const json_t *cached)
{
    struct dc_path above = dc_path("%s", dc_text_in(cached, "folder"));
    for (char *slash; (slash = strrchr(above.text, '/'));) {
        *slash = '\0';
        if (dc_has_text(cached, "source_key", dc_key_of_folder(above.text).digits))
            return dc_name_digest(dc_text_in(cached, "folder") + (slash - above.text));
    }
    return dc_digest_in(cached, "member");
}

static json_t *logs_of(struct dc_error *error, const json_t *cached, int64_t saved_ns)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *inputs = json_object_get(manifest, "inputs");
    const struct dc_path source = dc_path_in(cached, "source");
    if (!inputs)
        return json_pack("[o]", log_of(error, source.text, member_in(cached).digits,
                                       manifest ? dc_text_in(cached, "content") : "",
                                       dc_count_in(manifest, "bytes"), saved_ns));
    json_t *logs = json_array();
    for (size_t input = 0; input < json_array_size(inputs); input++) {
        const json_t *parts = json_object_get(json_array_get(inputs, input), "parts");
        for (size_t index = 0; index < json_array_size(parts); index++) {
            const json_t *part = json_array_get(parts, index);
            const char *name = dc_text_in(part, "input");
            const struct dc_path path = source.text[0]
                                            ? dc_path("%s/%s", source.text, basename(name))
                                            : dc_resolved_path(name);
            json_array_append_new(
                logs, log_of(error, path.text, "", "", dc_count_in(part, "bytes"), saved_ns));
        }
    }
    return logs;
}

struct migration {
    const struct dc_state *state;
    struct dc_error error;
};

static void migrate_entry(void *context, const char *key, json_t *cached)
{
    const struct dc_state *state = ((struct migration *)context)->state;
    struct dc_error *error = &((struct migration *)context)->error;
    if (dc_count_in(cached, DC_STATE_VERSION_KEY) != 1)
        return;
    struct dc_access access = {0};
    dc_access_narrow(&access, dc_state_path(state->output, "inputs", key).text);
    migrate_summaries(state, error, key);
    if (dc_status_in(cached) == DC_NOT_A_LOG && !dc_text_in(cached, "note")[0])
        json_object_set_new(cached, "note", json_string("unknown format"));
    json_object_set_new(cached, "logs", logs_of(error, cached, dc_cache_entry_time(state, key)));
    dc_shorten_manifest(json_object_get(cached, "manifest"));
    dc_state_save(state, error, "inputs", key, json_incref(cached), access);
}

bool dc_migrate_state(const struct dc_state *state, struct dc_error *error)
{
    const struct dc_path old = dc_state_path(state->output, OLD_SUMMARIES, "");
    if (!dc_exists(old.text))
        return true;
    const struct dc_folder_lock lock = dc_state_lock(state);
    struct migration migration = {state};
    dc_cache_visit(state, &migration.error, migrate_entry, &migration);
    if (dc_pass_on(error, &migration.error))
        dc_remove_tree(old.text);
    dc_unlock_folder(lock);
    return !error->failed;
}
