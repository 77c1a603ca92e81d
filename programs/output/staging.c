#include "staging.h"

#include "file_facts.h"
#include "file_status.h"
#include "folder.h"
#include "habits.h"
#include "held_signals.h"
#include "input_path.h"
#include "output_digests.h"
#include "path.h"
#include "text.h"
#include "written.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_NAME ".diagconv-written"

bool dc_staging_open_flat(struct dc_staging *staging, struct dc_error *error, const char *folder,
                          const char *input)
{
    *staging = (struct dc_staging){.target = dc_copy_text(error, folder), .flat_input = input};
    if (!error->failed && dc_make_folders(folder))
        staging->folder = dc_make_scratch_folder(&staging->lock, folder, DC_PARTIAL_PREFIX);
    if (!staging->folder)
        dc_fail(error, "cannot write into %s: %s", folder, strerror(errno));
    dc_staging_add_input(staging, input);
    return !error->failed;
}

/* The record needs the files' digests, whose notes lie beside the folder of those files. */
void dc_staging_keep_edited_files(struct dc_staging *staging, struct dc_error *error)
{
    staging->outer_folder = staging->folder;
    staging->folder = dc_format(error, "%s/files", staging->outer_folder);
    if (staging->folder && !dc_make_folders(staging->folder))
        dc_fail(error, "cannot write into %s: %s", staging->target, strerror(errno));
    dc_make_folders(dc_path("%s/" DC_DIGEST_NOTES, staging->outer_folder).text);
}

void dc_access_narrow_to_log(struct dc_access *access, const char *input)
{
    int archive_length = (int)dc_archive_in_path(input);
    dc_access_narrow(access,
                     dc_path("%.*s", archive_length ? archive_length : PATH_MAX, input).text);
}

void dc_staging_add_input(struct dc_staging *staging, const char *input)
{
    dc_access_narrow_to_log(&staging->access, input);
}

static bool is_tile(const char *name)
{
    const char *suffix = strstr(name, DC_TILE_SUFFIX);
    return suffix && !suffix[strlen(DC_TILE_SUFFIX)];
}

/* The folder stays if it holds anything else. */
static void remove_tiles(const char *folder)
{
    struct dc_listing listing;
    dc_list_folder(&listing, folder);
    for (size_t index = 0; index < listing.count; index++) {
        if (is_tile(listing.names[index]))
            remove(dc_path("%s/%s", folder, listing.names[index]).text);
    }
    dc_listing_free(&listing);
    remove(folder);
}

static void make_way(const struct dc_staging *staging, struct dc_error *error, const char *name)
{
    const struct dc_path from = dc_path("%s/%s", staging->folder, name);
    const struct dc_path to = dc_path("%s/%s", staging->target, name);
    if (dc_is_in_use(to.text))
        dc_fail(error, "cannot write %s: %s", to.text, strerror(errno));
    dc_access_apply(staging->access, from.text);
    dc_access_inherit(from.text, to.text);
    if (dc_file_facts(from.text).kind == DC_IS_FOLDER &&
        dc_file_facts(to.text).kind == DC_IS_FOLDER)
        remove_tiles(to.text);
    if (dc_file_status(to.text).is_folder || dc_lead_to_one_file(to.text, staging->flat_input))
        dc_fail(error, "%s is in the way: it is the input, or a folder", to.text);
}

/* Sets aside each file in the way that we wrote and the user has changed since. */
static void keep_edited_files(const struct dc_staging *staging, struct dc_error *error,
                              const struct dc_listing *staged)
{
    const struct dc_path record = dc_path("%s/" RECORD_NAME, staging->target);
    struct dc_written written = {staging->target, record.text, "", error};
    dc_written_open(&written);
    dc_take_digest_notes(&written.noted_digests, staging->folder);
    for (size_t index = 0; index < staged->count; index++)
        dc_written_add(&written, staged->names[index],
                       dc_path("%s/%s", staging->folder, staged->names[index]).text);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(written.earlier.names, name, unused)
    {
        if (dc_written_examine(&written, name).is_edited &&
            dc_exists(dc_path("%s/%s", staging->folder, name).text))
            dc_written_set_aside(&written, name);
    }
    dc_written_save(&written, dc_path("%s/" RECORD_NAME, staging->folder).text);
    dc_access_apply(staging->access, record.text);
    dc_written_close(&written);
}

bool dc_staging_commit(struct dc_staging *staging, struct dc_error *error)
{
    const struct dc_held_signals signals = dc_hold_signals(); /* so Ctrl-C leaves no mixture */
    struct dc_listing staged;
    if (!dc_list_folder(&staged, staging->folder))
        dc_fail(error, "cannot write into %s: %s", staging->target, strerror(errno));
    for (size_t index = 0; index < staged.count && !error->failed; index++)
        make_way(staging, error, staged.names[index]);
    if (staging->outer_folder && !error->failed)
        keep_edited_files(staging, error, &staged);
    for (size_t index = 0; index < staged.count && !error->failed; index++) {
        const char *name = staged.names[index];
        const struct dc_path to = dc_path("%s/%s", staging->target, name);
        if (rename(dc_path("%s/%s", staging->folder, name).text, to.text) != 0)
            dc_fail(error, "cannot write %s: %s", to.text, strerror(errno));
    }
    dc_listing_free(&staged);
    dc_release_signals(&signals);
    return !error->failed;
}

void dc_staging_close(struct dc_staging *staging)
{
    const char *folder = staging->outer_folder ? staging->outer_folder : staging->folder;
    if (folder)
        dc_remove_tree(folder);
    dc_unlock_folder(staging->lock);
    free(staging->outer_folder);
    free(staging->folder);
    free(staging->target);
}
