/* A worker process, as the runner sees it: starting it, taking its messages, and watching that it
 * neither hangs nor eats memory. */
#ifndef DC_WORKER_H
#define DC_WORKER_H

#include "child.h"
#include "protocol.h"

struct dc_worker {
    struct dc_child *child;
    bool has_plugins;    /* it has loaded them */
    bool has_ended;      /* and all of its messages are taken */
    uint64_t job_number; /* of the job that it was last sent */

    /* The message that is arriving. */
    struct dc_message_header header;
    struct dc_message *message; /* NULL until the header is whole */
    size_t received;

    uint64_t steps_seen;
    double idle_s;
    enum { DC_WITHIN_LIMITS, DC_HUNG, DC_GREEDY } overstep;
};

/* Starts the program, and has it load its plugins. Returns false on failure. */
bool dc_worker_start(struct dc_worker *worker, struct dc_error *error, const char *program,
                     const char *folder, struct dc_plugin_search *search);
/* Sends the messages that were written, and empties `messages`. */
void dc_worker_send(const struct dc_worker *worker, struct dc_marshal *messages);
/* The next whole message, for the caller to free, or NULL. It never waits. */
struct dc_message *dc_worker_receive(struct dc_worker *worker, struct dc_error *error);

/* Ends the worker if it is past a limit, `elapsed_s` after the last look at it. */
void dc_worker_watch(struct dc_worker *worker, struct dc_limits limits, double elapsed_s);
/* Says why a worker ended before its work did: who was at it, where, and what happened. */
void dc_worker_explain(const struct dc_worker *worker, struct dc_error *error,
                       struct dc_limits limits, const struct dc_plugins *plugins);
/* Kills it, unless it has ended. */
void dc_worker_close(struct dc_worker *worker);

#endif
