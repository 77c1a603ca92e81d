/* This process, and the machine that it runs on. */
#ifndef DC_PROCESS_H
#define DC_PROCESS_H

#include "path.h"

#include <stddef.h>

/* A path at which the running program can be read, even after it was replaced on disk. */
struct dc_path dc_own_program(void);

/* The folder that holds the program's bin/ or libexec/, or "" if that cannot be told. */
struct dc_path dc_install_prefix(void);
/* The environment's variables as NAME=VALUE, ended by NULL. */
char *const *dc_environment(void);
/* The cores that this process may run on. */
size_t dc_usable_cores(void);
/* Seconds on a clock that only moves forward, for measuring how long something takes. */
double dc_steady_seconds(void);

#endif
