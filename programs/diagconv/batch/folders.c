#include "folders.h"

#include "cache_entry.h"
#include "file_facts.h"
#include "imprints.h"
#include "index_files.h"
#include "output_folder.h"

#include <errno.h>

/* Users delete folders, so the search goes on past this many free numbers in a row. */
enum { MOST_FREE_NUMBERS = 100 };

/* ---- Nameless inputs ---- */

static bool is_taken(const struct dc_state *state, const char *folder)
{
    return dc_holds_output(dc_path("%s/%s", state->output, folder).text);
}

/* With a candidate, the output must also have been made from the same. */
static bool holds_nameless_output(const struct dc_state *state, const char *folder,
                                  const struct dc_candidate *candidate)
{
    json_t *cached = dc_state_load(state->output, "inputs", dc_key_of_folder(folder).digits);
    bool holds = cached && !dc_text_in(cached, "source")[0] && is_taken(state, folder) &&
                 (!candidate || dc_has_text(cached, "content", candidate->content.digits) ||
                  dc_has_text(cached, "operands", candidate->operands.digits) ||
                  dc_has_text(cached, "stamp", candidate->stamp.digits));
    json_decref(cached);
    return holds;
}

void dc_place_if_nameless(const struct dc_state *state, struct dc_candidate *candidate)
{
    if (!candidate->is_nameless)
        return;
    if (!candidate->name_length)
        candidate->name_length = strlen(candidate->place.folder);
    const struct dc_path name =
        dc_path("%.*s", (int)candidate->name_length, candidate->place.folder);
    struct dc_path chosen = {""};
    bool is_same = false;
    for (unsigned number = 1, free_numbers = 0; free_numbers < MOST_FREE_NUMBERS && !is_same;
         number++) {
        const struct dc_path folder = number == 1 ? name : dc_path("%s-%u", name.text, number);
        free_numbers = is_taken(state, folder.text) ? 0 : free_numbers + 1;
        is_same = !free_numbers && holds_nameless_output(state, folder.text, candidate);
        if (is_same || (free_numbers && !chosen.text[0]))
            chosen = folder;
    }
    stpcpy(candidate->place.folder, chosen.text);
    candidate->key = dc_key_of_folder(chosen.text);
    if (!candidate->member.digits[0])
        candidate->source_key = candidate->key;
}

/* ---- Operands. Each goes by a key, which is a digest of its real path. ---- */

struct assignment {
    const struct dc_state *state;
    struct dc_error *error;
    struct dc_naming naming;
    json_t *known; /* folders, by key */
    json_t *seen;  /* the keys of this call */
    json_t *gone;  /* the logs of the operands that are gone, by name and then by key; or NULL */
    bool has_output_moved; /* or was copied, perhaps with its logs: so each operand may have left */
};

static json_t *member_of(json_t *object, const char *key, json_t *(*create)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, create());
    return json_object_get(object, key);
}

static void note_gone_operands(struct assignment *self, const json_t *log, const char *stamp)
{
    struct dc_path operand = dc_path_in(log, "source");
    for (char *slash; (slash = strrchr(operand.text, '/')); *slash = '\0') {
        const struct dc_hash_text key = dc_name_digest(operand.text);
        if (!json_object_get(self->known, key.digits) ||
            (!self->has_output_moved && dc_file_status(operand.text).exists))
            continue;
        json_t *namesakes = member_of(self->gone, dc_name_digest(slash + 1).digits, json_object);
        json_array_append_new(member_of(namesakes, key.digits, json_array),
                              json_pack("{sO ss sI}", "log", log, "stamp", stamp, "operand_length",
                                        (json_int_t)strlen(operand.text)));
    }
}

static void note_entry(void *assignment, const char *key, json_t *cached)
{
    (void)key;
    const json_t *logs = json_object_get(cached, "logs");
    for (size_t index = 0; json_object_get(cached, "manifest") && index < json_array_size(logs);
         index++)
        note_gone_operands(assignment, json_array_get(logs, index), dc_text_in(cached, "stamp"));
}

/* True if some of the logs lie in this operand as they lay in theirs, and no other file has taken
 * the place of one. A log may have grown. An archive is known again only by its file times,
 * and is not asked for those if the output folder has come along. */
static bool have_moved_to(const struct assignment *self, const json_t *logs, const char *operand)
{
    bool is_found = false;
    for (size_t index = 0; index < json_array_size(logs); index++) {
        const json_t *noted = json_array_get(logs, index);
        const json_t *log = json_object_get(noted, "log");
        const struct dc_path source = dc_path_in(log, "source");
        const struct dc_path path =
            dc_path("%s%s", operand, source.text + dc_count_in(noted, "operand_length"));
        const struct dc_file_status file = dc_file_status(path.text);
        const bool is_untouched =
            dc_has_text(noted, "stamp", dc_stamp_at(file, source.text).digits);
        if (!is_untouched && self->has_output_moved && dc_text_in(log, "member")[0])
            continue;
        if (file.exists && !is_untouched &&
            !dc_has_text(log, "content",
                         dc_imprint_of_start(self->error, path.text, dc_count_in(log, "bytes"))
                             .digest.digits))
            return false;
        is_found |= file.exists;
    }
    return is_found;
}

static void inherit_folder(struct assignment *self, const char *operand)
{
    if (!self->gone && (self->gone = json_object()))
        dc_cache_visit(self->state, self->error, note_entry, self);
    json_t *namesakes = json_object_get(self->gone, dc_name_digest(basename(operand)).digits);
    for (void *at = json_object_iter(namesakes); at; at = json_object_iter_next(namesakes, at)) {
        const char *earlier = json_object_iter_key(at);
        const json_t *logs = json_object_iter_value(at);
        json_t *folder = json_object_get(self->known, earlier);
        if (folder && !json_object_get(self->seen, earlier) && have_moved_to(self, logs, operand) &&
            json_object_set(self->known, dc_name_digest(operand).digits, folder) == 0) {
            json_object_del(self->known, earlier);
            return;
        }
    }
}

static char *folder_of(struct assignment *self, const char *input)
{
    static const struct dc_place output_folder;
    struct dc_error *error = self->error;
    const struct dc_path identity = dc_identity_of_operand(input);
    const struct dc_hash_text key = dc_name_digest(identity.text);
    if (json_object_get(self->seen, key.digits))
        return NULL;
    json_object_set_new(self->seen, key.digits, json_true());
    if (!json_object_get(self->known, key.digits))
        inherit_folder(self, identity.text);
    if (dc_text_in(self->known, key.digits)[0])
        return dc_copy_text(error, dc_text_in(self->known, key.digits));

    struct dc_place place;
    do
        dc_place_below(&place, error, &self->naming, &output_folder, basename(identity.text));
    while (!error->failed && holds_nameless_output(self->state, place.folder, NULL));
    bool is_missing = strcmp(input, "-") != 0 && !dc_file_status(input).exists && errno == ENOENT;
    if (!is_missing)
        json_object_set_new(self->known, key.digits, json_string(place.folder));
    return dc_copy_text(error, place.folder);
}

void dc_assign_folders(const struct dc_batch_run *run, struct dc_error *error, char **folders)
{
    const struct dc_state *state = &run->state;
    const struct dc_folder_lock lock = dc_state_lock(state);
    json_t *roots = dc_state_load(state->output, ".", DC_ROOTS_NAME);
    if (!roots && dc_exists(dc_state_path(state->output, ".", DC_ROOTS_NAME).text))
        dc_fail(error, "cannot read its " DC_STATE_NAME "/" DC_ROOTS_NAME
                       ", which may be from a later diagconv");
    const struct dc_path around = dc_resolved_path(dc_path("%s/..", state->output).text);
    struct assignment self = {state, error, .known = json_incref(json_object_get(roots, "folders")),
                              .seen = json_object()};
    self.has_output_moved = dc_text_in(roots, "around_output")[0] &&
                            strcmp(dc_path_in(roots, "around_output").text, around.text) != 0;
    self.known = self.known ? self.known : json_object();
    for (const struct dc_index_file *file = dc_index_files; file->name; file++)
        dc_naming_reserve(&self.naming, error, file->name);
    for (void *at = json_object_iter(self.known); at; at = json_object_iter_next(self.known, at))
        dc_naming_reserve(&self.naming, error, dc_text_in(self.known, json_object_iter_key(at)));
    for (size_t index = 0; index < run->batch->input_count && !error->failed; index++)
        folders[index] = folder_of(&self, run->batch->inputs[index]);
    dc_state_save(
        state, error, ".", DC_ROOTS_NAME,
        json_pack("{so so}", "folders", self.known, "around_output", dc_json_path(around.text)),
        DC_ANY_READER);
    dc_unlock_folder(lock);
    json_decref(roots);
    json_decref(self.seen);
    json_decref(self.gone);
    dc_naming_free(&self.naming);
}
