/* The worker's side of protocol.h: it loads the plugins, and does the runner's jobs. */
#ifndef DC_SERVICE_H
#define DC_SERVICE_H

#include "protocol.h"

/* An output that is built into the worker program, and that a job asks for by name. */
struct dc_builtin_output {
    const char *name;
    /* Adds its sinks. The model's output folder is the input's, or NULL if the job has none. */
    void (*open)(struct dc_model *, const struct dc_job *);
    /* Is called after a conversion that went well. May be NULL. */
    void (*close)(struct dc_model *, const struct dc_job *);
};

struct dc_service {
    const struct dc_builtin_output *outputs; /* ended by one with no name */
    struct dc_plugins plugins;
    struct dc_job job;
    struct dc_message *job_message; /* which the job points into */
    struct dc_error error;          /* of the messages */
    struct dc_marshal outgoing;
};

/* The main function of a worker program. It returns when the runner has no more work for it. */
int dc_serve(int count, char **arguments, const struct dc_builtin_output *outputs);

/* Asks the runner whether it wants what was found. Returns the file to unpack it into, or "". */
struct dc_path dc_service_offer(struct dc_service *service, struct dc_job_input found);
/* Tells the runner that what it wanted is unpacked, or has failed to unpack. */
void dc_service_hand_over(struct dc_service *service, struct dc_job_input unpacked);

#endif
