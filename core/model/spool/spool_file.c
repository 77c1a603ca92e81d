#include "spool_file.h"

#include "file.h"

#include <errno.h>
#include <stdlib.h>

static bool fail_on_file(struct dc_error *error, const char *action)
{
    return dc_fail(error, "cannot %s a temporary file in %s (TMPDIR chooses the folder): %s",
                   action, dc_temporary_folder(), strerror(errno));
}

struct dc_spool_file *dc_spool_file_open(struct dc_error *error)
{
    struct dc_spool_file *file = dc_allocate(error, sizeof *file);
    if (!file)
        return NULL;
    file->error = error;
    file->descriptor = dc_open_nameless(dc_temporary_folder());
    if (file->descriptor < 0)
        fail_on_file(error, "create");
    return file;
}

static void write_all(struct dc_spool_file *file, const uint8_t *bytes, size_t length)
{
    if (!file->error->failed && !dc_write_all(file->descriptor, bytes, length))
        fail_on_file(file->error, "write");
}

void dc_spool_file_flush(struct dc_spool_file *file)
{
    write_all(file, file->buffer, file->buffered);
    file->buffered = 0;
}

static bool start_run(struct dc_spool_file *file)
{
    struct dc_sorted_run *runs =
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
    if (dc_read_at(file->descriptor, offset, out, length) != (ptrdiff_t)length)
        return fail_on_file(file->error, "read");
    return true;
}

void dc_spool_file_close(struct dc_spool_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        dc_close(file->descriptor);
    free(file->runs);
    free(file);
}
