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

__attribute__((noinline)) static bool is_printable_from(const char *text, size_t length, size_t at)
{
    while (at < length) {
        size_t bytes = dc_printable_bytes(text + at, length - at);
        if (!bytes)
            return false;
        at += bytes;
    }
    return true;
}

bool dc_text_is_printable(const char *text, size_t length)
{
    unsigned char has_other = 0; /* than plain ASCII. With no early exit, many bytes go at once */
    for (size_t at = 0; at < length; at++)
        has_other |= (unsigned char)(text[at] - ' ') > '~' - ' ';
    return !has_other || is_printable_from(text, length, 0);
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
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return !name[length] && length <= DC_MAX_NAME_BYTES;
}
