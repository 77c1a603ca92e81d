#include "tile_store.h"

#include "file.h"
#include "folder.h"
#include "hash.h"
#include "json.h"
#include "path.h"

#include <errno.h>
#include <inttypes.h>

/* Of a page's 10 MB, the rest is for its script and for the changes of a comparison. */
enum { MOST_DATA_BYTES = 9500000, JSON_BYTES_OF_A_TILE = 20 };
/* A multiple of 3, so that the chunks of a tile join up in base64. */
enum { CHUNK_BYTES = 3 << 13 };

/* The words of a chunk's key in the spool. */
enum { NUMBER, OFFSET, GROUP };

void dc_tile_store_open(struct dc_tile_store *store, struct dc_error *error,
                        const struct dc_report_settings *settings)
{
    *store = (struct dc_tile_store){error, settings, settings->spool};
}

static void drop_largest_group(struct dc_tile_store *store)
{
    struct dc_tile_group *largest = NULL;
    for (struct dc_tile_group *group = store->groups; group; group = group->next) {
        if (!group->is_dropped && (!largest || group->page_bytes > largest->page_bytes))
            largest = group;
    }
    if (largest) {
        largest->is_dropped = true;
        store->kept_bytes -= largest->page_bytes;
    }
}

uint32_t dc_tile_store_add(struct dc_tile_store *store, struct dc_tile_group *group,
                           struct dc_tile *tile)
{
    uint32_t number = store->tile_count++;
    size_t length = dc_tile_pack(tile, &store->packed, &store->packed_capacity);
    const uint8_t *packed = store->packed;
    if (!length || group->is_dropped)
        return number;
    if (!group->page_bytes) {
        group->next = store->groups;
        store->groups = group;
    }
    size_t page_bytes = length / 3 * 4 + JSON_BYTES_OF_A_TILE;
    group->page_bytes += page_bytes;
    store->kept_bytes += page_bytes;
    store->digest = XXH3_64bits_withSeed(packed, length, store->digest);
    for (size_t offset = 0; offset < length; offset += CHUNK_BYTES)
        dc_spool_append(store->spool, &(struct dc_key){{number, offset, (uintptr_t)group}},
                        packed + offset,
                        length - offset < CHUNK_BYTES ? length - offset : CHUNK_BYTES);
    if (!store->settings->tile_folder && store->kept_bytes > MOST_DATA_BYTES)
        drop_largest_group(store);
    return number;
}

/* The smallest groups go first, which are the overviews and the short tables. Returns whether all
 * have found room. */
static bool fill_page(struct dc_tile_store *store, uint64_t used)
{
    for (bool is_whole = true;;) {
        struct dc_tile_group *smallest = NULL;
        for (struct dc_tile_group *group = store->groups; group; group = group->next) {
            is_whole &= !group->is_dropped;
            if (!group->is_in_page && !group->is_dropped &&
                (!smallest || group->page_bytes < smallest->page_bytes))
                smallest = group;
        }
        if (!smallest)
            return is_whole;
        used += smallest->page_bytes;
        if (used > MOST_DATA_BYTES / store->settings->runs)
            return false;
        smallest->is_in_page = true;
    }
}

/* Two digits at a time, which is twice as quick as one. */
static void fill_digit_pairs(struct dc_tile_store *store)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t bits = 0; bits < DC_COUNT(store->digit_pairs); bits++) {
        store->digit_pairs[bits][0] = digits[bits >> 6];
        store->digit_pairs[bits][1] = digits[bits & 63];
    }
}

static char *put_three(char *out, const struct dc_tile_store *store, const uint8_t *three)
{
    uint32_t bits = (uint32_t)three[0] << 16 | (uint32_t)three[1] << 8 | three[2];
    return mempcpy(mempcpy(out, store->digit_pairs[bits >> 12], 2), store->digit_pairs[bits & 4095],
                   2);
}

static void write_base64(const struct dc_tile_store *store, struct dc_writer *writer,
                         const uint8_t *bytes, size_t length)
{
    char *out = dc_writer_room(writer, (size_t)CHUNK_BYTES / 3 * 4);
    uint8_t rest[3] = {0};
    size_t whole = length / 3 * 3;
    for (size_t at = 0; at < whole; at += 3)
        out = put_three(out, store, bytes + at);
    if (whole < length) /* browsers need no padding */
        out = put_three(out, store, memcpy(rest, bytes + whole, length - whole)) -
              (whole + 3 - length);
    writer->end = out;
}

/* Writes the tile that `chunk` begins, unless `writer` is NULL. Returns whether another follows,
 * whose first chunk is then in `chunk`. */
static bool write_tile(struct dc_tile_store *store, struct dc_writer *writer, struct dc_item *chunk)
{
    bool has_next = false;
    do {
        if (writer)
            write_base64(store, writer, chunk->data, chunk->length);
        has_next = dc_spool_next(store->spool, chunk);
    } while (has_next && chunk->key.word[OFFSET]);
    return has_next;
}

static bool write_into_folder(struct dc_tile_store *store, struct dc_item *chunk)
{
    const struct dc_report_settings *settings = store->settings;
    struct dc_path name =
        dc_path("%016" PRIx64 "-%" PRIu64, store->digest, chunk->key.word[NUMBER]);
    struct dc_writer *file =
        dc_writer_create(store->error, settings->folder,
                         dc_path("%s/%s" DC_TILE_SUFFIX, settings->tile_folder, name.text).text);
    if (!file)
        return false;
    dc_write_format(file, "diagconvTile(\"%s\",\"", name.text);
    bool has_next = write_tile(store, file, chunk);
    dc_write_text(file, "\");\n");
    dc_writer_close(file);
    return has_next;
}

static void make_folder(struct dc_tile_store *store, struct dc_writer *page)
{
    const char *name = store->settings->tile_folder;
    if (!dc_make_folders(dc_path("%s/%s", store->settings->folder, name).text))
        dc_fail(store->error, "cannot create %s: %s", name, strerror(errno));
    dc_write_json_text(page, ",\"tileFolder\":", dc_text(name));
    dc_write_format(page, ",\"tilePrefix\":\"%016" PRIx64 "-\"", store->digest);
}

static bool is_in_page(const struct dc_item *chunk)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the key of a spool holds only numbers. */
    return ((const struct dc_tile_group *)(uintptr_t)chunk->key.word[GROUP])->is_in_page;
}

void dc_tile_store_write(struct dc_tile_store *store, struct dc_writer *page, uint64_t run_offset)
{
    /* The digest names the files, so that a page never shows the tiles of another run. */
    store->digest ^= run_offset;
    bool is_whole = fill_page(store, dc_page_offset(page) - run_offset);
    bool has_folder = !is_whole && store->settings->tile_folder;
    if (has_folder)
        make_folder(store, page);
    dc_write_format(page, ",\"isWhole\":%s,\"tiles\":{", is_whole ? "true" : "false");
    fill_digit_pairs(store);
    dc_spool_replay(store->spool);
    struct dc_item chunk;
    const char *comma = "";
    for (bool has_next = dc_spool_next(store->spool, &chunk); has_next;) {
        if (!is_in_page(&chunk)) {
            has_next =
                has_folder ? write_into_folder(store, &chunk) : write_tile(store, NULL, &chunk);
            continue;
        }
        dc_write_format(page, "%s\n\"%" PRIu64 "\":\"", comma, chunk.key.word[NUMBER]);
        has_next = write_tile(store, page, &chunk);
        dc_write_char(page, '"');
        comma = ",";
    }
    dc_write_char(page, '}');
}

void dc_tile_store_close(struct dc_tile_store *store)
{
    dc_spool_close(store->spool);
    free(store->packed);
}

uint64_t dc_page_offset(struct dc_writer *page)
{
    return dc_writer_offset(page);
}
