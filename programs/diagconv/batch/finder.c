#include "finder.h"

#include "folders.h"
#include "log_list.h"
#include "merge/merge.h"
#include "spool.h"

#include <errno.h>
#include <stdlib.h>

struct finder {
    struct dc_folder_walk walk;
    struct dc_found_files *files;
    struct dc_naming naming;
    struct dc_place root;
    bool merges_folders; /* so a folder is stored in place of its files */
};

struct stored_file {
    enum dc_status status;
    bool is_named;
    char texts[]; /* input, folder and trouble */
};

static void store(struct finder *finder, const struct dc_place *place, enum dc_status status,
                  const char *trouble)
{
    static const struct dc_key in_order = {{0}};
    union {
        struct stored_file file;
        char bytes[sizeof(struct stored_file) + sizeof *place + sizeof(struct dc_error)];
    } item;
    memset(&item, 0, sizeof item.file);
    item.file.status = status;
    item.file.is_named = place == &finder->root;
    char *end = stpcpy(item.bytes + offsetof(struct stored_file, texts), place->input) + 1;
    end = stpcpy(stpcpy(end, place->folder) + 1, trouble) + 1;
    dc_spool_append(finder->files->spool, &in_order, &item, (size_t)(end - item.bytes));
}

bool dc_next_found_file(struct dc_found_files *files, struct dc_candidate *candidate,
                        struct dc_verdict *verdict)
{
    struct dc_item item;
    if (!dc_spool_next(files->spool, &item))
        return false;
    const struct stored_file *file = item.data;
    const char *folder = strchr(file->texts, '\0') + 1;
    const char *trouble = strchr(folder, '\0') + 1;
    *candidate = (struct dc_candidate){.is_named = file->is_named};
    *verdict = (struct dc_verdict){file->status};
    stpcpy(candidate->place.input, file->texts);
    stpcpy(candidate->place.folder, folder);
    if (trouble[0])
        dc_fail(&verdict->trouble, "%s", trouble);
    return true;
}

/* `path` is below the root. */
static void add_file(struct finder *finder, const char *path, enum dc_status status,
                     const char *trouble)
{
    struct dc_place place;
    if (!path[0])
        store(finder, &finder->root, status, trouble);
    else if (dc_place_below(&place, finder->walk.error, &finder->naming, &finder->root, path))
        store(finder, &place, status, trouble);
}

/* Its place is found by way of a file in it, so that it stays the parent of its subfolders. */
static void add_run(struct finder *finder, const char *path)
{
    struct dc_place place;
    struct dc_path inside = dc_path("%s/" DC_MERGED_NAME, path);
    if (!dc_place_below(&place, finder->walk.error, &finder->naming, &finder->root, inside.text))
        return;
    basename(place.input)[-1] = basename(place.folder)[-1] = '\0';
    store(finder, &place, DC_CONVERTED, "");
}

static void add_entry(struct dc_folder_walk *walk, const char *whole, enum dc_entry_kind kind,
                      struct dc_file_status file)
{
    struct finder *finder = (struct finder *)walk;
    const char *path = whole + strlen(finder->root.input);
    if (kind == DC_ENTRY_UNKNOWN || kind == DC_ENTRY_CLOSED_FOLDER)
        add_file(finder, path, DC_FAILED, dc_path("cannot open it: %s", strerror(errno)).text);
    else if (kind == DC_ENTRY_OTHER)
        add_file(finder, path, DC_NOT_A_LOG,
                 dc_is_link(whole) ? "it is a link to no ordinary file" : "it is no ordinary file");
    else if (kind == DC_ENTRY_FILE && !finder->merges_folders)
        add_file(finder, path, DC_CONVERTED, "");
    else if (kind == DC_ENTRY_FOLDER_OF_FILES && finder->merges_folders)
        add_run(finder, path);
    finder->files->bytes += file.is_file ? file.size : 0;
}

static void add_root(struct finder *finder, const char *output)
{
    const struct dc_place *root = &finder->root;
    const struct dc_file_status file =
        dc_file_status(strcmp(root->input, "-") != 0 ? root->input : "");
    if (file.exists &&
        dc_lead_to_one_file(dc_path("%s/%s", output, root->folder).text, root->input)) {
        add_file(finder, "", DC_FAILED,
                 "it would be its own output folder: choose another with -o");
    } else if (file.is_folder) {
        dc_walk_folder(&finder->walk, root->input);
    } else {
        finder->files->bytes += file.size;
        add_file(finder, "", DC_CONVERTED, "");
    }
    dc_naming_free(&finder->naming);
}

bool dc_find_files(struct dc_found_files *files, struct dc_error *error,
                   const struct dc_batch_run *run)
{
    const struct dc_batch_order *batch = run->batch;
    struct finder finder = {{add_entry, error}, files, .merges_folders = batch->merges_folders};
    *files = (struct dc_found_files){dc_spool_open(error, DC_SPOOL_MEMORY)};
    if (batch->job->merged_files) {
        finder.root = (struct dc_place){DC_MERGED_NAME, DC_MERGED_NAME};
        add_file(&finder, "", DC_CONVERTED, "");
        dc_spool_replay(files->spool);
        return !error->failed;
    }
    char **folders = dc_allocate(error, batch->input_count * sizeof *folders);
    if (!folders)
        return false;
    dc_assign_folders(run, error, folders);
    for (size_t index = 0; index < batch->input_count; index++) {
        if (folders[index] && !error->failed) {
            snprintf(finder.root.input, sizeof finder.root.input, "%s", batch->inputs[index]);
            snprintf(finder.root.folder, sizeof finder.root.folder, "%s", folders[index]);
            add_root(&finder, batch->output);
        }
        free(folders[index]);
    }
    free(folders);
    dc_spool_replay(files->spool);
    return !error->failed;
}
