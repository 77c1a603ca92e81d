/* Lends runners to the library's passes, so that an open log holds no process.
 *
 * Starting a worker costs more than reading a small log. So the latest runner is kept, and is lent
 * again within a second if a new one would be started in the same way. After that time, its plugins
 * might have been rebuilt. */
#ifndef DC_LEASE_H
#define DC_LEASE_H

#include "log_options.h"
#include "runner.h"

struct dc_lease {
    struct dc_runner *runner;
    struct dc_error error;      /* of the runner */
    struct dc_log_list skipped; /* a line for each plugin that is left out */
    struct dc_texts arguments;  /* the working folder, and then the plugin folders */
    size_t cores;
    uint64_t process, environment;
    double given_back_at_s;
};

/* Returns NULL on failure. */
struct dc_lease *dc_lease_take(struct dc_error *error, const struct dc_log_options *options,
                               const char *working_folder);
/* A runner is idle if it has given the last result of its job. */
void dc_lease_give_back(struct dc_lease *lease, bool is_idle);

#endif
