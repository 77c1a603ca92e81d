/* A zip as libunarr reads it, which opens files by their names and prints remarks. Windows has no
 * such library, and so opens no zip. */
#ifndef DC_UNARR_ZIP_H
#define DC_UNARR_ZIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern const bool dc_has_unarr;
struct dc_unarr_zip;

/* Returns NULL on failure. */
struct dc_unarr_zip *dc_unarr_zip_open(int descriptor);
/* Goes on to the next entry. Its name may be NULL. */
bool dc_unarr_zip_next(struct dc_unarr_zip *zip, const char **name, uint64_t *size);
/* Exactly `length` bytes of it. */
bool dc_unarr_zip_read(struct dc_unarr_zip *zip, void *out, size_t length);
/* Takes NULL. */
void dc_unarr_zip_close(struct dc_unarr_zip *zip);

#endif
