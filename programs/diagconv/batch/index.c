#include "index.h"

#include "cache_entry.h"
#include "events.h"
#include "events_files.h"
#include "folder.h"
#include "index_row.h"
#include "manifest.h"
#include "own_files.h"
#include "single_logs.h"
#include "twins.h"
#include "written.h"

#include <errno.h>
#include <stdlib.h>

struct logs {
    struct dc_indexed *entries;
    size_t count;
};

static int compare_folders(const void *a, const void *b)
{
    return strcmp(((const struct dc_indexed *)a)->folder, ((const struct dc_indexed *)b)->folder);
}

/* Such as counter_fell. A counter that never moves is like one that was not recorded. */
static bool has_broken_counter(const json_t *manifest)
{
    const json_t *problems = json_object_get(manifest, "problems");
    for (size_t index = 0; index < json_array_size(problems); index++) {
        if (strstr(dc_text_in(json_array_get(problems, index), "kind"), "counter_"))
            return true;
    }
    return false;
}

static void add_entry(struct logs *logs, struct dc_error *error, const char *key,
                      const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const char *folder = dc_text_in(cached, "folder");
    bool has_report = dc_manifest_lists(json_object_get(manifest, "files"), "report.html");
    logs->entries[logs->count++] =
        (struct dc_indexed){key,
                            dc_copy_text(error, dc_text_in(cached, "input")),
                            dc_copy_text(error, folder),
                            has_report ? dc_format(error, "%s/report.html", folder) : NULL,
                            manifest != NULL,
                            has_broken_counter(manifest)};
}

static void list_logs(struct logs *logs, struct dc_error *error, const struct dc_state *state,
                      const struct dc_listing *keys)
{
    const char *output = state->output;
    struct dc_single_logs singles = {0};
    struct dc_twin *twins = dc_allocate(error, keys->count * sizeof *twins);
    logs->entries = dc_allocate(error, keys->count * sizeof *logs->entries);
    for (size_t index = 0; index < keys->count && !error->failed; index++) {
        const char *key = keys->entries[index]->d_name;
        errno = 0;
        json_t *cached = dc_state_load(output, "inputs", key);
        if (!cached && errno == ENOMEM)
            dc_fail(error, "out of memory");
        if (cached && dc_cache_entry_has_its_files(output, cached)) {
            twins[logs->count] = dc_twin_of(output, logs->entries + logs->count, key, cached);
            add_entry(logs, error, key, cached);
            dc_single_logs_add(&singles, cached, logs->entries[logs->count - 1].input);
        }
        json_decref(cached);
    }
    if (!error->failed) {
        dc_twins_settle(state, twins, logs->count);
        dc_single_logs_settle(&singles, output, logs->entries, logs->count);
        qsort(logs->entries, logs->count, sizeof *logs->entries, compare_folders);
    }
    dc_single_logs_free(&singles);
    free(twins);
}

static uint64_t emit_tables(struct dc_model *model, const struct dc_state *state,
                            struct dc_access *access)
{
    const char *output = state->output;
    uint64_t rows = 0;
    struct dc_listing keys;
    struct logs logs = {0};
    if (!dc_list_folder(&keys, dc_state_path(output, "inputs", "").text))
        dc_fail(&model->error, "cannot read its " DC_STATE_NAME ": %s", strerror(errno));
    list_logs(&logs, &model->error, state, &keys);
    dc_events_emit(model, output, logs.entries, logs.count);
    struct dc_table *table = dc_model_declare(model, &dc_index_schema);
    for (const struct dc_indexed *entry = logs.entries; entry < logs.entries + logs.count;
         entry++) {
        if (entry->is_hidden)
            continue;
        json_t *cached = dc_state_load(output, "inputs", entry->key);
        rows++;
        if (entry->has_output)
            dc_access_narrow(access, dc_state_path(output, "inputs", entry->key).text);
        if (cached)
            dc_index_row_emit(model, table, entry, cached);
        else if (errno == ENOMEM)
            dc_fail(&model->error, "out of memory");
        json_decref(cached);
    }
    for (size_t index = 0; index < logs.count; index++) {
        free(logs.entries[index].input);
        free(logs.entries[index].folder);
        free(logs.entries[index].report);
    }
    free(logs.entries);
    dc_listing_free(&keys);
    return rows;
}

/* Gives the new files their modes, and sets aside the earlier ones that the user has changed. */
static void prepare_files(const struct dc_state *state, struct dc_error *error,
                          struct dc_access access)
{
    const struct dc_path record = dc_state_path(state->output, "written", "index");
    struct dc_written written = {state->output, record.text, "", error};
    struct dc_own_files own = dc_own_files_in(state->output);
    struct dc_listing staged;
    dc_written_open(&written);
    dc_list_folder(&staged, state->work.text);
    for (size_t index = 0; index < staged.count; index++) {
        const char *staged_name = staged.entries[index]->d_name;
        const struct dc_path name = dc_final_index_name(staged_name);
        const struct dc_path path = dc_path("%s/%s", state->work.text, staged_name);
        if (!name.text[0])
            continue;
        dc_access_apply(access, path.text);
        dc_access_inherit(path.text, dc_path("%s/%s", state->output, name.text).text);
        dc_written_add(&written, name.text, path.text);
    }
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(written.earlier.names, name, unused)
    {
        if (dc_is_own_file(&own, name) && dc_written_examine(&written, name).is_edited)
            dc_written_set_aside(&written, name);
    }
    dc_written_save(&written, dc_path("%s/.record", state->work.text).text);
    dc_listing_free(&staged);
    dc_own_files_free(&own);
    dc_written_close(&written);
}

static void move_into_place(const struct dc_state *state, struct dc_error *error)
{
    struct dc_error obstacle = {0};
    for (const struct dc_index_file *file = dc_index_files; file->name && !error->failed; file++) {
        struct dc_path target = dc_path("%s/%s", state->output, file->name);
        struct stat present;
        if (lstat(target.text, &present) == 0 && !dc_index_file_is_ours(state->output, file))
            dc_fail(&obstacle, "its %s is in the way, and diagconv did not write it", file->name);
        else if (rename(dc_path("%s/%s", state->work.text, file->name).text, target.text) != 0)
            dc_fail(error, "cannot write %s: %s", file->name, strerror(errno));
    }
    if (!error->failed && !obstacle.failed)
        dc_roll_up_files_commit(state, error);
    dc_pass_on(error, &obstacle);
}

bool dc_index_write(const struct dc_state *state, struct dc_error *error,
                    void (*add_sinks)(struct dc_model *, const char *folder), uint64_t *rows)
{
    struct dc_model model;
    dc_model_init(&model, state->output, DC_ALL_TIME);
    dc_state_lock(state);
    add_sinks(&model, state->work.text);
    struct dc_access access = {0}; /* only those who may read all logs may read their index */
    uint64_t count = emit_tables(&model, state, &access);
    dc_model_finish(&model);
    dc_model_free(&model);
    if (dc_pass_on(error, &model.error))
        prepare_files(state, error, access);
    if (!error->failed)
        move_into_place(state, error);
    dc_state_unlock(state);
    if (rows)
        *rows = count;
    return !error->failed;
}
