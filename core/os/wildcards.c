#include "wildcards.h"

#include <string.h>
#include <utf8proc.h>

/* Returns it in lower case. A byte that is no part of a UTF-8 character stands for itself. */
static int32_t take_character(const char **text)
{
    int32_t character = 0;
    const ptrdiff_t length = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    const uint8_t first_byte = (uint8_t)(*text)[0];
    *text += length > 0 ? length : 1;
    return length > 0 ? utf8proc_tolower(utf8proc_toupper(character)) : -first_byte;
}

/* After a mismatch, the latest star takes one more character. */
bool dc_matches_wildcards(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*name) {
        const int32_t wanted = take_character(&pattern);
        if (wanted == '*') {
            after_star = pattern;
            star_end = name;
        } else if (take_character(&name) != wanted && wanted != '?') {
            if (!after_star)
                return false;
            take_character(&star_end);
            pattern = after_star;
            name = star_end;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
