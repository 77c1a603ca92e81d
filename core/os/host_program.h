/* What libdiagconv must know of the program that has loaded it. */
#ifndef DC_HOST_PROGRAM_H
#define DC_HOST_PROGRAM_H

#include "path.h"

#include <stdint.h>

/* The installation that holds the shared library with this code, or "" if that cannot be told. */
struct dc_path dc_library_prefix(void);
uint64_t dc_process_id(void);

#endif
