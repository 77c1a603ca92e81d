#include "one_log.h"

#include "codec.h"
#include "file.h"
#include "growing.h"
#include "members.h"
#include "pipeline.h"
#include "probing.h"
#include "walk.h"

#define FILE_FOLDER "file"

struct search {
    const struct dc_job *job;
    struct dc_model *model;
    char wanted[PATH_MAX]; /* a member, or "" while none is chosen */
    char only_log[PATH_MAX];
    struct dc_error obstacle; /* why there may be no log */
    bool is_settled;
    struct dc_path *member_folder;
    dc_digest *digest;
};

static void consider_member(struct search *search, const struct dc_find *find)
{
    const char *name = find->place->input;
    if (find->kind == DC_UNREADABLE)
        dc_fail(&search->obstacle, "%s: %s", name, find->cause);
    if (find->kind != DC_STREAM || !dc_is_log(search->job, find->input, name))
        return;
    if (search->only_log[0])
        search->is_settled = !dc_fail(&search->model->error,
                                      "it holds several logs: name one, such as %s or %s, or "
                                      "convert them all with `diagconv convert`",
                                      search->only_log, name);
    memcpy(search->only_log, name, sizeof search->only_log);
}

static void convert_wanted(const struct search *search, struct dc_input *input)
{
    dc_input_digest(input, search->digest);
    dc_convert(search->job, input, search->model);
    dc_input_digest(input, NULL);
}

static void visit(struct dc_walk *walk, const struct dc_find *find)
{
    struct search *search = walk->context;
    bool is_wanted = search->wanted[0] ? strcmp(search->wanted, find->place->input) == 0
                                       : !find->is_member && !search->only_log[0] &&
                                             find->kind != DC_WHOLE_ARCHIVE;
    if (is_wanted && search->member_folder)
        *search->member_folder = dc_path("%s", find->place->folder + strlen(FILE_FOLDER));
    if (is_wanted && find->kind == DC_STREAM)
        convert_wanted(search, find->input);
    else if (is_wanted)
        dc_fail(&search->model->error, "%s", find->cause);
    else if (!search->wanted[0])
        consider_member(search, find);
    else if (!find->is_member && find->cause && find->kind != DC_WHOLE_ARCHIVE)
        dc_fail(&search->obstacle, "%s", find->cause);
    search->is_settled |= is_wanted;
    walk->is_over = search->is_settled;
}

struct followed_log {
    struct dc_growing growing;
    const struct dc_job *job;
    const struct dc_model *model;
};

/* The reader was chosen for the old file, and would take one of another format for damage. */
static void refuse_other_format(struct dc_growing *growing, struct dc_bytes start)
{
    const struct followed_log *log = (struct followed_log *)growing;
    const struct dc_sample sample = {.size = sizeof sample, .name = growing->path, .start = start};
    const struct dc_plugin *reader =
        log->job->reader ? NULL : dc_convinced_reader(log->job, &sample);
    const char *format = log->model->format;
    if (reader && format && strcmp(reader->name, format) != 0)
        dc_fail(&growing->input.error, "it was a %s log and is now a %s log, so follow it anew",
                format, reader->name);
    else if (dc_codec_of(start) || dc_archive_format_of(start))
        dc_fail(&growing->input.error,
                "it is now compressed or an archive, which --follow cannot read");
}

static bool convert_growing(const struct dc_job *job, struct dc_model *model)
{
    struct followed_log log = {.job = job, .model = model};
    struct dc_input *input = &log.growing.input;
    dc_growing_open(&log.growing, model->input, job->advise);
    log.growing.check_new_start = refuse_other_format;
    dc_input_peek(input, 1);
    struct dc_bytes start = dc_input_peek_so_far(input, DC_ARCHIVE_MAGIC_BYTES);
    if (dc_archive_in_path(model->input) || dc_codec_of(start) || dc_archive_format_of(start))
        dc_fail(&model->error, "--follow takes no compressed file or archive");
    dc_convert(job, input, model);
    dc_growing_close(&log.growing);
    return !model->error.failed;
}

bool dc_convert_file(const struct dc_job *job, struct dc_model *model, struct dc_path *folder,
                     dc_digest *digest)
{
    if (job->follows)
        return convert_growing(job, model);
    struct search search = {job, model, .member_folder = folder, .digest = digest};
    struct dc_walk walk = {visit, &search, job->limits.expansion, dc_temporary_folder(),
                           job->encoding};
    struct dc_place file = {.folder = FILE_FOLDER};
    size_t archive_length = dc_archive_in_path(model->input);
    snprintf(file.input, sizeof file.input, "%s", model->input);
    if (archive_length) {
        memcpy(search.wanted, file.input, sizeof search.wanted);
        file.input[archive_length] = '\0';
    }
    dc_walk_file(&walk, &file);
    if (!search.is_settled && search.only_log[0]) {
        if (!dc_can_be_read_again(file.input))
            return dc_fail(&model->error, "an archive in a pipe needs `diagconv convert`");
        memcpy(search.wanted, search.only_log, sizeof search.wanted);
        dc_walk_file(&walk, &file);
    }
    if (!search.is_settled && dc_pass_on(&model->error, &search.obstacle))
        dc_fail(&model->error, "%s holds no %s", file.input,
                archive_length ? "such member" : "log");
    return !model->error.failed;
}
