#include "folder.h"

#include "file_facts.h"
#include "file_status.h"
#include "habits.h"
#include "system.h"

#include <errno.h>

/* A virus scanner or the search index may hold a new file for a moment. */
enum { RENAME_TRIES = 10, RENAME_PAUSE_MS = 50 };

bool dc_visit_folder(const char *folder, bool (*visit)(void *context, const char *name),
                     void *context)
{
    const struct dc_file_status status = dc_file_status(folder);
    if (!status.is_folder) {
        errno = status.exists ? ENOTDIR : errno;
        return false;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(dc_wide_path(dc_path("%s/*", folder).text).text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return dc_succeeded(GetLastError() == ERROR_FILE_NOT_FOUND);
    bool goes_on = true;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            goes_on = visit(context, dc_narrow_path(entry.cFileName).text);
    } while (goes_on && FindNextFileW(search, &entry));
    bool is_whole = dc_succeeded(!goes_on || GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return is_whole;
}

bool dc_make_folder(const char *path)
{
    if (dc_succeeded(CreateDirectoryW(dc_wide_path(path).text, NULL)))
        return true;
    int cause = errno;
    errno = dc_exists(path) ? EEXIST : cause; /* the root of a drive gives another error */
    return false;
}

bool dc_make_private_folder(char *path)
{
    for (errno = path[0] ? EEXIST : ENAMETOOLONG; errno == EEXIST;) {
        dc_randomize_name(path);
        if (dc_make_folder(path))
            return true;
    }
    return false;
}

int dc_remove(const char *path)
{
    const struct dc_wide_path wide = dc_wide_path(path);
    DWORD attributes = GetFileAttributesW(wide.text);
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
    return dc_succeeded(is_folder ? RemoveDirectoryW(wide.text) : DeleteFileW(wide.text)) ? 0 : -1;
}

int dc_rename(const char *path, const char *new_path)
{
    if (dc_file_facts(path).kind == DC_IS_FOLDER && dc_file_facts(new_path).kind == DC_IS_FOLDER &&
        !dc_lead_to_one_file(path, new_path) && dc_remove(new_path) != 0)
        return -1;
    for (int tries = 1;; tries++) {
        if (dc_succeeded(MoveFileExW(dc_wide_path(path).text, dc_wide_path(new_path).text,
                                     MOVEFILE_REPLACE_EXISTING)))
            return 0;
        if ((errno != EACCES && errno != EBUSY) || tries == RENAME_TRIES)
            break;
        Sleep(RENAME_PAUSE_MS);
    }
    int cause = errno;
    errno = dc_is_in_use(new_path) ? EBUSY : cause;
    return -1;
}

/* No open file can be replaced, even if its holder shares it. So we ask to have it alone. */
bool dc_is_in_use(const char *path)
{
    for (int tries = 0; tries < RENAME_TRIES; tries++) {
        HANDLE handle =
            CreateFileW(dc_wide_path(path).text, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
        const bool is_open = dc_succeeded(handle != INVALID_HANDLE_VALUE);
        if (is_open)
            CloseHandle(handle);
        if (is_open || errno != EBUSY)
            return false;
        Sleep(RENAME_PAUSE_MS);
    }
    return true;
}
