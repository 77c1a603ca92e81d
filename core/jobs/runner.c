/* The runner keeps -j workers active. A worker is not active while it waits for the runner: for an
 * answer about a member that it has found, or for room for its rows. Its core then goes to another
 * worker, but no more than twice -j are busy.
 *
 * Entries are served in the order of their results. The first is served even if there is no room,
 * so the client always gets on, whatever the later ones hold. */
#include "runner.h"

#include "file.h"
#include "process.h"
#include "worker.h"
#include "workload.h"

#include <inttypes.h>

#define WATCH_INTERVAL_S 0.05
/* More time than this between two looks means that nobody was looking, as after Ctrl-Z. */
#define LONGEST_INTERVAL_S 0.5
#define LONGEST_FAREWELL_S 30.0

/* A busy worker takes a descriptor for its channel, a copy and its overflowing rows. */
enum { BUSY_WORKERS_A_CORE = 2, DESCRIPTORS_A_CORE = 3 * BUSY_WORKERS_A_CORE };

/* A worker, and what it is at. */
struct seat {
    struct dc_worker worker;
    struct dc_entry *entry;      /* NULL if it is idle */
    struct dc_message *question; /* the FOUND that it waits for an answer to */
    struct dc_copy *copy;        /* that it is unpacking a member into */
    bool is_leaving;
    struct seat *next;
};

struct dc_runner {
    struct dc_error *error;
    struct dc_runner_options options;
    struct dc_path program;
    size_t places; /* for active workers: the cores, unless descriptors are too few for that */
    struct dc_plugin_search search;
    struct dc_plugin_report report;
    struct dc_message *report_message;
    struct seat *seats;
    struct dc_child **awaited;
    size_t awaited_capacity;
    double watched_at_s;

    struct dc_job job;
    uint64_t job_number, output_count;
    struct dc_client *client;
    bool has_all_files, is_stopped;
    struct dc_workload workload;
    struct dc_entry *given; /* whose result the client has, or NULL */
    uint64_t finished_bytes;
    struct dc_marshal outgoing;
};

struct dc_path dc_worker_program(const char *prefix)
{
    return dc_path("%s/" DC_WORKER_PROGRAM, prefix);
}

size_t dc_allotted_cores(void)
{
    /* Not every cluster binds a job to the cores that it was given. */
    const char *allotted = getenv("SLURM_CPUS_PER_TASK");
    size_t share = allotted ? strtoul(allotted, NULL, 10) : 0;
    size_t usable = dc_usable_cores();
    return share && share < usable ? share : usable;
}

/* ---- Seats ---- */

static struct seat *add_seat(struct dc_runner *runner, struct dc_error *error)
{
    struct seat *seat = dc_allocate(error, sizeof *seat);
    if (!seat)
        return NULL;
    if (!dc_worker_start(&seat->worker, error, runner->program.text, runner->options.working_folder,
                         &runner->search)) {
        dc_worker_close(&seat->worker);
        free(seat);
        return NULL;
    }
    seat->next = runner->seats;
    return runner->seats = seat;
}

static void remove_seat(struct dc_runner *runner, struct seat *seat)
{
    struct seat **link = &runner->seats;
    while (*link != seat)
        link = &(*link)->next;
    *link = seat->next;
    dc_worker_close(&seat->worker);
    dc_copy_release(seat->copy);
    free(seat->question);
    free(seat);
}

static bool waits_for_room(const struct dc_runner *runner, const struct seat *seat)
{
    return runner->job.streams_rows && seat->entry &&
           seat->entry->result.row_bytes >= DC_RESULT_BUFFER_BYTES;
}

static bool is_active(const struct dc_runner *runner, const struct seat *seat)
{
    return seat->entry && !seat->question && !waits_for_room(runner, seat);
}

static size_t count_active(const struct dc_runner *runner)
{
    size_t count = 0;
    for (const struct seat *seat = runner->seats; seat; seat = seat->next)
        count += is_active(runner, seat);
    return count;
}

/* The cores that no other input needs go to the stages of those that are at work. */
static void share_cores(const struct dc_runner *runner)
{
    size_t left = runner->options.cores;
    size_t active = count_active(runner);
    for (const struct seat *seat = runner->seats; seat && active; seat = seat->next) {
        if (!is_active(runner, seat))
            continue;
        size_t share = (left + active - 1) / active;
        dc_child_vitals(seat->worker.child)->cores = (uint32_t)(share ? share : 1);
        left -= share;
        active--;
    }
}

/* ---- Giving work ---- */

static void send_input(struct dc_runner *runner, struct seat *seat)
{
    struct dc_marshal *messages = &runner->outgoing;
    if (seat->worker.job_number != runner->job_number) {
        size_t start = dc_message_begin(messages, DC_JOB_MESSAGE);
        dc_marshal_job(messages, &runner->job, &runner->report.plugins);
        dc_message_end(messages, start);
        seat->worker.job_number = runner->job_number;
    }
    size_t start = dc_message_begin(messages, DC_INPUT_MESSAGE);
    dc_marshal_input(messages, &seat->entry->result.input, &runner->report.plugins);
    dc_message_end(messages, start);
    share_cores(runner);
    dc_worker_send(&seat->worker, messages);
}

static void give_folder_and_copy(struct dc_runner *runner, struct dc_entry *entry)
{
    const struct dc_job *job = &runner->job;
    struct dc_job_input *input = &entry->result.input;
    struct dc_error *error = &entry->result.model.error;
    input->output_folder = job->output.folder;
    if (job->output.folder && (job->scope == DC_EACH_LOG || job->scope == DC_EACH_FOLDER))
        input->output_folder = entry->output_folder =
            dc_format(error, "%s/%" PRIu64, job->output.folder, ++runner->output_count);
    /* All runs of a file are unpacked into one copy. */
    if (job->scope == DC_EACH_FOLDER && !entry->container)
        entry->copy = dc_copy_create(error, job->temporary_folder);
    input->copy = entry->copy ? entry->copy->path.text : NULL;
}

static void start_entry(struct dc_runner *runner, struct dc_entry *entry)
{
    struct dc_error *error = &entry->result.model.error;
    struct seat *seat = runner->seats;
    while (seat && (seat->entry || seat->is_leaving))
        seat = seat->next;
    give_folder_and_copy(runner, entry);
    if (!seat && !error->failed)
        seat = add_seat(runner, error);
    entry->is_started = true;
    if (!seat || error->failed) {
        dc_entry_finish(entry);
        return;
    }
    seat->entry = entry;
    if (seat->worker.has_plugins)
        send_input(runner, seat);
}

static bool is_admitted(const struct dc_runner *runner, const struct dc_entry *entry)
{
    struct dc_client *client = runner->client;
    return !client->admits || client->admits(client, &entry->result.input, entry->result.context);
}

/* A member is an entry only for as long as the client is asked about it, unless that is all that
 * there is to say: it is no stream, or there is no place to unpack it. */
static void answer(struct dc_runner *runner, struct seat *seat)
{
    struct dc_entry *found = dc_workload_add(&runner->workload, seat->entry, seat->question);
    seat->question = NULL;
    if (!found)
        return;
    struct dc_error *error = &found->result.model.error;
    bool is_wanted = is_admitted(runner, found);
    if (is_wanted && !error->failed) {
        struct dc_copy *shared = seat->entry->copy;
        seat->copy = shared ? shared : dc_copy_create(error, runner->job.temporary_folder);
        if (shared)
            shared->users++;
    }
    if (is_wanted && error->failed)
        dc_entry_finish(found);
    else
        dc_workload_remove(&runner->workload, found);

    size_t start = dc_message_begin(&runner->outgoing, DC_ANSWER_MESSAGE);
    dc_marshal_text(&runner->outgoing, seat->copy ? seat->copy->path.text : NULL);
    dc_message_end(&runner->outgoing, start);
    dc_worker_send(&seat->worker, &runner->outgoing);
}

static bool add_next_file(struct dc_runner *runner)
{
    struct dc_job_file file = {0};
    runner->has_all_files =
        runner->has_all_files || !runner->client->next_file(runner->client, &file);
    struct dc_entry *entry =
        runner->has_all_files ? NULL : dc_workload_add_file(&runner->workload, file.input);
    if (entry) {
        entry->result.context = file.context;
        entry->size = file.size;
    }
    return entry != NULL;
}

static struct seat *asking_seat_of(const struct dc_runner *runner, const struct dc_entry *entry)
{
    struct seat *seat = entry->result.is_whole ? NULL : runner->seats;
    while (seat && (seat->entry != entry || !seat->question))
        seat = seat->next;
    return seat;
}

static bool has_free_seat(const struct dc_runner *runner)
{
    size_t busy = 0;
    for (const struct seat *seat = runner->seats; seat; seat = seat->next)
        busy += seat->entry != NULL;
    return busy < BUSY_WORKERS_A_CORE * runner->places;
}

/* Returns whether there was anything to do. */
static bool give_some_work(struct dc_runner *runner)
{
    struct dc_workload *workload = &runner->workload;
    struct dc_entry *entry = workload->first;
    while (entry && entry->is_started && !asking_seat_of(runner, entry))
        entry = entry->next;
    bool is_first = entry == workload->first;
    if (!is_first && count_active(runner) >= runner->places)
        return false;
    if (entry && !entry->is_started) {
        bool may_start = is_first || has_free_seat(runner);
        if (may_start)
            start_entry(runner, entry);
        return may_start;
    }
    if (!is_first && dc_workload_is_full(workload, runner->places))
        return false;
    if (entry)
        answer(runner, asking_seat_of(runner, entry));
    return entry || add_next_file(runner);
}

/* ---- Taking messages ---- */

static void leave_entry(struct dc_runner *runner, struct seat *seat)
{
    struct dc_entry *entry = seat->entry;
    uint64_t read = dc_child_vitals(seat->worker.child)->file_bytes;
    if (!entry->container)
        runner->finished_bytes += entry->size ? entry->size : read;
    dc_entry_finish(entry);
    seat->entry = NULL;
}

static void take_plugins(struct dc_runner *runner, struct seat *seat, struct dc_message *message)
{
    seat->worker.has_plugins = true;
    if (runner->report_message) {
        free(message);
    } else {
        struct dc_marshal marshal = dc_message_open(runner->error, message);
        runner->report_message = message;
        dc_marshal_plugin_report(&marshal, &runner->report);
    }
    if (seat->entry)
        send_input(runner, seat);
}

static void take_advice(struct dc_runner *runner, struct dc_message *message)
{
    struct dc_marshal marshal = dc_message_open(runner->error, message);
    const char *input = dc_marshal_text(&marshal, NULL);
    const char *advice = dc_marshal_text(&marshal, NULL);
    if (input && advice && runner->job.advise)
        runner->job.advise(input, advice);
    free(message);
}

static void take_unpacked(struct dc_runner *runner, struct seat *seat, struct dc_message *message)
{
    struct dc_entry *entry = dc_workload_add(&runner->workload, seat->entry, message);
    if (!entry)
        return;
    entry->copy = seat->copy;
    seat->copy = NULL;
    if (entry->result.is_whole)
        dc_entry_finish(entry);
    else if (!is_admitted(runner, entry))
        dc_workload_remove(&runner->workload, entry);
}

static void take_message(struct dc_runner *runner, struct seat *seat, struct dc_message *message)
{
    const struct dc_job *job = &runner->job;
    uint64_t kind = message->header.kind;
    if (kind == DC_PLUGINS_MESSAGE) {
        take_plugins(runner, seat, message);
    } else if (kind == DC_ADVICE_MESSAGE) {
        take_advice(runner, message);
    } else if (!seat->entry || seat->question) {
        free(message);
    } else if (kind == DC_FOUND_MESSAGE) {
        seat->question = message;
    } else if (kind == DC_UNPACKED_MESSAGE) {
        take_unpacked(runner, seat, message);
    } else {
        struct dc_result *result = &seat->entry->result;
        dc_result_add(result, runner->error, message,
                      job->streams_rows ? NULL : job->temporary_folder);
        seat->is_leaving = result->outcome.is_last;
        if (kind == DC_END_MESSAGE)
            leave_entry(runner, seat);
    }
}

static void take_end(struct dc_runner *runner, struct seat *seat)
{
    if (seat->entry) {
        dc_worker_explain(&seat->worker, &seat->entry->result.model.error, runner->job.limits,
                          &runner->report.plugins);
        leave_entry(runner, seat);
    }
    remove_seat(runner, seat);
}

/* A few at a time, so that a worker with many rows does not keep the runner from the others. */
static void take_messages(struct dc_runner *runner, struct seat *seat)
{
    enum { MOST_AT_A_TIME = 64 };
    for (int count = 0; count < MOST_AT_A_TIME && !waits_for_room(runner, seat); count++) {
        struct dc_message *message = dc_worker_receive(&seat->worker, runner->error);
        if (!message)
            return;
        take_message(runner, seat, message);
    }
}

static void watch_workers(struct dc_runner *runner)
{
    double elapsed_s = dc_steady_seconds() - runner->watched_at_s;
    if (elapsed_s < WATCH_INTERVAL_S)
        return;
    runner->watched_at_s += elapsed_s;
    for (struct seat *seat = runner->seats; seat; seat = seat->next) {
        if (is_active(runner, seat) || !seat->worker.has_plugins)
            dc_worker_watch(&seat->worker, runner->job.limits,
                            elapsed_s < LONGEST_INTERVAL_S ? elapsed_s : LONGEST_INTERVAL_S);
    }
}

static void wait_for_messages(struct dc_runner *runner)
{
    size_t count = 0;
    for (const struct seat *seat = runner->seats; seat; seat = seat->next) {
        struct dc_child **awaited = dc_grow(runner->error, runner->awaited,
                                            &runner->awaited_capacity, count + 1, sizeof(void *));
        runner->awaited = awaited ? awaited : runner->awaited;
        if (awaited && !waits_for_room(runner, seat))
            awaited[count++] = seat->worker.child;
    }
    dc_children_wait(runner->awaited, count, (int)(WATCH_INTERVAL_S * 1000) + 1);
    watch_workers(runner);
}

static void serve_workers(struct dc_runner *runner)
{
    for (struct seat *seat = runner->seats, *next; seat; seat = next) {
        next = seat->next;
        take_messages(runner, seat);
        if (seat->worker.has_ended)
            take_end(runner, seat);
    }
}

/* ---- Opening and closing ---- */

/* A half-copied plugin kills the worker that opens it. Returns whether another can go without. */
static bool note_fatal_plugin(struct dc_runner *runner, const struct dc_worker *worker)
{
    const volatile struct dc_vitals *vitals = dc_child_vitals(worker->child);
    struct dc_texts *fatal = &runner->search.fatal;
    struct dc_error cause = {0};
    dc_worker_explain(worker, &cause, runner->job.limits, &runner->report.plugins);
    if (!vitals->opened_plugin[0] || vitals->is_out_of_memory)
        return dc_fail(runner->error, "cannot load the plugins: %s", cause.cause);
    const char **paths = dc_allocated(
        runner->error, realloc((void *)fatal->items, (fatal->count + 1) * sizeof *paths));
    if (!paths)
        return false;
    fatal->items = paths;
    const char *path = paths[fatal->count++] = dc_format(
        runner->error, "%.*s", (int)sizeof vitals->opened_plugin, (char *)vitals->opened_plugin);
    if (path && runner->options.tell_skipped)
        runner->options.tell_skipped(runner->options.context,
                                     dc_path("%s: %s", path, cause.cause).text);
    return path != NULL;
}

static void load_plugins(struct dc_runner *runner)
{
    while (!runner->report_message && !runner->error->failed) {
        struct seat *seat = runner->seats ? runner->seats : add_seat(runner, runner->error);
        if (!seat)
            return;
        wait_for_messages(runner);
        take_messages(runner, seat);
        if (seat->worker.has_ended && !runner->report_message) {
            note_fatal_plugin(runner, &seat->worker);
            remove_seat(runner, seat);
        }
    }
    const struct dc_texts skipped = runner->report.skipped;
    for (size_t index = 0; index < skipped.count && runner->options.tell_skipped; index++)
        runner->options.tell_skipped(runner->options.context, skipped.items[index]);
    dc_pass_on(runner->error, &runner->report.error);
}

struct dc_runner *dc_runner_open(struct dc_error *error, struct dc_runner_options options)
{
    struct dc_runner *runner = dc_allocate(error, sizeof *runner);
    if (!runner)
        return NULL;
    size_t room = options.cores > 1 ? dc_child_room() / DESCRIPTORS_A_CORE : 1;
    *runner = (struct dc_runner){
        .error = error,
        .options = options,
        .program = dc_path("%s", options.program),
        .places = options.cores < room ? options.cores : room + !room,
        .search.folders = options.plugin_folders,
        .watched_at_s = dc_steady_seconds(),
        .job.limits = DC_DEFAULT_LIMITS,
        .has_all_files = true,
        .workload = {error, &runner->report.plugins},
        .outgoing = {error},
    };
    load_plugins(runner);
    if (!error->failed)
        return runner;
    dc_runner_close(runner);
    return NULL;
}

const struct dc_plugins *dc_runner_plugins(const struct dc_runner *runner)
{
    return &runner->report.plugins;
}

static void kill_busy_workers(struct dc_runner *runner)
{
    for (struct seat *seat = runner->seats, *next; seat; seat = next) {
        next = seat->next;
        if (seat->entry || runner->error->failed)
            remove_seat(runner, seat);
    }
}

static void drop_job(struct dc_runner *runner)
{
    kill_busy_workers(runner);
    while (runner->workload.first)
        dc_workload_remove(&runner->workload, runner->workload.first);
    runner->given = NULL;
}

void dc_runner_close(struct dc_runner *runner)
{
    if (!runner)
        return;
    drop_job(runner);
    /* Idle workers end by themselves, so that their plugins can discard what they prepared. */
    for (struct seat *seat = runner->seats; seat; seat = seat->next)
        dc_child_stop_sending(seat->worker.child);
    for (double end_s = dc_steady_seconds() + LONGEST_FAREWELL_S;
         runner->seats && !runner->error->failed && dc_steady_seconds() < end_s;) {
        wait_for_messages(runner);
        serve_workers(runner);
    }
    while (runner->seats)
        remove_seat(runner, runner->seats);
    for (size_t index = 0; index < runner->search.fatal.count; index++)
        free((char *)runner->search.fatal.items[index]);
    free((void *)runner->search.fatal.items);
    free(runner->report_message);
    free(runner->awaited);
    free(runner->outgoing.bytes);
    free(runner);
}

/* ---- Results ---- */

void dc_runner_begin(struct dc_runner *runner, const struct dc_job *job, struct dc_client *client)
{
    drop_job(runner);
    runner->job = *job;
    if (!job->temporary_folder)
        runner->job.temporary_folder = dc_temporary_folder();
    runner->job_number++;
    runner->client = client;
    runner->has_all_files = runner->is_stopped = false;
    runner->finished_bytes = 0;
}

/* An archive's result says that all of its members are done, so it falls with any of them. */
static void drop_unfinished_entries(struct dc_runner *runner)
{
    runner->is_stopped = true;
    kill_busy_workers(runner);
    for (struct dc_entry *entry = runner->workload.first, *next; entry; entry = next) {
        next = entry->next;
        if (entry->result.is_whole && !entry->is_dropped)
            continue;
        if (entry->container)
            entry->container->is_dropped = true;
        dc_workload_remove(&runner->workload, entry);
    }
}

static bool is_asked_to_go_on(const struct dc_runner *runner)
{
    return !runner->client->goes_on || runner->client->goes_on(runner->client);
}

static void give_work(struct dc_runner *runner)
{
    while (!runner->error->failed && give_some_work(runner))
        continue;
    share_cores(runner);
}

static struct dc_entry *ready_entry(const struct dc_runner *runner)
{
    struct dc_entry *first = runner->workload.first;
    if (!first || first->result.is_whole || (runner->job.streams_rows && first->result.table_count))
        return first;
    for (struct dc_entry *entry = first; runner->job.is_unordered && entry->next;
         entry = entry->next) {
        if (entry->next->result.is_whole && entry->container != entry->next)
            return entry->next;
    }
    return NULL;
}

static void take_back_result(struct dc_runner *runner)
{
    struct seat *seat = runner->seats;
    while (seat && seat->entry != runner->given)
        seat = seat->next;
    if (seat) /* the client has not read it to its end */
        remove_seat(runner, seat);
    dc_workload_remove(&runner->workload, runner->given);
}

struct dc_result *dc_runner_next(struct dc_runner *runner)
{
    if (runner->given)
        take_back_result(runner);
    while (!runner->is_stopped && !runner->error->failed) {
        /* This comes first, as a signal that has killed the workers too is no fault of theirs. */
        if (!is_asked_to_go_on(runner)) {
            drop_unfinished_entries(runner);
            break;
        }
        serve_workers(runner);
        give_work(runner);
        if (!runner->workload.first || ready_entry(runner))
            break;
        wait_for_messages(runner);
    }
    runner->given = runner->error->failed ? NULL : ready_entry(runner);
    return runner->given ? &runner->given->result : NULL;
}

struct dc_message *dc_runner_next_rows(struct dc_runner *runner)
{
    struct dc_result *result = &runner->given->result;
    for (;;) {
        struct dc_message *rows = dc_result_take_rows(result);
        if (rows || result->is_whole || runner->error->failed || !is_asked_to_go_on(runner))
            return rows;
        wait_for_messages(runner);
        serve_workers(runner);
        give_work(runner);
    }
}

bool dc_runner_has_failed(const struct dc_runner *runner)
{
    return runner->error->failed;
}

uint64_t dc_runner_bytes_read(const struct dc_runner *runner)
{
    uint64_t bytes = runner->finished_bytes;
    for (const struct seat *seat = runner->seats; seat; seat = seat->next) {
        const struct dc_entry *entry = seat->entry;
        uint64_t read = dc_child_vitals(seat->worker.child)->file_bytes;
        if (entry && !entry->container)
            bytes += entry->size && read > entry->size ? entry->size : read;
    }
    return bytes;
}
