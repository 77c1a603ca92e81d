#include "part_names.h"

#include <ctype.h>
#include <diagconv/plugin.h>
#include <stdlib.h>

#define DIGITS "0123456789"
enum { DATE_DIGITS = 6, LARGEST_PART_NUMBER = 99999 };

struct dc_path dc_plain_name(const char *name)
{
    static const char *const endings[] = {".gz", ".bz2", ".xz", ".zst", ".lz4", ".tmp", ".part"};
    struct dc_path plain = dc_path("%s", name);
    char *ending = strrchr(basename(plain.text), '.');
    for (size_t index = 0; ending && index < DC_COUNT(endings); index++) {
        if (strcasecmp(ending, endings[index]) == 0)
            *ending = '\0';
    }
    return plain;
}

/* The digit in an ending such as .qmdl2 or .mi2log is no part number. */
static const char *last_short_number(const char *name)
{
    const char *ending = strrchr(name, '.');
    bool is_format = ending && isalpha((unsigned char)ending[1]) &&
                     strspn(ending + strcspn(ending, DIGITS), DIGITS) == 1;
    const char *found = NULL;
    for (const char *at = name; *at;) {
        size_t digits = strspn(at, DIGITS);
        if (digits && digits < DATE_DIGITS && !(found && is_format && at > ending))
            found = at;
        at += digits ? digits : 1;
    }
    return found;
}

struct dc_path dc_series_of(const char *name)
{
    struct dc_path series = dc_path("%s", name);
    const char *at = basename(name);
    const char *counter = last_short_number(at);
    char *end = series.text + (at - name);
    while (*at) {
        size_t digits = strspn(at, DIGITS);
        bool varies = at == counter || digits >= DATE_DIGITS;
        *end++ = *(varies ? "0" : at);
        at += varies ? digits : 1;
    }
    *end = '\0';
    return series;
}

bool dc_is_name_without_number(const char *bare, const char *numbered)
{
    const char *number = last_short_number(basename(numbered));
    if (!number)
        return false;
    const char *from = number;
    const char *rest = number + strspn(number, DIGITS);
    while (from > numbered && strchr(" ._-(", from[-1]))
        from--;
    rest += *rest == ')';
    return strcmp(bare, dc_path("%.*s%s", (int)(from - numbered), numbered, rest).text) == 0;
}

uint64_t dc_step_between(const char *a, const char *b)
{
    uint64_t step = 0;
    while (*(a += strcspn(a, DIGITS)) && *(b += strcspn(b, DIGITS))) {
        uint64_t from = strtoull(a, (char **)&a, 10);
        uint64_t to = strtoull(b, (char **)&b, 10);
        if (from != to && from <= LARGEST_PART_NUMBER && to <= LARGEST_PART_NUMBER)
            step = from < to ? to - from : from - to;
    }
    return step;
}
