#include "map.h"

#include "hash.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)dc_hash(key, length))
#define HASH_KEYCMP(a, b, length) (!dc_are_bytes_equal(a, b, length))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Each entry of a chain is a miss of the cache, so chains are kept shorter than the usual 10. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 5U
#undef HASH_INITIAL_NUM_BUCKETS
#define HASH_INITIAL_NUM_BUCKETS 128U
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS_LOG2 7U

struct dc_map_entry {
    UT_hash_handle hh;
    uint64_t value[]; /* then the key */
};

void *dc_map_find(const struct dc_map *map, const void *key, size_t key_length)
{
    struct dc_map_entry *entry = NULL;
    HASH_FIND(hh, map->entries, key, key_length, entry);
    return entry ? entry->value : NULL;
}

void *dc_map_add(struct dc_map *map, const void *key, size_t key_length, size_t value_size)
{
    size_t size = sizeof(struct dc_map_entry) + value_size + key_length;
    struct dc_map_entry *entry = calloc(1, size);
    if (!entry)
        return NULL;
    char *own_key = memcpy((char *)entry->value + value_size, key, key_length);
    HASH_ADD_KEYPTR(hh, map->entries, own_key, key_length, entry);
    if (!entry->hh.tbl) {
        free(entry);
        return NULL;
    }
    map->bytes += size;
    return entry->value;
}

void *dc_map_get(struct dc_map *map, const void *key, size_t key_length, size_t value_size)
{
    void *value = dc_map_find(map, key, key_length);
    return value ? value : dc_map_add(map, key, key_length, value_size);
}

char *dc_map_keep_text(struct dc_map *map, const char *text)
{
    return dc_map_get(map, text, strlen(text) + 1, 0);
}

void *dc_map_next(const struct dc_map *map, const void *value)
{
    struct dc_map_entry *next = map->entries;
    if (value) {
        const void *entry = (const char *)value - offsetof(struct dc_map_entry, value);
        next = ((const struct dc_map_entry *)entry)->hh.next;
    }
    return next ? next->value : NULL;
}

size_t dc_map_count(const struct dc_map *map)
{
    return HASH_COUNT(map->entries);
}

void dc_map_clear(struct dc_map *map)
{
    struct dc_map_entry *entry = map->entries;
    HASH_CLEAR(hh, map->entries);
    while (entry) {
        struct dc_map_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    map->bytes = 0;
}

const char *dc_keep_text(struct dc_error *error, struct dc_map *map, const char *text)
{
    const char *kept = dc_allocated(error, dc_map_keep_text(map, text));
    return kept ? kept : "";
}

void *dc_append_to(struct dc_error *error, struct dc_map *map, size_t value_size)
{
    const size_t number = dc_map_count(map);
    return dc_allocated(error, dc_map_add(map, &number, sizeof number, value_size));
}
