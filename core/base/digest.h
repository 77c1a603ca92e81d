/* Fingerprints of names, options and contents, by XXH3. */
#ifndef DC_DIGEST_H
#define DC_DIGEST_H

#include "error.h"

#include <stdint.h>
#include <string.h>

typedef struct dc_digest dc_digest;

struct dc_hash {
    uint64_t high, low;
};

struct dc_hash_text {
    char digits[33];
};

enum { DC_ANCHOR_BYTES = 16, DC_HEAD_BYTES = 256 };

/* A digest of DC_ANCHOR_BYTES that is cheap enough to take at every offset of a file. */
static inline uint64_t dc_anchor_at(const uint8_t *bytes)
{
    uint64_t words[2];
    memcpy(words, bytes, sizeof words);
    return (words[0] + (words[1] << 29 | words[1] >> 35)) * 0x9E3779B97F4A7C15;
}

/* What it takes to know some bytes again, also where they stand within others. */
struct dc_imprint {
    struct dc_hash_text digest;
    uint64_t bytes;
    uint64_t first_anchor, last_anchor;
    uint64_t head; /* a digest of the first DC_HEAD_BYTES */
};

struct dc_hash dc_hash_of(const void *bytes, size_t length);
/* Adds a text to the hash of a set, which starts zeroed and does not depend on the order. */
void dc_hash_add(struct dc_hash *set, const char *text);
struct dc_hash_text dc_hash_text(struct dc_hash hash);
struct dc_hash_text dc_name_digest(const char *name);

/* Returns NULL on failure, which the others take. */
dc_digest *dc_digest_start(struct dc_error *error);
void dc_digest_add(dc_digest *digest, const void *bytes, size_t length);
/* Of what was added so far, but for a long run of zeros at its end: a logger that allocates its
 * file in advance goes on to fill those. More may be added after this. */
struct dc_imprint dc_digest_imprint(dc_digest *digest);
/* Frees it. */
struct dc_hash_text dc_digest_end(dc_digest *digest);

#endif
