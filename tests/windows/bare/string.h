/* Stands in for the header of MSVC, which is not at hand. */
#include <stddef.h>

size_t strlen(const char *text);
int strcmp(const char *a, const char *b);
int memcmp(const void *a, const void *b, size_t length);
void *memcpy(void *out, const void *bytes, size_t length);
