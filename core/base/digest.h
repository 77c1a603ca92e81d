/* Fingerprints of names, options and contents, by XXH3. */
#ifndef DC_DIGEST_H
#define DC_DIGEST_H

#include "error.h"

#include <stdint.h>

typedef struct XXH3_state_s dc_digest;

struct dc_hash {
    uint64_t high, low;
};

struct dc_hash_text {
    char digits[33];
};

struct dc_hash dc_hash_of(const void *bytes, size_t length);
/* Adds a text to the hash of a set, which starts zeroed and does not depend on the order. */
void dc_hash_add(struct dc_hash *set, const char *text);
struct dc_hash_text dc_hash_text(struct dc_hash hash);
struct dc_hash_text dc_name_digest(const char *name);

/* Returns NULL on failure, which the other two take. */
dc_digest *dc_digest_start(struct dc_error *error);
void dc_digest_add(dc_digest *digest, const void *bytes, size_t length);
/* The digest of what was added so far. More may be added after this. */
struct dc_hash dc_digest_so_far(const dc_digest *digest);
/* Frees it. */
struct dc_hash_text dc_digest_end(dc_digest *digest);

#endif
