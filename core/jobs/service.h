/* The worker's side of protocol.h: what it holds between inputs, and how it talks to the runner. */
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

/* Waits for the runner's next message, which is the caller's to free. NULL means that no more come.
 */
struct dc_message *dc_service_receive(struct dc_service *service);
/* Ends the one message that `marshal` holds, and sends it. */
void dc_service_send(struct dc_marshal *marshal);
/* Any stage may call this, from any thread. */
void dc_service_advise(const char *input, const char *advice);
/* Ends the worker in such a way that the runner can tell why. */
_Noreturn void dc_service_end_for_lack_of_memory(void);

/* Asks the runner whether it wants what was found. Returns the file to unpack it into, or "". */
struct dc_path dc_service_offer(struct dc_service *service, struct dc_job_input found);
/* Tells the runner that what it wanted is unpacked, or has failed to unpack. */
void dc_service_hand_over(struct dc_service *service, struct dc_job_input unpacked);

#endif
