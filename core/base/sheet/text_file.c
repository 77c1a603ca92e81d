#include "text_file.h"

#include "encoding.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = DC_MAX_TEXT_FILE_MIB << 20 };

static size_t read_bytes(struct dc_error *error, const char *path, char *bytes)
{
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(bytes, 1, MAX_BYTES + 1, file) : 0;
    if (!file || ferror(file))
        dc_fail(error, "cannot read it: %s", strerror(errno));
    if (length > MAX_BYTES)
        dc_fail(error, "it is larger than the limit of %d MiB", DC_MAX_TEXT_FILE_MIB);
    if (file)
        fclose(file);
    return length;
}

static size_t line_at_end(const char *text)
{
    size_t line = 1;
    for (const char *feed = strchr(text, '\n'); feed; feed = strchr(feed + 1, '\n'))
        line++;
    return line;
}

static void decode(struct dc_error *error, const char *encoding, const char *bytes, size_t length,
                   char *text)
{
    enum dc_decoding decoding = dc_decode_text(text, encoding, bytes, length);
    if (decoding == DC_UNKNOWN_ENCODING)
        dc_fail(error, DC_UNKNOWN_ENCODING_MESSAGE, encoding);
    else if (decoding == DC_NOT_IN_ENCODING)
        dc_fail(error,
                "line %zu is not %s text: save the file as \"CSV UTF-8\", or give its encoding, "
                "as in --encoding WINDOWS-1252 or --encoding UTF-16",
                line_at_end(text), encoding);
}

char *dc_read_text_file(struct dc_error *error, const char *path, const char *encoding)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const size_t mark_length = sizeof byte_order_mark - 1;

    char *bytes = dc_allocate(error, MAX_BYTES + 1);
    size_t length = bytes ? read_bytes(error, path, bytes) : 0;
    char *text = error->failed ? NULL : dc_allocate(error, length * DC_MOST_UTF8_GROWTH + 1);
    if (text)
        decode(error, encoding, bytes, length, text);
    free(bytes);
    if (!text || error->failed) {
        free(text);
        return NULL;
    }
    if (strncmp(text, byte_order_mark, mark_length) == 0)
        memmove(text, text + mark_length, strlen(text) - mark_length + 1);
    return text;
}
