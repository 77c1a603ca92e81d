#include "host_program.h"

#include "file_status.h"

#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>

struct dc_path dc_library_prefix(void)
{
    /* Unlike the loader's name for the file, its origin holds after a change of folder. */
    static const char anchor = 0;
    struct dc_path origin = {""};
    void *library = NULL;
    Dl_info found;
    if (!dladdr1(&anchor, &found, &library, RTLD_DL_LINKMAP) ||
        dlinfo(library, RTLD_DI_ORIGIN, origin.text) != 0)
        return (struct dc_path){""};
    struct dc_path name = dc_path("%s", found.dli_fname);
    struct dc_path file = dc_resolved_path(dc_path("%s/%s", origin.text, basename(name.text)).text);
    return dc_path("%s", file.text[0] ? dirname(dirname(file.text)) : "");
}

uint64_t dc_process_id(void)
{
    return (uint64_t)getpid();
}
