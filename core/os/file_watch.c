#include "file_watch.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool still_holds(int descriptor, const struct dc_file_sample *sample)
{
    uint8_t bytes[sizeof sample->bytes];
    return !sample->length || (pread(descriptor, bytes, sample->length, (off_t)sample->offset) ==
                                   (ssize_t)sample->length &&
                               memcmp(bytes, sample->bytes, sample->length) == 0);
}

static void take_sample(struct dc_file_sample *sample, uint64_t offset, const uint8_t *bytes,
                        size_t length)
{
    *sample = (struct dc_file_sample){offset, length};
    memcpy(sample->bytes, bytes, length);
}

static bool is_watched(const struct dc_file_watch *watch, const struct stat *file)
{
    return watch->device == file->st_dev && watch->inode == file->st_ino;
}

enum dc_file_change dc_file_watch_check(struct dc_file_watch *watch, int descriptor,
                                        const char *path, const void *bytes, size_t length)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return DC_FILE_IS_SAME;
    if (watch->inode && !is_watched(watch, &file))
        return DC_FILE_WAS_REPLACED;
    if ((uint64_t)file.st_size < watch->size || !still_holds(descriptor, &watch->first) ||
        !still_holds(descriptor, &watch->latest))
        return DC_FILE_WAS_TRUNCATED;
    watch->size = (uint64_t)file.st_size;
    watch->device = file.st_dev;
    watch->inode = file.st_ino;
    if (length) {
        size_t kept = length < sizeof watch->latest.bytes ? length : sizeof watch->latest.bytes;
        uint64_t end = (uint64_t)lseek(descriptor, 0, SEEK_CUR);
        if (!watch->first.length)
            take_sample(&watch->first, end - length, bytes, kept);
        take_sample(&watch->latest, end - kept, (const uint8_t *)bytes + length - kept, kept);
    }
    bool is_replaced = path && stat(path, &file) == 0 && !is_watched(watch, &file);
    return is_replaced ? DC_FILE_WAS_REPLACED : DC_FILE_IS_SAME;
}

const char *dc_file_change_in_words(enum dc_file_change change)
{
    return change == DC_FILE_WAS_REPLACED ? "was replaced by another file"
                                          : "was truncated or overwritten";
}

void dc_file_seek(int descriptor, uint64_t offset)
{
    lseek(descriptor, (off_t)offset, SEEK_SET);
}
