/* A worker that offers a member is paused, and its place goes to the worker of that member. Paused
 * workers go on before a new file is opened, so at most -j of them, and -j members, wait. */
#include "schedule.h"

#include "cache_entry.h"
#include "conversion.h"
#include "nameless.h"
#include "pool.h"
#include "work.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* A file on disk, while workers are at it or at its members. */
struct open_file {
    struct dc_candidate candidate;
    uint64_t size, read_bytes;
    uint64_t counts[DC_STATUS_COUNT];
    size_t workers;
    bool is_archive;
};

struct running_job {
    struct dc_worker_job job; /* first, as it is the worker's context */
    struct open_file *file;
};

struct schedule {
    const struct dc_batch_run *run;
    struct dc_progress *progress;
    struct dc_pool pool;
    size_t paused;
    uint64_t open_bytes;
    struct dc_reply reply;
};

static void take_verdict(struct schedule *schedule, struct open_file *file,
                         const struct dc_candidate *candidate, const struct dc_verdict *verdict)
{
    if (file)
        file->counts[verdict->lacks_a_log ? DC_FAILED : verdict->status]++;
    dc_progress_tell(schedule->progress, candidate, verdict);
}

static void conclude_here(struct schedule *schedule, struct open_file *file,
                          const struct dc_candidate *candidate, struct dc_verdict *verdict)
{
    dc_cache_entry_save(schedule->run, candidate, verdict, NULL);
    take_verdict(schedule, file, candidate, verdict);
}

static void leave_file(struct schedule *schedule, struct open_file *file)
{
    if (--file->workers)
        return;
    if (file->is_archive)
        dc_cache_archive_save(schedule->run, &file->candidate, file->counts);
    schedule->open_bytes -= file->read_bytes;
    schedule->progress->done_bytes += file->size ? file->size : file->read_bytes;
    free(file);
}

static void start_worker(struct schedule *schedule, struct open_file *file,
                         const struct dc_candidate *candidate,
                         int (*work)(const struct dc_worker *))
{
    struct dc_verdict failure = {DC_FAILED};
    struct running_job *running = dc_allocate(&failure.trouble, sizeof *running);
    file->workers++;
    if (running) {
        *running = (struct running_job){{schedule->run, *candidate}, file};
        if (dc_pool_start(&schedule->pool, &failure.trouble, work, running))
            return;
    }
    conclude_here(schedule, file, candidate, &failure);
    leave_file(schedule, file);
    free(running);
}

/* Returns whether the file needs no worker. */
static bool settle_here(struct schedule *schedule, const struct dc_candidate *candidate,
                        struct dc_verdict *verdict)
{
    uint64_t counts[DC_STATUS_COUNT];
    if (verdict->trouble.failed) {
        if (candidate->is_mine)
            conclude_here(schedule, NULL, candidate, verdict);
    } else if (dc_cache_entry_recall(schedule->run, candidate, verdict)) {
        if (candidate->is_mine)
            take_verdict(schedule, NULL, candidate, verdict);
    } else if (dc_cache_archive_recall(schedule->run, candidate, counts)) {
        dc_progress_skip(schedule->progress, candidate, counts);
    } else {
        return false;
    }
    return true;
}

static bool open_next_file(struct schedule *schedule, struct dc_error *error,
                           struct dc_found_files *files)
{
    struct dc_candidate *candidate = &schedule->reply.candidate;
    if (!dc_next_found_file(files, candidate, &schedule->reply.verdict))
        return false;
    dc_candidate_identify(candidate, error, schedule->run->batch->shard);
    const struct dc_batch_order *batch = schedule->run->batch;
    uint64_t size = batch->job->merged_files ? dc_candidate_examine_run(candidate, batch)
                                             : dc_candidate_examine(candidate);
    dc_nameless_place(schedule->run, candidate);
    if (error->failed || settle_here(schedule, candidate, &schedule->reply.verdict)) {
        schedule->progress->skipped_bytes += size;
        return true;
    }
    struct open_file *file = dc_allocate(error, sizeof *file);
    if (file) {
        *file = (struct open_file){*candidate, size};
        start_worker(schedule, file, candidate,
                     batch->merges_folders ? dc_work_on_folder : dc_work_on_file);
    }
    return true;
}

static bool resume_one(struct schedule *schedule)
{
    for (size_t index = 0; schedule->paused && index < schedule->pool.capacity; index++) {
        struct dc_worker *worker = &schedule->pool.workers[index];
        if (worker->is_paused) {
            send(worker->socket, "", 1, MSG_NOSIGNAL);
            worker->is_paused = false;
            schedule->paused--;
            return true;
        }
    }
    return false;
}

static void take_reply(struct schedule *schedule, struct dc_worker *worker)
{
    const struct dc_reply *reply = &schedule->reply;
    struct running_job *running = worker->context;
    if (reply->kind == DC_VERDICT) {
        take_verdict(schedule, running->file, &reply->candidate, &reply->verdict);
    } else {
        worker->is_paused = true;
        schedule->paused++;
        start_worker(schedule, running->file, &reply->candidate, dc_work_on_member);
    }
}

static void take_end(struct schedule *schedule, struct dc_worker *worker)
{
    struct running_job *running = worker->context;
    const struct dc_candidate *candidate = &running->job.candidate;
    running->file->is_archive |= dc_worker_status(worker) == DC_WAS_ARCHIVE;
    if (dc_worker_status(worker) < 0) {
        const struct dc_job *job = schedule->run->batch->job;
        struct dc_verdict failure = {DC_FAILED};
        dc_worker_explain(worker, &failure.trouble, job->limits, job->plugins);
        dc_discard_conversion(schedule->run, worker->pid);
        conclude_here(schedule, running->file, candidate, &failure);
    }
    if (candidate->copy.text[0])
        unlink(candidate->copy.text);
    schedule->paused -= worker->is_paused;
    dc_pool_release(&schedule->pool, worker);
    leave_file(schedule, running->file);
    free(running);
}

static void show_progress(struct schedule *schedule)
{
    for (size_t index = 0; index < schedule->pool.capacity; index++) {
        const struct dc_worker *worker = &schedule->pool.workers[index];
        struct open_file *file = worker->pid ? ((struct running_job *)worker->context)->file : NULL;
        uint64_t bytes = file ? worker->vitals->file_bytes : 0;
        if (file && file->size && bytes > file->size)
            bytes = file->size;
        if (file && bytes > file->read_bytes) {
            schedule->open_bytes += bytes - file->read_bytes;
            file->read_bytes = bytes;
        }
    }
    dc_progress_show(schedule->progress, schedule->open_bytes);
}

/* The cores that no other input needs go to the stages of those that are at work. */
static void share_cores(const struct schedule *schedule)
{
    const struct dc_pool *pool = &schedule->pool;
    size_t left = schedule->run->batch->jobs;
    size_t active = pool->count - schedule->paused;
    for (size_t index = 0; index < pool->capacity && active; index++) {
        const struct dc_worker *worker = &pool->workers[index];
        if (!worker->pid || worker->is_paused)
            continue;
        size_t share = (left + active - 1) / active;
        worker->vitals->cores = (uint32_t)(share ? share : 1);
        left -= share;
        active--;
    }
}

static void drop_running_jobs(const struct dc_pool *pool)
{
    for (size_t index = 0; index < pool->capacity; index++) {
        struct running_job *running = pool->workers[index].context;
        if (running && !--running->file->workers)
            free(running->file);
        free(running);
    }
}

int dc_schedule(const struct dc_batch_run *run, struct dc_error *error,
                struct dc_found_files *files, struct dc_progress *progress)
{
    struct schedule schedule = {run, progress};
    struct dc_pool *pool = &schedule.pool;
    size_t room = dc_pool_room() / 2;
    size_t jobs = run->batch->jobs;
    if (jobs > room)
        jobs = room ? room : 1;
    dc_pool_open(pool, error, run->batch->job->limits, 2 * jobs);
    while (!pool->stop_signal) {
        while (pool->count - schedule.paused < jobs &&
               (resume_one(&schedule) || open_next_file(&schedule, error, files)))
            show_progress(&schedule);
        if (!pool->count)
            break;
        share_cores(&schedule);
        struct dc_pool_event event = dc_pool_wait(pool, &schedule.reply, sizeof schedule.reply);
        if (event.kind == DC_MESSAGE)
            take_reply(&schedule, event.worker);
        else if (event.kind == DC_ENDED)
            take_end(&schedule, event.worker);
        show_progress(&schedule);
    }
    drop_running_jobs(pool);
    dc_pool_close(pool);
    return pool->stop_signal;
}
