#include "roots.h"

#include "index.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOTS_NAME "roots.json"

/* The same path however the input is spelled. A link stays itself, wherever it leads today. */
static struct dc_path identity_of(const char *input)
{
    struct dc_path spelled = dc_path("%s", input);
    struct dc_path real;
    struct stat file;
    if (strcmp(input, "-") == 0)
        return dc_path("stdin");
    if (stat(input, &file) != 0 || (!S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
        return spelled;
    for (size_t length = strlen(spelled.text); length > 1 && spelled.text[length - 1] == '/';)
        spelled.text[--length] = '\0';
    const char *name = basename(spelled.text);
    if (!name[0] || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return realpath(input, real.text) ? real : spelled;
    struct dc_path parent = dc_path("%.*s.", (int)(name - spelled.text), spelled.text);
    return realpath(parent.text, real.text) ? dc_path("%s/%s", real.text, name) : spelled;
}

static void reserve_known(struct dc_naming *naming, struct dc_error *error, json_t *known)
{
    const char *key = NULL;
    json_t *folder = NULL;
    for (const struct dc_index_file *file = dc_index_files; file->name; file++)
        dc_naming_reserve(naming, error, file->name);
    json_object_foreach(known, key, folder)
    {
        dc_naming_reserve(naming, error, dc_text_in(known, key));
    }
}

struct assignment {
    struct dc_naming naming;
    json_t *known; /* folders, by the hash of an identity */
    json_t *seen;  /* in this call, likewise */
};

static char *folder_of(struct assignment *work, struct dc_error *error, const char *input)
{
    static const struct dc_place output_folder;
    struct dc_path identity = identity_of(input);
    struct dc_hash_text key = dc_hash_text(dc_hash_of(identity.text, strlen(identity.text)));
    if (json_object_get(work->seen, key.digits))
        return NULL;
    if (json_object_set_new(work->seen, key.digits, json_true()) != 0)
        dc_fail(error, "out of memory");
    if (dc_text_in(work->known, key.digits)[0])
        return dc_copy_text(error, dc_text_in(work->known, key.digits));

    struct dc_place place;
    dc_place_below(&place, error, &work->naming, &output_folder, basename(identity.text));
    bool is_missing = strcmp(input, "-") != 0 && access(input, F_OK) != 0 && errno == ENOENT;
    if (!is_missing && json_object_set_new(work->known, key.digits, json_string(place.folder)) != 0)
        dc_fail(error, "out of memory");
    return dc_copy_text(error, place.folder);
}

bool dc_roots_assign(const struct dc_state *state, struct dc_error *error, char *const *inputs,
                     size_t count, char **folders)
{
    dc_state_lock(state);
    json_t *roots = dc_state_load(state->output, ".", ROOTS_NAME);
    if (!roots && access(dc_state_path(state->output, ".", ROOTS_NAME).text, F_OK) == 0)
        dc_fail(error, "cannot read its " DC_STATE_NAME "/" ROOTS_NAME
                       ", which may be from a later diagconv");
    roots = roots ? roots : json_pack("{s{}}", "folders");
    struct assignment work = {.known = json_object_get(roots, "folders"), .seen = json_object()};
    reserve_known(&work.naming, error, work.known);
    for (size_t index = 0; index < count && !error->failed; index++)
        folders[index] = folder_of(&work, error, inputs[index]);
    dc_state_save(state, error, ".", ROOTS_NAME, roots);
    dc_state_unlock(state);
    json_decref(work.seen);
    dc_naming_free(&work.naming);
    return !error->failed;
}

json_t *dc_names_of_output(const char *folder)
{
    json_t *roots = dc_state_load(folder, ".", ROOTS_NAME);
    json_t *known = json_object_get(roots, "folders");
    json_t *names = known ? json_pack("{sn}", DC_STATE_NAME) : NULL;
    const char *key = NULL;
    json_t *root = NULL;
    json_object_foreach(known, key, root)
    {
        json_object_set_new(names, dc_text_in(known, key), json_null());
    }
    for (const struct dc_index_file *file = dc_index_files; names && file->name; file++) {
        if (dc_index_file_is_ours(folder, file))
            json_object_set_new(names, file->name, json_null());
    }
    json_decref(roots);
    return names;
}
