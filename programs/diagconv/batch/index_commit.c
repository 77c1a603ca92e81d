#include "index_commit.h"

#include "file_facts.h"
#include "folder.h"
#include "habits.h"
#include "index_files.h"
#include "messages.h"
#include "written.h"

#include <errno.h>
#include <string.h>

static struct dc_path in_folder(const char *folder, const char *name)
{
    return dc_path("%s/%s", folder, name);
}

/* It is "" for a file of the work folder that is no part of the index. */
static struct dc_path final_name_of(const char *staged_name)
{
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (strcmp(staged_name, file->name) == 0)
            return dc_path("%s", staged_name);
    }
    const struct dc_path name = dc_path(DC_ROLL_UP_PREFIX "%s", staged_name);
    return dc_has_roll_up_name(name.text) ? name : (struct dc_path){""};
}

/* Releases 0.1 and 0.2 kept no record. They wrote the list of roll-ups last, or else the page. */
static void adopt_earlier_index(struct dc_written *written)
{
    struct dc_path last = dc_state_path(written->folder, ".", DC_ROLL_UP_LIST);
    if (!dc_exists(last.text))
        last = in_folder(written->folder, "index.html");
    for (const struct dc_index_file *file = dc_index_files; file->name; file++)
        dc_written_adopt(written, file->name, last.text);
    json_t *roll_ups = dc_state_load(written->folder, ".", DC_ROLL_UP_LIST);
    for (void *at = json_object_iter(roll_ups); at; at = json_object_iter_next(roll_ups, at))
        dc_written_adopt(written, json_object_iter_key(at), last.text);
    json_decref(roll_ups);
}

/* Gives the new files their modes, and lists the roll-ups among them. */
static void add_files(struct dc_written *written, const struct dc_own_files *own, const char *work,
                      struct dc_access access, json_t *roll_ups)
{
    struct dc_listing staged;
    if (!dc_list_folder(&staged, work))
        dc_fail(written->error, "cannot read its " DC_STATE_NAME ": %s", strerror(errno));
    for (size_t index = 0; index < staged.count; index++) {
        const struct dc_path name = final_name_of(staged.names[index]);
        const struct dc_path path = in_folder(work, staged.names[index]);
        const struct dc_path target = in_folder(written->folder, name.text);
        if (!name.text[0])
            continue;
        dc_access_apply(access, path.text);
        dc_access_inherit(path.text, target.text);
        dc_written_add(written, name.text, path.text);
        if (!dc_has_roll_up_name(name.text))
            continue;
        if (dc_exists(target.text) && !dc_is_own_file(own, name.text))
            dc_tell(target.text, "diagconv did not write it, so it stays in place of a roll-up");
        else
            json_object_set_new(roll_ups, name.text, json_true());
    }
    dc_listing_free(&staged);
}

/* Sets aside the earlier files that the user has changed, and removes the roll-ups that no log has
 * any more. In this order, a run that is killed leaves no file of ours that the list lacks. */
static void make_room(const struct dc_state *state, struct dc_error *error, struct dc_access access,
                      json_t *roll_ups)
{
    const struct dc_path record = dc_state_path(state->output, "written", "index");
    struct dc_written written = {state->output, record.text, "", error};
    struct dc_own_files own = dc_own_files_in(state->output);
    dc_written_open(&written);
    if (!written.has_record)
        adopt_earlier_index(&written);
    add_files(&written, &own, state->work, access, roll_ups);
    json_t *names = written.earlier.names;
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        if (error->failed || !dc_is_own_file(&own, name))
            continue;
        if (dc_written_examine(&written, name).is_edited)
            dc_written_set_aside(&written, name);
        else if (dc_has_roll_up_name(name) && !json_object_get(roll_ups, name))
            remove(in_folder(state->output, name).text);
    }
    dc_written_save(&written, in_folder(state->work, ".record").text);
    dc_state_save(state, error, ".", DC_ROLL_UP_LIST, json_copy(roll_ups), DC_ANY_READER);
    dc_own_files_free(&own);
    dc_written_close(&written);
}

static void move(const struct dc_state *state, struct dc_error *error, const char *staged_name)
{
    const struct dc_path name = final_name_of(staged_name);
    if (!error->failed && rename(in_folder(state->work, staged_name).text,
                                 in_folder(state->output, name.text).text) != 0)
        dc_fail(error, "cannot write %s: %s", name.text, strerror(errno));
}

/* The files of an index belong together, so none is replaced while another program holds one. */
static bool check_that_none_is_in_use(const struct dc_state *state, struct dc_error *error)
{
    struct dc_listing present;
    dc_list_folder(&present, state->output);
    for (size_t index = 0; index < present.count && !error->failed; index++) {
        const char *name = present.names[index];
        bool is_of_the_index =
            dc_has_roll_up_name(name) || strcmp(final_name_of(name).text, name) == 0;
        if (is_of_the_index && dc_is_in_use(in_folder(state->output, name).text))
            dc_fail(error, "its index is out of date: cannot write %s: %s", name, strerror(errno));
    }
    dc_listing_free(&present);
    return !error->failed;
}

void dc_index_commit(const struct dc_state *state, struct dc_error *error, struct dc_access access)
{
    if (!check_that_none_is_in_use(state, error))
        return;
    struct dc_error obstacle = {0};
    json_t *roll_ups = json_object();
    make_room(state, error, access, roll_ups);
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (dc_exists(in_folder(state->output, file->name).text) &&
            !dc_index_file_is_ours(state->output, file))
            dc_fail(&obstacle, "its %s is in the way, and diagconv did not write it", file->name);
        else
            move(state, error, file->name);
    }
    dc_pass_on(error, &obstacle);
    for (void *at = json_object_iter(roll_ups); at; at = json_object_iter_next(roll_ups, at))
        move(state, error, json_object_iter_key(at) + strlen(DC_ROLL_UP_PREFIX));
    json_decref(roll_ups);
}
