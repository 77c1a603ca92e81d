#include "parts.h"

#include "heartbeat.h"
#include "input_path.h"
#include "layer.h"
#include "probing.h"
#include "temporary.h"
#include "walk.h"

#include <stdlib.h>

/* ---- Reading ---- */

static void close_file(struct dc_sliced_input *self)
{
    if (self->descriptor >= 0)
        dc_close(self->descriptor);
    self->descriptor = -1;
}

static size_t read_part(struct dc_sliced_input *self, const struct dc_part *part, uint64_t offset,
                        void *out, size_t length)
{
    struct dc_error *error = &self->input.error;
    if (!part->is_stored && self->descriptor < 0) {
        self->descriptor = dc_open_to_read(part->name);
        if (self->descriptor < 0)
            return dc_fail(error, "cannot open %s: %s", part->name, strerror(errno));
        self->watch = part->watch;
        dc_file_seek(self->descriptor, offset);
    }
    ptrdiff_t got = part->is_stored
                        ? dc_read_at(self->parts->store, part->start + offset, out, length)
                        : dc_read(self->descriptor, out, length);
    if (got < 0)
        return dc_fail(error, "cannot read %s: %s", part->name, strerror(errno));
    enum dc_file_change change =
        part->is_stored
            ? DC_FILE_IS_SAME
            : dc_file_watch_check(&self->watch, self->descriptor, NULL, out, (size_t)got);
    if (change || !got)
        return dc_fail(error, "%s %s while it was read", part->name,
                       dc_file_change_in_words(change));
    return (size_t)got;
}

static size_t read_slices(struct dc_input *input, void *out, size_t length)
{
    struct dc_sliced_input *self = input->context;
    for (; self->slice && self->slice->from + self->done == self->slice->to; self->done = 0) {
        close_file(self);
        self->slice = self->slice->next;
    }
    const struct dc_slice *slice = self->slice;
    if (!slice)
        return 0;
    const struct dc_part *part = slice->part;
    uint64_t left = slice->to - slice->from - self->done;
    size_t got =
        read_part(self, part, slice->from + self->done, out, left < length ? (size_t)left : length);
    self->done += got;
    dc_heartbeat->steps += got;
    return got;
}

void dc_sliced_input_open(struct dc_sliced_input *self, const struct dc_parts *parts,
                          const struct dc_slice *first)
{
    *self = (struct dc_sliced_input){.parts = parts, .slice = first, .descriptor = -1};
    dc_input_open(&self->input, read_slices, self);
}

void dc_sliced_input_close(struct dc_sliced_input *self)
{
    close_file(self);
    dc_input_close(&self->input);
}

bool dc_slice_stands_in(const struct dc_parts *parts, struct dc_slice slice,
                        const struct dc_part *other, uint64_t offset)
{
    enum { STEP = 4096 };
    const uint64_t length = slice.to - slice.from;
    if (other->size < offset + length)
        return false;
    const struct dc_slice slices[] = {slice, {other, offset, offset + length}};
    struct dc_sliced_input first;
    struct dc_sliced_input second;
    dc_sliced_input_open(&first, parts, &slices[0]);
    dc_sliced_input_open(&second, parts, &slices[1]);
    for (bool is_same = true; is_same;) {
        struct dc_bytes x = dc_input_peek(&first.input, STEP);
        struct dc_bytes y = dc_input_peek(&second.input, STEP);
        is_same = x.length && x.length == y.length && memcmp(x.data, y.data, x.length) == 0;
        dc_input_consume(&first.input, is_same ? x.length : 0);
        dc_input_consume(&second.input, is_same ? x.length : 0);
    }
    bool are_equal = first.input.offset == length;
    dc_sliced_input_close(&first);
    dc_sliced_input_close(&second);
    return are_equal;
}

/* ---- Gathering ---- */

struct gathering {
    struct dc_parts *parts;
    struct dc_error *error;
    const struct dc_job *job;
    const struct dc_listed *file;
    bool wants_one_member; /* the file's name leads into an archive */
};

static struct dc_part *add_part(const struct gathering *work, const struct dc_place *place,
                                bool is_member)
{
    struct dc_parts *parts = work->parts;
    struct dc_part *items =
        dc_grow(work->error, parts->items, &parts->capacity, parts->count + 1, sizeof *items);
    parts->items = items ? items : parts->items;
    if (work->error->failed || !items)
        return NULL;
    items[parts->count] = (struct dc_part){
        dc_copy_text(work->error, place->input),
        dc_copy_text(work->error, place->folder),
        .is_named = work->file->is_named && (!is_member || work->wants_one_member),
        .is_member = is_member,
    };
    return &items[parts->count++];
}

static void set_unreadable(const struct gathering *work, struct dc_part *part, const char *cause)
{
    if (!part)
        return;
    part->is_unreadable = true;
    part->cause = dc_copy_text(work->error, cause);
}

static void store(const struct gathering *work, struct dc_part *part, struct dc_input *input)
{
    struct dc_parts *parts = work->parts;
    if (parts->store < 0) {
        parts->store_folder = dc_temporary_folder();
        parts->store = dc_open_temporary(work->error, parts->store_folder);
    }
    dc_heartbeat->is_unpacking = true;
    dc_input_save(input, parts->store, parts->store_folder, NULL);
    dc_heartbeat->is_unpacking = false;
    int64_t end = dc_file_offset(parts->store);
    part->is_stored = true;
    part->start = parts->stored;
    part->size = input->offset;
    parts->stored = end < 0 ? 0 : (uint64_t)end;
    if (input->damage.failed)
        part->damage = dc_copy_text(work->error, input->damage.cause);
}

static void find_reader(const struct gathering *work, struct dc_part *part)
{
    const struct dc_slice whole = {part, 0, part->size};
    struct dc_sliced_input bytes;
    struct dc_input *input = &bytes.input;
    struct dc_lead_in lead_in = {0};
    struct dc_model model;
    dc_sliced_input_open(&bytes, work->parts, &whole);
    dc_model_init(&model, part->name, DC_ALL_TIME);
    part->reader = dc_choose_reader(work->job, &model, &input, &lead_in);
    if (!part->reader)
        part->cause = dc_copy_text(work->error, part->damage ? part->damage : model.error.cause);
    part->is_unreadable = !part->reader && (!model.is_no_log || part->damage);
    dc_model_free(&model);
    dc_input_close(&lead_in.whole);
    dc_sliced_input_close(&bytes);
}

static void visit(struct dc_walk *walk, const struct dc_find *find)
{
    const struct gathering *work = walk->context;
    bool is_trouble = find->kind == DC_UNREADABLE || find->kind == DC_DAMAGED_ARCHIVE;
    if (work->wants_one_member && strcmp(find->place->input, work->file->name) != 0)
        return;
    struct dc_part *part =
        is_trouble || find->kind == DC_STREAM ? add_part(work, find->place, find->is_member) : NULL;
    walk->is_over = work->error->failed || work->wants_one_member;
    if (!part || is_trouble) {
        set_unreadable(work, part, find->cause);
        return;
    }
    const struct dc_layer *layer = find->input->context;
    if (layer->depth == 0 && layer->descriptor > DC_STANDARD_INPUT) {
        part->size = layer->size;
        part->watch = ((const struct dc_file_layer *)layer)->watch;
    } else {
        store(work, part, find->input);
    }
    if (find->input->error.failed)
        set_unreadable(work, part, find->input->error.cause);
    else if (!work->error->failed)
        find_reader(work, part);
}

void dc_parts_add(struct dc_parts *parts, struct dc_error *error, const struct dc_job *job,
                  const struct dc_listed *file, const char *folder)
{
    size_t archive_length = dc_archive_in_path(file->name);
    struct gathering work = {parts, error, job, file, archive_length != 0};
    struct dc_place place;
    snprintf(place.input, sizeof place.input, "%s", file->name);
    snprintf(place.folder, sizeof place.folder, "%s", folder);
    if (file->cause) {
        set_unreadable(&work, add_part(&work, &place, false), file->cause);
        return;
    }
    size_t count_before = parts->count;
    struct dc_place on_disk = place;
    if (archive_length)
        on_disk.input[archive_length] = '\0';
    dc_walk_file(&(struct dc_walk){visit, &work, job->limits.expansion, dc_temporary_folder(),
                                   job->encoding},
                 &on_disk);
    if (archive_length && parts->count == count_before)
        set_unreadable(&work, add_part(&work, &place, true), "its archive holds no such member");
}

void dc_parts_free(struct dc_parts *parts)
{
    for (struct dc_part *part = parts->items; part && part < parts->items + parts->count; part++) {
        free(part->name);
        free(part->folder);
        free(part->cause);
        free(part->damage);
    }
    free(parts->items);
    if (parts->store >= 0)
        dc_close(parts->store);
}
