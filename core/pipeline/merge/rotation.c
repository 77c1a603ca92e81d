#include "rotation.h"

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
    after->slice.from = seam.header_bytes;
    before->slice.next = &after->slice;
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
        after->skips_number = seam.lacks_part && !is_rotated;
        if (is_rotated)
            before->seam_after = after->seam =
                (struct dc_seam){.lacks_part = seam.lacks_part, .time = seam.time};
    }
    free(seams);
}

/* ---- By stamps ---- */

/* A file that starts a chain, and that chain's first and last stamps, or DC_NO_TIME. */
struct piece {
    struct dc_log_file *first;
    int64_t start_ns, end_ns;
};

/* Fragments that have found no neighbour with a record are no log. */
static bool mark_if_stray(struct dc_log_file *first)
{
    bool is_stray = true;
    for (const struct dc_log_file *file = first; file; file = file->next)
        is_stray &= file->is_fragment;
    for (struct dc_log_file *file = first; file; file = file->next)
        file->is_stray = is_stray;
    return is_stray;
}

static struct piece piece_of(const struct dc_previewer *previewer, struct dc_log_file *first)
{
    const struct dc_log_file *last = first->other_end;
    const struct dc_stamps end =
        dc_preview_edge(previewer, last->reader, last->part, true).after.believed;
    const struct dc_log_file *dated = first;
    while (dated && !dated->head.after.believed.count)
        dated = dated->next;
    return (struct piece){first, dated ? dated->head.after.believed.first_ns : DC_NO_TIME,
                          end.count ? end.last_ns : DC_NO_TIME};
}

static int compare_starts(const void *first, const void *second)
{
    const struct piece *a = first;
    const struct piece *b = second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return dc_compare_places(a->first, b->first);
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
        file->unfitting_part = last->part;
    if (!seam.is_joined || !join(previewer, last, file, seam))
        return false;
    if (!seam.is_proven && !first->guessed_part && !is_of_series)
        first->guessed_part = file->part;
    return true;
}

static void join_by_stamps(const struct dc_previewer *previewer, const struct dc_log_files *list)
{
    struct piece *pieces = dc_allocate(previewer->error, list->count * sizeof *pieces);
    size_t count = 0;
    if (!pieces)
        return;
    for (size_t index = 0; index < list->count; index++) {
        struct dc_log_file *file = &list->files[index];
        if (!file->previous && !mark_if_stray(file))
            pieces[count++] = piece_of(previewer, file);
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

bool dc_rotation_find(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    struct dc_error *error = previewer->error;
    if (!dc_log_files_list(list, previewer))
        return false;
    join_by_overlaps(previewer, list);
    for (size_t index = 0; index < list->series_count && !error->failed; index++)
        join_by_numbers(previewer, &list->series[index]);
    join_by_stamps(previewer, list);
    return !error->failed;
}
