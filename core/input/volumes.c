#include "volumes.h"

#include "file.h"
#include "file_status.h"
#include "wildcards.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ZIP_END_BYTES = 22, LONGEST_ZIP_END = ZIP_END_BYTES + UINT16_MAX, NUMBER_DIGITS = 3 };

static bool is_numbered(const char *path)
{
    return (dc_matches_wildcards("*.zip.???", path) || dc_matches_wildcards("*.7z.???", path)) &&
           strspn(strrchr(path, '.') + 1, "0123456789") == NUMBER_DIGITS;
}

/* Such as logs.z01. */
static bool is_lettered(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dc_matches_wildcards(".z??*", dot) && !dot[2 + strspn(dot + 2, "0123456789")];
}

/* Of the path up to its last dot, and that dot. */
static int stem_length(const char *path)
{
    return (int)(strrchr(path, '.') + 1 - path);
}

/* The record that ends a zip has the number of its own volume, from 0. */
static unsigned volumes_before(const char *path)
{
    const struct dc_file_status file = dc_file_status(path);
    uint8_t tail[LONGEST_ZIP_END];
    int descriptor = file.is_file ? dc_open_to_read(path) : -1;
    if (descriptor < 0)
        return 0;
    uint64_t start = file.size > LONGEST_ZIP_END ? file.size - LONGEST_ZIP_END : 0;
    ptrdiff_t length = dc_read_at(descriptor, start, tail, sizeof tail);
    dc_close(descriptor);
    for (ptrdiff_t at = length - ZIP_END_BYTES; at >= 0; at--) {
        const uint8_t *end = tail + at;
        if (memcmp(end, "PK\5\6", 4) == 0 &&
            at + ZIP_END_BYTES + (end[20] | end[21] << 8) == length) {
            unsigned number = end[4] | (unsigned)end[5] << 8;
            return number == UINT16_MAX ? 0 : number; /* as some write in every Zip64 */
        }
    }
    return 0;
}

struct dc_path dc_volume_path(const struct dc_volumes *volumes, unsigned index)
{
    const char *lead = volumes->lead.text;
    if (index == (volumes->is_lead_last ? volumes->count - 1 : 0))
        return volumes->lead;
    if (volumes->is_lead_last)
        return dc_path("%.*s%02u", stem_length(lead) + 1, lead, index + 1);
    return dc_path("%.*s%0*u", stem_length(lead), lead, NUMBER_DIGITS, index + 1);
}

struct dc_volumes dc_volumes_led_by(const char *path)
{
    struct dc_volumes volumes = {dc_path("%s", path), 1, dc_matches_wildcards("*.zip", path)};
    if (volumes.is_lead_last)
        volumes.count += volumes_before(path);
    else if (is_numbered(path) && !dc_is_further_volume(path))
        while (dc_file_status(dc_volume_path(&volumes, volumes.count).text).is_file)
            volumes.count++;
    return volumes;
}

bool dc_is_further_volume(const char *path)
{
    return is_lettered(path) || (is_numbered(path) && !dc_matches_wildcards("*.001", path));
}

struct dc_path dc_lead_of_volume(const char *path)
{
    int stem = stem_length(path);
    const char *extension = path + stem;
    const char *of_lead = extension[0] == 'Z' ? "ZIP" : "zip";
    struct dc_volumes volumes =
        dc_volumes_led_by(dc_path("%.*s%s", stem, path, is_numbered(path) ? "001" : of_lead).text);
    unsigned long number = strtoul(extension + volumes.is_lead_last, NULL, 10);
    bool is_among = number && number <= volumes.count - volumes.is_lead_last;
    return is_among ? volumes.lead : (struct dc_path){""};
}
