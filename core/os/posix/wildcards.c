#include "wildcards.h"

#include <fnmatch.h>

bool dc_matches_wildcards(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}
