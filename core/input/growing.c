#include "growing.h"

#include "file.h"
#include "heartbeat.h"
#include "threading.h"

#include <errno.h>

/* A logger may go on writing to a renamed file for a moment, so that gets a few more looks. */
enum { WAIT_MS = 50, LAST_LOOKS = 8 };

static void open_path(struct dc_growing *self)
{
    self->descriptor = dc_open_to_read(self->path);
    if (self->descriptor < 0)
        dc_fail(&self->input.error, "cannot open it: %s", strerror(errno));
    else
        self->is_file = dc_open_file_status(self->descriptor).is_file;
}

/* Returns true if the new file is a later copy of the old one, as rsync makes, so it only grew. */
static bool turn_to_successor(struct dc_growing *self)
{
    const uint64_t offset = (uint64_t)dc_file_offset(self->descriptor);
    dc_close(self->descriptor);
    open_path(self);
    self->watch.id = (struct dc_file_id){0};
    if (self->descriptor < 0 || !self->is_file ||
        dc_file_watch_check(&self->watch, self->descriptor, NULL, NULL, 0) != DC_FILE_IS_SAME)
        return false;
    dc_file_seek(self->descriptor, offset);
    return true;
}

static void start_again(struct dc_growing *self, enum dc_file_change change)
{
    self->idle_looks = 0;
    if (change != DC_FILE_WAS_REPLACED)
        dc_file_seek(self->descriptor, 0);
    else if (turn_to_successor(self))
        return;
    self->watch = (struct dc_file_watch){0};
    if (self->advise)
        self->advise(self->path, dc_path("it %s, and is followed from its new start",
                                         dc_file_change_in_words(change))
                                     .text);
}

/* While the new file is missing or empty, the logger may not have turned to it yet. */
static bool has_successor(const struct dc_growing *self)
{
    const struct dc_file_status file = dc_file_status(self->path);
    return file.exists && !dc_is_same_file(file.id, self->watch.id) && (!file.is_file || file.size);
}

/* Returns how many of the bytes that were read may be used. */
static size_t check_file(struct dc_growing *self, const void *bytes, size_t length)
{
    const bool is_truncated = dc_file_watch_check(&self->watch, self->descriptor, NULL, bytes,
                                                  length) == DC_FILE_WAS_TRUNCATED;
    self->idle_looks = !length && has_successor(self) ? self->idle_looks + 1 : 0;
    if (!is_truncated && self->idle_looks < LAST_LOOKS)
        return length;
    start_again(self, is_truncated ? DC_FILE_WAS_TRUNCATED : DC_FILE_WAS_REPLACED);
    return 0;
}

static size_t read_what_there_is(struct dc_input *input, void *out, size_t length)
{
    struct dc_growing *self = input->context;
    input->is_paused = !dc_can_read(self->descriptor, 0);
    ptrdiff_t got = input->is_paused ? 0 : dc_read(self->descriptor, out, length);
    if (got < 0)
        return dc_fail(&input->error, "cannot read it: %s", strerror(errno));
    length = (size_t)got;
    if (self->is_file) {
        length = check_file(self, out, length);
        input->is_paused |= !length;
    }
    dc_heartbeat->steps += length;
    return length;
}

static void wait_for_more(struct dc_input *input)
{
    const struct dc_growing *self = input->context;
    dc_heartbeat->is_waiting = true;
    if (self->is_file)
        dc_sleep(WAIT_MS);
    else
        dc_can_read(self->descriptor, WAIT_MS);
    dc_heartbeat->is_waiting = false;
}

void dc_growing_open(struct dc_growing *self, const char *path,
                     void (*advise)(const char *path, const char *advice))
{
    *self = (struct dc_growing){.path = path, .advise = advise, .descriptor = DC_STANDARD_INPUT};
    dc_input_open(&self->input, read_what_there_is, self);
    self->input.wait = wait_for_more;
    if (strcmp(path, "-") != 0)
        open_path(self);
}

void dc_growing_close(struct dc_growing *self)
{
    if (self->descriptor > DC_STANDARD_INPUT)
        dc_close(self->descriptor);
    dc_input_close(&self->input);
}
