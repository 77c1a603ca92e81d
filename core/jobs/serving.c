#include "serving.h"

#include "parent.h"
#include "pipeline.h"
#include "work.h"

#include <errno.h>

/* ---- Plugins ---- */

struct loading {
    struct dc_plugin_search search;
    struct dc_plugin_report report;
    size_t skipped_capacity;
};

static bool may_open(void *context, const char *path)
{
    const struct dc_texts fatal = ((struct loading *)context)->search.fatal;
    for (size_t index = 0; index < fatal.count; index++) {
        if (strcmp(fatal.items[index], path) == 0)
            return false;
    }
    dc_note_opened_plugin(path);
    return true;
}

static void note_skipped(void *context, const char *path, const char *cause)
{
    struct loading *loading = context;
    struct dc_texts *skipped = &loading->report.skipped;
    struct dc_error error = {0};
    /* Without a plugin that is sound, tables would be missing from an output that looks whole. */
    if (errno == ENOMEM)
        dc_service_end_for_lack_of_memory();
    char *line = dc_format(&error, "%s: %s", path, cause);
    skipped->items = dc_grow(&error, (void *)skipped->items, &loading->skipped_capacity,
                             skipped->count + 1, sizeof line);
    if (!line || !skipped->items)
        dc_service_end_for_lack_of_memory();
    skipped->items[skipped->count++] = line;
}

static void load_plugins(struct dc_service *service, struct dc_marshal *message)
{
    struct loading loading = {0};
    service->plugins = (struct dc_plugins){
        .may_open = may_open, .tell_skipped = note_skipped, .context = &loading};
    dc_marshal_plugin_search(message, &loading.search);
    const struct dc_texts folders = loading.search.folders;
    for (size_t index = 0; index < folders.count; index++) {
        if (!dc_plugins_load_folder(&service->plugins, folders.items[index]))
            dc_fail(&loading.report.error, "--plugin-dir %s: %s", folders.items[index],
                    strerror(errno));
    }
    dc_plugins_load_standard_folders(&service->plugins);
    dc_note_opened_plugin("");
    dc_vitals->first_plugin = (uintptr_t)service->plugins.libraries;
    dc_mark_crashes();

    loading.report.plugins = service->plugins;
    dc_message_begin(&service->outgoing, DC_PLUGINS_MESSAGE);
    dc_marshal_plugin_report(&service->outgoing, &loading.report);
    dc_service_send(&service->outgoing);
    for (size_t index = 0; index < loading.report.skipped.count; index++)
        free((char *)loading.report.skipped.items[index]);
    free((void *)loading.report.skipped.items);
}

/* A plugin that does not say so may count on its static variables being fresh for each input. */
static bool can_be_reused(const struct dc_service *service)
{
    for (size_t index = 0; index < service->plugins.count; index++) {
        if (!service->plugins.libraries[index].plugin.is_reusable)
            return false;
    }
    return service->job.scope != DC_CHECK_PLUGIN;
}

/* ---- Jobs ---- */

static void drop_job(struct dc_service *service)
{
    dc_job_discard_preparations(&service->job);
    free(service->job_message);
}

static void take_job(struct dc_service *service, struct dc_message *message)
{
    struct dc_marshal marshal = dc_message_open(&service->error, message);
    drop_job(service);
    service->job_message = message;
    dc_marshal_job(&marshal, &service->job, &service->plugins);
    service->job.advise = service->job.advise ? dc_service_advise : NULL;
    dc_job_prepare(&service->job, &service->error);
}

/* Returns whether the worker goes on. */
static bool take_input(struct dc_service *service, struct dc_marshal *message)
{
    struct dc_work work = {service, .outcome.is_last = !can_be_reused(service)};
    dc_marshal_input(message, &work.input, &service->plugins);
    dc_model_init(&work.model, work.input.name, service->job.window);
    dc_vitals->file_bytes = dc_heartbeat->offset = 0;
    if (dc_pass_on(&work.model.error, &service->error))
        dc_work_do(&work);
    else
        work.outcome.is_last = true;

    service->error = (struct dc_error){0};
    dc_message_begin(&service->outgoing, DC_END_MESSAGE);
    dc_marshal_end(&service->outgoing, &work.outcome, &work.model);
    dc_work_close(&work);
    dc_service_send(&service->outgoing);
    return !work.outcome.is_last;
}

int dc_serve(int count, char **arguments, const struct dc_builtin_output *outputs)
{
    if (!dc_parent_connect(count, arguments))
        return EXIT_FAILURE;
    struct dc_service service = {outputs, .outgoing = {&service.error}};
    bool goes_on = true;
    for (struct dc_message *message; goes_on && (message = dc_service_receive(&service));) {
        struct dc_marshal marshal = dc_message_open(&service.error, message);
        if (message->header.kind == DC_JOB_MESSAGE) {
            take_job(&service, message);
            continue;
        }
        if (message->header.kind == DC_LOAD_MESSAGE)
            load_plugins(&service, &marshal);
        else
            goes_on = take_input(&service, &marshal);
        free(message);
    }
    drop_job(&service);
    dc_plugins_free(&service.plugins);
    free(service.outgoing.bytes);
    return EXIT_SUCCESS;
}
