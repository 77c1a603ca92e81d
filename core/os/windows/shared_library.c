#include "shared_library.h"

#include "system.h"

/* The DLLs that it needs are sought beside it and in the system, and never in the working folder.
 */
void *dc_shared_library_open(const char *path, const char **cause)
{
    static char reason[128];
    HMODULE library =
        LoadLibraryExW(dc_wide_path(path).text, NULL,
                       LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    const DWORD code = GetLastError();
    if (dc_succeeded(library != NULL))
        return library;
    snprintf(reason, sizeof reason, "Windows cannot load it (error %lu)", code);
    *cause = code == ERROR_MOD_NOT_FOUND    ? "it, or a DLL that it needs, is missing"
             : code == ERROR_BAD_EXE_FORMAT ? "it is no DLL for 64-bit Windows"
                                            : reason;
    return NULL;
}

const void *dc_shared_library_symbol(void *library, const char *name)
{
    return (const void *)(uintptr_t)GetProcAddress(library, name);
}

bool dc_shared_library_shares_streams(const void *address)
{
    HMODULE library = NULL;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            address, &library))
        return false;
    const char *image = (const char *)library;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(image + ((const IMAGE_DOS_HEADER *)library)->e_lfanew);
    DWORD imports =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *next = (const void *)(image + imports);
         imports && next->Name; next++) {
        if (_stricmp(image + next->Name, "msvcrt.dll") == 0)
            return true;
    }
    return false;
}

void dc_shared_library_close(void *library)
{
    if (library)
        FreeLibrary(library);
}
