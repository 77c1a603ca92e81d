#include "finder.h"

#include "folders.h"
#include "log_list.h"
#include "merge/merge.h"

#include <errno.h>
#include <stdlib.h>

struct finder {
    struct dc_folder_walk walk;
    struct dc_found_files *files;
    struct dc_naming naming;
    struct dc_place root;
    bool merges_folders; /* so a folder is stored in place of its files */
};

static void store(struct finder *finder, const struct dc_place *place, enum dc_status status,
                  const char *trouble)
{
    struct dc_error *error = finder->walk.error;
    struct dc_found_files *files = finder->files;
    struct dc_found_file *file = dc_append_to(error, &files->list, sizeof *file);
    if (file)
        *file = (struct dc_found_file){dc_keep_text(error, &files->texts, place->input),
                                       dc_keep_text(error, &files->texts, place->folder),
                                       dc_keep_text(error, &files->texts, trouble), status,
                                       place == &finder->root};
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
    if (batch->job->merged_files) {
        finder.root = (struct dc_place){DC_MERGED_NAME, DC_MERGED_NAME};
        add_file(&finder, "", DC_CONVERTED, "");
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
    return !error->failed;
}
