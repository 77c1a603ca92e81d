/* What the readers of a CSV file and of a C header both fill. */
#ifndef DC_NAME_LIST_H
#define DC_NAME_LIST_H

#include <stddef.h>
#include <stdint.h>

struct dc_name {
    uint32_t id;
    uint32_t line;
    const char *text;
};

struct dc_names {
    struct dc_name *entries; /* by id */
    size_t count;
    char *text;
};

#endif
