/* Every file is compiled with this header in front. It gives Windows' C library what we use of
 * GNU's, and replaces the calls that would not take UTF-8 and long paths or would work otherwise.
 */
#ifndef DC_WINDOWS_C_LIBRARY_H
#define DC_WINDOWS_C_LIBRARY_H

#define _CRT_RAND_S
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX 255

/* The linker puts these in place, so that the libraries call them too. A stream is always
 * binary. The locale's encoding is always UTF-8, in which libarchive then gives its names. */
FILE *__wrap_fopen(const char *path, const char *mode);
const char *__wrap_setlocale(int category, const char *locale);
const wchar_t *__wrap_archive_entry_pathname_w(void *entry);

/* `rename` replaces its target. */
int dc_rename(const char *path, const char *new_path);
int dc_remove(const char *path);
const char *dc_strerror(int number);
#define rename(...) dc_rename(__VA_ARGS__)
#define remove(...) dc_remove(__VA_ARGS__)
#define strerror(...) dc_strerror(__VA_ARGS__)

/* Equal items keep their order, as they do in GNU's. */
void dc_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context);
#define qsort(...) dc_qsort(__VA_ARGS__)

extern const char *program_invocation_short_name;
char *basename(const char *path);
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream);
#define getline(line, capacity, stream) getdelim(line, capacity, '\n', stream)
void *memmem(const void *bytes, size_t length, const void *part, size_t part_length);
void *memrchr(const void *bytes, int byte, size_t length);
void *reallocarray(void *items, size_t count, size_t size);
char *stpcpy(char *out, const char *text);
char *strcasestr(const char *text, const char *part);
char *strchrnul(const char *text, int character);
char *strsep(char **rest, const char *separators);
int strverscmp(const char *a, const char *b);
#define timegm _mkgmtime

#endif
