#include "rotation.h"

#include "log_files.h"
#include "offsets.h"

#include <stdlib.h>

/* Makes one chain of two, and returns false if `before` does not end one or `after` start another.
 */
static bool join(const struct dc_previewer *previewer, struct dc_log_file *before,
                 struct dc_log_file *after, struct dc_seam seam)
{
    if (before->next || after->previous || before->other_end == after ||
        dc_offset_for(previewer->job, after->part->name))
        return false;
    struct dc_log_file *first = before->other_end;
    struct dc_log_file *last = after->other_end;
    before->next = after;
    after->previous = before;
    after->seam = seam;
    first->other_end = last;
    last->other_end = first;
    return true;
}

static void join_by_overlaps(const struct dc_previewer *previewer, const struct dc_log_files *list)
{
    struct dc_log_file *end = list->files + list->count;
    for (struct dc_log_file *after = list->files; after < end; after++) {
        for (struct dc_log_file *before = list->files; after->overlapped && before < end;
             before++) {
            if (before->part == after->overlapped)
                join(previewer, before, after,
                     (struct dc_seam){.header_bytes = after->repeated_bytes});
        }
    }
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

/* Fills in the seams between neighbours, and returns true if the numbers count down. */
static bool check_series(const struct dc_previewer *previewer, const struct dc_series *series,
                         struct dc_seam *seams)
{
    const struct dc_log_file *files = series->files;
    int votes = 0;
    for (size_t index = 0; index + 1 < series->count && !previewer->error->failed; index++) {
        struct dc_seam down = {0};
        seams[index] = dc_seam_by_number(previewer, &files[index], &files[index + 1]);
        if (!seams[index].is_proven || !seams[index].is_ordinary)
            down = dc_seam_by_number(previewer, &files[index + 1], &files[index]);
        votes += vote(&seams[index], &down);
    }
    for (size_t index = 0; votes < 0 && index + 1 < series->count; index++)
        seams[index] = dc_seam_by_number(previewer, &files[index + 1], &files[index]);
    return votes < 0;
}

static void join_by_numbers(const struct dc_previewer *previewer, struct dc_series *series)
{
    struct dc_seam *seams = dc_allocate(previewer->error, series->count * sizeof *seams);
    if (!seams)
        return;
    series->counts_down = check_series(previewer, series, seams);
    /* Only a rotated log can lack a part, and the numbers may as well be those of phones. */
    bool is_rotated = false;
    for (size_t index = 0; index < series->count; index++)
        is_rotated |= seams[index].is_joined;
    for (size_t index = 0; index + 1 < series->count; index++) {
        struct dc_log_file *before = &series->files[index + series->counts_down];
        struct dc_log_file *after = &series->files[index + !series->counts_down];
        const struct dc_seam seam = seams[index];
        if (after->previous || (seam.is_joined && join(previewer, before, after, seam)))
            continue;
        after->doubts.skips_number = seam.lacks_part && !is_rotated;
        if (is_rotated)
            before->seam_after = after->seam = seam;
    }
    free(seams);
}

/* ---- By stamps ---- */

/* A file that starts a chain, and that chain's first and last stamps, or DC_NO_TIME. */
struct piece {
    struct dc_log_file *first;
    int64_t start_ns, end_ns;
    size_t rank; /* among those that start at once */
};

static bool has_records(const struct dc_log_file *file)
{
    while (file && file->is_fragment)
        file = file->next;
    return file != NULL;
}

static struct piece piece_of(const struct dc_previewer *previewer, struct dc_log_file *first,
                             size_t rank)
{
    const struct dc_log_file *last = first->other_end;
    const struct dc_stamps end =
        dc_preview_edge(previewer, last->reader, last->part, true).after.believed;
    const struct dc_log_file *dated = first;
    while (dated && !dated->head.after.believed.count)
        dated = dated->next;
    return (struct piece){first, dated ? dated->head.after.believed.first_ns : DC_NO_TIME,
                          end.count ? end.last_ns : DC_NO_TIME, rank};
}

static int compare_starts(const void *first, const void *second)
{
    const struct piece *a = first;
    const struct piece *b = second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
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
static struct piece *nearest_before(struct piece *earlier, size_t count, const struct piece *piece)
{
    struct piece *nearest = NULL;
    uint64_t least_ns = UINT64_MAX;
    for (struct piece *other = earlier; other < earlier + count; other++) {
        uint64_t distance_ns = distance(other->end_ns, piece->start_ns);
        if (distance_ns <= least_ns && may_follow(other->first->other_end, piece->first)) {
            nearest = other;
            least_ns = distance_ns;
        }
    }
    return nearest;
}

/* Returns whether the file has joined the log that starts with `first`. */
static bool try_to_join(const struct dc_previewer *previewer, struct dc_log_file *first,
                        struct dc_log_file *file)
{
    struct dc_log_file *last = first->other_end;
    const struct dc_seam seam = dc_seam_by_time(previewer, first, last, file);
    const bool is_of_series = file->series == last->series;
    if (is_of_series ? file->series->is_counted && seam.is_ordinary : seam.is_in_doubt)
        file->doubts.unfitting_part = last->part;
    if (!seam.is_joined || !join(previewer, last, file, seam))
        return false;
    if (!seam.is_proven && !first->doubts.guessed_part && !is_of_series)
        first->doubts.guessed_part = file->part;
    return true;
}

/* The files of each series come in the order of their log. */
static struct dc_log_file *file_in_order(const struct dc_log_files *list, size_t index)
{
    const struct dc_series *series = list->files[index].series;
    const size_t place = (size_t)(&list->files[index] - series->files);
    return &series->files[series->counts_down ? series->count - 1 - place : place];
}

static void join_by_stamps(const struct dc_previewer *previewer, const struct dc_log_files *list)
{
    struct piece *pieces = dc_allocate(previewer->error, list->count * sizeof *pieces);
    size_t count = 0;
    if (!pieces)
        return;
    for (size_t index = 0; index < list->count; index++) {
        struct dc_log_file *file = file_in_order(list, index);
        if (!file->previous && has_records(file))
            pieces[count++] = piece_of(previewer, file, index);
    }
    qsort(pieces, count, sizeof *pieces, compare_starts);
    size_t log_count = 0; /* the pieces that start logs gather at the front */
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct piece *log = nearest_before(pieces, log_count, piece);
        if (log && !dc_offset_for(previewer->job, piece->first->part->name) &&
            try_to_join(previewer, log->first, piece->first))
            log->end_ns = piece->end_ns;
        else
            pieces[log_count++] = *piece;
    }
    free(pieces);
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

static struct dc_joined_log log_of(const struct dc_log_file *first, size_t series,
                                   struct dc_error *error)
{
    size_t count = 0;
    for (const struct dc_log_file *file = first; file; file = file->next)
        count++;
    const struct dc_side *start = &first->head.after;
    struct dc_joined_log log = {
        .reader = first->reader,
        .slices = dc_allocate(error, count * sizeof *log.slices),
        .gaps = dc_allocate(error, (count + 1) * sizeof *log.gaps),
        .series = series,
        .starts_numbered = start->records && start->numbered_records == start->records,
        .doubts = first->doubts,
    };
    for (const struct dc_log_file *file = first; file && !error->failed; file = file->next) {
        add_gap(&log, &file->seam);
        uint64_t from = log.count ? file->seam.header_bytes : 0;
        log.slices[log.count++] = (struct dc_slice){file->part, from, file->part->size};
        if (!file->next)
            add_gap(&log, &file->seam_after);
    }
    return log;
}

bool dc_rotation_find(struct dc_rotation *rotation, struct dc_error *error,
                      const struct dc_job *job, const struct dc_parts *parts)
{
    const size_t count = parts->count;
    if (count > DC_MOST_PARTS)
        return dc_fail(error, "a run may have up to %d files, and this has %zu", DC_MOST_PARTS,
                       count);
    const struct dc_previewer previewer = {error, job, parts};
    struct dc_log_files list;
    dc_log_files_list(&list, &previewer, parts->items, count);
    *rotation = (struct dc_rotation){dc_allocate(error, count * sizeof *rotation->logs),
                                     .strays = dc_allocate(error, count * sizeof(void *)),
                                     .repeats = list.repeats};
    if (!error->failed)
        join_by_overlaps(&previewer, &list);
    for (size_t index = 0; index < list.series_count && !error->failed; index++)
        join_by_numbers(&previewer, &list.series[index]);
    if (!error->failed)
        join_by_stamps(&previewer, &list);
    for (size_t index = 0; index < list.count && !error->failed; index++) {
        const struct dc_log_file *file = file_in_order(&list, index);
        if (file->previous)
            continue;
        if (has_records(file))
            rotation->logs[rotation->log_count++] =
                log_of(file, (size_t)(file->series - list.series), error);
        for (; !has_records(file) && file; file = file->next)
            rotation->strays[rotation->stray_count++] = file->part;
    }
    dc_log_files_free(&list);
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
