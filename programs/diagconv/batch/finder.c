#include "finder.h"

#include "folder.h"
#include "folders.h"
#include "merge/merge.h"
#include "own_files.h"
#include "spool.h"

#include <errno.h>
#include <stdlib.h>

struct finder {
    struct dc_found_files *files;
    struct dc_error *error;
    struct dc_naming naming;
    struct dc_place root;
    bool merges_folders; /* so a folder is stored in place of its files */
    bool folder_has_file;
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
    else if (dc_place_below(&place, finder->error, &finder->naming, &finder->root, path))
        store(finder, &place, status, trouble);
}

/* Its place is found by way of a file in it, so that it stays the parent of its subfolders. */
static void add_run(struct finder *finder, const char *path)
{
    struct dc_place place;
    struct dc_path inside = dc_path("%s%s" DC_MERGED_NAME, path, path[0] ? "/" : "");
    if (!dc_place_below(&place, finder->error, &finder->naming, &finder->root, inside.text))
        return;
    basename(place.input)[-1] = basename(place.folder)[-1] = '\0';
    store(finder, &place, DC_CONVERTED, "");
}

static void add_unreadable(struct finder *finder, const char *path)
{
    struct dc_error trouble = {0};
    dc_fail(&trouble, "cannot open it: %s", strerror(errno));
    add_file(finder, path, DC_FAILED, trouble.cause);
}

/* Returns whether it is a folder to go into. Anything else is added. */
static bool add_unless_folder(struct finder *finder, const char *path)
{
    struct dc_path whole = dc_path("%s/%s", finder->root.input, path);
    const bool is_link = dc_is_link(whole.text);
    const struct dc_file_status file = dc_file_status(whole.text);
    if (!file.exists && !is_link) {
        errno = whole.text[0] ? errno : ENAMETOOLONG;
        add_unreadable(finder, path);
        return false;
    }
    if (file.is_folder && !is_link)
        return true;
    if (!file.is_file) {
        add_file(finder, path, DC_NOT_A_LOG,
                 is_link ? "it is a link to no ordinary file" : "it is no ordinary file");
        return false;
    }
    finder->files->bytes += file.size;
    finder->folder_has_file = true;
    if (!finder->merges_folders)
        add_file(finder, path, DC_CONVERTED, "");
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
static void add_folder(struct finder *finder, const char *path)
{
    char *folder = dc_format(finder->error, "%s/%s", finder->root.input, path);
    struct dc_listing listing = {0};
    if (!folder)
        return;
    if (!dc_list_whole_folder(&listing, folder))
        add_unreadable(finder, path);
    struct dc_own_files own = dc_own_files_in(folder);
    bool has_file = false;
    for (size_t index = 0; index < listing.count && !finder->error->failed; index++) {
        const char *name = listing.names[index];
        char *below = dc_format(finder->error, "%s%s%s", path, path[0] ? "/" : "", name);
        finder->folder_has_file = false;
        if (below && !dc_is_own_file(&own, name) && add_unless_folder(finder, below))
            add_folder(finder, below);
        else
            has_file |= finder->folder_has_file;
        free(below);
    }
    if (finder->merges_folders && has_file)
        add_run(finder, path);
    dc_own_files_free(&own);
    dc_listing_free(&listing);
    free(folder);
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
        add_folder(finder, "");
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
    struct finder finder = {files, error, .merges_folders = batch->merges_folders};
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
