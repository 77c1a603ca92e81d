#include "file_status.h"

#include "file_facts.h"
#include "system.h"

/* Windows counts tenths of a microsecond from 1601. */
static int64_t nanoseconds(LARGE_INTEGER time)
{
    return (int64_t)(((uint64_t)time.QuadPart - 116444736000000000) * 100);
}

static struct dc_file_status status_of(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times;
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK)
        return (struct dc_file_status){.exists = dc_succeeded(type != FILE_TYPE_UNKNOWN),
                                       .is_pipe = type == FILE_TYPE_PIPE};
    if (!dc_succeeded(GetFileInformationByHandle(handle, &file) &&
                      GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)))
        return (struct dc_file_status){0};
    bool is_folder = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (struct dc_file_status){
        .exists = true,
        .is_file = !is_folder,
        .is_folder = is_folder,
        .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
        .written_ns = nanoseconds(times.LastWriteTime),
        .touched_ns = nanoseconds(times.ChangeTime),
        .id = {file.dwVolumeSerialNumber,
               (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow}};
}

/* It is not opened to find that out, as its writer would take us for the reader. */
static bool is_named_pipe(const char *path)
{
    return _strnicmp(path, "//./pipe/", strlen("//./pipe/")) == 0;
}

static HANDLE open_to_look(const char *path, DWORD flags)
{
    return is_named_pipe(path) ? NULL
                               : dc_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                                FILE_FLAG_BACKUP_SEMANTICS | flags);
}

struct dc_file_status dc_file_status(const char *path)
{
    HANDLE handle = open_to_look(path, 0);
    if (!handle)
        return (struct dc_file_status){.exists = is_named_pipe(path),
                                       .is_pipe = is_named_pipe(path)};
    const struct dc_file_status status = status_of(handle);
    CloseHandle(handle);
    return status;
}

struct dc_file_status dc_open_file_status(int descriptor)
{
    return status_of(dc_handle_of(descriptor));
}

/* A junction counts as a link. A file of OneDrive is a reparse point too, but no link. */
bool dc_is_link(const char *path)
{
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    HANDLE handle = open_to_look(path, FILE_FLAG_OPEN_REPARSE_POINT);
    if (handle) {
        GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag);
        CloseHandle(handle);
    }
    return tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

struct dc_path dc_resolved_path(const char *path)
{
    HANDLE handle = open_to_look(path, 0);
    if (!handle)
        return (struct dc_path){""};
    struct dc_wide_path whole = dc_wide_path(path); /* stands on a drive that cannot tell more */
    GetFinalPathNameByHandleW(handle, whole.text, PATH_MAX, 0);
    CloseHandle(handle);
    return dc_narrow_path(whole.text);
}

struct dc_file_facts dc_file_facts(const char *path)
{
    if (dc_is_link(path))
        return (struct dc_file_facts){DC_IS_OTHER};
    const struct dc_file_status file = dc_file_status(path);
    return (struct dc_file_facts){file.is_file     ? DC_IS_FILE
                                  : file.is_folder ? DC_IS_FOLDER
                                  : file.exists    ? DC_IS_OTHER
                                                   : DC_IS_MISSING,
                                  file.written_ns};
}

bool dc_is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || is_named_pipe(path);
}
