/* Work in a child process, so that its crash costs that work alone. */
#ifndef DC_WORKER_H
#define DC_WORKER_H

#include "error.h"

struct dc_outcome {
    int exit_status;  /* what `work` returned, or -1 */
    int fatal_signal; /* that killed the worker, or 0 */
    int stop_signal;  /* that asked this process to stop meanwhile, or 0: tidy up, then raise it */
};

struct dc_outcome dc_run_worker(struct dc_error *error, int (*work)(void *), void *context);

#endif
