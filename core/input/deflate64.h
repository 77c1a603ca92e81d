/* Members of a zip in Deflate64, which Windows uses for large files. libarchive lists them, and
 * libunarr unpacks them. */
#ifndef DC_DEFLATE64_H
#define DC_DEFLATE64_H

#include "layer.h"

/* Starts zeroed. */
struct dc_deflate64 {
    struct dc_unarr_zip *zip;
    uint64_t members_passed;
};

/* Whether a member's header among these bytes names Deflate64. */
bool dc_deflate64_is_among(struct dc_bytes bytes);
/* Goes on to the member with this number, from 1 and without folders. Returns whether it is there,
 * with this name and size. */
bool dc_deflate64_find(struct dc_deflate64 *self, const struct dc_layer *packed, uint64_t number,
                       const char *raw_name, uint64_t size);
/* Exactly `length` bytes of it. The last read also checks its CRC. */
bool dc_deflate64_read(struct dc_deflate64 *self, void *out, size_t length);
void dc_deflate64_close(struct dc_deflate64 *self);

#endif
