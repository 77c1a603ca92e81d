/* Notices that a file has changed while it is read, in any way other than by growing. */
#ifndef DC_FILE_WATCH_H
#define DC_FILE_WATCH_H

#include "file_status.h"

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. A file that was overwritten shows by the first and the latest bytes read. */
struct dc_file_watch {
    uint64_t size; /* the greatest that it has had */
    struct dc_file_id id;
    struct dc_file_sample {
        uint64_t offset;
        size_t length;
        uint8_t bytes[64];
    } first, latest;
};

enum dc_file_change { DC_FILE_IS_SAME, DC_FILE_WAS_TRUNCATED, DC_FILE_WAS_REPLACED };

/* Call this after each read from an ordinary file, with the bytes that it gave. They are not to be
 * trusted if the file was truncated, whether or not it has been filled again. It was replaced if
 * `path`, which may be NULL, now leads to another file. */
enum dc_file_change dc_file_watch_check(struct dc_file_watch *watch, int descriptor,
                                        const char *path, const void *bytes, size_t length);
/* Such as "was replaced by another file". */
const char *dc_file_change_in_words(enum dc_file_change change);

#endif
