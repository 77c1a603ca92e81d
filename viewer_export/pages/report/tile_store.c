#include "tile_store.h"

#include "folder.h"
#include "hash.h"
#include "json.h"
#include "path.h"

#include <errno.h>
#include <inttypes.h>

/* Of a page's 10 MB, the rest is for its script and for the changes of a comparison. */
enum { MOST_DATA_BYTES = 9500000, JSON_BYTES_OF_A_TILE = 16, CHECKSUM_DIGITS = 8 };

struct dc_held_tile {
    struct dc_held_tile *next;
    uint32_t number;
    size_t length;
    char json[];
};

void dc_tile_store_open(struct dc_tile_store *store, const struct dc_writer *page,
                        const struct dc_report_settings *settings)
{
    *store = (struct dc_tile_store){page->error, settings, dc_writer_offset(page)};
}

static void write_file(struct dc_tile_store *store, uint32_t number, const char *json,
                       size_t length)
{
    const struct dc_report_settings *settings = store->settings;
    if (!settings->tile_folder || store->error->failed)
        return;
    /* The two runs of a comparison share a folder, and may have the same tiles. */
    store->checksums[number] = (uint32_t)(dc_hash(json, length) + store->run_offset);
    const struct dc_path name = dc_path("%08" PRIx32 "-%" PRIu32, store->checksums[number], number);
    struct dc_writer *file =
        dc_writer_create(store->error, settings->folder,
                         dc_path("%s/%s" DC_TILE_SUFFIX, settings->tile_folder, name.text).text);
    if (!file)
        return;
    dc_write_format(file, "diagconvTile(\"%s\",", name.text);
    dc_write(file, json, length);
    dc_write_text(file, ");\n");
    dc_writer_close(file);
}

static void free_held(struct dc_tile_group *group)
{
    while (group->held) {
        struct dc_held_tile *tile = group->held;
        group->held = tile->next;
        free(tile);
    }
    group->held_bytes = 0;
}

static void move_out(struct dc_tile_store *store, struct dc_tile_group *group)
{
    const char *name = store->settings->tile_folder;
    if (name && !store->has_moved_out &&
        !dc_make_folders(dc_path("%s/%s", store->settings->folder, name).text))
        dc_fail(store->error, "cannot create %s: %s", name, strerror(errno));
    store->has_moved_out = group->is_moved_out = true;
    group->is_dropped = !name;
    for (const struct dc_held_tile *tile = group->held; tile; tile = tile->next)
        write_file(store, tile->number, tile->json, tile->length);
    store->held_bytes -= group->held_bytes;
    free_held(group);
}

static void make_room(struct dc_tile_store *store, uint64_t other_bytes)
{
    while (store->groups && store->held_bytes &&
           store->held_bytes + other_bytes > MOST_DATA_BYTES / store->settings->runs) {
        struct dc_tile_group *largest = store->groups;
        for (struct dc_tile_group *group = store->groups; group; group = group->next)
            largest = group->held_bytes > largest->held_bytes ? group : largest;
        move_out(store, largest);
    }
}

static void hold(struct dc_tile_store *store, struct dc_tile_group *group, uint32_t number)
{
    const size_t length = store->packed.length;
    struct dc_held_tile *tile = dc_allocated(store->error, malloc(sizeof *tile + length));
    if (!tile)
        return;
    *tile = (struct dc_held_tile){group->held, number, length};
    memcpy(tile->json, store->packed.text, length);
    if (!group->held) {
        group->next = store->groups;
        store->groups = group;
    }
    group->held = tile;
    group->held_bytes += length + JSON_BYTES_OF_A_TILE;
    store->held_bytes += length + JSON_BYTES_OF_A_TILE;
    make_room(store, 0);
}

uint32_t dc_tile_store_add(struct dc_tile_store *store, struct dc_tile_group *group,
                           struct dc_tile *tile)
{
    uint32_t *checksums = dc_grow(store->error, store->checksums, &store->checksum_capacity,
                                  store->tile_count + 1, sizeof *checksums);
    store->checksums = checksums ? checksums : store->checksums;
    dc_tile_pack(tile, &store->packed);
    if (!checksums || store->error->failed)
        return 0;
    const uint32_t number = (uint32_t)store->tile_count++;
    checksums[number] = 0;
    if (group->is_moved_out)
        write_file(store, number, store->packed.text, store->packed.length);
    else
        hold(store, group, number);
    return number;
}

void dc_tile_store_write(struct dc_tile_store *store, struct dc_writer *page, uint64_t used)
{
    make_room(store, used + CHECKSUM_DIGITS * store->tile_count);
    if (store->has_moved_out && store->settings->tile_folder) {
        dc_write_json_text(page, ",\"tileFolder\":", dc_text(store->settings->tile_folder));
        dc_write_text(page, ",\"tileChecksums\":\"");
        for (size_t number = 0; number < store->tile_count; number++)
            dc_write_format(page, "%08" PRIx32, store->checksums[number]);
        dc_write_char(page, '"');
    }
    dc_write_format(page, ",\"isWhole\":%s,\"tiles\":{", store->has_moved_out ? "false" : "true");
    const char *comma = "";
    for (const struct dc_tile_group *group = store->groups; group; group = group->next) {
        for (const struct dc_held_tile *tile = group->held; tile; tile = tile->next, comma = ",") {
            dc_write_format(page, "%s\n\"%" PRIu32 "\":", comma, tile->number);
            dc_write(page, tile->json, tile->length);
        }
    }
    dc_write_char(page, '}');
}

void dc_tile_store_close(struct dc_tile_store *store)
{
    for (struct dc_tile_group *group = store->groups; group; group = group->next)
        free_held(group);
    free(store->checksums);
    free(store->packed.text);
}
