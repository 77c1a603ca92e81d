#include "schedule.h"

#include "cache_entry.h"
#include "conversion.h"
#include "folder.h"
#include "folders.h"
#include "log_list.h"
#include "output_digests.h"
#include "roll_up_findings.h"
#include "stop_signal.h"
#include "volumes.h"

/* A file on disk, from when the runner gets it until its own result, which follows its members'. */
struct open_file {
    struct dc_candidate candidate;
    struct dc_log_list files; /* of a folder, for --merge-folders */
    uint64_t counts[DC_STATUS_COUNT];
    bool is_archive, is_folder;
    struct open_file *next;
};

struct schedule {
    struct dc_client client;
    const struct dc_batch_run *run;
    struct dc_error *error;
    struct dc_found_files *files;
    struct dc_progress *progress;
    const struct dc_found_file *next_found;
    struct open_file *open_files;
};

static void take_verdict(const struct schedule *schedule, struct open_file *file,
                         const struct dc_candidate *candidate, const struct dc_verdict *verdict)
{
    file->counts[verdict->lacks_a_log ? DC_FAILED : verdict->status]++;
    dc_progress_tell(schedule->progress, candidate, verdict);
}

/* ---- What needs work ---- */

static bool goes_on(struct dc_client *client)
{
    const struct schedule *schedule = (struct schedule *)client;
    dc_progress_show(schedule->progress, dc_runner_bytes_read(schedule->run->batch->runner));
    return !dc_is_asked_to_stop() && !schedule->error->failed;
}

/* Returns whether the file needs no worker. */
static bool settle_here(const struct schedule *schedule, const struct dc_candidate *candidate,
                        const struct dc_found_file *found)
{
    uint64_t counts[DC_STATUS_COUNT];
    struct dc_verdict verdict = {found->status};
    if (found->trouble[0]) {
        dc_fail(&verdict.trouble, "%s", found->trouble);
        if (candidate->is_mine)
            dc_cache_entry_save(schedule->run, candidate, &verdict, NULL);
    } else if (!dc_cache_entry_recall(schedule->run, candidate, &verdict)) {
        if (!dc_cache_archive_recall(schedule->run, candidate, counts))
            return false;
        dc_progress_skip(schedule->progress, candidate, counts);
        return true;
    }
    if (candidate->is_mine)
        dc_progress_tell(schedule->progress, candidate, &verdict);
    return true;
}

static bool open_file(struct schedule *schedule, const struct dc_candidate *candidate,
                      bool is_folder, struct dc_job_file *given)
{
    const struct dc_log_list *merged_files = schedule->run->batch->job->merged_files;
    struct open_file *file = dc_allocate(schedule->error, sizeof *file);
    if (!file)
        return false;
    *file = (struct open_file){*candidate, .is_folder = is_folder, .next = schedule->open_files};
    schedule->open_files = given->context = file;
    if (is_folder)
        dc_list_files_within(&file->files, schedule->error, candidate->place.input);
    dc_state_remove(&schedule->run->state, "archives", candidate->key.digits);
    given->input = (struct dc_job_input){
        file->candidate.place.input, file->candidate.place.folder, .is_run = merged_files != NULL,
        .is_only_opened = !candidate->is_mine, .files = merged_files ? *merged_files : file->files};
    return !schedule->error->failed;
}

static bool next_file(struct dc_client *client, struct dc_job_file *given)
{
    struct schedule *schedule = (struct schedule *)client;
    const struct dc_batch_order *batch = schedule->run->batch;
    while (goes_on(client) && schedule->next_found) {
        const struct dc_found_file *found = schedule->next_found;
        struct dc_candidate candidate = {.is_named = found->is_named};
        stpcpy(candidate.place.input, found->input);
        stpcpy(candidate.place.folder, found->folder);
        schedule->next_found = dc_map_next(&schedule->files->list, found);
        dc_candidate_identify(&candidate, batch->shard);
        given->size = dc_candidate_examine(&candidate, batch);
        dc_place_if_nameless(&schedule->run->state, &candidate);
        /* A folder goes to one shard as a whole. The folders of an archive are shared out. */
        bool is_folder = dc_file_status(candidate.source.text).is_folder;
        if (!schedule->error->failed && !settle_here(schedule, &candidate, found) &&
            (candidate.is_mine || !is_folder))
            return open_file(schedule, &candidate, is_folder, given);
        schedule->progress->skipped_bytes += given->size;
    }
    return false;
}

static struct dc_candidate member_of(const struct schedule *schedule, const struct open_file *file,
                                     const struct dc_job_input *input)
{
    struct dc_candidate member = file->candidate;
    member.place = dc_place_of(input);
    member.is_named = false;
    member.is_run = input->is_run;
    member.content = input->content;
    member.member = dc_name_digest(member.place.folder + strlen(file->candidate.place.folder));
    member.name_length = 0;
    dc_candidate_identify(&member, schedule->run->batch->shard);
    dc_place_if_nameless(&schedule->run->state, &member);
    return member;
}

static bool admits(struct dc_client *client, const struct dc_job_input *input, void *context)
{
    const struct schedule *schedule = (struct schedule *)client;
    struct open_file *file = context;
    const struct dc_candidate member = member_of(schedule, file, input);
    struct dc_verdict verdict;
    file->is_archive = true;
    if (!member.is_mine && !file->is_folder)
        return false;
    if (input->kind != DC_STREAM || !dc_cache_entry_recall(schedule->run, &member, &verdict))
        return true;
    take_verdict(schedule, file, &member, &verdict);
    return false;
}

/* ---- Results ---- */

/* As by `convert day1.z*`. */
static bool lead_is_named(const struct dc_batch_order *batch, const char *volume)
{
    const struct dc_path lead = dc_lead_of_volume(volume);
    for (size_t index = 0; index < batch->input_count; index++) {
        if (dc_lead_to_one_file(lead.text, batch->inputs[index]))
            return true;
    }
    return false;
}

static void take_result(const struct schedule *schedule, struct open_file *file,
                        struct dc_candidate candidate, struct dc_result *result)
{
    static const enum dc_status statuses[] = {[DC_NO_FILE] = DC_NOT_A_LOG,
                                              [DC_DAMAGED_ARCHIVE] = DC_DAMAGED,
                                              [DC_VOLUME] = DC_NOT_A_LOG,
                                              [DC_UNREADABLE] = DC_FAILED};
    const struct dc_batch_run *run = schedule->run;
    enum dc_find_kind kind = result->outcome.kind;
    struct dc_verdict verdict = {statuses[kind], .trouble = result->model.error};
    candidate.is_archive = kind == DC_DAMAGED_ARCHIVE;
    if (kind == DC_VOLUME && candidate.is_named)
        candidate.is_named = !lead_is_named(run->batch, candidate.place.input);
    if (kind == DC_WHOLE_ARCHIVE) {
        /* These are of when it was not whole, or was a log. */
        dc_cache_entry_remove(&run->state, candidate.key.digits);
        dc_remove_output_of(&run->state, candidate.key.digits, candidate.place.folder);
        return;
    }
    if (kind == DC_STREAM)
        dc_commit_conversion(run, &candidate, result, &verdict);
    else
        dc_cache_entry_save(run, &candidate, &verdict, NULL);
    take_verdict(schedule, file, &candidate, &verdict);
}

static void close_file(struct schedule *schedule, struct open_file *file)
{
    struct open_file **link = &schedule->open_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    dc_log_list_free(&file->files);
    free(file);
}

void dc_schedule(const struct dc_batch_run *run, struct dc_error *error,
                 struct dc_found_files *files, struct dc_progress *progress)
{
    struct schedule schedule = {{next_file, admits, goes_on},   run, error, files, progress,
                                dc_map_next(&files->list, NULL)};
    const char *findings = DC_FINDINGS_TABLE;
    struct dc_job job = *run->batch->job;
    job.scope = run->batch->merges_folders ? DC_EACH_FOLDER : DC_EACH_LOG;
    job.selection = (struct dc_selection){DC_ROLLED_UP, {&findings, 1}, .counts_all_tables = true};
    job.output.folder = job.temporary_folder = run->state.work;
    dc_make_folders(dc_path("%s/" DC_DIGEST_NOTES, run->state.work).text);
    job.digests_content = true;
    job.is_unordered = true; /* so that a long log holds back no other's output */
    dc_runner_begin(run->batch->runner, &job, &schedule.client);
    for (struct dc_result *result; (result = dc_runner_next(run->batch->runner));) {
        struct open_file *file = result->context;
        if (result->input.is_member) {
            take_result(&schedule, file, member_of(&schedule, file, &result->input), result);
            continue;
        }
        if (file->candidate.is_mine)
            take_result(&schedule, file, file->candidate, result);
        if (file->is_archive)
            dc_cache_archive_save(run, &file->candidate, file->counts);
        close_file(&schedule, file);
    }
    while (schedule.open_files)
        close_file(&schedule, schedule.open_files);
}
