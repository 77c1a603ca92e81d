#include "unarr_zip.h"

#include "path.h"

#include <stdio.h>
#include <stdlib.h>
#include <unarr.h>

const bool dc_has_unarr = true;

struct dc_unarr_zip {
    ar_stream *file;
    ar_archive *archive;
    FILE *nowhere;
};

/* Debian's libunarr prints remarks, with names as they are stored. Returns the stream that the
 * caller must put back into stderr. */
static FILE *silence(const struct dc_unarr_zip *zip)
{
    FILE *messages = stderr;
    stderr = zip->nowhere;
    return messages;
}

struct dc_unarr_zip *dc_unarr_zip_open(int descriptor)
{
    struct dc_unarr_zip *zip = calloc(1, sizeof *zip);
    if (!zip)
        return NULL;
    zip->nowhere = fopen("/dev/null", "we");
    if (zip->nowhere) {
        FILE *messages = silence(zip);
        zip->file = ar_open_file(dc_path("/proc/self/fd/%d", descriptor).text);
        zip->archive = zip->file ? ar_open_zip_archive(zip->file, false) : NULL;
        stderr = messages;
    }
    if (zip->archive)
        return zip;
    dc_unarr_zip_close(zip);
    return NULL;
}

bool dc_unarr_zip_next(struct dc_unarr_zip *zip, const char **name, uint64_t *size)
{
    FILE *messages = silence(zip);
    bool has_next = ar_parse_entry(zip->archive);
    if (has_next) {
        *name = ar_entry_get_name(zip->archive);
        *size = ar_entry_get_size(zip->archive);
    }
    stderr = messages;
    return has_next;
}

bool dc_unarr_zip_read(struct dc_unarr_zip *zip, void *out, size_t length)
{
    FILE *messages = silence(zip);
    bool is_read = ar_entry_uncompress(zip->archive, out, length);
    stderr = messages;
    return is_read;
}

void dc_unarr_zip_close(struct dc_unarr_zip *zip)
{
    if (!zip)
        return;
    if (zip->archive)
        ar_close_archive(zip->archive);
    if (zip->file)
        ar_close(zip->file);
    if (zip->nowhere)
        fclose(zip->nowhere);
    free(zip);
}
