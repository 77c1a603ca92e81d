#include "roots.h"

#include "index_files.h"
#include "moves.h"
#include "nameless.h"
#include "naming.h"
#include "one_log.h"
#include "operand.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define ROOTS_NAME "roots.json"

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
    const struct dc_state *state;
    struct dc_naming naming;
    json_t *known; /* folders, by the hash of an identity */
    json_t *seen;  /* in this call, likewise */
    struct dc_moves moves;
};

static void inherit_folder(struct assignment *work, const char *input, const char *identity)
{
    struct dc_hash_text earlier = dc_moves_earlier_key(&work->moves, identity);
    if (!earlier.digits[0] && dc_archive_in_path(input))
        earlier = dc_name_digest(input); /* release 0.1 knew a member only as it was typed */
    json_t *folder = json_object_get(work->known, earlier.digits);
    if (folder && !json_object_get(work->seen, earlier.digits) &&
        json_object_set(work->known, dc_name_digest(identity).digits, folder) == 0)
        json_object_del(work->known, earlier.digits);
}

static char *folder_of(struct assignment *work, struct dc_error *error, const char *input)
{
    static const struct dc_place output_folder;
    struct dc_path identity = dc_identity_of_operand(input);
    struct dc_hash_text key = dc_name_digest(identity.text);
    if (json_object_get(work->seen, key.digits))
        return NULL;
    if (json_object_set_new(work->seen, key.digits, json_true()) != 0)
        dc_fail(error, "out of memory");
    bool is_missing = strcmp(input, "-") != 0 && access(input, F_OK) != 0 && errno == ENOENT;
    if (!is_missing && identity.text[0] == '/') {
        if (!json_object_get(work->known, key.digits))
            inherit_folder(work, input, identity.text);
        dc_moves_note(&work->moves, identity.text);
    }
    if (dc_text_in(work->known, key.digits)[0])
        return dc_copy_text(error, dc_text_in(work->known, key.digits));

    struct dc_place place;
    do
        dc_place_below(&place, error, &work->naming, &output_folder, basename(identity.text));
    while (!error->failed && dc_nameless_holds(work->state, place.folder));
    if (!is_missing && json_object_set_new(work->known, key.digits, json_string(place.folder)) != 0)
        dc_fail(error, "out of memory");
    return dc_copy_text(error, place.folder);
}

bool dc_roots_assign(const struct dc_batch_run *run, struct dc_error *error, char **folders)
{
    const struct dc_state *state = &run->state;
    dc_state_lock(state);
    json_t *roots = dc_state_load(state->output, ".", ROOTS_NAME);
    if (!roots && access(dc_state_path(state->output, ".", ROOTS_NAME).text, F_OK) == 0)
        dc_fail(error, "cannot read its " DC_STATE_NAME "/" ROOTS_NAME
                       ", which may be from a later diagconv");
    roots = roots ? roots : json_pack("{s{}}", "folders");
    struct assignment work = {state, .known = json_object_get(roots, "folders"),
                              .seen = json_object()};
    reserve_known(&work.naming, error, work.known);
    dc_moves_open(&work.moves, run, roots);
    for (size_t index = 0; index < run->batch->input_count && !error->failed; index++)
        folders[index] = folder_of(&work, error, run->batch->inputs[index]);
    dc_moves_close(&work.moves);
    dc_state_save(state, error, ".", ROOTS_NAME, roots);
    dc_state_unlock(state);
    json_decref(work.seen);
    dc_naming_free(&work.naming);
    return !error->failed;
}
