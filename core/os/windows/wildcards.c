#include "wildcards.h"

#include "system.h"

#include <wchar.h>

/* In UTF-16, so that ? fits a character of any script. */
static bool to_lower_case(struct dc_wide_path *lower, const char *text)
{
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, lower->text, PATH_MAX) &&
           LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, lower->text, -1, lower->text, PATH_MAX);
}

/* Returns the rest of the pattern if its first item, which is no star, fits. Else NULL. */
static const wchar_t *after_item(const wchar_t *pattern, wchar_t character)
{
    bool is_negated = pattern[0] == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const wchar_t *next = pattern + 1 + is_negated;
    const wchar_t *end = pattern[0] == '[' && *next ? wcschr(next + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
    bool is_among = false;
    for (; next < end; next++) {
        wchar_t lowest = *next;
        next += next[1] == '-' && next + 2 < end ? 2 : 0;
        is_among |= lowest <= character && character <= *next;
    }
    return is_among != is_negated ? end + 1 : NULL;
}

/* After a mismatch, the latest star takes one more character. */
static bool matches(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *after_star = NULL;
    const wchar_t *star_end = NULL;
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
    return !pattern[wcsspn(pattern, L"*")];
}

bool dc_matches_wildcards(const char *pattern, const char *name)
{
    struct dc_wide_path lower_pattern, lower_name;
    return to_lower_case(&lower_pattern, pattern) && to_lower_case(&lower_name, name) &&
           matches(lower_pattern.text, lower_name.text);
}
