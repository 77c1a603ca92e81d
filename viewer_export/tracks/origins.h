/* The warning that every view of several tables gives if their times do not line up. */
#ifndef DC_ORIGINS_H
#define DC_ORIGINS_H

#include <diagconv/rows.h>

/* Returns NULL if all is well. The text needs no escaping in JSON or XML. */
static inline const char *dc_origins_note(const struct dc_overview *overview)
{
    for (size_t index = 0; index < overview->problem_count; index++) {
        if (strcmp(overview->problems[index].kind, "separate_origins") == 0)
            return "The tables count their time from different moments. --merge lines up all that "
                   "a clock ties.";
    }
    return NULL;
}

#endif
