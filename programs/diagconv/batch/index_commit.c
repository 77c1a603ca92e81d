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
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(roll_ups, name, unused)
    {
        dc_written_adopt(written, name, last.text);
    }
    json_decref(roll_ups);
}

/* Gives the new files their modes, and sets aside the earlier ones that the user has changed. */
static void prepare_files(const struct dc_state *state, struct dc_error *error,
                          const struct dc_listing *staged, struct dc_access access)
{
    const struct dc_path record = dc_state_path(state->output, "written", "index");
    struct dc_written written = {state->output, record.text, "", error};
    struct dc_own_files own = dc_own_files_in(state->output);
    dc_written_open(&written);
    if (!written.has_record)
        adopt_earlier_index(&written);
    for (size_t index = 0; index < staged->count; index++) {
        const struct dc_path name = final_name_of(staged->names[index]);
        const struct dc_path path = in_folder(state->work, staged->names[index]);
        if (!name.text[0])
            continue;
        dc_access_apply(access, path.text);
        dc_access_inherit(path.text, in_folder(state->output, name.text).text);
        dc_written_add(&written, name.text, path.text);
    }
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(written.earlier.names, name, unused)
    {
        if (dc_is_own_file(&own, name) && dc_written_examine(&written, name).is_edited)
            dc_written_set_aside(&written, name);
    }
    dc_written_save(&written, in_folder(state->work, ".record").text);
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

/* In this order, a run that is killed leaves no file of ours that the list lacks. */
static void move_roll_ups(const struct dc_state *state, struct dc_error *error,
                          const struct dc_listing *staged)
{
    json_t *earlier = dc_state_load(state->output, ".", DC_ROLL_UP_LIST);
    json_t *list = json_object();
    for (size_t index = 0; index < staged->count; index++) {
        const struct dc_path name = final_name_of(staged->names[index]);
        const struct dc_path target = in_folder(state->output, name.text);
        if (!dc_has_roll_up_name(name.text))
            continue;
        if (dc_exists(target.text) && !json_object_get(earlier, name.text))
            dc_tell(target.text, "diagconv did not write it, so it stays in place of a roll-up");
        else if (json_object_set_new(list, name.text, json_true()) != 0)
            dc_fail(error, DC_OUT_OF_MEMORY);
    }
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(earlier, name, unused)
    {
        if (!error->failed && dc_has_roll_up_name(name) && !json_object_get(list, name))
            remove(in_folder(state->output, name).text);
    }
    if (earlier || json_object_size(list))
        dc_state_save(state, error, ".", DC_ROLL_UP_LIST, json_copy(list));
    json_object_foreach(list, name, unused)
    {
        move(state, error, name + strlen(DC_ROLL_UP_PREFIX));
    }
    json_decref(earlier);
    json_decref(list);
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
    struct dc_listing staged;
    if (!dc_list_folder(&staged, state->work))
        dc_fail(error, "cannot read its " DC_STATE_NAME ": %s", strerror(errno));
    prepare_files(state, error, &staged, access);
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (dc_exists(in_folder(state->output, file->name).text) &&
            !dc_index_file_is_ours(state->output, file))
            dc_fail(&obstacle, "its %s is in the way, and diagconv did not write it", file->name);
        else
            move(state, error, file->name);
    }
    if (dc_pass_on(error, &obstacle))
        move_roll_ups(state, error, &staged);
    dc_listing_free(&staged);
}
