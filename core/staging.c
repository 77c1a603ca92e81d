#include "staging.h"

#include "folder.h"
#include "manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_hidden_folder(struct dc_staging *staging, struct dc_error *error,
                               const char *parent)
{
    char *folder = dc_format(error, "%s/.diagconv-partial-XXXXXX", parent);
    if (!error->failed && (!dc_make_folders(parent) || !mkdtemp(folder)))
        dc_fail(error, "cannot write into %s: %s", parent, strerror(errno));
    if (error->failed) {
        free(folder);
        return false;
    }
    staging->folder = folder;
    mode_t mask = umask(0);
    umask(mask);
    chmod(folder, 0777 & ~mask); /* mkdtemp made it private */
    return true;
}

bool dc_staging_open(struct dc_staging *staging, struct dc_error *error, const char *parent,
                     const char *name)
{
    bool ends_in_slash = parent[0] && parent[strlen(parent) - 1] == '/';
    *staging = (struct dc_staging){
        .target = dc_format(error, ends_in_slash ? "%s%s" : "%s/%s", parent, name)};
    struct stat status;
    if (!error->failed && stat(staging->target, &status) == 0 && !S_ISDIR(status.st_mode))
        dc_fail(error, "its output folder would be %s, which is a file: choose another with -o",
                staging->target);
    return make_hidden_folder(staging, error, parent);
}

bool dc_staging_open_flat(struct dc_staging *staging, struct dc_error *error, const char *folder,
                          const char *input)
{
    *staging = (struct dc_staging){.target = dc_copy_text(error, folder), .flat_input = input};
    return make_hidden_folder(staging, error, folder);
}

static bool lists(const json_t *files, const char *name)
{
    for (size_t index = 0; index < json_array_size(files); index++) {
        const char *listed = json_string_value(json_array_get(files, index));
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return files && strcmp(name, DC_MANIFEST_NAME) == 0;
}

struct replacement {
    const struct dc_staging *staging;
    int from, to;
    struct dc_listing staged, present;
    json_t *earlier_files;
};

static bool check_nothing_foreign_is_hit(const struct replacement *work, struct dc_error *error)
{
    for (size_t index = 0; index < work->present.count; index++) {
        const char *name = work->present.entries[index]->d_name;
        if (!lists(work->earlier_files, name) && faccessat(work->from, name, F_OK, 0) == 0)
            return dc_fail(error, "%s/%s is in the way, and diagconv did not write it",
                           work->staging->target, name);
    }
    return true;
}

static bool check_input_is_not_hit(const struct replacement *work, struct dc_error *error)
{
    struct stat hit;
    for (size_t index = 0; index < work->staged.count; index++) {
        const char *name = work->staged.entries[index]->d_name;
        if (fstatat(work->to, name, &hit, 0) == 0 &&
            (S_ISDIR(hit.st_mode) || dc_leads_to(work->staging->flat_input, &hit)))
            return dc_fail(error, "%s/%s is in the way: it is the input, or a folder",
                           work->staging->target, name);
    }
    return true;
}

static bool move(const struct replacement *work, struct dc_error *error, const char *name)
{
    return renameat(work->from, name, work->to, name) == 0 ||
           dc_fail(error, "cannot write %s/%s: %s", work->staging->target, name, strerror(errno));
}

static bool replace_files(const struct replacement *work, struct dc_error *error)
{
    for (size_t index = 0; index < work->present.count; index++) {
        const char *name = work->present.entries[index]->d_name;
        if (lists(work->earlier_files, name) && faccessat(work->from, name, F_OK, 0) != 0)
            unlinkat(work->to, name, 0);
    }
    for (size_t index = 0; index < work->staged.count; index++) {
        const char *name = work->staged.entries[index]->d_name;
        if (strcmp(name, DC_MANIFEST_NAME) != 0 && !move(work, error, name))
            return false;
    }
    return work->staging->flat_input || move(work, error, DC_MANIFEST_NAME);
}

static void merge_into_target(const struct dc_staging *staging, struct dc_error *error)
{
    struct replacement work = {
        .staging = staging,
        .earlier_files = staging->flat_input ? NULL : dc_manifest_files(staging->target),
        .from = open(staging->folder, O_DIRECTORY | O_CLOEXEC),
        .to = open(staging->target, O_DIRECTORY | O_CLOEXEC),
    };
    if (work.from < 0 || work.to < 0 || !dc_list_folder(&work.staged, staging->folder) ||
        !dc_list_folder(&work.present, staging->target))
        dc_fail(error, "cannot write into %s: %s", staging->target, strerror(errno));
    else if (staging->flat_input ? check_input_is_not_hit(&work, error)
                                 : check_nothing_foreign_is_hit(&work, error))
        replace_files(&work, error);
    dc_listing_free(&work.staged);
    dc_listing_free(&work.present);
    json_decref(work.earlier_files);
    close(work.from);
    close(work.to);
}

bool dc_staging_commit(struct dc_staging *staging, struct dc_error *error)
{
    /* Ctrl-C must not leave a mixture of two conversions. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (access(staging->target, F_OK) == 0)
        merge_into_target(staging, error);
    else if (rename(staging->folder, staging->target) != 0)
        dc_fail(error, "cannot create %s: %s", staging->target, strerror(errno));
    sigprocmask(SIG_SETMASK, &before, NULL);
    return !error->failed;
}

void dc_staging_close(struct dc_staging *staging)
{
    struct dc_listing listing;
    int folder = staging->folder ? open(staging->folder, O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        dc_list_folder(&listing, staging->folder);
        for (size_t index = 0; index < listing.count; index++)
            unlinkat(folder, listing.entries[index]->d_name, 0);
        dc_listing_free(&listing);
        close(folder);
        rmdir(staging->folder);
    }
    free(staging->folder);
    free(staging->target);
}
