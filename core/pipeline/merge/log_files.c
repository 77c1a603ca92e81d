#include "log_files.h"

#include "map.h"
#include "part_names.h"

#include <stdlib.h>

/* Times of day in names mostly rise by five or more. */
enum { LARGEST_COUNTING_STEP = 4 };
enum { TELLING_RECORDS = 5, TELLING_BYTES = 32 << 10, LONGEST_FRAGMENT = 1 << 20 };

static int compare_names(const void *first, const void *second)
{
    const struct dc_log_file *a = first;
    const struct dc_log_file *b = second;
    int order = strcmp(a->series_name, b->series_name);
    order = order ? order : strverscmp(a->plain_name, b->plain_name);
    return order ? order : strcmp(a->part->name, b->part->name);
}

/* logrotate calls its parts log.2, log.1 and log. So beside log.1, `log` counts as log.0. */
static void name_files(struct dc_log_files *list, struct dc_error *error)
{
    struct dc_log_file *end = list->files + list->count;
    struct dc_map stems = {0};
    for (const struct dc_log_file *file = list->files; file < end; file++) {
        const struct dc_path name = dc_plain_name(file->part->name);
        const char *dot = strrchr(name.text, '.');
        size_t length =
            dot && !dot[1 + strspn(dot + 1, "0123456789")] ? (size_t)(dot - name.text) : 0;
        if (length && !dc_map_find(&stems, name.text, length))
            dc_allocated(error, dc_map_add(&stems, name.text, length, 1));
    }
    for (struct dc_log_file *file = list->files; file < end; file++) {
        struct dc_path name = dc_plain_name(file->part->name);
        if (dc_map_find(&stems, name.text, strlen(name.text)))
            name = dc_path("%s.0", name.text);
        file->plain_name = dc_copy_text(error, name.text);
        file->series_name = dc_copy_text(error, dc_series_of(name.text).text);
    }
    dc_map_clear(&stems);
    if (!error->failed)
        qsort(list->files, list->count, sizeof *list->files, compare_names);
}

/* Only files that agree in size and in their first records are compared byte by byte. */
static bool repeats_earlier(struct dc_map *seen, const struct dc_previewer *previewer,
                            const struct dc_log_file *file)
{
    const struct dc_part *part = file->part;
    const struct dc_side *start = &file->head.after;
    const int64_t key[] = {(int64_t)part->size, (int64_t)start->records, start->believed.first_ns,
                           start->believed.last_ns, (int64_t)start->first_offset};
    const struct dc_part **earlier = start->records ? dc_map_find(seen, key, sizeof key) : NULL;
    if (earlier)
        return dc_part_starts_in(previewer->parts, part, part->size, *earlier, 0);
    if (start->records &&
        (earlier =
             dc_allocated(previewer->error, dc_map_add(seen, key, sizeof key, sizeof(void *)))))
        *earlier = part;
    return false;
}

static bool is_alone(const struct dc_log_files *list, const struct dc_log_file *file)
{
    return (file == list->files || strcmp(file[-1].series_name, file->series_name) != 0) &&
           (file + 1 == list->files + list->count ||
            strcmp(file[1].series_name, file->series_name) != 0);
}

/* The next file of its series in that direction that is no copy, or NULL. */
static struct dc_log_file *next_part(const struct dc_log_files *list, struct dc_log_file *file,
                                     int direction)
{
    for (size_t index = (size_t)(file - list->files + direction);
         index < list->count && strcmp(list->files[index].series_name, file->series_name) == 0;
         index += (size_t)direction) {
        if (!list->files[index].is_repeat)
            return &list->files[index];
    }
    return NULL;
}

/* `first` is the start of `whole`, and the parts that follow it in this direction may be the rest.
 * They are copies then. But if they reach further than `whole`, that is the copy. */
static void mark_further_parts(const struct dc_log_files *list, const struct dc_parts *parts,
                               struct dc_log_file *first, int direction, struct dc_log_file *whole)
{
    uint64_t offset = first->part->size;
    struct dc_log_file *file = next_part(list, first, direction);
    for (; file && file != whole; file = next_part(list, file, direction)) {
        const uint64_t size = file->part->size;
        const uint64_t left = whole->part->size - offset;
        if (file->part->is_unreadable ||
            !dc_part_starts_in(parts, file->part, size < left ? size : left, whole->part, offset))
            break;
        if (size > left) {
            whole->is_repeat = true;
            return;
        }
        offset += size;
    }
    for (struct dc_log_file *each = first; (each = next_part(list, each, direction)) != file;)
        each->is_repeat = true;
}

/* A copy that was taken while a log grew is the start of that log, and so is its first part. */
static void mark_earlier_copy(struct dc_map *longest, const struct dc_log_files *list,
                              const struct dc_previewer *previewer, struct dc_log_file *file)
{
    const struct dc_side *start = &file->head.after;
    if (file->is_repeat || !start->believed.count)
        return;
    const int64_t key[] = {start->believed.first_ns, (int64_t)start->first_offset};
    struct dc_log_file **kept = dc_map_find(longest, key, sizeof key);
    if (!kept) {
        kept = dc_allocated(previewer->error, dc_map_add(longest, key, sizeof key, sizeof(void *)));
        if (kept)
            *kept = file;
        return;
    }
    struct dc_log_file *shorter = file->part->size > (*kept)->part->size ? *kept : file;
    *kept = shorter == file ? *kept : file;
    struct dc_log_file *whole = *kept;
    if (shorter->is_repeat ||
        !dc_part_starts_in(previewer->parts, shorter->part, shorter->part->size, whole->part, 0))
        return;
    for (int direction = 1; direction >= -1 && !whole->is_repeat; direction -= 2)
        mark_further_parts(list, previewer->parts, shorter, direction, whole);
    shorter->is_repeat = !whole->is_repeat || is_alone(list, shorter);
}

/* Of a part and a stray copy of it, the part stays, so that its series has no hole. */
static void preview_files(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    struct dc_log_file *end = list->files + list->count;
    struct dc_map seen = {0};
    struct dc_map longest = {0};
    for (int takes_lone = 0; takes_lone < 2; takes_lone++) {
        for (struct dc_log_file *file = list->files; file < end && !previewer->error->failed;
             file++) {
            if (is_alone(list, file) != takes_lone || !file->part->reader ||
                file->part->is_unreadable)
                continue;
            file->reader = file->part->reader;
            file->head = dc_preview_edge(previewer, file->reader, file->part, false);
            file->is_repeat = repeats_earlier(&seen, previewer, file);
        }
    }
    for (struct dc_log_file *file = list->files; file < end && !previewer->error->failed; file++)
        mark_earlier_copy(&longest, list, previewer, file);
    dc_map_clear(&seen);
    dc_map_clear(&longest);
    list->count = 0;
    for (struct dc_log_file *file = list->files; file < end; file++) {
        list->repeats += file->is_repeat;
        if (file->is_repeat) {
            free(file->plain_name);
            free(file->series_name);
        } else {
            list->files[list->count++] = *file;
        }
    }
}

/* A part from the middle of a log has no header, so a probe can take it for another format, or for
 * none. It goes to the reader of another file of the run, if that makes more of its bytes. */
static void try_reader(struct dc_log_file *file, const struct dc_previewer *previewer,
                       const struct dc_plugin *reader)
{
    if (file->part->is_unreadable || file->reader == reader || file->head.starts_clean)
        return;
    struct dc_preview head = dc_preview_edge(previewer, reader, file->part, false);
    uint64_t seen_bytes = file->part->size < TELLING_BYTES ? file->part->size : TELLING_BYTES;
    bool is_better =
        file->reader ? head.after.records > file->head.after.records &&
                           head.lost_bytes < file->head.lost_bytes
                     : head.after.records >= TELLING_RECORDS && head.lost_bytes < seen_bytes / 2;
    if (is_better) {
        file->reader = reader;
        file->head = head;
    }
}

static void reconsider_readers(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    const struct dc_plugins *plugins = previewer->job->plugins;
    struct dc_log_file *end = list->files + list->count;
    for (size_t index = 0; index < plugins->count && !previewer->job->reader; index++) {
        const struct dc_plugin *reader = &plugins->libraries[index].plugin;
        bool is_in_use = false;
        for (const struct dc_log_file *file = list->files; file < end; file++)
            is_in_use |= file->reader == reader;
        for (struct dc_log_file *file = list->files; is_in_use && file < end; file++)
            try_reader(file, previewer, reader);
    }
}

/* A fragment gets the reader of its series. */
static void describe_series(struct dc_series *series)
{
    struct dc_log_file *end = series->files + series->count;
    const struct dc_plugin *reader = NULL;
    for (struct dc_log_file *file = series->files; file < end; file++) {
        uint64_t step = file + 1 < end ? dc_step_between(file->plain_name, file[1].plain_name) : 0;
        series->is_counted |= step && step <= LARGEST_COUNTING_STEP;
        dc_interval_cover(&series->steps_ns, file->head.steps_ns.first);
        dc_interval_cover(&series->steps_ns, file->head.steps_ns.last);
        file->series = series;
        file->is_fragment =
            !file->head.after.records &&
            (!file->reader || (file->head.lost_bytes && file->part->size <= LONGEST_FRAGMENT));
        if (!reader && !file->is_fragment)
            reader = file->reader;
    }
    for (struct dc_log_file *file = series->files; file < end; file++) {
        if (file->is_fragment && !file->part->is_unreadable)
            file->reader = reader;
    }
}

void dc_log_files_list(struct dc_log_files *list, const struct dc_previewer *previewer,
                       const struct dc_part *parts, size_t count)
{
    struct dc_error *error = previewer->error;
    *list = (struct dc_log_files){dc_allocate(error, count * sizeof *list->files),
                                  .series = dc_allocate(error, count * sizeof *list->series)};
    if (error->failed)
        return;
    for (; list->count < count; list->count++)
        list->files[list->count].part = &parts[list->count];
    name_files(list, error);
    preview_files(list, previewer);
    reconsider_readers(list, previewer);
    for (size_t index = 0; index < list->count && !error->failed; index++) {
        struct dc_log_file *file = &list->files[index];
        if (!index || strcmp(file[-1].series_name, file->series_name) != 0)
            list->series[list->series_count++].files = file;
        list->series[list->series_count - 1].count++;
    }
    for (size_t index = 0; index < list->series_count; index++)
        describe_series(&list->series[index]);
}

void dc_log_files_free(struct dc_log_files *list)
{
    for (size_t index = 0; index < list->count; index++) {
        free(list->files[index].plain_name);
        free(list->files[index].series_name);
    }
    free(list->files);
    free(list->series);
}
