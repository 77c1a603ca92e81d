#include "file.h"

#include "file_status.h"
#include "heartbeat.h"
#include "system.h"

#include <errno.h>

enum { MOST_BYTES_AT_ONCE = 1 << 24 };

static int open_file(const char *path, DWORD access, DWORD creation)
{
    HANDLE handle = dc_open_handle(path, access, creation, FILE_ATTRIBUTE_NORMAL);
    int cause = errno;
    if (!handle)
        errno = cause == EACCES && dc_file_status(path).is_folder ? EISDIR : cause;
    /* What is written under a name such as nul.csv would be lost. */
    if (handle && creation != OPEN_EXISTING && GetFileType(handle) != FILE_TYPE_DISK) {
        CloseHandle(handle);
        errno = EINVAL;
        return -1;
    }
    return dc_descriptor_of(handle);
}

int dc_open_to_read(const char *path)
{
    return open_file(path, GENERIC_READ, OPEN_EXISTING);
}

int dc_open_to_write(const char *path)
{
    return open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
}

int dc_create_file(const char *path)
{
    return open_file(path, GENERIC_WRITE, CREATE_NEW);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    bool is_both = strchr(mode, '+');
    DWORD access = is_both        ? GENERIC_READ | GENERIC_WRITE
                   : *mode == 'r' ? GENERIC_READ
                                  : GENERIC_WRITE;
    DWORD creation = *mode == 'r'        ? OPEN_EXISTING
                     : *mode == 'a'      ? OPEN_ALWAYS
                     : strchr(mode, 'x') ? CREATE_NEW
                                         : CREATE_ALWAYS;
    /* Without the right to overwrite, each write goes to the end. */
    if (*mode == 'a')
        access = (access & GENERIC_READ) | FILE_APPEND_DATA;
    int descriptor = open_file(path, access, creation);
    FILE *stream =
        descriptor < 0 ? NULL : _fdopen(descriptor, (char[]){*mode, 'b', is_both ? '+' : 0, 0});
    if (descriptor >= 0 && !stream)
        dc_close(descriptor);
    return stream;
}

int dc_open_standard_output(void)
{
    return _dup(_fileno(stdout));
}

bool dc_close(int descriptor)
{
    return descriptor >= 0 && _close(descriptor) == 0;
}

static ptrdiff_t read_from(int descriptor, OVERLAPPED *place, void *out, size_t length)
{
    DWORD got = 0;
    bool is_read = ReadFile(dc_handle_of(descriptor), out, (DWORD)min(length, MOST_BYTES_AT_ONCE),
                            &got, place) ||
                   GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE;
    return dc_succeeded(is_read) ? (ptrdiff_t)got : -1;
}

ptrdiff_t dc_read(int descriptor, void *out, size_t length)
{
    return read_from(descriptor, NULL, out, length);
}

/* Windows moves the file's offset even here, so it is put back. */
ptrdiff_t dc_read_at(int descriptor, uint64_t offset, void *out, size_t length)
{
    static SRWLOCK moving = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&moving);
    int64_t before = dc_file_offset(descriptor);
    size_t done = 0;
    ptrdiff_t got = before < 0 ? -1 : 1;
    for (; got > 0 && done < length; done += (size_t)got, offset += (size_t)got) {
        OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
        got = read_from(descriptor, &place, (char *)out + done, length - done);
    }
    dc_file_seek(descriptor, (uint64_t)before);
    ReleaseSRWLockExclusive(&moving);
    return got < 0 ? -1 : (ptrdiff_t)done;
}

static bool is_empty_pipe(HANDLE handle)
{
    DWORD waiting = 0;
    return PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL) && !waiting;
}

bool dc_can_read(int descriptor, int milliseconds)
{
    if (milliseconds && is_empty_pipe(dc_handle_of(descriptor)))
        Sleep((DWORD)milliseconds);
    return !is_empty_pipe(dc_handle_of(descriptor));
}

bool dc_write_all(int descriptor, const void *bytes, size_t length)
{
    HANDLE handle = dc_handle_of(descriptor);
    const bool was_waiting = dc_heartbeat->is_waiting;
    dc_heartbeat->is_waiting = was_waiting || GetFileType(handle) != FILE_TYPE_DISK;
    bool is_written = true;
    DWORD written = 0;
    for (const char *next = bytes; length && is_written; next += written, length -= written)
        is_written = dc_succeeded(
            WriteFile(handle, next, (DWORD)min(length, MOST_BYTES_AT_ONCE), &written, NULL));
    dc_heartbeat->is_waiting = was_waiting;
    return is_written;
}

bool dc_file_seek(int descriptor, uint64_t offset)
{
    return _lseeki64(descriptor, (int64_t)offset, SEEK_SET) >= 0;
}

int64_t dc_file_offset(int descriptor)
{
    return _telli64(descriptor);
}

bool dc_file_reserve(int descriptor, uint64_t offset, uint64_t length)
{
    (void)descriptor, (void)offset, (void)length;
    return false;
}

bool dc_file_trim(int descriptor, uint64_t length)
{
    return _chsize_s(descriptor, (int64_t)length) == 0;
}

bool dc_link_or_copy(const char *path, const char *new_path)
{
    const struct dc_wide_path from = dc_wide_path(path);
    const struct dc_wide_path to = dc_wide_path(new_path);
    return dc_succeeded(CreateHardLinkW(to.text, from.text, NULL) ||
                        CopyFileW(from.text, to.text, TRUE));
}

/* Windows does not tell. Instead, dc_write_all marks its stage as waiting while it feeds a pipe. */
bool dc_standard_output_is_full(void)
{
    return false;
}

const char *dc_temporary_folder(void)
{
    static _Thread_local struct dc_path folder;
    struct dc_wide_path wide = {L""};
    if (!GetEnvironmentVariableW(L"TMPDIR", wide.text, PATH_MAX))
        GetTempPathW(PATH_MAX, wide.text);
    folder = dc_narrow_path(wide.text);
    return folder.text;
}

int dc_open_shared_temporary(const char *folder, struct dc_path *path)
{
    *path = dc_narrow_path(dc_wide_path(dc_path("%s/diagconv-XXXXXX", folder).text).text);
    HANDLE handle = NULL;
    for (errno = path->text[0] ? EEXIST : ENAMETOOLONG; !handle && errno == EEXIST;) {
        dc_randomize_name(path->text);
        handle = dc_open_handle(path->text, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    }
    return dc_descriptor_of(handle);
}

int dc_open_nameless(const char *folder)
{
    return dc_open_shared_temporary(folder, &(struct dc_path){""});
}

struct dc_path dc_keep_in_place_of_pipe(int nameless, const char *pipe)
{
    (void)pipe;
    struct dc_wide_path path = {L""};
    GetFinalPathNameByHandleW(dc_handle_of(nameless), path.text, PATH_MAX, 0);
    return dc_narrow_path(path.text);
}
