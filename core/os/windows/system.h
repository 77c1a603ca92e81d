/* What the files of this folder share: Windows' paths, errors and handles in our terms. */
#ifndef DC_WINDOWS_SYSTEM_H
#define DC_WINDOWS_SYSTEM_H

#include "path.h"

#include <io.h>
#include <stdbool.h>
#include <windows.h>

struct dc_wide_path {
    wchar_t text[PATH_MAX];
};

/* Absolute, and in the form that lifts the limit of 260 characters if it is long. A failure is "".
 */
struct dc_wide_path dc_wide_path(const char *path);
/* In UTF-8, with slashes, and without that form's prefix. */
struct dc_path dc_narrow_path(const wchar_t *path);

/* Passes on whether a call has succeeded. If not, it sets errno from GetLastError. */
bool dc_succeeded(BOOL result);
/* Others may go on reading, writing, renaming and removing the file. A failure is NULL. */
HANDLE dc_open_handle(const char *path, DWORD access, DWORD creation, DWORD flags);
/* Takes over the handle, which may be NULL. */
int dc_descriptor_of(HANDLE handle);
/* Replaces the last six characters. */
void dc_randomize_name(char *path);

static inline HANDLE dc_handle_of(int descriptor)
{
    return descriptor < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(descriptor);
}

/* A child finds these handles in its arguments, in this order. */
enum { DC_ORDERS, DC_ANSWERS, DC_HAS_ANSWERED, DC_VITALS, DC_PARENT, DC_PASSED_HANDLES };
enum { DC_PIPE_BYTES = 1 << 18 };

#endif
