#include "growing.h"

#include "file.h"
#include "heartbeat.h"
#include "threading.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* A logger may go on writing to a renamed file for a moment, so that gets a few more looks. */
enum { WAIT_MS = 50, LAST_LOOKS = 8 };
/* What may be a copy in the making is given up once it has not grown for so many looks. */
enum { COPY_LOOKS = 40 };
/* Two logs can start with the same header, but not with this many equal bytes. */
enum { HEAD_BYTES = 64 << 10 };

static void open_path(struct dc_growing *self)
{
    self->descriptor = dc_open_to_read(self->path);
    if (self->descriptor < 0)
        dc_fail(&self->input.error, "cannot open it: %s", strerror(errno));
    else
        self->is_file = dc_open_file_status(self->descriptor).is_file;
}

/* ---- After a change ---- */

static void note_change(struct dc_growing *self, enum dc_file_change change)
{
    self->change = change;
    self->idle_looks = 0;
    if (change == DC_FILE_WAS_REPLACED) {
        dc_close(self->descriptor);
        open_path(self);
    }
}

static void start_again(struct dc_growing *self)
{
    if (self->advise)
        self->advise(self->path, dc_path("it %s, and is followed from its new start",
                                         dc_file_change_in_words(self->change))
                                     .text);
    self->watch = (struct dc_file_watch){0};
    self->offset = self->zeros = self->head_length = 0;
    self->has_started_again = true;
}

static bool starts_as_before(const struct dc_growing *self)
{
    uint8_t bytes[HEAD_BYTES];
    const ptrdiff_t got = dc_read_at(self->descriptor, 0, bytes, self->head_length);
    return got >= 0 && memcmp(bytes, self->head, (size_t)got) == 0;
}

/* A later copy of the log, as rsync or cp makes, goes on where the log ended. Anything else is read
 * from its start. The change stays unsettled while such a copy may still be in the making. */
static void settle_change(struct dc_growing *self)
{
    const uint64_t size = dc_open_file_status(self->descriptor).size;
    const bool may_be_copy = self->is_file && starts_as_before(self);
    self->idle_looks = size == self->copied_size ? self->idle_looks + 1 : 0;
    self->copied_size = size;
    if (may_be_copy && size < self->offset && self->idle_looks < COPY_LOOKS)
        return;
    self->watch.id = (struct dc_file_id){0};
    self->watch.size = self->offset;
    if (!may_be_copy || dc_file_watch_check(&self->watch, self->descriptor, NULL, NULL, 0))
        start_again(self);
    dc_file_seek(self->descriptor, self->offset);
    self->change = DC_FILE_IS_SAME;
    self->idle_looks = 0;
}

/* ---- Reading ---- */

/* While the new file is missing or empty, the logger may not have turned to it yet. */
static bool has_successor(const struct dc_growing *self)
{
    const struct dc_file_status file = dc_file_status(self->path);
    return file.exists && !dc_is_same_file(file.id, self->watch.id) && (!file.is_file || file.size);
}

/* The first of the zeros may belong to the last record, which is shorter than the head. */
static bool has_filled_its_zeros(const struct dc_growing *self)
{
    uint8_t bytes[HEAD_BYTES];
    const size_t length = self->zeros < sizeof bytes ? (size_t)self->zeros : sizeof bytes;
    ptrdiff_t left =
        length ? dc_read_at(self->descriptor, self->offset - self->zeros, bytes, length) : 0;
    while (left > 0 && !bytes[left - 1])
        left--;
    return left > 0;
}

static void note_bytes(struct dc_growing *self, const uint8_t *bytes, size_t length)
{
    size_t zeros = 0;
    while (zeros < length && !bytes[length - 1 - zeros])
        zeros++;
    self->zeros = zeros == length ? self->zeros + zeros : zeros;
    self->offset += length;

    const size_t room = HEAD_BYTES - self->head_length;
    const size_t kept = length < room ? length : room;
    memcpy(self->head + self->head_length, bytes, kept);
    self->head_length += kept;
    if (kept && self->has_started_again && self->check_new_start)
        self->check_new_start(self, (struct dc_bytes){self->head, self->head_length});
}

/* Returns how many of the bytes that were read may be used. */
static size_t check_file(struct dc_growing *self, const void *bytes, size_t length)
{
    const bool is_filled = has_filled_its_zeros(self);
    const bool is_truncated = dc_file_watch_check(&self->watch, self->descriptor, NULL, bytes,
                                                  length) == DC_FILE_WAS_TRUNCATED;
    self->idle_looks = !length && has_successor(self) ? self->idle_looks + 1 : 0;
    if (is_truncated || self->idle_looks >= LAST_LOOKS) {
        note_change(self, is_truncated ? DC_FILE_WAS_TRUNCATED : DC_FILE_WAS_REPLACED);
        return 0;
    }
    if (is_filled)
        return dc_fail(&self->input.error,
                       "the zeros from offset %" PRIu64 " are being filled in place, and --follow "
                       "needs a file that grows at its end: convert it without --follow",
                       self->offset - self->zeros);
    note_bytes(self, bytes, length);
    return length;
}

static size_t read_what_there_is(struct dc_input *input, void *out, size_t length)
{
    struct dc_growing *self = input->context;
    if (self->change)
        settle_change(self);
    input->is_paused = self->change || !dc_can_read(self->descriptor, 0);
    ptrdiff_t got = input->is_paused ? 0 : dc_read(self->descriptor, out, length);
    if (got < 0)
        return dc_fail(&input->error, "cannot read it: %s", strerror(errno));
    length = (size_t)got;
    if (self->is_file && !self->change) {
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
    self->head = dc_allocate(&self->input.error, HEAD_BYTES);
    if (strcmp(path, "-") != 0)
        open_path(self);
}

void dc_growing_close(struct dc_growing *self)
{
    if (self->descriptor > DC_STANDARD_INPUT)
        dc_close(self->descriptor);
    free(self->head);
    dc_input_close(&self->input);
}
