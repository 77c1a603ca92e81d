#include "wildcards.h"

#include <ctype.h>

static int folded(char character)
{
    return tolower((unsigned char)character);
}

/* Returns the rest of the pattern if its first item, which is no star, fits. Else NULL. */
static const char *after_item(const char *pattern, char character)
{
    bool is_negated = pattern[0] == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *next = pattern + 1 + is_negated;
    const char *end = pattern[0] == '[' && *next ? strchr(next + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || folded(*pattern) == folded(character) ? pattern + 1 : NULL;
    bool is_among = false;
    for (; next < end; next++) {
        int lowest = folded(*next);
        next += next[1] == '-' && next + 2 < end ? 2 : 0;
        is_among |= lowest <= folded(character) && folded(character) <= folded(*next);
    }
    return is_among != is_negated ? end + 1 : NULL;
}

/* After a mismatch, the latest star takes one more character. */
bool dc_matches_wildcards(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (!(pattern = after_item(pattern, *name++))) {
            if (!after_star)
                return false;
            pattern = after_star;
            name = ++star_end;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
