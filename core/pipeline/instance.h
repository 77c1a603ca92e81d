/* An instance is one plugin at work on one input. All calls into a plugin's code go through here.
 */
#ifndef DC_INSTANCE_H
#define DC_INSTANCE_H

#include "job.h"
#include "model.h"

struct dc_instance {
    struct dc_host host; /* first, so that a plugin's host pointer leads back here */
    const struct dc_plugin *plugin;
    const struct dc_job *job;
    struct dc_model *model;
    struct dc_stage *stage;
    struct dc_reading *reading;   /* NULL unless it is a reader or a decoder */
    struct dc_decoding *decoding; /* the same */
    const uint64_t *offset;       /* of its work in the input, or NULL if that has none */
    const struct dc_clock_list *readers_clocks;
    struct dc_preparation own_preparation;
};

static inline struct dc_instance *dc_instance_of(struct dc_host *host)
{
    return (struct dc_instance *)host;
}

static inline struct dc_error *dc_error_of(struct dc_host *host)
{
    return dc_instance_of(host)->stage->error;
}

/* Fails the instance's stage, naming the plugin and the offset of its work. */
__attribute__((cold)) void dc_instance_fail(struct dc_host *host, const char *cause);

/* Says in the heartbeat whose code runs, until dc_heartbeat_leave. */
static inline struct dc_visit dc_instance_enter(const struct dc_instance *instance)
{
    return dc_heartbeat_enter(instance->stage->heartbeat, instance->plugin);
}

/* Calls one of the plugin's optional steps, unless its stage has failed. */
void dc_instance_run(struct dc_instance *instance, void (*step)(struct dc_host *));

void dc_preparation_discard(struct dc_preparation *preparation);
/* Gives the plugin what it has prepared, and starts it. */
void dc_instance_start(struct dc_instance *instance);
/* Also takes a zeroed one. */
void dc_instance_close(struct dc_instance *instance);

#endif
