/* A worker's life: it loads the plugins, and then does the runner's jobs. */
#ifndef DC_SERVING_H
#define DC_SERVING_H

#include "service.h"

/* The main function of a worker program. It returns when the runner has no more work for it. */
int dc_serve(int count, char **arguments, const struct dc_builtin_output *outputs);

#endif
