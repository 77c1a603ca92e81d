#include "seam.h"

#include "clock.h"
#include "part_names.h"

#include <stdlib.h>

enum {
    EDGE_BYTES = 32 << 10,
    LONG_EDGE_BYTES = 1 << 20, /* for records that are too long for that */
    EDGE_RECORDS = 8,
    MOST_EDGE_FILES = 64,
    /* Numbers in names may be times of day, which rise by 41 from log_1159 to log_1200. */
    LARGEST_SKIP = 32,
};
#define ALWAYS_ORDINARY_NS 2000000000LL

static bool shows_enough(const struct dc_side *side)
{
    return side->records >= EDGE_RECORDS && (side->believed.count || side->undated.count);
}

struct dc_preview dc_preview_edge(const struct dc_previewer *previewer,
                                  const struct dc_plugin *reader, const struct dc_part *part,
                                  bool is_end)
{
    for (uint64_t most = EDGE_BYTES;; most = LONG_EDGE_BYTES) {
        uint64_t length = most < part->size ? most : part->size;
        uint64_t from = is_end ? part->size - length : 0;
        struct dc_preview edge =
            dc_preview(previewer, reader, &(struct dc_slice){part, from, from + length}, 0);
        if (shows_enough(&edge.after) || length == part->size || most == LONG_EDGE_BYTES)
            return edge;
    }
}

/* ---- Reading across the seam ---- */

struct crossing {
    const struct dc_previewer *previewer;
    const struct dc_log_file *first, *before, *after;
    int direction; /* from `before` to `after` among the files of their series, or 0 */
    uint64_t header_bytes;
    uint64_t seam; /* its offset in the preview */
    struct dc_preview seen;
};

/* The file with the next number in that direction, or NULL. */
static const struct dc_log_file *neighbour(const struct dc_log_file *file, int direction)
{
    size_t index = (size_t)(file - file->series->files + direction);
    bool counts_on = direction && index < file->series->count &&
                     dc_step_between(file->plain_name, file[direction].plain_name) <= 1;
    return counts_on ? file + direction : NULL;
}

/* Reads up to `length` bytes on each side. If a file has few records, its neighbours add more. */
static void read_across(struct crossing *self, uint64_t length)
{
    struct dc_slice slices[2 * MOST_EDGE_FILES];
    struct dc_slice *middle = slices + MOST_EDGE_FILES;
    struct dc_slice *start = middle;
    struct dc_slice *end = middle;
    uint64_t records = 0;
    self->seam = 0;
    for (const struct dc_log_file *file = self->before;
         file && start > slices && self->seam < length && records < 2ULL * EDGE_RECORDS;
         file = neighbour(file, -self->direction)) {
        uint64_t size = file->part->size;
        *--start = (struct dc_slice){file->part, size > length ? size - length : 0, size};
        self->seam += size - start->from;
        records += file->head.after.records;
    }
    uint64_t bytes = records = 0;
    for (const struct dc_log_file *file = self->after;
         file && end < middle + MOST_EDGE_FILES && bytes < length && records < EDGE_RECORDS;
         file = neighbour(file, self->direction)) {
        uint64_t size = file->part->size;
        *end++ = (struct dc_slice){file->part, 0, size > length ? length : size};
        bytes += size;
        records += file->head.after.records;
    }
    for (struct dc_slice *slice = start; slice + 1 < end; slice++)
        slice->next = slice + 1;
    middle->from = self->header_bytes < middle->to ? self->header_bytes : middle->to;
    self->seen = dc_preview(self->previewer, self->before->reader, start, self->seam);
}

static void look_across(struct crossing *self)
{
    const struct dc_preview *seen = &self->seen;
    read_across(self, EDGE_BYTES);
    bool has_more = self->before->part->size > EDGE_BYTES || self->after->part->size > EDGE_BYTES ||
                    self->before->is_fragment || self->after->is_fragment;
    bool lacks_stream =
        (seen->before.numbered_records || seen->after.numbered_records) && !seen->sequence;
    if (has_more && (!shows_enough(&seen->before) || !shows_enough(&seen->after) || lacks_stream))
        read_across(self, LONG_EDGE_BYTES);
}

/* A logger may start each file with a header, even in the middle of a record. The reader shows
 * where the header ends only if a whole record follows. Else it must be the same as the first
 * file's. */
static void look_behind_header(struct crossing *self)
{
    const struct dc_log_file *sample = self->after->head.starts_clean ? self->after : self->first;
    struct crossing other = *self;
    other.header_bytes = sample->head.starts_clean ? sample->head.header_bytes : 0;
    const struct dc_slice header = {sample->part, 0, other.header_bytes};
    if (!other.header_bytes ||
        !dc_slice_stands_in(self->previewer->parts, header, self->after->part, 0))
        return;
    look_across(&other);
    if (!other.seen.is_damaged_at_seam &&
        (sample != self->after || other.seen.after.first_offset == other.seam))
        *self = other;
}

/* ---- The evidence ---- */

static bool has_cut_record(const struct crossing *self)
{
    const struct dc_preview *seen = &self->seen;
    return !seen->skips_at_seam && seen->before.records && !seen->before.ends_in_suspect_record &&
           seen->after.first_offset != self->seam && !self->after->head.starts_clean;
}

static struct dc_stamps stamps_across(const struct dc_preview *seen)
{
    bool are_believed = seen->before.believed.count && seen->after.believed.count;
    struct dc_stamps before = are_believed ? seen->before.believed : seen->before.undated;
    struct dc_stamps after = are_believed ? seen->after.believed : seen->after.undated;
    return (struct dc_stamps){before.count && after.count, before.last_ns, after.first_ns};
}

static bool is_among(struct dc_interval steps_ns, int64_t step_ns)
{
    return step_ns >= steps_ns.first + steps_ns.first / 4 &&
           (step_ns <= steps_ns.last + steps_ns.last / 4 || step_ns <= ALWAYS_ORDINARY_NS);
}

/* The files are read whole only if their first records do not settle it. */
static bool is_ordinary_for(const struct dc_previewer *previewer, struct dc_series *series,
                            int64_t step_ns)
{
    if (step_ns < -DC_LONGEST_STEP_BACK_NS || step_ns > DC_LONGEST_SILENCE_NS)
        return false;
    if (series->is_read_whole || is_among(series->steps_ns, step_ns))
        return is_among(series->steps_ns, step_ns);
    for (const struct dc_log_file *file = series->files; file < series->files + series->count;
         file++) {
        if (!file->reader || file->part->size <= EDGE_BYTES)
            continue;
        const struct dc_slice whole = {file->part, 0, file->part->size};
        dc_interval_unite(&series->steps_ns,
                          dc_preview(previewer, file->reader, &whole, 0).steps_ns);
    }
    series->is_read_whole = true;
    return is_among(series->steps_ns, step_ns);
}

/* Captures on a timer are never rotated with a header in each part, and a header can name another
 * core. Logs on UTC are, as .qmdl2 files. */
static bool starts_new_capture(const struct dc_log_file *first, const struct dc_log_file *file)
{
    const struct dc_preview *head = &file->head;
    bool first_has_header = first->head.starts_clean && !first->head.repeats_first_code;
    return head->is_on_timer && head->starts_clean && head->header_bytes &&
           !head->repeats_first_code &&
           (!first_has_header || head->first_code == first->head.first_code);
}

/* Returns false if the files cannot be of one log, whatever their names and stamps. */
static bool gather_evidence(struct crossing *self, struct dc_seam *seam)
{
    const struct dc_preview *seen = &self->seen;
    if (!self->before->reader || self->before->reader != self->after->reader ||
        starts_new_capture(self->first, self->after))
        return false;
    look_across(self);
    if (seen->is_damaged_at_seam)
        look_behind_header(self);
    seam->header_bytes = self->header_bytes;
    seam->is_proven = has_cut_record(self) || seen->sequence == DC_NUMBERS_COUNT_ON;
    seam->is_broken = seen->is_damaged_before_seam;
    seam->time = stamps_across(seen);
    const int64_t step_ns = seam->step_ns = seam->time.last_ns - seam->time.first_ns;
    seam->is_ordinary =
        seam->time.count && (is_ordinary_for(self->previewer, self->before->series, step_ns) ||
                             is_ordinary_for(self->previewer, self->after->series, step_ns));
    return true;
}

/* ---- The verdict ---- */

/* A fragment has no stamps to go by, so it stays with the half record beside its number. */
static bool places_fragment(const struct crossing *self)
{
    const struct dc_preview *seen = &self->seen;
    if (self->after->is_fragment)
        return !self->after->part->size || !seen->is_damaged_at_seam ||
               seen->is_damaged_before_seam;
    return self->before->is_fragment && !seen->before.records && !self->after->head.starts_clean;
}

struct dc_seam dc_seam_by_number(const struct dc_previewer *previewer,
                                 const struct dc_log_file *before, const struct dc_log_file *after)
{
    const struct dc_series *series = before->series;
    const struct dc_log_file *first = series->files + (after > before ? 0 : series->count - 1);
    struct crossing crossing = {previewer, first, before, after, after > before ? 1 : -1};
    const struct dc_preview *seen = &crossing.seen;
    struct dc_seam seam = {0};
    if (before->next == after) /* as they overlap */
        return (struct dc_seam){.is_joined = true, .is_proven = true, .is_ordinary = true};
    if (before->next || after->previous || !gather_evidence(&crossing, &seam) ||
        (seen->sequence == DC_NUMBERS_GO_BACK && !seam.is_proven))
        return (struct dc_seam){0};
    uint64_t step = dc_step_between(before->plain_name, after->plain_name);
    bool is_later = seam.time.count && seam.step_ns >= 0;
    bool counts_on = seen->sequence == DC_NUMBERS_COUNT_ON;
    /* These need their earlier parts even after a gap, for markers' names and for the header. */
    bool is_same_run =
        counts_on || (step && seen->sequence == DC_NUMBERS_SKIP) || (seen->is_on_timer && is_later);
    if (step > 1 && step <= LARGEST_SKIP && series->is_counted) {
        seam.is_proven = false; /* as halves of records can fit by chance */
        seam.lacks_part = true;
    } else if (!seam.is_proven && !seam.is_ordinary) {
        seam.lacks_part = step > 1 ? series->is_counted || is_same_run || seam.is_broken
                                   : is_same_run && seam.is_broken;
    }
    seam.is_joined = seam.is_proven || seam.is_ordinary || is_same_run ||
                     (step <= 1 && places_fragment(&crossing));
    return seam;
}

struct dc_seam dc_seam_by_time(const struct dc_previewer *previewer,
                               const struct dc_log_file *first, const struct dc_log_file *before,
                               const struct dc_log_file *after)
{
    struct crossing crossing = {previewer, first, before, after};
    struct dc_seam seam = {0};
    if (!gather_evidence(&crossing, &seam))
        return (struct dc_seam){0};
    /* A log whose parts are counted does not go on under another name, after a mere silence. But
     * loggers often give the first part no number, or the last, and a copy may stand in for some.
     */
    bool stands_in =
        after->series != before->series && after->next && after->next->series == before->series;
    bool is_counted = (before->series->is_counted || after->series->is_counted) && !stands_in &&
                      !dc_is_name_without_number(before->plain_name, after->plain_name) &&
                      !dc_is_name_without_number(after->plain_name, before->plain_name);
    bool misfits =
        (seam.is_broken && !after->head.starts_clean) || crossing.seen.sequence >= DC_NUMBERS_SKIP;
    bool is_near = !seam.time.count || llabs(seam.step_ns) <= DC_LONGEST_SILENCE_NS;
    seam.is_joined = seam.is_proven
                         ? seam.is_ordinary || !is_counted
                         : seam.is_ordinary && !is_counted && !seam.is_broken && !misfits;
    seam.is_in_doubt = !seam.is_joined && (is_counted ? seam.is_ordinary : misfits && is_near);
    return seam;
}
