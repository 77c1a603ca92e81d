/* The host's side of plugin.h: the plugins at work on one input, and the calls they can make. */
#ifndef DC_HOST_H
#define DC_HOST_H

#include "clock.h"
#include "pipeline.h"

struct dc_session;

struct dc_instance {
    struct dc_host host; /* first, so that a plugin's host pointer leads back here */
    const struct dc_plugin *plugin;
    struct dc_session *session;
};

struct dc_claim {
    uint32_t first, width;
    struct dc_instance *decoder;
};

struct dc_session {
    const struct dc_job *job;
    struct dc_model *model;
    struct dc_input *input;
    volatile struct dc_pulse *pulse; /* the job's, or else: */
    struct dc_pulse unwatched;
    struct dc_clock clock;
    struct dc_claim *claims;
    size_t claim_count, claim_capacity;
    bool has_claimed;                /* if only an empty range */
    const struct dc_record *current; /* while a decoder has it */
    uint64_t records;
    uint64_t products, most_products; /* records delivered and rows emitted */
};

void dc_session_open(struct dc_session *session, const struct dc_job *job, struct dc_input *input,
                     struct dc_model *model);
/* The next bytes of the input, or none once anything has failed. */
struct dc_bytes dc_session_peek(struct dc_session *session, size_t length);
void dc_session_close(struct dc_session *session);

void dc_instance_open(struct dc_instance *instance, struct dc_session *session,
                      const struct dc_plugin *plugin);
/* Calls one of the plugin's optional steps, unless something has failed. */
void dc_instance_run(struct dc_instance *instance, void (*step)(struct dc_host *));
void dc_instance_close(struct dc_instance *instance);

#endif
