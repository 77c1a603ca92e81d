#include "worker.h"

#include "file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

bool dc_worker_start(struct dc_worker *worker, struct dc_error *error, const char *program,
                     const char *folder, struct dc_plugin_search *search)
{
    *worker = (struct dc_worker){dc_child_start(program, folder)};
    if (!worker->child)
        return dc_fail(error, "cannot start the worker process %s: %s", program, strerror(errno));
    struct dc_marshal message = {error};
    size_t start = dc_message_begin(&message, DC_LOAD_MESSAGE);
    dc_marshal_plugin_search(&message, search);
    dc_message_end(&message, start);
    dc_worker_send(worker, &message);
    free(message.bytes);
    return !error->failed;
}

void dc_worker_send(const struct dc_worker *worker, struct dc_marshal *messages)
{
    if (!messages->error->failed)
        dc_child_send(worker->child, messages->bytes, messages->length);
    messages->length = 0;
}

/* Returns whether all `length` bytes are there now. */
static bool receive_rest(struct dc_worker *worker, void *bytes, size_t length)
{
    while (worker->received < length) {
        ptrdiff_t got = dc_child_receive(worker->child, (char *)bytes + worker->received,
                                         length - worker->received);
        worker->has_ended = got == DC_CHILD_HAS_ENDED;
        if (got <= 0)
            return false;
        worker->received += (size_t)got;
    }
    worker->received = 0;
    return true;
}

struct dc_message *dc_worker_receive(struct dc_worker *worker, struct dc_error *error)
{
    if (!worker->message && receive_rest(worker, &worker->header, sizeof worker->header))
        worker->message = dc_message_create(error, worker->header);
    struct dc_message *message = worker->message;
    if (!message || !receive_rest(worker, message->bytes, message->header.length))
        return NULL;
    worker->message = NULL;
    return message;
}

/* ---- Watching ---- */

static bool is_at_work(const volatile struct dc_heartbeat *heartbeat)
{
    return (heartbeat->plugin || heartbeat->is_unpacking) && !heartbeat->is_waiting;
}

void dc_worker_watch(struct dc_worker *worker, struct dc_limits limits, double elapsed_s)
{
    const volatile struct dc_vitals *vitals = dc_child_vitals(worker->child);
    if (worker->has_ended || worker->overstep)
        return;
    /* One stage that hangs soon stops all, as the queues in front of it fill up. */
    uint64_t steps = 0;
    bool has_work = vitals->opened_plugin[0];
    for (size_t index = 0; index < DC_HEARTBEATS; index++) {
        steps += vitals->heartbeats[index].steps;
        has_work |= is_at_work(&vitals->heartbeats[index]);
    }
    /* To wait for a pager that a table is piped into is no hang. */
    bool is_idle = has_work && steps == worker->steps_seen && !dc_standard_output_is_full();
    worker->idle_s = is_idle ? worker->idle_s + elapsed_s : 0;
    worker->steps_seen = steps;
    if (limits.hang_s && worker->idle_s >= (double)limits.hang_s)
        worker->overstep = DC_HUNG;
    if (limits.memory_mb && dc_child_megabytes(worker->child) > limits.memory_mb)
        worker->overstep = DC_GREEDY;
    if (worker->overstep)
        dc_child_end(worker->child);
}

/* A heartbeat holds an address in the worker. It is compared, and never followed. */
static const char *name_of(const volatile struct dc_vitals *vitals, const void *plugin,
                           const struct dc_plugins *plugins)
{
    for (size_t index = 0; plugin && index < plugins->count; index++) {
        if ((uintptr_t)plugin == vitals->first_plugin + index * sizeof *plugins->libraries)
            return plugins->libraries[index].plugin.name;
    }
    return NULL;
}

static void describe_end(const struct dc_worker *worker, struct dc_error *what,
                         struct dc_limits limits)
{
    if (worker->overstep == DC_HUNG)
        dc_fail(what, "made no progress for %" PRIu64 " s (--hang-limit)", limits.hang_s);
    else if (worker->overstep == DC_GREEDY)
        dc_fail(what, "took more than %" PRIu64 " MB (--memory-limit)", limits.memory_mb);
    else
        dc_fail(what, "%s", dc_child_end(worker->child));
}

/* The stage that took the signal. Without one, it can be any that was at work. */
static bool is_suspect(const volatile struct dc_vitals *vitals, size_t index)
{
    bool is_known = false;
    for (size_t other = 0; other < DC_HEARTBEATS; other++)
        is_known |= vitals->heartbeats[other].has_crashed;
    return is_known ? vitals->heartbeats[index].has_crashed
                    : is_at_work(&vitals->heartbeats[index]);
}

void dc_worker_explain(const struct dc_worker *worker, struct dc_error *error,
                       struct dc_limits limits, const struct dc_plugins *plugins)
{
    const volatile struct dc_vitals *vitals = dc_child_vitals(worker->child);
    struct dc_error what = {0};
    describe_end(worker, &what, limits);
    struct dc_path names = {""};
    uint64_t offset = vitals->heartbeats->offset; /* the reader's, for a stage that has none */
    bool is_unpacking = false;
    for (size_t index = 0; index < DC_HEARTBEATS; index++) {
        const volatile struct dc_heartbeat *heartbeat = &vitals->heartbeats[index];
        const char *name = name_of(vitals, heartbeat->plugin, plugins);
        if (!is_suspect(vitals, index))
            continue;
        is_unpacking |= heartbeat->is_unpacking && !heartbeat->plugin;
        if (name)
            names = dc_path("%s%s%s", names.text, names.text[0] ? " or " : "", name);
        offset = name && heartbeat->offset ? heartbeat->offset : offset;
    }
    if (vitals->is_out_of_memory)
        dc_fail(error, DC_OUT_OF_MEMORY);
    else if (vitals->opened_plugin[0])
        dc_fail(error, "it cannot be loaded, so it may not be whole: the work on it %s",
                what.cause);
    else if (names.text[0])
        dc_fail(error, "plugin %s %s at offset %" PRIu64, names.text, what.cause, offset);
    else if (is_unpacking)
        dc_fail(error, "unpacking %s after %" PRIu64 " bytes", what.cause, vitals->file_bytes);
    else
        dc_fail(error, "the work on it %s", what.cause);
}

void dc_worker_close(struct dc_worker *worker)
{
    dc_child_free(worker->child);
    free(worker->message);
}
