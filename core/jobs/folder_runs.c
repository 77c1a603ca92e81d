#include "folder_runs.h"

#include "file.h"
#include "imprints.h"
#include "map.h"
#include "merge/merge.h"

#include <errno.h>

/* Some of the parts of a folder or archive. */
struct run {
    struct dc_place place;
    const struct dc_parts *parts;
    size_t first, count;
};

static int parent_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) : 0;
}

static int compare_parents(const void *first, const void *second)
{
    const struct dc_part *a = first;
    const struct dc_part *b = second;
    int by_parent = strcmp(dc_path("%.*s", parent_length(a->folder), a->folder).text,
                           dc_path("%.*s", parent_length(b->folder), b->folder).text);
    return by_parent ? by_parent : strcmp(a->name, b->name);
}

static void add_file_of_folder(struct dc_parts *parts, struct dc_error *error,
                               const struct dc_job *job, const struct dc_listed *file,
                               const struct dc_place *place)
{
    size_t first = parts->count;
    dc_parts_add(parts, error, job, file, place->folder);
    if (parts->count == first + 1) {
        free(parts->items[first].folder);
        parts->items[first].folder = dc_copy_text(error, place->folder);
    }
}

/* Reads the folder or archive, and sorts its parts so that those of a run stand together. */
static void gather_parts(struct dc_parts *parts, struct dc_error *error, const struct dc_job *job,
                         const struct dc_place *outer, struct dc_log_list files)
{
    struct dc_naming naming = {0};
    if (!files.count)
        dc_parts_add(parts, error, job, &(struct dc_listed){(char *)outer->input}, outer->folder);
    for (const struct dc_listed *file = files.entries; file && file < files.entries + files.count;
         file++) {
        struct dc_place place;
        if (dc_place_below(&place, error, &naming, outer, basename(file->name)))
            add_file_of_folder(parts, error, job, file, &place);
    }
    for (size_t index = 0; index < parts->count && !files.count && !error->failed; index++) {
        const struct dc_part *part = &parts->items[index];
        if (!part->is_member && parts->count == 1)
            dc_fail(error, "%s",
                    part->is_unreadable ? part->cause
                                        : "--merge-folders takes folders and archives: to make "
                                          "one run of some files, use --merge");
        if (!part->is_member) { /* the damage of the archive itself */
            free(part->folder);
            parts->items[index].folder = dc_format(error, "%s/", outer->folder);
        }
    }
    if (parts->count && !error->failed)
        qsort(parts->items, parts->count, sizeof *parts->items, compare_parents);
    dc_naming_free(&naming);
}

static size_t slashes_in(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '/';
    return count;
}

/* Moves on to the next run. `run` starts zeroed but for its parts. */
static bool next_run(struct run *run)
{
    const struct dc_parts *parts = run->parts;
    run->first += run->count;
    if (run->first == parts->count)
        return false;
    const struct dc_part *first = &parts->items[run->first];
    int length = parent_length(first->folder);
    const struct dc_part *shallowest = first;
    for (run->count = 0; run->first + run->count < parts->count; run->count++) {
        const struct dc_part *part = first + run->count;
        if (parent_length(part->folder) != length ||
            strncmp(part->folder, first->folder, (size_t)length) != 0)
            break;
        shallowest = slashes_in(part->name) < slashes_in(shallowest->name) ? part : shallowest;
    }
    bool is_container = !first->folder[length + 1] && !shallowest->is_member;
    snprintf(run->place.folder, sizeof run->place.folder, "%.*s/" DC_MERGED_NAME, length,
             first->folder);
    snprintf(run->place.input, sizeof run->place.input, "%.*s",
             is_container ? PATH_MAX : parent_length(shallowest->name), shallowest->name);
    return true;
}

static void offer_run(struct dc_service *service, const struct run *run)
{
    struct dc_job_input input = {run->place.input, run->place.folder, .is_member = true,
                                 .is_run = true};
    if (!dc_service_offer(service, input).text[0])
        return;
    input.parts = *run->parts;
    input.parts.items += run->first;
    input.parts.count = run->count;
    dc_service_hand_over(service, input);
}

void dc_offer_runs(struct dc_service *service, const struct dc_job_input *container,
                   struct dc_outcome *outcome, struct dc_error *error)
{
    struct dc_parts parts = {.store = dc_open_to_write(container->copy),
                             .store_folder = service->job.temporary_folder};
    const struct dc_place place = dc_place_of(container);
    if (parts.store < 0)
        dc_fail(error, "cannot write a temporary file in %s: %s", parts.store_folder,
                strerror(errno));
    else
        gather_parts(&parts, error, &service->job, &place, container->files);
    for (struct run run = {.parts = &parts}; !error->failed && next_run(&run);)
        offer_run(service, &run);
    outcome->kind = error->failed ? DC_UNREADABLE : DC_WHOLE_ARCHIVE;
    dc_parts_free(&parts);
}

static struct dc_imprint imprint_of(const struct dc_parts *parts, const struct dc_part *part,
                                    struct dc_error *error)
{
    const struct dc_slice whole = {part, 0, part->size};
    struct dc_sliced_input file;
    dc_sliced_input_open(&file, parts, &whole);
    const struct dc_imprint imprint = dc_input_imprint(error, &file.input, part->size, -1);
    dc_sliced_input_close(&file);
    return imprint;
}

void dc_digest_run(struct dc_outcome *outcome, struct dc_model *model, const struct dc_parts *parts)
{
    struct dc_error *error = &model->error;
    struct dc_map used = {0}; /* the number of its log, by the name of each part */
    for (size_t log = 0; log < model->log_count; log++) {
        for (size_t index = 0; index < model->logs[log].part_count; index++) {
            const char *name = model->logs[log].parts[index].name;
            size_t *number = dc_allocated(error, dc_map_get(&used, name, strlen(name), sizeof log));
            if (number)
                *number = log;
        }
    }
    struct dc_hash all = {0};
    outcome->run_files = dc_allocate(error, (parts->count + 1) * sizeof *outcome->run_files);
    for (size_t index = 0; index < parts->count && !error->failed; index++) {
        const struct dc_part *part = &parts->items[index];
        const struct dc_imprint imprint = imprint_of(parts, part, error);
        const size_t *log = dc_map_find(&used, part->name, strlen(part->name));
        dc_hash_add(&all, imprint.digest.digits);
        if (part->size && log)
            outcome->run_files[outcome->run_file_count++] =
                (struct dc_run_file){dc_copy_text(error, part->name), *log, imprint};
    }
    outcome->content = dc_hash_text(all);
    dc_map_clear(&used);
}

void dc_free_run_files(struct dc_outcome *outcome)
{
    for (size_t index = 0; index < outcome->run_file_count; index++)
        free((char *)outcome->run_files[index].name);
    free(outcome->run_files);
}
