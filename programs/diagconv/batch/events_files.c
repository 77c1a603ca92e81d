#include "events_files.h"

#include "folder.h"
#include "index_files.h"
#include "messages.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool lists(const json_t *list, const char *name)
{
    return dc_has_roll_up_name(name) && json_object_get(list, name);
}

struct dc_path dc_final_index_name(const char *staged_name)
{
    for (const struct dc_index_file *file = dc_index_files; file->name; file++) {
        if (strcmp(staged_name, file->name) == 0)
            return dc_path("%s", staged_name);
    }
    struct dc_path name = dc_path(DC_ROLL_UP_PREFIX "%s", staged_name);
    return dc_has_roll_up_name(name.text) ? name : (struct dc_path){""};
}

static json_t *list_new_files(const struct dc_state *state, const json_t *earlier)
{
    json_t *list = json_object();
    struct dc_listing written;
    dc_list_folder(&written, state->work.text);
    for (size_t index = 0; index < written.count; index++) {
        struct dc_path name = dc_path(DC_ROLL_UP_PREFIX "%s", written.entries[index]->d_name);
        struct dc_path target = dc_path("%s/%s", state->output, name.text);
        struct stat present;
        if (!dc_has_roll_up_name(name.text))
            continue;
        if (lstat(target.text, &present) != 0 || lists(earlier, name.text))
            json_object_set_new(list, name.text, json_true());
        else
            dc_tell(target.text, "diagconv did not write it, so it stays in place of a roll-up");
    }
    dc_listing_free(&written);
    return list;
}

/* In this order, a run that is killed leaves no file of ours that the list lacks. */
void dc_roll_up_files_commit(const struct dc_state *state, struct dc_error *error)
{
    json_t *earlier = dc_state_load(state->output, ".", DC_ROLL_UP_LIST);
    json_t *list = list_new_files(state, earlier);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(earlier, name, unused)
    {
        if (dc_has_roll_up_name(name) && !lists(list, name))
            unlink(dc_path("%s/%s", state->output, name).text);
    }
    if (earlier || json_object_size(list))
        dc_state_save(state, error, ".", DC_ROLL_UP_LIST, json_copy(list));
    json_object_foreach(list, name, unused)
    {
        if (!error->failed &&
            rename(dc_path("%s/%s", state->work.text, name + strlen(DC_ROLL_UP_PREFIX)).text,
                   dc_path("%s/%s", state->output, name).text) != 0)
            dc_fail(error, "cannot write %s: %s", name, strerror(errno));
    }
    json_decref(earlier);
    json_decref(list);
}
