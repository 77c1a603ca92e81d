#include "system.h"

#include <errno.h>
#include <fcntl.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX LONG_PREFIX L"UNC\\"
#define DEVICE_PREFIX L"\\\\.\\"
enum { LONGEST_PLAIN_PATH = 240 };

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static struct dc_wide_path whole_path(const char *path, size_t longest_plain)
{
    const DWORD room = PATH_MAX - (DWORD)wcslen(LONG_NETWORK_PREFIX);
    struct dc_wide_path given;
    struct dc_wide_path whole;
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, given.text, PATH_MAX)
                       ? GetFullPathNameW(given.text, room, whole.text, NULL)
                       : 0;
    if (!length || length >= room)
        whole.text[0] = 0;
    if (length <= longest_plain || !whole.text[0] || starts_with(whole.text, LONG_PREFIX) ||
        starts_with(whole.text, DEVICE_PREFIX))
        return whole;
    bool is_remote = starts_with(whole.text, L"\\\\");
    wcscpy(given.text, is_remote ? LONG_NETWORK_PREFIX : LONG_PREFIX);
    wcscat(given.text, whole.text + (is_remote ? 2 : 0));
    return given;
}

struct dc_wide_path dc_wide_path(const char *path)
{
    return whole_path(path, LONGEST_PLAIN_PATH);
}

/* Windows 10 takes aux.dlf and logs.zip/nul for devices, but archives and file servers hold such
 * names. Only the last part of a path is read that way, and none behind the long prefix. */
static struct dc_wide_path existing_path(const char *path)
{
    struct dc_wide_path whole = dc_wide_path(path);
    if (!starts_with(whole.text, DEVICE_PREFIX) || !strpbrk(path, "./"))
        return whole;
    struct dc_wide_path below = whole_path(dc_path("%s/x", path).text, 0);
    wchar_t *slash = wcsrchr(below.text, L'\\');
    if (slash)
        *slash = 0;
    return below;
}

struct dc_path dc_narrow_path(const wchar_t *path)
{
    bool is_remote = starts_with(path, LONG_NETWORK_PREFIX);
    if (starts_with(path, LONG_PREFIX))
        path += wcslen(is_remote ? LONG_NETWORK_PREFIX : LONG_PREFIX);
    char text[PATH_MAX];
    if (!WideCharToMultiByte(CP_UTF8, 0, path, -1, text, sizeof text, NULL, NULL))
        text[0] = '\0';
    for (char *at = text; (at = strchr(at, '\\'));)
        *at = '/';
    return dc_path("%s%s", is_remote ? "//" : "", text);
}

bool dc_succeeded(BOOL result)
{
    static const struct {
        int number;
        DWORD codes[6];
    } causes[] = {
        {ENOENT,
         {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_NAME, ERROR_INVALID_DRIVE,
          ERROR_BAD_NETPATH, ERROR_BAD_NET_NAME}},
        {EACCES, {ERROR_ACCESS_DENIED, ERROR_WRITE_PROTECT}},
        {EBUSY, {ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE}},
        {EEXIST, {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
        {ENOSPC, {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL}},
        {ENOMEM, {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_COMMITMENT_LIMIT}},
        {EPIPE, {ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED}},
        {EMFILE, {ERROR_TOO_MANY_OPEN_FILES}},
        {ENOTEMPTY, {ERROR_DIR_NOT_EMPTY}},
        {ENOTDIR, {ERROR_DIRECTORY}},
        {ENAMETOOLONG, {ERROR_FILENAME_EXCED_RANGE}},
        {EXDEV, {ERROR_NOT_SAME_DEVICE}},
    };
    if (result)
        return true;
    const DWORD code = GetLastError();
    errno = EIO;
    for (size_t cause = 0; code && cause < ARRAYSIZE(causes); cause++) {
        for (size_t index = 0; index < ARRAYSIZE(causes->codes); index++)
            errno = causes[cause].codes[index] == code ? causes[cause].number : errno;
    }
    return false;
}

HANDLE dc_open_handle(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    const struct dc_wide_path whole =
        creation == OPEN_EXISTING ? existing_path(path) : dc_wide_path(path);
    HANDLE handle =
        CreateFileW(whole.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, creation, flags, NULL);
    return dc_succeeded(handle != INVALID_HANDLE_VALUE) ? handle : NULL;
}

int dc_descriptor_of(HANDLE handle)
{
    int descriptor = handle ? _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT) : -1;
    if (handle && descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

void dc_randomize_name(char *path)
{
    unsigned number = GetTickCount();
    rand_s(&number);
    sprintf(path + strlen(path) - 6, "%06x", number & 0xFFFFFF);
}
