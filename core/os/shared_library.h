/* Loading a shared library at run time. */
#ifndef DC_SHARED_LIBRARY_H
#define DC_SHARED_LIBRARY_H

#include <stdbool.h>

/* On failure returns NULL, with errno set and the reason in `*cause` until the next call. */
void *dc_shared_library_open(const char *path, const char **cause);
/* NULL if the library does not export that name. */
const void *dc_shared_library_symbol(void *library, const char *name);
/* Whether a FILE of ours means anything to the library that holds this address. On Windows it may
 * have another C runtime. */
bool dc_shared_library_shares_streams(const void *address);
/* Takes NULL. */
void dc_shared_library_close(void *library);

#endif
