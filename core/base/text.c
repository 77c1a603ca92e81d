#include "text.h"

#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

/* XML forbids U+FFFE and U+FFFF. */
size_t dc_printable_bytes(const char *text, size_t length)
{
    unsigned char first = (unsigned char)text[0];
    if (first < 0x80)
        return (first >= ' ' && first != 0x7F) || first == '\t' || first == '\n';
    int32_t character = 0;
    utf8proc_ssize_t bytes =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, &character);
    if (bytes < 0 || character < 0xA0 || character == 0xFFFE || character == 0xFFFF)
        return 0;
    return (size_t)bytes;
}

static bool is_each_printable(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t bytes = dc_printable_bytes(text + at, length - at);
        if (!bytes)
            return false;
        at += bytes;
    }
    return true;
}

/* Has a bit set unless all of the 8 bytes are from the blank to the tilde. */
static uint64_t unusual_bits_at(const char *text)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return ((word - ones * ' ') | (word + ones) | word) & ones * 0x80;
}

bool dc_text_is_printable(const char *text, size_t length)
{
    const size_t step = sizeof(uint64_t);
    uint64_t unusual = length < step || unusual_bits_at(text + length - step);
    for (size_t at = 0; at + step < length; at += step)
        unusual |= unusual_bits_at(text + at);
    return !unusual || is_each_printable(text, length);
}

size_t dc_text_escape(char *out, const char *text, size_t length)
{
    static const char digits[] = "0123456789ABCDEF";
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        size_t bytes = dc_printable_bytes(text + at, length - at);
        if (bytes) {
            memcpy(out + written, text + at, bytes);
            written += bytes;
            at += bytes;
        } else {
            unsigned char byte = (unsigned char)text[at++];
            const char escape[] = {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
            memcpy(out + written, escape, sizeof escape);
            written += sizeof escape;
        }
    }
    return written;
}

const char *dc_slash_after(const char *folder)
{
    return folder[0] && folder[strlen(folder) - 1] != '/' ? "/" : "";
}

bool dc_is_name(const char *name)
{
    if (!name || name[0] < 'a' || name[0] > 'z')
        return false;
    const char *end = name;
    while ((*end >= 'a' && *end <= 'z') || (*end >= '0' && *end <= '9') || *end == '_')
        end++;
    return !*end && end - name <= DC_MAX_NAME_BYTES;
}
