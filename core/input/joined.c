#include "joined.h"

#include "file.h"
#include "file_status.h"
#include "heartbeat.h"

#include <errno.h>

static void fail_at_volume(struct dc_joined *self, unsigned index)
{
    const char *cause = strerror(errno);
    dc_fail(&self->layer.input.error,
            "it is a split archive, and its part %s cannot be read (%s): put all %u parts into one "
            "folder",
            dc_volume_path(self->volumes, index).text, cause, self->volumes->count);
}

static size_t read_joined(struct dc_input *input, void *out, size_t length)
{
    struct dc_joined *self = input->context;
    ptrdiff_t got = self->descriptor < 0 ? 0 : dc_read(self->descriptor, out, length);
    while (!got && self->next < self->volumes->count) {
        if (self->descriptor >= 0)
            dc_close(self->descriptor);
        self->descriptor = dc_open_to_read(dc_volume_path(self->volumes, self->next++).text);
        got = self->descriptor < 0 ? -1 : dc_read(self->descriptor, out, length);
    }
    if (got < 0) {
        fail_at_volume(self, self->next - 1);
        return 0;
    }
    dc_heartbeat->steps += (uint64_t)got;
    dc_vitals->file_bytes += (uint64_t)got;
    return (size_t)got;
}

void dc_joined_open(struct dc_joined *self, struct dc_unpacking *unpacking,
                    const struct dc_volumes *volumes)
{
    *self =
        (struct dc_joined){{.unpacking = unpacking, .descriptor = -1}, volumes, .descriptor = -1};
    dc_input_open(&self->layer.input, read_joined, self);
    for (unsigned index = 0; index < volumes->count && !self->layer.input.error.failed; index++) {
        const struct dc_file_status file = dc_file_status(dc_volume_path(volumes, index).text);
        if (file.exists)
            unpacking->file_size += file.size;
        else
            fail_at_volume(self, index);
    }
}

void dc_joined_close(struct dc_joined *self)
{
    if (self->descriptor >= 0)
        dc_close(self->descriptor);
    dc_input_close(&self->layer.input);
}
