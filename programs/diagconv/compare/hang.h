/* A span of the last side that never ended, and that breaks a check by its least length alone. */
#ifndef DC_HANG_H
#define DC_HANG_H

#include "check.h"

struct dc_hang {
    struct dc_quantity of;
    double longest_whole, open;
    const char *reason; /* NULL if there is no such span */
};

struct dc_hang dc_find_hang(const struct dc_study *study, const struct dc_check *check);

#endif
