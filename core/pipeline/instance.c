#include "instance.h"

#include "heartbeat.h"

#include <inttypes.h>
#include <stdlib.h>

void dc_instance_fail(struct dc_host *host, const char *cause)
{
    const struct dc_instance *instance = dc_instance_of(host);
    if (instance->offset)
        dc_fail(dc_error_of(host), "%s (plugin %s, at offset %" PRIu64 ")", cause,
                instance->plugin->name, *instance->offset);
    else
        dc_fail(dc_error_of(host), "%s (plugin %s)", cause, instance->plugin->name);
}

static void call(struct dc_instance *instance, void (*step)(struct dc_host *))
{
    struct dc_visit visit = dc_instance_enter(instance);
    dc_heartbeat->steps++;
    step(&instance->host);
    dc_heartbeat_leave(visit);
}

void dc_instance_run(struct dc_instance *instance, void (*step)(struct dc_host *))
{
    if (step && !instance->stage->error->failed)
        call(instance, step);
}

static void prepare(struct dc_instance *instance, struct dc_preparation *preparation)
{
    if (!instance->plugin->prepare || instance->stage->error->failed)
        return;
    struct dc_visit visit = dc_instance_enter(instance);
    preparation->plugin = instance->plugin;
    preparation->data = instance->plugin->prepare(&instance->host);
    preparation->error = *instance->stage->error;
    dc_heartbeat_leave(visit);
}

void dc_preparation_discard(struct dc_preparation *preparation)
{
    if (preparation->data && preparation->plugin->discard)
        preparation->plugin->discard(preparation->data);
}

static struct dc_preparation *preparation_of(struct dc_instance *instance)
{
    const struct dc_job *job = instance->job;
    for (size_t index = 0; job->preparations && index < job->plugins->count; index++) {
        if (&job->plugins->libraries[index].plugin == instance->plugin)
            return &job->preparations[index];
    }
    return &instance->own_preparation;
}

void dc_instance_start(struct dc_instance *instance)
{
    struct dc_preparation *preparation = preparation_of(instance);
    if (!preparation->plugin)
        prepare(instance, preparation);
    dc_pass_on(instance->stage->error, &preparation->error);
    instance->host.prepared = preparation->data;
    dc_instance_run(instance, instance->plugin->start);
}

void dc_instance_close(struct dc_instance *instance)
{
    if (instance->host.state && instance->plugin->release)
        call(instance, instance->plugin->release);
    free(instance->host.state);
    dc_preparation_discard(&instance->own_preparation);
}
