/* libunarr is not among the libraries that are built for Windows. */
#include "unarr_zip.h"

const bool dc_has_unarr = false;

struct dc_unarr_zip *dc_unarr_zip_open(int descriptor)
{
    (void)descriptor;
    return NULL;
}

bool dc_unarr_zip_next(struct dc_unarr_zip *zip, const char **name, uint64_t *size)
{
    (void)zip, (void)name, (void)size;
    return false;
}

bool dc_unarr_zip_read(struct dc_unarr_zip *zip, void *out, size_t length)
{
    (void)zip, (void)out, (void)length;
    return false;
}

void dc_unarr_zip_close(struct dc_unarr_zip *zip)
{
    (void)zip;
}
