#include "workload.h"

#include "file.h"

#include <errno.h>

/* Behind a long log, the workers may get so far ahead. */
enum { MOST_WAITING_RESULTS = 500, MOST_WAITING_ROW_BYTES = 16 << 20 };

struct dc_entry *dc_workload_add(struct dc_workload *workload, struct dc_entry *container,
                                 struct dc_message *message)
{
    struct dc_entry *entry = message ? dc_allocate(workload->error, sizeof *entry) : NULL;
    if (!entry) {
        free(message);
        return NULL;
    }
    struct dc_result *result = &entry->result;
    struct dc_marshal marshal = dc_message_open(workload->error, message);
    dc_marshal_input(&marshal, &result->input, workload->plugins);
    dc_model_init(&result->model, result->input.name, DC_ALL_TIME);
    result->context = container ? container->result.context : NULL;
    result->outcome.kind = result->input.kind;
    if (result->input.kind != DC_STREAM) {
        dc_fail(&result->model.error, "%s", result->input.cause);
        result->is_whole = entry->is_started = true;
    }
    entry->input_message = message;
    entry->container = entry->next = container;

    struct dc_entry **link = &workload->first;
    while (*link != container)
        link = &(*link)->next;
    workload->count++;
    return *link = entry;
}

struct dc_entry *dc_workload_add_file(struct dc_workload *workload, struct dc_job_input input)
{
    struct dc_marshal marshal = {workload->error};
    if (input.cause && input.kind == DC_STREAM)
        input.kind = DC_UNREADABLE;
    dc_marshal_input(&marshal, &input, workload->plugins);
    const struct dc_message_header header = {DC_INPUT_MESSAGE, marshal.length};
    struct dc_message *message =
        workload->error->failed ? NULL : dc_message_create(workload->error, header);
    if (message)
        memcpy(message->bytes, marshal.bytes, marshal.length);
    free(marshal.bytes);
    return dc_workload_add(workload, NULL, message);
}

void dc_workload_remove(struct dc_workload *workload, struct dc_entry *entry)
{
    struct dc_entry **link = &workload->first;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    workload->count--;
    dc_copy_release(entry->copy);
    dc_result_close(&entry->result);
    free(entry->input_message);
    free(entry->output_folder);
    free(entry);
}

bool dc_workload_is_full(const struct dc_workload *workload, size_t cores)
{
    uint64_t bytes = 0;
    for (const struct dc_entry *entry = workload->first; entry; entry = entry->next) {
        if (entry->result.is_whole)
            bytes += entry->result.row_bytes + entry->result.overflow_bytes;
    }
    return workload->count >= MOST_WAITING_RESULTS + 2 * cores || bytes >= MOST_WAITING_ROW_BYTES;
}

void dc_entry_finish(struct dc_entry *entry)
{
    entry->result.is_whole = entry->is_started = true;
    dc_copy_release(entry->copy);
    entry->copy = NULL;
}

struct dc_copy *dc_copy_create(struct dc_error *error, const char *folder)
{
    struct dc_copy *copy = dc_allocate(error, sizeof *copy);
    if (!copy)
        return NULL;
    copy->users = 1;
    copy->descriptor = dc_open_shared_temporary(folder, &copy->path);
    if (copy->descriptor >= 0)
        return copy;
    dc_fail(error, "cannot create a temporary file in %s: %s", folder, strerror(errno));
    free(copy);
    return NULL;
}

void dc_copy_release(struct dc_copy *copy)
{
    if (copy && !--copy->users) {
        dc_close(copy->descriptor);
        free(copy);
    }
}
