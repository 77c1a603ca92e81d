#include "deflate64.h"

#include "unarr_zip.h"

#include <ctype.h>

enum { METHOD_OFFSET = 8 };

bool dc_deflate64_is_among(struct dc_bytes bytes)
{
    for (const uint8_t *header; (header = memmem(bytes.data, bytes.length, "PK\3\4", 4));) {
        bytes = (struct dc_bytes){header + 1, bytes.length - (size_t)(header + 1 - bytes.data)};
        if (DC_HAS_MAGIC(bytes, METHOD_OFFSET - 1, "\x09\0"))
            return true;
    }
    return false;
}

static const char *next_plain_character(const char *name)
{
    while (*name && !(isascii(*name) && isalnum(*name)))
        name++;
    return name;
}

/* The two libraries differ in how they decode other characters. */
static bool are_alike(const char *a, const char *b)
{
    while (*(a = next_plain_character(a)) == *(b = next_plain_character(b)) && *a) {
        a++;
        b++;
    }
    return *a == *b;
}

bool dc_deflate64_find(struct dc_deflate64 *self, const struct dc_layer *packed, uint64_t number,
                       const char *raw_name, uint64_t size)
{
    if (!self->zip && packed->descriptor >= 0)
        self->zip = dc_unarr_zip_open(packed->descriptor);
    const char *name = NULL;
    uint64_t found_size = 0;
    while (self->zip && self->members_passed < number &&
           dc_unarr_zip_next(self->zip, &name, &found_size))
        self->members_passed += !name || !name[0] || name[strlen(name) - 1] != '/';
    return name && self->members_passed == number && are_alike(name, raw_name) &&
           found_size == size;
}

bool dc_deflate64_read(struct dc_deflate64 *self, void *out, size_t length)
{
    return dc_unarr_zip_read(self->zip, out, length);
}

void dc_deflate64_close(struct dc_deflate64 *self)
{
    dc_unarr_zip_close(self->zip);
}
