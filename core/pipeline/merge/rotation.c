#include "rotation.h"

#include <math.h>
#include <stdlib.h>

/* Makes one chain of two. Returns false unless `before` ends one and `after` starts another. */
static bool join(struct dc_log_file *before, struct dc_log_file *after, struct dc_seam seam)
{
    if (before->next || after->previous || before->other_end == after || after->offset)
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
    first->has_records |= after->has_records;
    first->start_ns = first->start_ns == DC_NO_TIME ? after->start_ns : first->start_ns;
    first->end_ns = after->end_ns;
    return true;
}

static void join_by_overlap(const struct dc_log_files *list, struct dc_log_file *after)
{
    for (size_t index = 0; after->overlapped && index < list->count; index++) {
        if (list->files[index].part == after->overlapped)
            join(&list->files[index], after,
                 (struct dc_seam){.header_bytes = after->repeated_bytes});
    }
}

/* ---- By numbers ---- */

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
    return llabs(up->step_ns) <= llabs(down->step_ns) ? 1 : -1;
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
    bool is_mixed = false; /* dated neighbours overlap in time, as those of two phones do */
    for (const struct dc_seam *seam = seams; seam < seams + series->count; seam++) {
        is_rotated |= seam->is_joined;
        is_mixed |=
            !series->is_counted && !seam->is_joined && seam->time.count && seam->step_ns < 0;
    }
    for (size_t index = 0; index + 1 < series->count; index++) {
        struct dc_log_file *before = &series->files[index + series->counts_down];
        struct dc_log_file *after = &series->files[index + !series->counts_down];
        const struct dc_seam seam = seams[index];
        const bool is_joined = seam.is_joined && (seam.is_proven || !is_mixed);
        if (after->previous || (is_joined && join(before, after, seam)))
            continue;
        after->skips_number = seam.lacks_part && !is_rotated;
        if (is_rotated)
            before->seam_after = after->seam =
                (struct dc_seam){.lacks_part = seam.lacks_part, .time = seam.time};
    }
    free(seams);
}

/* ---- By stamps ---- */

static int compare_starts(const void *first, const void *second)
{
    const struct dc_log_file *a = *(struct dc_log_file *const *)first;
    const struct dc_log_file *b = *(struct dc_log_file *const *)second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return dc_compare_places(a, b);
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

static bool covers_middle_of(const struct dc_log_file *a, const struct dc_log_file *b)
{
    const int64_t middle_ns = b->start_ns / 2 + b->end_ns / 2;
    return a->start_ns != DC_NO_TIME && a->start_ns < middle_ns && middle_ns < a->end_ns;
}

/* Beside another log of the same time, a short silence does not tell whose part comes next. The
 * edges of two chains do not count, as stamps are never quite in order. */
static bool has_rival(const struct dc_log_files *list, const struct dc_log_file *chain)
{
    for (const struct dc_log_file *other = list->files; other < list->files + list->count;
         other++) {
        if (other != chain && !other->previous && other->reader == chain->reader &&
            (covers_middle_of(other, chain) || covers_middle_of(chain, other)))
            return true;
    }
    return false;
}

/* Tries the last of the earlier logs that end nearest to the file's start. */
static bool try_to_join(const struct dc_previewer *previewer, const struct dc_log_files *list,
                        struct dc_log_file **earlier, size_t count, struct dc_log_file *file)
{
    struct dc_log_file *first = NULL;
    double least_ns = INFINITY;
    for (size_t index = 0; index < count; index++) {
        const double distance_ns = fabs((double)earlier[index]->end_ns - (double)file->start_ns);
        if (distance_ns <= least_ns && may_follow(earlier[index]->other_end, file)) {
            first = earlier[index];
            least_ns = distance_ns;
        }
    }
    if (!first || file->offset)
        return false;
    struct dc_log_file *last = first->other_end;
    const struct dc_seam seam = dc_seam_by_time(previewer, first, last, file);
    const bool is_of_series = file->series == last->series;
    const bool is_contested = seam.is_joined && !seam.is_proven && !last->series->is_counted &&
                              !file->series->is_counted &&
                              (has_rival(list, first) || has_rival(list, file));
    if (is_contested ||
        (is_of_series ? file->series->is_counted && seam.is_ordinary : seam.is_in_doubt))
        file->unfitting_part = last->part;
    if (!seam.is_joined || is_contested || !join(last, file, seam))
        return false;
    if (!seam.is_proven && !first->guessed_part && !is_of_series)
        first->guessed_part = file->part;
    return true;
}

static void join_by_stamps(const struct dc_previewer *previewer, const struct dc_log_files *list)
{
    struct dc_log_file **chains = dc_allocate(previewer->error, list->count * sizeof(void *));
    size_t count = 0;
    if (!chains)
        return;
    for (struct dc_log_file *file = list->files; file < list->files + list->count; file++) {
        if (file->previous || !file->has_records)
            continue;
        const struct dc_log_file *last = file->other_end;
        const struct dc_stamps end =
            dc_preview_edge(previewer, last->reader, last->part, true).after.believed;
        file->end_ns = end.count ? end.last_ns : DC_NO_TIME;
        chains[count++] = file;
    }
    qsort((void *)chains, count, sizeof(void *), compare_starts);
    size_t log_count = 0; /* the chains that stay logs of their own gather at the front */
    for (size_t index = 0; index < count; index++) {
        if (!try_to_join(previewer, list, chains, log_count, chains[index]))
            chains[log_count++] = chains[index];
    }
    free((void *)chains);
}

/* ---- --offset INPUT=SECONDS ---- */

/* INPUT is the name as it is listed, its end from a slash on, or another way to the file. */
static bool names(const struct dc_offset *offset, const char *name)
{
    size_t length = strlen(offset->input);
    const char *end = name + (strlen(name) > length ? strlen(name) - length : 0);
    return (strcmp(end, offset->input) == 0 && (end == name || end[-1] == '/')) ||
           dc_lead_to_one_file(name, offset->input);
}

static void assign_offset(const struct dc_previewer *previewer, const struct dc_log_files *list,
                          const struct dc_offset *offset)
{
    size_t named = 0;
    for (struct dc_log_file *file = list->files; file < list->files + list->count; file++) {
        if (file->has_records && names(offset, file->part->name)) {
            file->offset = offset;
            named++;
        }
    }
    /* With the logs of each folder as a run, most offsets are for other runs. */
    if (named > 1 || (!named && previewer->job->merged_files))
        dc_fail(previewer->error, "--offset %s names %s", offset->input,
                named ? "several logs: give more of its path"
                      : "neither a log of the run nor the first part of one");
}

bool dc_rotation_find(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    struct dc_error *error = previewer->error;
    if (!dc_log_files_list(list, previewer))
        return false;
    for (size_t index = 0; index < previewer->job->offset_count; index++)
        assign_offset(previewer, list, &previewer->job->offsets[index]);
    for (size_t index = 0; index < list->count; index++)
        join_by_overlap(list, &list->files[index]);
    for (size_t index = 0; index < list->series_count && !error->failed; index++)
        join_by_numbers(previewer, &list->series[index]);
    join_by_stamps(previewer, list);
    return !error->failed;
}
