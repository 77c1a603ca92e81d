/* A hash map from byte strings to zeroed values that stay where they are. */
#ifndef DC_MAP_H
#define DC_MAP_H

#include "error.h"

#include <stddef.h>

struct dc_map {
    struct dc_map_entry *entries;
    size_t bytes; /* that its entries take */
};

void *dc_map_find(const struct dc_map *map, const void *key, size_t key_length);
/* The key must be new. Returns its value, or NULL if memory runs out. The map's own copy of the key
 * lies right behind the value. */
void *dc_map_add(struct dc_map *map, const void *key, size_t key_length, size_t value_size);
/* The value of this key, which is added if it is new. Returns NULL if memory runs out. */
void *dc_map_get(struct dc_map *map, const void *key, size_t key_length, size_t value_size);
/* For a map that is a pool of texts. Returns its copy of this one, or NULL if memory runs out. */
char *dc_map_keep_text(struct dc_map *map, const char *text);
/* The same, but a lack of memory goes to `error`, and gives "". */
const char *dc_keep_text(struct dc_error *error, struct dc_map *map, const char *text);
/* For a map that is a list. Returns a new last value, or NULL on failure. */
void *dc_append_to(struct dc_error *error, struct dc_map *map, size_t value_size);
/* The values in the order of adding; pass NULL for the first. */
void *dc_map_next(const struct dc_map *map, const void *value);
size_t dc_map_count(const struct dc_map *map);
void dc_map_clear(struct dc_map *map);

#endif
