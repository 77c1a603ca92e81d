#include "rotation.h"

#include "log_files.h"
#include "offsets.h"

#include <stdlib.h>

/* Files that are joined so far. */
struct piece {
    struct dc_log_file *first, *last; /* `first` is NULL once it has joined another piece */
    size_t series;
    bool has_records, skips_number;
    int64_t start_ns, end_ns; /* its first and last stamps, or DC_NO_TIME */
    const struct dc_part *guessed_part, *unfitting_part;
    const struct dc_seam *seam_after; /* to the next file of its series, or NULL */
};

struct sorting {
    struct dc_previewer previewer;
    struct piece *pieces;
    size_t count;
};

static bool may_continue_a_log(const struct sorting *self, const struct dc_log_file *file)
{
    return !self->previewer.error->failed && !dc_offset_for(self->previewer.job, file->part->name);
}

/* ---- By numbers ---- */

static uint64_t distance(int64_t a, int64_t b)
{
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

static int strength_of(const struct dc_seam *seam)
{
    return seam->is_joined ? 2 * seam->is_proven + seam->is_ordinary + 1 : 0;
}

/* 1 if two neighbours speak for numbers that count up, -1 for down, and 0 if for neither. */
static int vote(const struct dc_seam *up, const struct dc_seam *down)
{
    if (strength_of(up) != strength_of(down))
        return strength_of(up) > strength_of(down) ? 1 : -1;
    if (!up->is_ordinary || !down->is_ordinary)
        return 0;
    return distance(up->time.first_ns, up->time.last_ns) <=
                   distance(down->time.first_ns, down->time.last_ns)
               ? 1
               : -1;
}

/* Gives each file the seam before it. Returns true if the numbers count down. */
static bool check_series(const struct sorting *self, const struct dc_series *series)
{
    struct dc_log_file *files = series->files;
    int votes = 0;
    for (size_t index = 1; index < series->count && !self->previewer.error->failed; index++) {
        struct dc_seam up = dc_seam_by_number(&self->previewer, &files[index - 1], &files[index]);
        struct dc_seam down = {0};
        if (!up.is_proven || !up.is_ordinary)
            down = dc_seam_by_number(&self->previewer, &files[index], &files[index - 1]);
        votes += vote(&up, &down);
        files[index].seam = up;
    }
    if (votes >= 0)
        return false;
    files[series->count - 1].seam = (struct dc_seam){0};
    for (size_t index = 1; index < series->count; index++)
        files[index - 1].seam =
            dc_seam_by_number(&self->previewer, &files[index], &files[index - 1]);
    return true;
}

static void join_by_numbers(struct sorting *self, const struct dc_series *series, size_t number)
{
    bool counts_down = check_series(self, series);
    /* Only a rotated log can lack a part, and the numbers may as well be those of phones. */
    bool is_rotated = false;
    for (size_t index = 0; index < series->count; index++)
        is_rotated |= series->files[index].seam.is_joined;
    for (size_t index = 0; index < series->count; index++) {
        struct dc_log_file *file = &series->files[counts_down ? series->count - 1 - index : index];
        bool skips_number = file->seam.lacks_part && !is_rotated;
        file->seam.lacks_part &= is_rotated;
        if (index)
            self->pieces[self->count - 1].seam_after = &file->seam;
        if (file->seam.is_joined && may_continue_a_log(self, file))
            self->pieces[self->count - 1].last->next = file;
        else
            self->pieces[self->count++] =
                (struct piece){file, file, number, false, skips_number, DC_NO_TIME};
        struct piece *piece = &self->pieces[self->count - 1];
        piece->last = file;
        piece->seam_after = NULL;
        piece->has_records |= !file->is_fragment;
        if (piece->start_ns == DC_NO_TIME && file->head.after.believed.count)
            piece->start_ns = file->head.after.believed.first_ns;
    }
}

/* ---- By stamps ---- */

static int compare_starts(const void *first, const void *second)
{
    const struct piece *a = *(struct piece *const *)first;
    const struct piece *b = *(struct piece *const *)second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return (a > b) - (a < b);
}

/* The order within a counted series is settled, but a ring goes on from one end at the other. */
static bool may_follow(const struct dc_log_file *before, const struct dc_log_file *after)
{
    const struct dc_series *series = after->series;
    bool are_ends = series->count > 2 && before->series == series &&
                    (size_t)llabs(before - after) == series->count - 1;
    return before->reader == after->reader &&
           (before->series != series || !series->is_counted || are_ends);
}

/* The last of those that end nearest to the piece's start, or NULL. */
static struct piece *nearest_before(struct piece *const *earlier, size_t count,
                                    const struct piece *piece)
{
    struct piece *nearest = NULL;
    uint64_t least_ns = UINT64_MAX;
    for (size_t index = 0; index < count; index++) {
        struct piece *other = earlier[index];
        uint64_t distance_ns = distance(other->end_ns, piece->start_ns);
        if (distance_ns <= least_ns && may_follow(other->last, piece->first)) {
            nearest = other;
            least_ns = distance_ns;
        }
    }
    return nearest;
}

/* Returns whether the piece has joined the log. */
static bool try_to_join(const struct sorting *self, struct piece *log, struct piece *piece)
{
    struct dc_log_file *file = piece->first;
    struct dc_seam seam = dc_seam_by_time(&self->previewer, log->first, log->last, file);
    if (file->series == log->last->series ? file->series->is_counted && seam.is_ordinary
                                          : seam.is_in_doubt)
        piece->unfitting_part = log->last->part;
    if (!seam.is_joined)
        return false;
    if (!seam.is_proven && !log->guessed_part && file->series != log->last->series)
        log->guessed_part = file->part;
    file->seam = seam;
    log->last->next = file;
    log->last = piece->last;
    log->end_ns = piece->end_ns;
    log->seam_after = piece->seam_after;
    piece->first = NULL;
    return true;
}

static void join_by_stamps(struct sorting *self)
{
    struct piece **order = dc_allocate(self->previewer.error, self->count * sizeof(void *));
    size_t count = 0;
    for (struct piece *piece = self->pieces; order && piece < self->pieces + self->count; piece++) {
        if (piece->has_records)
            order[count++] = piece;
    }
    if (count)
        qsort((void *)order, count, sizeof(void *), compare_starts);
    size_t log_count = 0; /* the pieces that start logs gather at the front */
    for (size_t index = 0; index < count; index++) {
        struct piece *piece = order[index];
        struct dc_stamps end =
            dc_preview_edge(&self->previewer, piece->last->reader, piece->last->part, true)
                .after.believed;
        piece->end_ns = end.count ? end.last_ns : DC_NO_TIME;
        struct piece *log = nearest_before(order, log_count, piece);
        if (!log || !may_continue_a_log(self, piece->first) || !try_to_join(self, log, piece))
            order[log_count++] = piece;
    }
    free((void *)order);
}

/* ---- Logs ---- */

static void add_gap(struct dc_joined_log *log, const struct dc_seam *seam)
{
    int64_t from_ns = seam->time.first_ns;
    struct dc_interval time_ns = {from_ns,
                                  seam->time.last_ns > from_ns ? seam->time.last_ns : from_ns};
    if (seam->lacks_part)
        log->gaps[log->gap_count++] =
            (struct dc_gap){log->count, log->count && seam->time.count ? time_ns : DC_NO_INTERVAL};
}

static struct dc_joined_log log_of(const struct piece *piece, struct dc_error *error)
{
    size_t count = 1;
    for (const struct dc_log_file *file = piece->first; file != piece->last; file = file->next)
        count++;
    const struct dc_side *start = &piece->first->head.after;
    struct dc_joined_log log = {
        .reader = piece->first->reader,
        .slices = dc_allocate(error, count * sizeof *log.slices),
        .gaps = dc_allocate(error, (count + 1) * sizeof *log.gaps),
        .series = piece->series,
        .starts_numbered = start->records && start->numbered_records == start->records,
        .guessed_part = piece->guessed_part,
        .unfitting_part = piece->unfitting_part,
        .skips_number = piece->skips_number,
    };
    for (const struct dc_log_file *file = piece->first; file && !error->failed; file = file->next) {
        add_gap(&log, &file->seam);
        uint64_t from = log.count ? file->seam.header_bytes : 0;
        log.slices[log.count++] = (struct dc_slice){file->part, from, file->part->size};
    }
    if (piece->seam_after && !error->failed)
        add_gap(&log, piece->seam_after);
    return log;
}

bool dc_rotation_find(struct dc_rotation *rotation, struct dc_error *error,
                      const struct dc_job *job, const struct dc_parts *parts, size_t first,
                      size_t count)
{
    if (count > DC_MOST_PARTS)
        return dc_fail(error, "a run may have up to %d files, and this has %zu", DC_MOST_PARTS,
                       count);
    struct sorting self = {{error, job, parts}, dc_allocate(error, count * sizeof *self.pieces)};
    struct dc_log_files list;
    dc_log_files_list(&list, &self.previewer, count ? parts->items + first : NULL, count);
    *rotation = (struct dc_rotation){dc_allocate(error, count * sizeof *rotation->logs),
                                     .strays = dc_allocate(error, count * sizeof(void *)),
                                     .repeats = list.repeats};
    for (size_t index = 0; index < list.series_count && !error->failed; index++)
        join_by_numbers(&self, &list.series[index], index);
    if (!error->failed)
        join_by_stamps(&self);
    for (size_t index = 0; index < self.count && !error->failed; index++) {
        const struct piece *piece = &self.pieces[index];
        if (piece->first && piece->has_records)
            rotation->logs[rotation->log_count++] = log_of(piece, error);
        for (const struct dc_log_file *file = piece->first; file && !piece->has_records;
             file = file->next)
            rotation->strays[rotation->stray_count++] = file->part;
    }
    dc_log_files_free(&list);
    free(self.pieces);
    return !error->failed;
}

void dc_rotation_free(struct dc_rotation *rotation)
{
    for (size_t index = 0; index < rotation->log_count; index++) {
        free(rotation->logs[index].slices);
        free(rotation->logs[index].gaps);
    }
    free(rotation->logs);
    free((void *)rotation->strays);
}
