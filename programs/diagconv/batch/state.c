#include "state.h"

#include "folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int open_lock(const char *folder)
{
    return open(dc_path("%s/lock", folder).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

void dc_state_lock(const struct dc_state *state)
{
    flock(state->lock, LOCK_EX);
}

void dc_state_unlock(const struct dc_state *state)
{
    flock(state->lock, LOCK_UN);
}

/* A run and its workers hold the lock of their folder for as long as they live. */
static void remove_abandoned_work(const struct dc_state *state)
{
    struct dc_listing listing;
    dc_list_folder(&listing, dc_state_path(state->output, "work", "").text);
    for (size_t index = 0; index < listing.count; index++) {
        struct dc_path folder =
            dc_state_path(state->output, "work", listing.entries[index]->d_name);
        int lock = open_lock(folder.text);
        bool is_abandoned = flock(lock, LOCK_EX | LOCK_NB) == 0;
        close(lock);
        if (is_abandoned)
            dc_remove_tree(folder.text);
    }
    dc_listing_free(&listing);
}

static bool make_folders(const char *output)
{
    static const char *const parts[] = {"archives", "claims", "events", "inputs",
                                        "shards",   "work",   "written"};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
        if (!dc_make_folders(dc_state_path(output, parts[index], "").text))
            return false;
    }
    return true;
}

static bool open_work_folder(struct dc_state *state)
{
    dc_state_lock(state);
    remove_abandoned_work(state);
    struct dc_path work = dc_state_path(state->output, "work", "XXXXXX");
    if (mkdtemp(work.text)) {
        state->work = work;
        state->work_lock = open_lock(work.text);
    }
    int cause = errno;
    flock(state->work_lock, LOCK_EX);
    dc_state_unlock(state);
    errno = cause;
    return state->work_lock >= 0;
}

bool dc_state_open(struct dc_state *state, struct dc_error *error, const char *output)
{
    *state = (struct dc_state){output, .lock = -1, .work_lock = -1};
    if (make_folders(output))
        state->lock = open_lock(dc_state_path(output, ".", "").text);
    return (state->lock >= 0 && open_work_folder(state)) ||
           dc_fail(error, "cannot write into it: %s", strerror(errno));
}

void dc_state_close(struct dc_state *state)
{
    if (state->lock < 0)
        return;
    dc_state_lock(state);
    if (state->work_lock >= 0)
        close(state->work_lock);
    dc_remove_tree(state->work.text);
    remove_abandoned_work(state);
    close(state->lock);
}

bool dc_state_save_for(const struct dc_state *state, struct dc_error *error, const char *part,
                       const char *name, json_t *object, struct dc_access access)
{
    struct dc_path staged = dc_path("%s/%d.json", state->work.text, (int)getpid());
    struct dc_path path = dc_state_path(state->output, part, name);
    if (json_object_set_new(object, DC_STATE_VERSION_KEY, json_integer(DC_STATE_VERSION)) != 0)
        dc_fail(error, "out of memory");
    bool is_staged = !error->failed && json_dump_file(object, staged.text,
                                                      JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0;
    if (is_staged)
        dc_access_apply(access, staged.text);
    if (!is_staged || rename(staged.text, path.text) != 0)
        dc_fail(error, "cannot write into %s/" DC_STATE_NAME ": %s", state->output,
                strerror(errno));
    json_decref(object);
    return !error->failed;
}

bool dc_state_save(const struct dc_state *state, struct dc_error *error, const char *part,
                   const char *name, json_t *object)
{
    return dc_state_save_for(state, error, part, name, object, (struct dc_access){0});
}

void dc_state_remove(const struct dc_state *state, const char *part, const char *name)
{
    unlink(dc_state_path(state->output, part, name).text);
}

const char *dc_text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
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
    size_t length = 0;
    for (; *path; path++) {
        digits[length++] = "0123456789abcdef"[(unsigned char)*path >> 4];
        digits[length++] = "0123456789abcdef"[*path & 15];
    }
    return json_stringn(digits, length);
}

struct dc_path dc_path_in(const json_t *object, const char *key)
{
    const char *digits = dc_text_in(object, key);
    struct dc_path path = {""};
    for (size_t at = 0; digits[0] && digits[1] && at + 1 < sizeof path.text; at++, digits += 2)
        path.text[at] = (char)strtoul((const char[]){digits[0], digits[1], '\0'}, NULL, 16);
    return path;
}
