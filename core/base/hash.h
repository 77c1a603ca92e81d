/* Hashing and comparing keys. Most are a few bytes long, so this is inline. */
#ifndef DC_HASH_H
#define DC_HASH_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t dc_hash(const void *key, size_t length)
{
    return XXH3_64bits(key, length);
}

/* One of 2^bits places in a small table, for a key of one word. */
static inline size_t dc_slot_of(uint64_t key, unsigned bits)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return (size_t)(key * golden_ratio >> (64 - bits));
}

/* Compares the first and the last `width` bytes, which may overlap. */
static inline bool dc_are_ends_equal(const char *a, const char *b, size_t length, size_t width)
{
    return !memcmp(a, b, width) && !memcmp(a + length - width, b + length - width, width);
}

static inline bool dc_are_bytes_equal(const void *a, const void *b, size_t length)
{
    if (length > 16)
        return !memcmp(a, b, length);
    if (length >= 8)
        return dc_are_ends_equal(a, b, length, 8);
    if (length >= 4)
        return dc_are_ends_equal(a, b, length, 4);
    if (length >= 2)
        return dc_are_ends_equal(a, b, length, 2);
    return !length || !memcmp(a, b, 1);
}

#endif
