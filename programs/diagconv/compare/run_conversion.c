#include "run_conversion.h"

#include "pool.h"
#include "snapshot_sink.h"
#include "temporary.h"

#include <unistd.h>

enum { MOST_MB_HELD = 1000 };

/* A worker's last message. Without one, it has crashed. */
enum reply { NO_REPLY, CONVERTED, FAILURE_IS_TOLD };

struct conversion {
    const struct dc_conversions *all;
    struct dc_study_run *run;
    FILE *file; /* that takes the snapshot from the worker */
    enum reply reply;
};

static enum dc_exit convert_run(const struct conversion *self, struct dc_model *model)
{
    const struct dc_conversions *all = self->all;
    struct dc_snapshot snapshot = {0};
    struct dc_job job = *all->job;
    job.merged_files = self->run->merged.count ? &self->run->merged : NULL;
    model->counts_all_tables = all->page;
    if (all->page)
        dc_model_add_sink(model, dc_page_run_sink(all->page, &model->error));
    dc_model_add_sink(model, dc_snapshot_sink(&model->error, &snapshot, all->rules));
    if (dc_convert_file(&job, model) && !dc_snapshot_write(&snapshot, self->file))
        dc_fail(&model->error, "cannot write a temporary file: %s", strerror(errno));
    if (all->page)
        dc_writer_flush(all->page->writer);
    dc_snapshot_free(&snapshot);
    if (all->is_repetition && !model->error.failed)
        return DC_EXIT_DONE;
    return dc_conclude(model, all->call->is_strict);
}

static int work(const struct dc_worker *worker)
{
    const struct conversion *self = worker->context;
    struct dc_model model;
    dc_model_init(&model, self->run->input, self->all->job->window);
    enum reply reply = convert_run(self, &model) == DC_EXIT_DONE ? CONVERTED : FAILURE_IS_TOLD;
    dc_model_free(&model);
    return write(worker->socket, &reply, sizeof reply) != sizeof reply;
}

static bool start(struct dc_pool *pool, struct conversion *self)
{
    struct dc_error error = {0};
    int descriptor = dc_open_temporary(&error, dc_temporary_folder());
    self->file = descriptor < 0 ? NULL : dc_allocated(&error, fdopen(descriptor, "w+"));
    if (self->all->page)
        dc_writer_flush(self->all->page->writer); /* the worker goes on from there */
    if (self->file)
        dc_pool_start(pool, &error, work, self);
    if (error.failed)
        dc_tell_failure(self->run->input, &error);
    return !error.failed;
}

static bool take_snapshot(const struct dc_worker *worker)
{
    struct conversion *self = worker->context;
    const struct dc_job *job = self->all->job;
    struct dc_error error = {0};
    if (self->reply == NO_REPLY)
        dc_worker_explain(worker, &error, job->limits, job->plugins);
    if (self->reply == CONVERTED && (fseek(self->file, 0, SEEK_SET) != 0 ||
                                     !dc_snapshot_read(&self->run->snapshot, &error, self->file)))
        dc_fail(&error, "cannot read a temporary file: %s", strerror(errno));
    *self->all->bytes_held += dc_snapshot_bytes(&self->run->snapshot);
    if (*self->all->bytes_held > (size_t)MOST_MB_HELD << 20)
        dc_fail(&error, "with it, the figures of all runs exceed the limit of %d MB", MOST_MB_HELD);
    fclose(self->file);
    self->file = NULL;
    if (error.failed)
        dc_tell_failure(self->run->input, &error);
    return self->reply == CONVERTED && !error.failed;
}

static bool wait_for_workers(struct dc_pool *pool)
{
    enum reply reply = NO_REPLY;
    struct dc_pool_event event = dc_pool_wait(pool, &reply, sizeof reply);
    if (event.kind == DC_MESSAGE)
        ((struct conversion *)event.worker->context)->reply = reply;
    if (event.kind != DC_ENDED)
        return !pool->stop_signal;
    bool is_taken = take_snapshot(event.worker);
    dc_pool_release(pool, event.worker);
    return is_taken;
}

/* Each worker needs two descriptors: its socket and its file. */
static size_t worker_count(const struct dc_call *call, size_t runs)
{
    size_t count = dc_call_cores(call) < runs ? dc_call_cores(call) : runs;
    count = count < dc_pool_room() / 2 ? count : dc_pool_room() / 2;
    return count ? count : 1;
}

bool dc_convert_runs(const struct dc_conversions *conversions, struct dc_study_run *runs,
                     size_t count)
{
    struct dc_error error = {0};
    struct dc_pool pool;
    struct conversion *each = dc_allocate(&error, count * sizeof *each);
    bool goes_on = dc_pool_open(&pool, &error, conversions->job->limits,
                                worker_count(conversions->call, count));
    for (size_t next = 0; goes_on && (next < count || pool.count);) {
        if (next == count || pool.count == pool.capacity) {
            goes_on = wait_for_workers(&pool);
            continue;
        }
        each[next] = (struct conversion){conversions, &runs[next]};
        goes_on = runs[next].left_out || start(&pool, &each[next]);
        next++;
    }
    dc_pool_close(&pool);
    for (size_t index = 0; each && index < count; index++) {
        if (each[index].file)
            fclose(each[index].file);
    }
    free(each);
    if (pool.stop_signal && conversions->page)
        dc_page_close(conversions->page);
    if (pool.stop_signal)
        raise(pool.stop_signal);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    return goes_on;
}
