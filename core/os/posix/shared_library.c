#include "shared_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

void *dc_shared_library_open(const char *path, const char **cause)
{
    errno = 0;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    int reason = errno;
    const char *message = dlerror();
    size_t length = strlen(path);
    bool repeats_path = strncmp(message, path, length) == 0 && message[length] == ':';
    *cause = repeats_path ? message + length + 2 : message;
    errno = reason;
    return NULL;
}

const void *dc_shared_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void dc_shared_library_close(void *library)
{
    if (library)
        dlclose(library);
}

bool dc_shared_library_shares_streams(const void *address)
{
    (void)address;
    return true;
}
