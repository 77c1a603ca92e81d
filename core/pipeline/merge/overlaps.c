#include "overlaps.h"

#include "anchors.h"

#include <stdlib.h>

struct sought_file {
    struct dc_sought sought;
    struct dc_log_file *file;
    uint64_t lead;       /* from its first stamped record to its anchor */
    uint8_t sample[128]; /* from its anchor on, which spares most comparisons of the files */
    size_t sample_length;
};

struct search {
    struct dc_anchors anchors;
    const struct dc_previewer *previewer;
    const struct dc_log_file *other; /* that is being searched */
};

/* Files may start alike, so each takes an anchor that is still free, further and further in. */
static void add_anchor(struct search *self, struct sought_file *sought)
{
    const struct dc_part *part = sought->file->part;
    const uint64_t start = sought->file->head.first_stamped;
    if (!sought->file->head.after.records || part->size < start + DC_ANCHOR_BYTES)
        return;
    const uint64_t last_lead = part->size - start - DC_ANCHOR_BYTES;
    for (uint64_t lead = 0;; lead = 4 * lead + DC_ANCHOR_BYTES) {
        sought->lead = lead < last_lead ? lead : last_lead;
        const struct dc_slice slice = {part, start + sought->lead, part->size};
        struct dc_sliced_input bytes;
        dc_sliced_input_open(&bytes, self->previewer->parts, &slice);
        const struct dc_bytes sample = dc_input_peek(&bytes.input, sizeof sought->sample);
        memcpy(sought->sample, sample.data, sought->sample_length = sample.length);
        dc_sliced_input_close(&bytes);
        const uint64_t anchor = dc_anchor_at(sought->sample);
        if (lead >= last_lead || !dc_anchors_have(&self->anchors, anchor)) {
            dc_anchors_add(&self->anchors, self->previewer->error, anchor, &sought->sought);
            return;
        }
    }
}

static bool check(void *context, struct dc_sought *found, uint64_t offset, struct dc_bytes ahead)
{
    const struct search *self = context;
    const struct sought_file *sought = (struct sought_file *)found;
    const struct dc_log_file *other = self->other;
    struct dc_log_file *file = sought->file;
    const struct dc_preview *head = &file->head;
    const size_t sampled =
        ahead.length < sought->sample_length ? ahead.length : sought->sample_length;
    if (file == other || offset < sought->lead || memcmp(sought->sample, ahead.data, sampled) != 0)
        return true;

    const uint64_t at = offset - sought->lead;
    const uint64_t size = file->part->size;
    /* Where the other ends, as an offset in this file. */
    const uint64_t reach = head->first_stamped + other->part->size - at;
    const uint64_t end = reach < size ? reach : size;
    const bool starts_later = at > other->head.first_stamped;
    /* Less than a record can agree by chance, and so can records that have no stamps of their own.
     */
    const bool is_telling = head->second_stamped ? end >= head->second_stamped
                            : head->after.believed.count || head->after.numbered_records
                                ? end == size && (!starts_later || head->after.records == 1)
                                : reach == size && !starts_later;
    const bool loses_half_record = !head->starts_clean && at < head->first_stamped;
    if (!is_telling || loses_half_record || (!starts_later && end < size) ||
        end < file->repeated_bytes)
        return true;
    if (!dc_slice_stands_in(self->previewer->parts,
                            (struct dc_slice){file->part, head->first_stamped, end}, other->part,
                            at))
        return false;
    /* A part that ends just where the other does stays, as its number leads on to the next part. */
    file->is_repeat = found->is_settled = reach > size || !starts_later;
    file->overlapped = other->part;
    file->repeated_bytes = end;
    return true;
}

/* Of a part and a stray copy of it, the part comes first and stays, so its series has no hole. */
static int compare_claims(const void *first, const void *second)
{
    const struct dc_log_file *a = ((const struct sought_file *)first)->file;
    const struct dc_log_file *b = ((const struct sought_file *)second)->file;
    if (a->part->size != b->part->size)
        return a->part->size > b->part->size ? -1 : 1;
    if (a->series->is_counted != b->series->is_counted)
        return a->series->is_counted ? -1 : 1;
    return (a > b) - (a < b);
}

void dc_find_overlaps(const struct dc_previewer *previewer, struct dc_log_file *files, size_t count)
{
    struct search self = {{check, &self}, previewer};
    struct sought_file *all = dc_allocate(previewer->error, count * sizeof *all);
    if (!all)
        return;
    for (size_t index = 0; index < count; index++)
        all[index].file = &files[index];
    qsort(all, count, sizeof *all, compare_claims);
    for (size_t index = 0; index < count; index++)
        add_anchor(&self, &all[index]);
    for (size_t index = 0; count > 1 && index < count && !previewer->error->failed; index++) {
        self.other = all[index].file;
        if (self.other->is_repeat || !self.other->head.after.records)
            continue;
        struct dc_sliced_input bytes;
        dc_sliced_input_open(&bytes, previewer->parts, &self.other->slice);
        dc_anchors_search(&self.anchors, &bytes.input);
        dc_sliced_input_close(&bytes);
    }
    dc_anchors_free(&self.anchors);
    free(all);
}
