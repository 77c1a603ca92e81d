/* Patterns with * for any text and ? for any character, in UTF-8. */
#ifndef DC_WILDCARDS_H
#define DC_WILDCARDS_H

#include <stdbool.h>

/* Letter case does not count, and a slash or a bracket is a character like any other. */
bool dc_matches_wildcards(const char *pattern, const char *name);

#endif
