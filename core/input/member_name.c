#include "member_name.h"

#include "encoding.h"

#include <stdlib.h>
#include <string.h>

/* NULL if it is no text in that encoding. */
static char *decoded(struct dc_error *error, const char *raw, const char *encoding)
{
    size_t length = strlen(raw);
    char *name = dc_allocate(error, length * DC_MOST_UTF8_GROWTH + 1);
    enum dc_decoding decoding = name ? dc_decode_text(name, encoding, raw, length) : DC_DECODED;
    if (decoding == DC_UNKNOWN_ENCODING)
        dc_fail(error, DC_UNKNOWN_ENCODING_MESSAGE, encoding);
    if (decoding == DC_DECODED)
        return name;
    free(name);
    return NULL;
}

/* An encoding such as UTF-16 is meant for the CSV files, as no name can be in it. */
static bool is_wide(const char *encoding)
{
    char text[DC_MOST_UTF8_GROWTH + 1] = "";
    return dc_decode_text(text, encoding, "a", 1) == DC_NOT_IN_ENCODING;
}

char *dc_member_name(struct dc_error *error, const char *raw, const char *encoding, bool is_in_zip)
{
    char *name = decoded(error, raw, "UTF-8");
    if (!name && encoding && !is_wide(encoding))
        name = decoded(error, raw, encoding);
    if (!name)
        name = is_in_zip ? decoded(error, raw, "CP437") : dc_copy_text(error, raw);
    /* Only now, as in Shift JIS a backslash's byte may be half of a letter. */
    bool has_dos_folders = name && is_in_zip && !strchr(name, '/');
    for (char *at = name; has_dos_folders && (at = strchr(at, '\\'));)
        *at = '/';
    return name;
}
