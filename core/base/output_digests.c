#include "output_digests.h"

#include "file_facts.h"
#include "path.h"

#include <stdio.h>
#include <string.h>

struct note {
    struct dc_hash file;
    struct dc_hash_text digest;
};

dc_digest *dc_output_digest_start(struct dc_error *error, const char *name)
{
    dc_digest *digest = dc_digest_start(error);
    dc_digest_add(digest, basename(name), strlen(basename(name)) + 1);
    return digest;
}

static struct dc_path beside(const char *folder, const char *name)
{
    return dc_path("%.*s" DC_DIGEST_NOTES "%s", (int)(basename(folder) - folder), folder, name);
}

static struct dc_path notes_of(const char *folder)
{
    return beside(folder, dc_path("/%s", basename(folder)).text);
}

static struct dc_hash identity_of(const char *path, int64_t changed_ns)
{
    struct dc_hash identity = dc_hash_of(path, strlen(path));
    identity.low += (uint64_t)changed_ns;
    return identity;
}

bool dc_are_digests_wanted(const char *folder)
{
    return dc_exists(beside(folder, "").text);
}

void dc_note_digest(const char *folder, const char *name, struct dc_hash_text digest)
{
    struct note note;
    memset(&note, 0, sizeof note);
    const struct dc_path path = dc_path("%s/%s", folder, name);
    note.file = identity_of(path.text, dc_file_facts(path.text).changed_ns);
    note.digest = digest;
    FILE *file = fopen(notes_of(folder).text, "abe");
    if (file) {
        fwrite(&note, sizeof note, 1, file);
        fclose(file);
    }
}

void dc_take_digest_notes(struct dc_map *notes, const char *folder)
{
    FILE *file = fopen(notes_of(folder).text, "rbe");
    if (!file)
        return;
    for (struct note note; fread(&note, sizeof note, 1, file) == 1;) {
        struct dc_hash_text *digest = dc_map_find(notes, &note.file, sizeof note.file);
        if (digest || (digest = dc_map_add(notes, &note.file, sizeof note.file, sizeof *digest)))
            memcpy(digest->digits, note.digest.digits, sizeof digest->digits - 1);
    }
    fclose(file);
    remove(notes_of(folder).text);
}

const struct dc_hash_text *dc_noted_digest(const struct dc_map *notes, const char *path,
                                           int64_t changed_ns)
{
    const struct dc_hash identity = identity_of(path, changed_ns);
    return dc_map_find(notes, &identity, sizeof identity);
}
