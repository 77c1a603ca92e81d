#include "digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

struct dc_hash dc_hash_of(const void *bytes, size_t length)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, length);
    return (struct dc_hash){hash.high64, hash.low64};
}

void dc_hash_add(struct dc_hash *set, const char *text)
{
    struct dc_hash hash = dc_hash_of(text, strlen(text));
    set->high += hash.high;
    set->low += hash.low;
}

struct dc_hash_text dc_hash_text(struct dc_hash hash)
{
    struct dc_hash_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return text;
}

struct dc_hash_text dc_name_digest(const char *name)
{
    return dc_hash_text(dc_hash_of(name, strlen(name)));
}

dc_digest *dc_digest_start(struct dc_error *error)
{
    dc_digest *digest = dc_allocated(error, XXH3_createState());
    if (digest)
        XXH3_128bits_reset(digest);
    return digest;
}

void dc_digest_add(dc_digest *digest, const void *bytes, size_t length)
{
    if (digest)
        XXH3_128bits_update(digest, bytes, length);
}

struct dc_hash dc_digest_so_far(const dc_digest *digest)
{
    XXH128_hash_t hash = digest ? XXH3_128bits_digest(digest) : (XXH128_hash_t){0};
    return (struct dc_hash){hash.high64, hash.low64};
}

struct dc_hash_text dc_digest_end(dc_digest *digest)
{
    const struct dc_hash hash = dc_digest_so_far(digest);
    XXH3_freeState(digest);
    return dc_hash_text(hash);
}
