#include "output_folder.h"

#include "file_facts.h"
#include "folder.h"
#include "habits.h"
#include "held_signals.h"
#include "manifest.h"
#include "messages.h"
#include "output_digests.h"
#include "path.h"
#include "text.h"
#include "written.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_NAMES_TOLD = 3 };

struct update {
    const char *target;
    const char *staged_folder; /* NULL if no files come */
    struct dc_error *error;
    struct dc_written written;
    struct dc_listing staged, present;
    struct dc_file_standing *standings; /* of those that are present */
};

static struct dc_path in_target(const struct update *update, const char *name)
{
    return dc_path("%s/%s", update->target, name);
}

static struct dc_path in_staging(const struct update *update, const char *name)
{
    return dc_path("%s/%s", update->staged_folder, name);
}

static bool is_manifest(const char *name)
{
    return strcmp(name, DC_MANIFEST_NAME) == 0;
}

static bool is_coming(const struct update *update, const char *name)
{
    return update->staged_folder && (is_manifest(name) || dc_exists(in_staging(update, name).text));
}

bool dc_holds_output(const char *target)
{
    json_t *whole = dc_manifest_files(target, DC_MANIFEST_NAME);
    json_decref(whole);
    return whole || dc_exists(dc_path("%s/" DC_PENDING_NAME, target).text);
}

static void adopt_listed_files(struct update *update, const char *manifest_name)
{
    json_t *files = dc_manifest_files(update->target, manifest_name);
    for (size_t index = 0; files && index < update->present.count; index++) {
        const char *name = update->present.names[index];
        if (dc_manifest_lists(files, name) || strcmp(name, manifest_name) == 0)
            dc_written_adopt(&update->written, name, in_target(update, manifest_name).text);
    }
    json_decref(files);
}

static void examine_present_files(struct update *update)
{
    struct dc_error *error = update->error;
    if (!dc_list_folder(&update->present, update->target))
        dc_fail(error, "cannot write into %s: %s", update->target, strerror(errno));
    adopt_listed_files(update, DC_MANIFEST_NAME);
    adopt_listed_files(update, DC_PENDING_NAME);
    update->standings = dc_allocate(error, (update->present.count + 1) * sizeof *update->standings);
    for (size_t index = 0; index < update->present.count && !error->failed; index++) {
        const char *name = update->present.names[index];
        const struct dc_file_standing standing = dc_written_examine(&update->written, name);
        update->standings[index] = standing;
        if (!standing.is_ours && is_coming(update, name))
            dc_fail(error, "%s/%s is in the way, and diagconv did not write it", update->target,
                    name);
        bool stays = standing.is_current && !is_coming(update, name);
        if (standing.is_ours && !stays && dc_is_in_use(in_target(update, name).text))
            dc_fail(error, "cannot %s %s/%s: %s", is_coming(update, name) ? "write" : "remove",
                    update->target, name, strerror(errno));
    }
}

static void move(const struct update *update, struct dc_path from, const char *name)
{
    if (!update->error->failed && rename(from.text, in_target(update, name).text) != 0)
        dc_fail(update->error, "cannot write %s/%s: %s", update->target, name, strerror(errno));
}

/* From here on, the folder does not pass for whole. */
static void withdraw_manifest(struct update *update)
{
    for (size_t index = 0; index < update->present.count && !update->error->failed; index++) {
        if (!is_manifest(update->present.names[index]))
            continue;
        if (update->standings[index].is_edited)
            dc_written_set_aside(&update->written, DC_MANIFEST_NAME);
        else if (update->standings[index].is_ours)
            move(update, in_target(update, DC_MANIFEST_NAME), DC_PENDING_NAME);
    }
}

static void remove_earlier_file(const struct update *update, const char *path)
{
    dc_remove_tree(path);
    if (dc_exists(path))
        dc_fail(update->error, "cannot remove %s: %s", path, strerror(errno));
}

static void clear_earlier_files(struct update *update)
{
    struct dc_path told = {""};
    size_t gone = 0;
    for (size_t index = 0; index < update->present.count && !update->error->failed; index++) {
        const char *name = update->present.names[index];
        const struct dc_file_standing standing = update->standings[index];
        const struct dc_path path = in_target(update, name);
        bool is_replaced = is_coming(update, name);
        if (!standing.is_ours || is_manifest(name) || (standing.is_current && !is_replaced))
            continue;
        if (standing.is_edited)
            dc_written_remove_tiles(&update->written, name);
        if (standing.is_edited && is_replaced)
            dc_written_set_aside(&update->written, name);
        else if (standing.is_edited)
            dc_tell(path.text, "it is out of date, but stays, as it was changed since");
        else if (!is_replaced || dc_file_facts(path.text).kind == DC_IS_FOLDER)
            remove_earlier_file(update, path.text);
        if (!standing.is_edited && !is_replaced && gone++ < MOST_NAMES_TOLD)
            told = dc_path("%s%s%s", told.text, told.text[0] ? ", " : "", name);
    }
    if (gone && !update->error->failed)
        dc_tell(update->target,
                dc_path("removed %zu file%s of an earlier conversion, now out of date: %s%s", gone,
                        DC_PLURAL(gone), told.text, gone > MOST_NAMES_TOLD ? ", ..." : "")
                    .text);
}

/* The manifest lists the staged files, and those that stay beside them. */
static void stage_manifest(struct update *update, json_t *manifest, struct dc_access access)
{
    struct dc_error *error = update->error;
    if (json_object_set_new(manifest, "files", json_array()) != 0)
        dc_fail(error, "out of memory");
    for (size_t index = 0; index < update->staged.count; index++)
        dc_manifest_add_file(manifest, error, update->staged.names[index]);
    for (size_t index = 0; index < update->present.count && !error->failed; index++) {
        const char *name = update->present.names[index];
        if (update->standings[index].is_current && !is_coming(update, name))
            dc_manifest_add_file(manifest, error, name);
    }
    const struct dc_path path = in_staging(update, DC_MANIFEST_NAME);
    if (dc_manifest_write(manifest, error, path.text))
        dc_written_add(&update->written, DC_MANIFEST_NAME, path.text);
    dc_access_apply(access, update->staged_folder);
}

static void save_record(struct update *update)
{
    dc_written_save(&update->written, dc_path("%s.record", update->staged_folder).text);
}

/* Returns false if another run was first, so that the files must join its folder one by one. */
static bool create_target(struct update *update, json_t *manifest, struct dc_access access)
{
    const char *target = update->target;
    stage_manifest(update, manifest, access);
    remove(update->written.record_path); /* it is of a folder that the user has deleted */
    dc_make_folders(dc_path("%.*s.", (int)(basename(target) - target), target).text);
    if (update->error->failed)
        return true;
    if (rename(update->staged_folder, target) == 0)
        save_record(update);
    else if (errno == ENOTEMPTY || errno == EEXIST)
        return false;
    else
        dc_fail(update->error, "cannot create %s: %s", target, strerror(errno));
    return true;
}

static void join_target(struct update *update, json_t *manifest, struct dc_access access)
{
    examine_present_files(update);
    stage_manifest(update, manifest, access);
    for (size_t index = 0; index < update->present.count; index++) {
        const char *name = update->present.names[index];
        dc_access_inherit(in_staging(update, name).text, in_target(update, name).text);
    }
    save_record(update);
    withdraw_manifest(update);
    clear_earlier_files(update);
    move(update, in_staging(update, DC_MANIFEST_NAME), DC_PENDING_NAME);
    for (size_t index = 0; index < update->staged.count; index++) {
        const char *name = update->staged.names[index];
        move(update, in_staging(update, name), name);
    }
    move(update, in_target(update, DC_PENDING_NAME), DC_MANIFEST_NAME);
}

static void close_update(struct update *update)
{
    dc_written_close(&update->written);
    dc_listing_free(&update->staged);
    dc_listing_free(&update->present);
    free(update->standings);
}

/* Returns false if it must be tried again. */
static bool try_commit(const struct dc_staging *staging, struct dc_error *error, json_t *manifest,
                       struct dc_written written)
{
    struct update update = {staging->target, staging->folder, error, written};
    /* The lock keeps out another run with the same input. */
    const struct dc_folder_lock lock = dc_lock_folder(update.target);
    const bool is_new = !dc_exists(update.target);
    remove(in_staging(&update, DC_MANIFEST_NAME).text);
    dc_written_open(&update.written);
    dc_take_digest_notes(&update.written.noted_digests, staging->folder);
    if (!dc_list_folder(&update.staged, staging->folder))
        dc_fail(error, "cannot write into %s: %s", update.target, strerror(errno));
    for (size_t index = 0; index < update.staged.count; index++) {
        const char *name = update.staged.names[index];
        dc_written_add(&update.written, name, in_staging(&update, name).text);
    }
    bool is_done = true;
    const struct dc_held_signals signals = dc_hold_signals(); /* so Ctrl-C leaves no mixture */
    if (is_new)
        is_done = create_target(&update, manifest, staging->access);
    else
        join_target(&update, manifest, staging->access);
    dc_release_signals(&signals);
    close_update(&update);
    dc_unlock_folder(lock);
    return is_done;
}

bool dc_output_commit(struct dc_staging *staging, struct dc_error *error, json_t *manifest,
                      const char *record_path, const char *origin)
{
    const struct dc_written written = {staging->target, record_path, origin, error};
    if (dc_file_facts(staging->target).kind == DC_IS_FILE)
        return dc_fail(error,
                       "its output folder would be %s, where a file is: choose another with -o",
                       staging->target);
    if (dc_exists(dc_path("%s/" DC_MANIFEST_NAME, staging->folder).text))
        return dc_fail(error, "an exporter may not write " DC_MANIFEST_NAME);
    while (!try_commit(staging, error, manifest, written))
        continue;
    return !error->failed;
}

bool dc_output_remove(const char *target, const char *record_path)
{
    if (!dc_holds_output(target))
        return true;
    struct dc_error error = {0};
    struct update update = {target, NULL, &error, {target, record_path, "", &error}};
    dc_written_open(&update.written);
    examine_present_files(&update);
    withdraw_manifest(&update);
    clear_earlier_files(&update);
    if (error.failed)
        dc_tell(target, dc_path("it is out of date, but stays: %s", error.cause).text);
    else
        remove(in_target(&update, DC_PENDING_NAME).text);
    if (dc_file_facts(target).kind == DC_IS_FOLDER && remove(target) == 0)
        remove(record_path);
    close_update(&update);
    return !error.failed;
}
