/* Patterns with *, ? and [...], as a shell has them. */
#ifndef DC_WILDCARDS_H
#define DC_WILDCARDS_H

#include <stdbool.h>

/* Letter case does not count, and a slash is a character like any other. */
bool dc_matches_wildcards(const char *pattern, const char *name);

#endif
