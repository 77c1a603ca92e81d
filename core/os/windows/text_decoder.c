/* Makes GNU libiconv take the names and byte order, and give the signs, of iconv on Linux. */
#include "text_decoder.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Letter case, hyphens and underscores do not count, so that UTF8 is UTF-8. */
static bool is_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (!*a || toupper((unsigned char)*a) != toupper((unsigned char)*b))
            return !*a && !*b;
    }
}

static bool is_cp932(const char *name)
{
    return is_same_name(name, "CP932") || is_same_name(name, "MS932") ||
           is_same_name(name, "WINDOWS-31J");
}

static int take_same_name(unsigned count, const char *const *names, void *context)
{
    const char **name = context;
    for (unsigned i = 0; i < count; i++) {
        if (is_same_name(*name, names[i])) {
            *name = names[i];
            return true;
        }
    }
    return false;
}

/* libiconv takes text with no byte order mark for big-endian, so it is first given the mark of
 * little-endian text. A mark in the text still wins. */
static void assume_little_endian(iconv_t decoder, size_t mark_length)
{
    const char *mark = "\xFF\xFE\0\0";
    char unused[4], *out = unused;
    size_t room = sizeof unused;
    iconv(decoder, (void *)&mark, &mark_length, &out, &room);
}

iconv_t dc_open_text_decoder(const char *encoding)
{
    iconvlist(take_same_name, (void *)&encoding);
    iconv_t decoder = iconv_open("UTF-8", is_cp932(encoding) ? "CP932" : encoding);
    if ((intptr_t)decoder == -1)
        return decoder;
    if (is_same_name(encoding, "UTF-16") || is_same_name(encoding, "UCS-2"))
        assume_little_endian(decoder, 2);
    else if (is_same_name(encoding, "UTF-32"))
        assume_little_endian(decoder, 4);
    return decoder;
}

/* libiconv reads six signs of CP932 as in Shift JIS, and not as Microsoft defines them. */
void dc_correct_decoded_text(char *text, const char *encoding)
{
    static const struct {
        const char *given, *meant;
    } signs[] = {{"\u301C", "\uFF5E"}, {"\u2016", "\u2225"}, {"\u2212", "\uFF0D"},
                 {"\u00A2", "\uFFE0"}, {"\u00A3", "\uFFE1"}, {"\u00AC", "\uFFE2"}};
    if (!is_cp932(encoding))
        return;
    for (size_t index = 0; index < sizeof signs / sizeof *signs; index++) {
        size_t given = strlen(signs[index].given), meant = strlen(signs[index].meant);
        for (char *at = text; (at = strstr(at, signs[index].given)); at += meant) {
            if (meant != given)
                memmove(at + meant, at + given, strlen(at + given) + 1);
            memcpy(at, signs[index].meant, meant);
        }
    }
}
