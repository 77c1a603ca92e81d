/* The C library gives a console one byte at a time, which breaks up the characters of UTF-8. So the
 * linker puts these in the place of the calls that print text, and they hand it over whole. */
#include "file.h"
#include "system.h"

size_t __real_fwrite(const void *items, size_t size, size_t count, FILE *stream);
size_t __wrap_fwrite(const void *items, size_t size, size_t count, FILE *stream);
int __wrap_fputs(const char *text, FILE *stream);
int __real___mingw_vfprintf(FILE *stream, const char *format, va_list arguments);
int __wrap___mingw_vfprintf(FILE *stream, const char *format, va_list arguments);

static bool is_console(FILE *stream)
{
    int descriptor = _fileno(stream);
    return descriptor > DC_STANDARD_INPUT && _isatty(descriptor);
}

size_t __wrap_fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    if (!is_console(stream))
        return __real_fwrite(items, size, count, stream);
    return fflush(stream) == 0 && dc_write_all(_fileno(stream), items, size * count) ? count : 0;
}

int __wrap_fputs(const char *text, FILE *stream)
{
    size_t length = strlen(text);
    return __wrap_fwrite(text, 1, length, stream) == length ? 0 : EOF;
}

int __wrap___mingw_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    if (!is_console(stream))
        return __real___mingw_vfprintf(stream, format, arguments);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        return -1;
    bool is_written = __wrap_fputs(text, stream) != EOF;
    free(text);
    return is_written ? length : -1;
}
