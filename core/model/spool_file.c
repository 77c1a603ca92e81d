#include "spool_file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

static bool fail_on_file(struct dc_error *error, const char *action)
{
    return dc_fail(error, "cannot %s a temporary file in %s (TMPDIR chooses the folder): %s",
                   action, temporary_folder(), strerror(errno));
}

struct dc_spool_file *dc_spool_file_open(struct dc_error *error)
{
    char *path = dc_format(error, "%s/diagconv-XXXXXX", temporary_folder());
    struct dc_spool_file *file = path ? dc_allocate(error, sizeof *file) : NULL;
    if (file) {
        file->error = error;
        file->descriptor = mkstemp(path);
        if (file->descriptor < 0)
            fail_on_file(error, "create");
        else
            unlink(path); /* so that it goes away however we end */
    }
    free(path);
    return file;
}

static void write_all(struct dc_spool_file *file, const uint8_t *bytes, size_t length)
{
    while (length && !file->error->failed) {
        ssize_t written = write(file->descriptor, bytes, length);
        if (written < 0) {
            fail_on_file(file->error, "write");
            return;
        }
        bytes += written;
        length -= (size_t)written;
    }
}

void dc_spool_file_flush(struct dc_spool_file *file)
{
    write_all(file, file->buffer, file->buffered);
    file->buffered = 0;
}

static bool start_run(struct dc_spool_file *file)
{
    struct dc_run *runs =
        dc_grow(file->error, file->runs, &file->run_capacity, file->run_count + 1, sizeof *runs);
    if (!runs)
        return false;
    file->runs = runs;
    runs[file->run_count++].start = file->size;
    return true;
}

void dc_spool_file_write(struct dc_spool_file *file, const struct dc_entry *entry)
{
    bool continues_run = file->run_count && !dc_key_less(&entry->key, &file->last_key);
    if (!continues_run && !start_run(file))
        return;
    size_t size = dc_entry_size(entry->length);
    if (size > sizeof file->buffer - file->buffered)
        dc_spool_file_flush(file);
    if (size > sizeof file->buffer) {
        write_all(file, (const uint8_t *)entry, size);
    } else {
        memcpy(file->buffer + file->buffered, entry, size);
        file->buffered += size;
    }
    file->last_key = entry->key;
    file->size += size;
    file->runs[file->run_count - 1].end = file->size;
    if (size > file->largest_entry)
        file->largest_entry = size;
}

bool dc_spool_file_read(const struct dc_spool_file *file, uint64_t offset, void *out, size_t length)
{
    errno = EIO; /* stands if the read is merely short */
    if (pread(file->descriptor, out, length, (off_t)offset) != (ssize_t)length)
        return fail_on_file(file->error, "read");
    return true;
}

void dc_spool_file_close(struct dc_spool_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->runs);
    free(file);
}
