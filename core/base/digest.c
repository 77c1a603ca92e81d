#include "digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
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

enum { LEAST_PADDING = 512 };

struct dc_digest {
    XXH3_state_t *state;
    uint64_t bytes;
    uint64_t zeros; /* that came last, and are held back, as they may be padding */
    uint8_t head[DC_HEAD_BYTES], tail[DC_ANCHOR_BYTES];
};

dc_digest *dc_digest_start(struct dc_error *error)
{
    dc_digest *digest = dc_allocate(error, sizeof *digest);
    if (digest && (digest->state = dc_allocated(error, XXH3_createState()))) {
        XXH3_128bits_reset(digest->state);
        return digest;
    }
    free(digest);
    return NULL;
}

static void take(dc_digest *digest, const void *bytes, size_t length)
{
    XXH3_128bits_update(digest->state, bytes, length);
    if (digest->bytes < DC_HEAD_BYTES) {
        const size_t room = DC_HEAD_BYTES - (size_t)digest->bytes;
        memcpy(digest->head + digest->bytes, bytes, length < room ? length : room);
    }
    const size_t taken = length < DC_ANCHOR_BYTES ? length : DC_ANCHOR_BYTES;
    memmove(digest->tail, digest->tail + taken, DC_ANCHOR_BYTES - taken);
    memcpy(digest->tail + DC_ANCHOR_BYTES - taken, (const uint8_t *)bytes + length - taken, taken);
    digest->bytes += length;
}

static void take_zeros(dc_digest *digest)
{
    static const uint8_t zeros[4096];
    for (size_t length; digest && digest->zeros; digest->zeros -= length) {
        length = digest->zeros < sizeof zeros ? (size_t)digest->zeros : sizeof zeros;
        take(digest, zeros, length);
    }
}

void dc_digest_add(dc_digest *digest, const void *bytes, size_t length)
{
    if (!digest)
        return;
    size_t filled = length;
    while (filled && !((const uint8_t *)bytes)[filled - 1])
        filled--;
    if (filled) {
        take_zeros(digest);
        take(digest, bytes, filled);
    }
    digest->zeros += length - filled;
}

struct dc_imprint dc_digest_imprint(dc_digest *digest)
{
    if (!digest)
        return (struct dc_imprint){0};
    if (digest->zeros < LEAST_PADDING)
        take_zeros(digest);
    const XXH128_hash_t hash = XXH3_128bits_digest(digest->state);
    return (struct dc_imprint){dc_hash_text((struct dc_hash){hash.high64, hash.low64}),
                               digest->bytes, dc_anchor_at(digest->head),
                               dc_anchor_at(digest->tail),
                               XXH3_64bits(digest->head, sizeof digest->head)};
}

struct dc_hash_text dc_digest_end(dc_digest *digest)
{
    take_zeros(digest);
    const struct dc_hash_text text = dc_digest_imprint(digest).digest;
    if (digest)
        XXH3_freeState(digest->state);
    free(digest);
    return text;
}
