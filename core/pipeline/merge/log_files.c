#include "log_files.h"

#include "overlaps.h"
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
        if (length)
            dc_allocated(error, dc_map_get(&stems, name.text, length, 1));
    }
    for (struct dc_log_file *file = list->files; file < end; file++) {
        struct dc_path name = dc_plain_name(file->part->name);
        if (dc_map_find(&stems, name.text, strlen(name.text)))
            name = dc_path("%s.0", name.text);
        file->plain_name = dc_keep_text(error, &list->names, name.text);
        file->series_name = dc_keep_text(error, &list->names, dc_series_of(name.text).text);
    }
    dc_map_clear(&stems);
    qsort(list->files, list->count, sizeof *list->files, compare_names);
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

static void choose_readers(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    const struct dc_plugins *plugins = previewer->job->plugins;
    struct dc_log_file *end = list->files + list->count;
    for (struct dc_log_file *file = list->files; file < end && !previewer->error->failed; file++) {
        file->reader = file->part->is_unreadable ? NULL : file->part->reader;
        if (file->reader)
            file->head = dc_preview_edge(previewer, file->reader, file->part, false);
    }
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
        dc_interval_unite(&series->steps_ns, file->head.steps_ns);
        file->series = series;
        file->other_end = file;
        file->slice = (struct dc_slice){file->part, 0, file->part->size};
        file->is_fragment |=
            !file->head.after.records &&
            (!file->reader || (file->head.lost_bytes && file->part->size <= LONGEST_FRAGMENT));
        file->has_records = !file->is_fragment;
        file->start_ns =
            file->head.after.believed.count ? file->head.after.believed.first_ns : DC_NO_TIME;
        if (!reader && !file->is_fragment)
            reader = file->reader;
    }
    for (struct dc_log_file *file = series->files; file < end; file++) {
        if (file->is_fragment && !file->part->is_unreadable)
            file->reader = reader;
    }
}

static void group_series(struct dc_log_files *list)
{
    list->series_count = 0;
    for (struct dc_log_file *file = list->files; file < list->files + list->count; file++) {
        if (file == list->files || strcmp(file[-1].series_name, file->series_name) != 0)
            list->series[list->series_count++] = (struct dc_series){file};
        list->series[list->series_count - 1].count++;
    }
    for (size_t index = 0; index < list->series_count; index++)
        describe_series(&list->series[index]);
}

static void drop_repeats(struct dc_log_files *list)
{
    const struct dc_log_file *end = list->files + list->count;
    list->count = 0;
    for (const struct dc_log_file *file = list->files; file < end; file++) {
        list->repeats += file->overlapped != NULL;
        if (!file->is_repeat)
            list->files[list->count++] = *file;
    }
}

bool dc_log_files_list(struct dc_log_files *list, const struct dc_previewer *previewer)
{
    struct dc_error *error = previewer->error;
    const size_t count = previewer->parts->count;
    if (count > DC_MOST_PARTS)
        return dc_fail(error, "a run may have up to %d files, and this has %zu", DC_MOST_PARTS,
                       count);
    *list = (struct dc_log_files){dc_allocate(error, count * sizeof *list->files),
                                  .series = dc_allocate(error, count * sizeof *list->series)};
    for (; list->count < count && !error->failed; list->count++)
        list->files[list->count].part = &previewer->parts->items[list->count];
    name_files(list, error);
    choose_readers(list, previewer);
    if (error->failed)
        return false;
    group_series(list);
    dc_find_overlaps(previewer, list->files, list->count);
    drop_repeats(list);
    group_series(list);
    return !error->failed;
}

int dc_compare_places(const struct dc_log_file *a, const struct dc_log_file *b)
{
    const int order = (a > b) - (a < b);
    return a->series == b->series && a->series->counts_down ? -order : order;
}

void dc_log_files_free(struct dc_log_files *list)
{
    dc_map_clear(&list->names);
    free(list->files);
    free(list->series);
}
