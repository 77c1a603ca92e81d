/* Reads little-endian fields. A read past the end gives zeros and the failure sticks, so that
 * wire code reads like its layout and has one check. */
#ifndef DC_CURSOR_H
#define DC_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dc_cursor {
    const uint8_t *at;
    size_t left;
    bool failed;
};

static inline uint16_t dc_u16_at(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t dc_u32_at(const uint8_t *bytes)
{
    return dc_u16_at(bytes) | (uint32_t)dc_u16_at(bytes + 2) << 16;
}

static inline uint64_t dc_u64_at(const uint8_t *bytes)
{
    return dc_u32_at(bytes) | (uint64_t)dc_u32_at(bytes + 4) << 32;
}

static inline struct dc_cursor dc_cursor_over(const uint8_t *bytes, size_t length)
{
    return (struct dc_cursor){bytes, length, false};
}

static inline bool dc_cursor_ok(const struct dc_cursor *in)
{
    return !in->failed;
}

/* Returns the bytes moved past, or NULL. */
static inline const uint8_t *dc_take(struct dc_cursor *in, size_t length)
{
    if (in->failed || length > in->left) {
        in->failed = true;
        return NULL;
    }
    in->at += length;
    in->left -= length;
    return in->at - length;
}

static inline uint8_t dc_read_u8(struct dc_cursor *in)
{
    const uint8_t *bytes = dc_take(in, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint16_t dc_read_u16(struct dc_cursor *in)
{
    const uint8_t *bytes = dc_take(in, 2);
    return bytes ? dc_u16_at(bytes) : 0;
}

static inline uint32_t dc_read_u32(struct dc_cursor *in)
{
    const uint8_t *bytes = dc_take(in, 4);
    return bytes ? dc_u32_at(bytes) : 0;
}

static inline uint64_t dc_read_u64(struct dc_cursor *in)
{
    const uint8_t *bytes = dc_take(in, 8);
    return bytes ? dc_u64_at(bytes) : 0;
}

/* Text ended by a NUL, or NULL. */
static inline const char *dc_read_string(struct dc_cursor *in)
{
    size_t length = 0;
    while (length < in->left && in->at[length])
        length++;
    return (const char *)dc_take(in, length + 1);
}

struct dc_fixed_text {
    const char *bytes;
    size_t length;
};

/* Text that is padded with NULs to `width` bytes, or fills them. */
static inline struct dc_fixed_text dc_read_fixed_text(struct dc_cursor *in, size_t width)
{
    struct dc_fixed_text text = {(const char *)dc_take(in, width), 0};
    while (text.bytes && text.length < width && text.bytes[text.length])
        text.length++;
    return text;
}

#endif
