#include "nameless.h"

#include "cache_entry.h"
#include "output_folder.h"

#include <string.h>

/* Users delete folders, so the search goes on past this many free numbers in a row. */
enum { MOST_FREE_NUMBERS = 100 };

static struct dc_hash_text key_of(const char *folder)
{
    return dc_hash_text(dc_folder_hash(&(struct dc_error){0}, folder));
}

static bool is_taken(const struct dc_state *state, const char *folder)
{
    return dc_holds_output(dc_path("%s/%s", state->output, folder).text);
}

bool dc_nameless_holds(const struct dc_state *state, const char *folder)
{
    json_t *cached = dc_state_load(state->output, "inputs", key_of(folder).digits);
    bool is_nameless = json_object_get(cached, "manifest") && !dc_cache_entry_is_of_0_1(cached) &&
                       !dc_text_in(cached, "source")[0];
    json_decref(cached);
    return is_nameless;
}

/* The claim outlasts the cache entry, which goes when a file is missing or the input fails. The
 * cache entry serves for release 0.2, which made no claims. */
static bool holds_the_same(const struct dc_state *state, const char *folder,
                           const struct dc_candidate *candidate)
{
    json_t *claim = dc_state_load(state->output, "claims", key_of(folder).digits);
    json_t *cached = dc_state_load(state->output, "inputs", key_of(folder).digits);
    const json_t *holder = claim ? claim : cached;
    bool is_of_a_file = dc_text_in(cached, "source")[0] && dc_text_in(cached, "stamp")[0];
    bool is_same = !is_of_a_file && (dc_has_text(holder, "content", candidate->content.digits) ||
                                     dc_has_text(holder, "operands", candidate->operands.digits) ||
                                     dc_has_text(holder, "stamp", candidate->stamp.digits));
    json_decref(claim);
    json_decref(cached);
    return is_same;
}

static void choose_folder(const struct dc_state *state, struct dc_candidate *candidate)
{
    const struct dc_path name =
        dc_path("%.*s", (int)candidate->name_length, candidate->place.folder);
    struct dc_path chosen = {""};
    for (unsigned number = 1, free_numbers = 0; free_numbers < MOST_FREE_NUMBERS; number++) {
        const struct dc_path folder = number == 1 ? name : dc_path("%s-%u", name.text, number);
        free_numbers = is_taken(state, folder.text) ? 0 : free_numbers + 1;
        bool is_same = !free_numbers && holds_the_same(state, folder.text, candidate);
        if (is_same || (free_numbers && !chosen.text[0]))
            chosen = folder;
        if (is_same)
            break;
    }
    bool is_own_source = strcmp(candidate->source_key.digits, candidate->key.digits) == 0;
    stpcpy(candidate->place.folder, chosen.text);
    candidate->key = key_of(chosen.text);
    if (is_own_source)
        candidate->source_key = candidate->key;
}

void dc_nameless_place(const struct dc_batch_run *run, struct dc_candidate *candidate)
{
    if (!candidate->is_nameless)
        return;
    candidate->name_length = strlen(candidate->place.folder);
    choose_folder(&run->state, candidate);
}

struct dc_folder_lock dc_nameless_claim(const struct dc_batch_run *run, struct dc_error *error,
                                        struct dc_candidate *candidate)
{
    const struct dc_state *state = &run->state;
    if (!candidate->is_nameless)
        return (struct dc_folder_lock){0};
    struct dc_folder_lock lock = dc_lock_folder(dc_state_path(state->output, "claims", "").text);
    choose_folder(state, candidate);
    dc_state_save(state, error, "claims", candidate->key.digits,
                  json_pack("{ss ss}", "content", candidate->content.digits, "operands",
                            candidate->operands.digits));
    return lock;
}
