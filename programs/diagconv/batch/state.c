#include "state.h"

#include "folder.h"
#include "manifest.h"
#include "number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct dc_folder_lock dc_state_lock(const struct dc_state *state)
{
    return dc_lock_shared_folder(dc_state_path(state->output, ".", "").text);
}

bool dc_state_open(struct dc_state *state, struct dc_error *error, const char *output)
{
    static const char *const parts[] = {"archives",  "inputs", "shards",
                                        "summaries", "work",   "written"};
    *state = (struct dc_state){output};
    bool is_made = true;
    for (size_t index = 0; is_made && index < DC_COUNT(parts); index++)
        is_made = dc_make_folders(dc_state_path(output, parts[index], "").text);
    if (is_made)
        state->work =
            dc_make_scratch_folder(&state->work_lock, dc_state_path(output, ".", "work").text, "");
    return state->work || dc_fail(error, "cannot write into it: %s", strerror(errno));
}

void dc_state_close(struct dc_state *state)
{
    if (state->work)
        dc_remove_tree(state->work);
    dc_unlock_folder(state->work_lock);
    free(state->work);
}

bool dc_state_save(const struct dc_state *state, struct dc_error *error, const char *part,
                   const char *name, json_t *object, struct dc_access access)
{
    struct dc_path staged = dc_path("%s/next.json", state->work);
    struct dc_path path = dc_state_path(state->output, part, name);
    json_object_set_new(object, DC_STATE_VERSION_KEY, json_integer(DC_STATE_VERSION));
    bool is_staged = !error->failed && dc_json_save(object, staged.text);
    if (is_staged)
        dc_access_apply(access, staged.text);
    if (!is_staged || rename(staged.text, path.text) != 0)
        dc_fail(error, "cannot write into %s/" DC_STATE_NAME ": %s", state->output,
                strerror(errno));
    json_decref(object);
    return !error->failed;
}

void dc_state_remove(const struct dc_state *state, const char *part, const char *name)
{
    remove(dc_state_path(state->output, part, name).text);
}

const char *dc_text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

struct dc_hash_text dc_digest_in(const json_t *object, const char *key)
{
    struct dc_hash_text digest;
    snprintf(digest.digits, sizeof digest.digits, "%s", dc_text_in(object, key));
    return digest;
}

bool dc_flag_in(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool dc_has_text(const json_t *object, const char *key, const char *text)
{
    return text[0] && strcmp(dc_text_in(object, key), text) == 0;
}

uint64_t dc_count_in(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

json_t *dc_json_path(const char *path)
{
    char digits[2 * PATH_MAX];
    return json_stringn(digits, (size_t)(dc_put_hex(digits, path, strlen(path)) - digits));
}

struct dc_path dc_path_in(const json_t *object, const char *key)
{
    const char *digits = dc_text_in(object, key);
    struct dc_path path = {""};
    for (size_t at = 0; digits[0] && digits[1] && at + 1 < sizeof path.text; at++, digits += 2)
        path.text[at] = (char)strtoul((const char[]){digits[0], digits[1], '\0'}, NULL, 16);
    return path;
}
