#include "c_library.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

const char *program_invocation_short_name = "diagconv";

const char *dc_strerror(int number)
{
    return number == EBUSY ? "it is open in another program, such as Excel: close it there"
                           : (strerror)(number);
}

/* libarchive takes the code page from after the dot. If what stands before it were the start of a
 * language's name, as "C" is, it would take the names in an archive to be in that language. */
const char *__wrap_setlocale(int category, const char *locale)
{
    (void)category, (void)locale;
    return "Unicode.65001";
}

/* libarchive would pass a zip's name with a backslash through this and back, and so lose the bytes
 * that are not UTF-8. Given nothing, it leaves the name as it is. */
const wchar_t *__wrap_archive_entry_pathname_w(void *entry)
{
    (void)entry;
    return NULL;
}

struct order {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *context;
};

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void merge_sort(const struct order *order, char *items, size_t count, char *spare)
{
    if (count < 2)
        return;
    const size_t size = order->size;
    char *right = items + count / 2 * size;
    const char *end = items + count * size;
    merge_sort(order, items, count / 2, spare);
    merge_sort(order, right, count - count / 2, spare);
    const char *left_end = mempcpy(spare, items, count / 2 * size);
    for (char *left = spare; left < left_end; items += size) {
        char **next =
            right < end && order->compare(left, right, order->context) > 0 ? &right : &left;
        memcpy(items, *next, size);
        *next += size;
    }
}

static int compare_in_order(void *context, const void *a, const void *b)
{
    const struct order *order = context;
    return order->compare(a, b, order->context);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context)
{
    struct order order = {size, compare, context};
    char *spare = malloc(count / 2 * size + 1);
    if (spare)
        merge_sort(&order, items, count, spare);
    else
        qsort_s(items, count, size, compare_in_order, &order);
    free(spare);
}

static int compare_plainly(const void *a, const void *b, void *compare)
{
    return (*(int (**)(const void *, const void *))compare)(a, b);
}

void dc_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    qsort_r(items, count, size, compare_plainly, &compare);
}

char *basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (char *)(slash ? slash + 1 : path);
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
{
    size_t length = 0;
    for (int byte = EOF; byte != delimiter && (byte = getc(stream)) != EOF;) {
        if (!*line || length + 2 > *capacity) {
            char *longer = realloc(*line, 2 * length + 128);
            if (!longer)
                return -1;
            *line = longer;
            *capacity = 2 * length + 128;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = '\0';
    }
    return length ? (ssize_t)length : -1;
}

void *memmem(const void *bytes, size_t length, const void *part, size_t part_length)
{
    for (const char *at = bytes; length >= part_length; at++, length--) {
        if (!part_length || (*at == *(const char *)part && memcmp(at, part, part_length) == 0))
            return (void *)at;
    }
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t length)
{
    while (length--) {
        if (((const char *)bytes)[length] == (char)byte)
            return (char *)bytes + length;
    }
    return NULL;
}

void *reallocarray(void *items, size_t count, size_t size)
{
    size_t bytes = 0;
    return realloc(items, __builtin_mul_overflow(count, size, &bytes) ? PTRDIFF_MAX : bytes);
}

char *stpcpy(char *out, const char *text)
{
    return (char *)mempcpy(out, text, strlen(text) + 1) - 1;
}

char *strcasestr(const char *text, const char *part)
{
    while (_strnicmp(text, part, strlen(part)) != 0) {
        if (!*text++)
            return NULL;
    }
    return (char *)text;
}

char *strchrnul(const char *text, int character)
{
    return (char *)text + strcspn(text, (char[]){(char)character, '\0'});
}

char *strsep(char **rest, const char *separators)
{
    char *start = *rest;
    *rest = start ? strpbrk(start, separators) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return start;
}

/* Numbers sort as 000, 00, 01, 010, 09, 0, 1, 9, 10. */
int strverscmp(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    size_t start = same;
    while (start && isdigit((unsigned char)a[start - 1]))
        start--;
    int a_digits = (int)strspn(a + start, "0123456789");
    int b_digits = (int)strspn(b + start, "0123456789");
    int shared_digits = (int)(same - start);
    if (a_digits && b_digits && a_digits != b_digits) {
        if (a[start] != '0' && b[start] != '0')
            return a_digits - b_digits;
        bool follows_zeros = strspn(a + start, "0") >= same - start;
        if (follows_zeros && (a_digits == shared_digits || b_digits == shared_digits))
            return b_digits - a_digits;
    }
    return (unsigned char)a[same] - (unsigned char)b[same];
}
