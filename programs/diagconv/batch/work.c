#include "work.h"

#include "cache_entry.h"
#include "conversion.h"
#include "folder.h"
#include "layer.h"
#include "nameless.h"
#include "one_log.h"
#include "pool.h"
#include "volumes.h"
#include "walk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

struct work {
    const struct dc_worker *self;
    const struct dc_batch_run *run;
    const struct dc_candidate *file;
    struct dc_job job;
    struct dc_reply reply;
    uint64_t copies;
    bool is_archive;
};

static struct work work_of(const struct dc_worker *self)
{
    const struct dc_worker_job *job = self->context;
    struct work work = {self, job->run, &job->candidate, *job->run->batch->job};
    work.reply.candidate = job->candidate;
    return work;
}

static void send_reply(struct work *work, enum dc_reply_kind kind)
{
    work->reply.kind = kind;
    send(work->self->socket, &work->reply, sizeof work->reply, MSG_NOSIGNAL);
}

static void conclude_without_output(struct work *work, enum dc_status status, const char *cause)
{
    struct dc_verdict verdict = {status};
    dc_fail(&verdict.trouble, "%s", cause);
    work->reply.verdict = verdict;
    dc_cache_entry_save(work->run, &work->reply.candidate, &work->reply.verdict, NULL);
    send_reply(work, DC_VERDICT);
}

static void convert(struct work *work, struct dc_content content)
{
    dc_convert_candidate(work->run, &work->job, &work->reply.candidate, content,
                         &work->reply.verdict);
    send_reply(work, DC_VERDICT);
}

static bool copy_member(struct work *work, struct dc_input *input)
{
    struct dc_candidate *candidate = &work->reply.candidate;
    candidate->copy =
        dc_path("%s/%d-%" PRIu64, work->run->state.work.text, getpid(), work->copies++);
    int descriptor = open(candidate->copy.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dc_digest *digest = dc_digest_start(&input->error);
    if (descriptor >= 0)
        dc_input_save(input, descriptor, digest);
    if (descriptor < 0 || close(descriptor) != 0)
        dc_fail(&input->error, "cannot write a temporary file: %s", strerror(errno));
    dc_digest_add(digest, input->damage.cause, strlen(input->damage.cause));
    candidate->content = dc_digest_end(digest);
    candidate->damage = input->damage;
    return !input->error.failed;
}

static void take_member(struct work *work, struct dc_input *input)
{
    struct dc_reply *reply = &work->reply;
    char permit = 0;
    if (dc_cache_entry_recall(work->run, &reply->candidate, &reply->verdict)) {
        send_reply(work, DC_VERDICT);
        return;
    }
    dc_heartbeat->is_unpacking = true;
    bool is_copied = copy_member(work, input);
    dc_heartbeat->is_unpacking = false;
    if (is_copied && !dc_cache_entry_recall(work->run, &reply->candidate, &reply->verdict)) {
        send_reply(work, DC_OFFER);
        recv(work->self->socket, &permit, sizeof permit, 0);
        return;
    }
    unlink(reply->candidate.copy.text);
    if (is_copied)
        send_reply(work, DC_VERDICT);
    else
        conclude_without_output(work, DC_FAILED, input->error.cause);
}

/* As by `convert day1.z*`. */
static bool lead_is_named(const struct dc_batch_order *batch, const char *volume)
{
    struct stat lead;
    bool exists = stat(dc_lead_of_volume(volume).text, &lead) == 0;
    for (size_t index = 0; exists && index < batch->input_count; index++) {
        if (dc_leads_to(batch->inputs[index], &lead))
            return true;
    }
    return false;
}

static void visit(struct dc_walk *walk, const struct dc_find *find)
{
    static const enum dc_status statuses[] = {[DC_NO_FILE] = DC_NOT_A_LOG,
                                              [DC_DAMAGED_ARCHIVE] = DC_DAMAGED,
                                              [DC_VOLUME] = DC_NOT_A_LOG,
                                              [DC_UNREADABLE] = DC_FAILED};
    struct work *work = walk->context;
    struct dc_candidate *candidate = &work->reply.candidate;
    struct dc_error error = {0};
    *candidate = *work->file;
    candidate->place = *find->place;
    candidate->is_named &= !find->is_member;
    if (find->kind == DC_VOLUME && candidate->is_named)
        candidate->is_named = !lead_is_named(work->run->batch, candidate->place.input);
    candidate->is_archive = find->kind == DC_DAMAGED_ARCHIVE;
    work->is_archive |= find->is_member;
    dc_candidate_identify(candidate, &error, work->run->batch->shard);
    if (find->is_member)
        dc_nameless_place(work->run, candidate);
    if (error.failed) {
        *candidate = *work->file;
        conclude_without_output(work, DC_FAILED, error.cause);
        walk->is_over = true;
    } else if (!(find->is_member ? candidate : work->file)->is_mine) {
        return;
    } else if (find->kind == DC_WHOLE_ARCHIVE) {
        /* These are of when it was not whole, or was a log. */
        dc_cache_entry_remove(&work->run->state, candidate->key.digits);
        dc_remove_output_of(&work->run->state, candidate->key.digits, candidate->place.folder);
    } else if (find->kind != DC_STREAM) {
        conclude_without_output(work, statuses[find->kind], find->cause);
    } else if (find->is_member) {
        take_member(work, find->input);
    } else {
        convert(work, (struct dc_content){find->input});
    }
}

int dc_work_on_file(const struct dc_worker *self)
{
    struct work work = work_of(self);
    struct dc_walk walk = {visit, &work, work.job.limits.expansion, work.run->state.work.text,
                           work.job.encoding};
    dc_state_remove(&work.run->state, "archives", work.file->key.digits);
    if (!work.file->is_run && !dc_archive_in_path(work.file->place.input))
        dc_walk_file(&walk, &work.file->place);
    else if (work.file->is_mine)
        convert(&work, (struct dc_content){0});
    return work.is_archive ? DC_WAS_ARCHIVE : DC_WAS_NO_ARCHIVE;
}

int dc_work_on_member(const struct dc_worker *self)
{
    struct work work = work_of(self);
    struct dc_unpacking unpacking = {0};
    struct dc_file_layer copy;
    int descriptor = open(work.file->copy.text, O_RDONLY | O_CLOEXEC);
    dc_file_layer_open(&copy, &unpacking, 1, descriptor);
    copy.layer.input.damage = work.file->damage;
    convert(&work, (struct dc_content){&copy.layer.input});
    dc_input_close(&copy.layer.input);
    close(descriptor);
    return DC_WAS_NO_ARCHIVE;
}

struct run_job {
    struct work *work;
    struct dc_run_of_parts run;
};

static int convert_run(const struct dc_worker *self)
{
    struct run_job *job = self->context;
    convert(job->work, (struct dc_content){.run = &job->run});
    return 0;
}

/* Each run has a process of its own, so that a plugin's crash costs that run alone. */
static void take_run(struct run_job *job, bool takes_all)
{
    struct work *work = job->work;
    struct dc_candidate *candidate = &work->reply.candidate;
    struct dc_error error = {0};
    *candidate = *work->file;
    candidate->place = job->run.place;
    candidate->is_run = true;
    candidate->is_named = false;
    dc_candidate_identify(candidate, &error, work->run->batch->shard);
    dc_nameless_place(work->run, candidate);
    if (!candidate->is_mine && !takes_all)
        return;
    if (dc_cache_entry_recall(work->run, candidate, &work->reply.verdict)) {
        send_reply(work, DC_VERDICT);
        return;
    }
    struct dc_outcome outcome =
        dc_run_worker(&error, work->job.limits, work->job.plugins, convert_run, job);
    if (outcome.stop_signal)
        raise(outcome.stop_signal);
    if (!outcome.is_done)
        conclude_without_output(work, DC_FAILED, error.cause);
}

int dc_work_on_folder(const struct dc_worker *self)
{
    struct work work = work_of(self);
    struct stat file;
    /* A folder goes to one shard as a whole. The folders of an archive are shared out. */
    bool is_folder = stat(work.file->place.input, &file) == 0 && S_ISDIR(file.st_mode);
    if (is_folder && !work.file->is_mine)
        return DC_WAS_NO_ARCHIVE;
    struct dc_error error = {0};
    struct dc_parts parts = DC_NO_PARTS;
    dc_state_remove(&work.run->state, "archives", work.file->key.digits);
    dc_gather_runs(&parts, &error, &work.job, work.file);
    if (error.failed && work.file->is_mine)
        conclude_without_output(&work, DC_FAILED, error.cause);
    else if (work.file->is_mine) /* it is of an earlier failure */
        dc_cache_entry_remove(&work.run->state, work.file->key.digits);
    for (struct run_job job = {&work, {.parts = &parts}}; !error.failed && dc_next_run(&job.run);)
        take_run(&job, is_folder);
    dc_parts_free(&parts);
    return DC_WAS_ARCHIVE;
}
