#include "work.h"

#include "file.h"
#include "folder.h"
#include "folder_runs.h"
#include "layer.h"
#include "merge/merge.h"
#include "one_log.h"
#include "plugin_check.h"
#include "result_rows.h"

#include <errno.h>

/* ---- Converting ---- */

static const struct dc_builtin_output *output_of(const struct dc_service *service)
{
    const struct dc_builtin_output *output = service->outputs;
    const char *name = service->job.output.name;
    while (output->name && (!name || strcmp(output->name, name) != 0))
        output++;
    return output;
}

/* Such as "../../index.html" for the folder "day1/run.dlf". */
static struct dc_path index_link_from(const char *folder)
{
    struct dc_path link = dc_path("../index.html");
    for (const char *slash = folder; (slash = strchr(slash, '/')); slash++)
        link = dc_path("../%s", link.text);
    return link;
}

static void end_digest(struct dc_outcome *outcome, dc_digest *digest)
{
    if (!digest)
        return;
    outcome->imprint = dc_digest_imprint(digest);
    outcome->content = dc_digest_end(digest);
}

static void read_stream(struct dc_work *work, struct dc_input *stream)
{
    const struct dc_job *job = &work->service->job;
    bool digests = job->digests_content && !work->outcome.content.digits[0];
    dc_digest *digest = digests ? dc_digest_start(&work->model.error) : NULL;
    dc_input_digest(stream, digest);
    dc_convert(job, stream, &work->model);
    dc_input_digest(stream, NULL);
    end_digest(&work->outcome, digest);
    work->outcome.is_damaged = stream->damage.failed;
}

static void read_member(struct dc_work *work)
{
    const struct dc_job *job = &work->service->job;
    dc_digest *digest = job->digests_content ? dc_digest_start(&work->model.error) : NULL;
    dc_convert_file(job, &work->model, &work->member_folder, digest);
    end_digest(&work->outcome, digest);
}

static void read_run(struct dc_work *work, const struct dc_job *job, const struct dc_parts *parts)
{
    dc_convert_parts(job, parts, &work->model);
    if (job->digests_content)
        dc_digest_run(&work->outcome, &work->model, parts);
}

static void read_merged_files(struct dc_work *work)
{
    struct dc_job job = work->service->job;
    struct dc_parts parts = DC_NO_PARTS;
    job.merged_files = &work->input.files;
    for (size_t index = 0; index < job.merged_files->count && !work->model.error.failed; index++)
        dc_parts_add(&parts, &work->model.error, &job, &job.merged_files->entries[index],
                     DC_MERGED_NAME);
    read_run(work, &job, &parts);
    dc_parts_free(&parts);
}

/* Without a stream, it converts the input's parts or files, or what its name leads to. */
static void convert(struct dc_work *work, struct dc_input *stream)
{
    const struct dc_job *job = &work->service->job;
    const struct dc_builtin_output *output = output_of(work->service);
    const struct dc_job_input *input = &work->input;
    const struct dc_path index_link = index_link_from(input->folder ? input->folder : "");
    struct dc_model *model = &work->model;
    if (input->is_only_opened)
        return;
    model->counts_all_tables = job->selection.counts_all_tables;
    model->output_folder = input->output_folder;
    model->index_link = input->folder ? index_link.text : NULL;
    if (input->output_folder && !dc_make_folders(input->output_folder))
        dc_fail(&model->error, "cannot write into %s: %s", input->output_folder, strerror(errno));
    dc_model_add_sink(model, dc_result_sink(&model->error, &job->selection));
    if (output->open && !model->error.failed)
        output->open(model, job);

    if (model->error.failed)
        return;
    if (stream)
        read_stream(work, stream);
    else if (input->parts.count)
        read_run(work, job, &input->parts);
    else if (input->is_run)
        read_merged_files(work);
    else
        read_member(work);
    work->outcome.member_folder = work->member_folder.text;
    if (output->close && !model->error.failed)
        output->close(model, job);
}

static void convert_copy(struct dc_work *work)
{
    int descriptor = dc_open_to_read(work->input.copy);
    if (descriptor < 0) {
        dc_fail(&work->model.error, "cannot read a temporary file: %s", strerror(errno));
        return;
    }
    struct dc_unpacking unpacking = {0};
    struct dc_file_layer copy;
    work->input.parts.store = descriptor;
    work->outcome.content = work->input.content;
    work->outcome.imprint = work->input.imprint;
    dc_file_layer_open(&copy, &unpacking, 1, descriptor);
    if (work->input.cause)
        dc_fail(&copy.layer.input.damage, "%s", work->input.cause);
    convert(work, work->input.is_run ? NULL : &copy.layer.input);
    dc_input_close(&copy.layer.input);
    dc_close(descriptor);
}

/* ---- Finding the logs in a file ---- */

static void unpack(struct dc_job_input *member, struct dc_input *stream, const char *path,
                   const char *folder)
{
    int descriptor = dc_open_to_write(path);
    dc_digest *digest = dc_digest_start(&stream->error);
    dc_heartbeat->is_unpacking = true;
    if (descriptor >= 0)
        dc_input_save(stream, descriptor, folder, digest);
    dc_heartbeat->is_unpacking = false;
    if (descriptor < 0 || !dc_close(descriptor))
        dc_fail(&stream->error, "cannot write a temporary file in %s: %s", folder, strerror(errno));
    member->imprint = dc_digest_imprint(digest);
    dc_digest_add(digest, stream->damage.cause, strlen(stream->damage.cause));
    member->content = dc_digest_end(digest);
    if (stream->damage.failed)
        member->cause = stream->damage.cause;
    if (stream->error.failed) {
        member->kind = DC_UNREADABLE;
        member->cause = stream->error.cause;
    }
}

static void offer_member(struct dc_service *service, const struct dc_find *find)
{
    struct dc_job_input member = {find->place->input, find->place->folder, find->kind, find->cause,
                                  .is_member = true};
    const struct dc_path copy = dc_service_offer(service, member);
    if (!copy.text[0])
        return;
    unpack(&member, find->input, copy.text, service->job.temporary_folder);
    dc_service_hand_over(service, member);
}

static void visit(struct dc_walk *walk, const struct dc_find *find)
{
    struct dc_work *work = walk->context;
    if (find->is_member) {
        offer_member(work->service, find);
    } else if (find->kind == DC_STREAM) {
        convert(work, find->input);
    } else {
        work->outcome.kind = find->kind;
        dc_fail(&work->model.error, "%s", find->cause);
    }
}

static void convert_each_log(struct dc_work *work)
{
    const struct dc_job *job = &work->service->job;
    const struct dc_job_input *input = &work->input;
    if (input->is_run || dc_archive_in_path(input->name)) {
        convert(work, NULL);
        return;
    }
    const struct dc_place place = dc_place_of(input);
    dc_walk_file(
        &(struct dc_walk){visit, work, job->limits.expansion, job->temporary_folder, job->encoding},
        &place);
}

/* ---- Jobs that read no log ---- */

/* A listing that fails still has the tables that were declared until then. */
static void list_tables(struct dc_work *work)
{
    const struct dc_job *job = &work->service->job;
    struct dc_model *model = &work->model;
    const struct dc_library *reader = dc_plugins_find(job->plugins, DC_READER, work->input.name);
    dc_model_add_sink(model, dc_result_sink(&model->error, &job->selection));
    if (reader)
        dc_list_tables(job, &reader->plugin, model);
}

static void check_plugin(struct dc_work *work)
{
    struct dc_model *model = &work->model;
    dc_note_opened_plugin(work->input.name);
    bool is_open = dc_library_open(&work->checked, &model->error, work->input.name);
    dc_note_opened_plugin("");
    if (!is_open)
        return;
    work->outcome.checked = (struct dc_plugins){&work->checked, 1};
    model->output_folder = work->input.output_folder;
    dc_model_add_sink(model, dc_result_sink(&model->error, &work->service->job.selection));
    dc_check_plugin(&work->checked.plugin, model);
    dc_model_finish(model);
}

void dc_work_do(struct dc_work *work)
{
    enum dc_job_scope scope = work->service->job.scope;
    if (work->input.is_member)
        convert_copy(work);
    else if (scope == DC_EACH_LOG)
        convert_each_log(work);
    else if (scope == DC_EACH_FOLDER)
        dc_offer_runs(work->service, &work->input, &work->outcome, &work->model.error);
    else if (scope == DC_LIST_TABLES)
        list_tables(work);
    else if (scope == DC_CHECK_PLUGIN)
        check_plugin(work);
    else
        convert(work, NULL);
}

void dc_work_close(struct dc_work *work)
{
    dc_model_free(&work->model);
    dc_free_run_files(&work->outcome);
    dc_library_close(&work->checked);
}
