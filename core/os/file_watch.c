#include "file_watch.h"

#include "file.h"

#include <stdbool.h>
#include <string.h>

static bool still_holds(int descriptor, const struct dc_file_sample *sample)
{
    uint8_t bytes[sizeof sample->bytes];
    return !sample->length || (dc_read_at(descriptor, sample->offset, bytes, sample->length) ==
                                   (ptrdiff_t)sample->length &&
                               memcmp(bytes, sample->bytes, sample->length) == 0);
}

static void take_sample(struct dc_file_sample *sample, uint64_t offset, const uint8_t *bytes,
                        size_t length)
{
    *sample = (struct dc_file_sample){offset, length};
    memcpy(sample->bytes, bytes, length);
}

enum dc_file_change dc_file_watch_check(struct dc_file_watch *watch, int descriptor,
                                        const char *path, const void *bytes, size_t length)
{
    struct dc_file_status file = dc_open_file_status(descriptor);
    if (!file.exists)
        return DC_FILE_IS_SAME;
    /* Only the number counts here, as Wine no longer knows the drive of a renamed file. */
    if (watch->id.number && watch->id.number != file.id.number)
        return DC_FILE_WAS_REPLACED;
    if (file.size < watch->size || !still_holds(descriptor, &watch->first) ||
        !still_holds(descriptor, &watch->latest))
        return DC_FILE_WAS_TRUNCATED;
    watch->size = file.size;
    watch->id = file.id;
    if (length) {
        size_t kept = length < sizeof watch->latest.bytes ? length : sizeof watch->latest.bytes;
        uint64_t end = (uint64_t)dc_file_offset(descriptor);
        if (!watch->first.length)
            take_sample(&watch->first, end - length, bytes, kept);
        take_sample(&watch->latest, end - kept, (const uint8_t *)bytes + length - kept, kept);
    }
    if (path)
        file = dc_file_status(path);
    bool is_replaced = file.exists && !dc_is_same_file(watch->id, file.id);
    return is_replaced ? DC_FILE_WAS_REPLACED : DC_FILE_IS_SAME;
}

const char *dc_file_change_in_words(enum dc_file_change change)
{
    return change == DC_FILE_WAS_REPLACED ? "was replaced by another file"
                                          : "was truncated or overwritten";
}
