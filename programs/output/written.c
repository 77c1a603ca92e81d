#include "written.h"

#include "file.h"
#include "file_facts.h"
#include "folder.h"
#include "manifest.h"
#include "messages.h"
#include "output_digests.h"
#include "path.h"

#include <errno.h>
#include <string.h>

void dc_written_open(struct dc_written *written)
{
    errno = 0;
    json_t *record = json_load_file(written->record_path, 0, NULL);
    if (!record && errno == ENOMEM)
        dc_fail(written->error, "out of memory");
    struct dc_written_files *earlier = &written->earlier;
    written->has_record = json_unpack(record, "{so so}", "names", &earlier->names, "contents",
                                      &earlier->contents) == 0;
    *earlier = written->has_record ? (struct dc_written_files){json_incref(earlier->names),
                                                               json_incref(earlier->contents)}
                                   : (struct dc_written_files){json_object(), json_object()};
    written->next = (struct dc_written_files){json_object(), json_object()};
    json_decref(record);
}

static void put(const struct dc_written *written, json_t *map, const char *key, const char *origin)
{
    if (json_object_set_new(map, key, json_string(origin)) != 0)
        dc_fail(written->error, "out of memory");
}

static const char *origin_in(const json_t *map, const char *key)
{
    return json_string_value(json_object_get(map, key));
}

/* A visit to each file of one output, which is a file or a folder of tiles. */
struct visit {
    struct dc_written *written;
    void (*take)(struct visit *, const char *path, const char *content);
    int64_t manifest_ns;
    struct dc_file_standing standing;
};

static struct dc_hash_text content_of(const struct dc_written *written, const char *name,
                                      const char *path, struct dc_file_facts facts)
{
    const struct dc_hash_text *noted =
        dc_noted_digest(&written->noted_digests, path, facts.changed_ns);
    if (noted)
        return *noted;
    const int file = facts.kind == DC_IS_FILE ? dc_open_to_read(path) : -1;
    if (file < 0)
        return (struct dc_hash_text){""};
    dc_digest *digest = dc_output_digest_start(written->error, name);
    char bytes[1 << 16];
    for (ptrdiff_t length; (length = dc_read(file, bytes, sizeof bytes)) > 0;)
        dc_digest_add(digest, bytes, (size_t)length);
    dc_close(file);
    return dc_digest_end(digest);
}

static void visit_files(struct visit *visit, const char *name, const char *path)
{
    struct dc_listing tiles;
    const struct dc_file_facts facts = dc_file_facts(path);
    if (facts.kind != DC_IS_FOLDER || !dc_list_whole_folder(&tiles, path)) {
        visit->take(visit, path, content_of(visit->written, name, path, facts).digits);
        return;
    }
    for (size_t index = 0; index < tiles.count; index++) {
        const char *tile = tiles.names[index];
        struct dc_path tile_path = dc_path("%s/%s", path, tile);
        visit->take(
            visit, tile_path.text,
            content_of(visit->written, tile, tile_path.text, dc_file_facts(tile_path.text)).digits);
    }
    dc_listing_free(&tiles);
}

static void adopt_file(struct visit *visit, const char *path, const char *content)
{
    if (content[0] && dc_file_facts(path).changed_ns <= visit->manifest_ns)
        put(visit->written, visit->written->earlier.contents, content, "");
}

void dc_written_adopt(struct dc_written *written, const char *name, const char *manifest_path)
{
    struct visit visit = {written, adopt_file, dc_file_facts(manifest_path).changed_ns};
    if (!origin_in(written->earlier.names, name))
        put(written, written->earlier.names, name, "");
    if (!written->has_record)
        visit_files(&visit, name, dc_path("%s/%s", written->folder, name).text);
}

static void add_file(struct visit *visit, const char *path, const char *content)
{
    struct dc_written *written = visit->written;
    if (!content[0])
        dc_fail(written->error, "cannot read back %s: %s", basename(path), strerror(errno));
    put(written, written->next.contents, content, written->origin);
}

void dc_written_add(struct dc_written *written, const char *name, const char *path)
{
    put(written, written->next.names, name, written->origin);
    visit_files(&(struct visit){written, add_file}, name, path);
}

static void examine_file(struct visit *visit, const char *path, const char *content)
{
    (void)path;
    struct dc_written *written = visit->written;
    if (origin_in(written->next.contents, content))
        return;
    const char *origin = origin_in(written->earlier.contents, content);
    if (origin) {
        put(written, written->next.contents, content, origin);
        visit->standing.is_current &= strcmp(origin, written->origin) == 0;
    }
    visit->standing.is_edited |= !origin;
}

struct dc_file_standing dc_written_examine(struct dc_written *written, const char *name)
{
    const struct dc_path path = dc_path("%s/%s", written->folder, name);
    const char *origin = origin_in(written->earlier.names, name);
    if (!origin || !dc_exists(path.text))
        return (struct dc_file_standing){0};
    if (!origin_in(written->next.names, name))
        put(written, written->next.names, name, origin);
    bool is_current = origin[0] && strcmp(origin, written->origin) == 0;
    struct visit visit = {written, examine_file, .standing = {true, .is_current = is_current}};
    visit_files(&visit, name, path.text);
    return visit.standing;
}

static void remove_if_unchanged(struct visit *visit, const char *path, const char *content)
{
    if (origin_in(visit->written->next.contents, content))
        remove(path);
}

void dc_written_remove_tiles(struct dc_written *written, const char *name)
{
    const struct dc_path path = dc_path("%s/%s", written->folder, name);
    if (dc_file_facts(path.text).kind == DC_IS_FOLDER)
        visit_files(&(struct visit){written, remove_if_unchanged}, name, path.text);
}

void dc_written_set_aside(struct dc_written *written, const char *name)
{
    const char *suffix = strrchr(name, '.') ? strrchr(name, '.') : "";
    const struct dc_path path = dc_path("%s/%s", written->folder, name);
    const int stem = (int)(strlen(path.text) - strlen(suffix));
    struct dc_path aside = dc_path("%.*s.edited%s", stem, path.text, suffix);
    for (unsigned number = 2; dc_exists(aside.text); number++)
        aside = dc_path("%.*s.edited-%u%s", stem, path.text, number, suffix);
    if (written->error->failed)
        return;
    if (rename(path.text, aside.text) == 0)
        dc_tell(path.text, dc_path("it was changed after diagconv wrote it, so it is kept as %s",
                                   basename(aside.text))
                               .text);
    else
        dc_fail(written->error, "cannot rename %s: %s", path.text, strerror(errno));
}

void dc_written_save(struct dc_written *written, const char *scratch_path)
{
    json_t *record =
        json_pack("{sO sO}", "names", written->next.names, "contents", written->next.contents);
    if (!written->error->failed &&
        (!dc_json_save(record, scratch_path) || rename(scratch_path, written->record_path) != 0))
        dc_fail(written->error, "cannot write %s: %s", written->record_path, strerror(errno));
    json_decref(record);
}

void dc_written_close(struct dc_written *written)
{
    json_decref(written->earlier.names);
    json_decref(written->earlier.contents);
    json_decref(written->next.names);
    json_decref(written->next.contents);
    dc_map_clear(&written->noted_digests);
}
