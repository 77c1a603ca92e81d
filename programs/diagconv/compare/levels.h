/* Finds the lasting levels of a figure over a series of builds. A step is where one level gives way
 * to the next. */
#ifndef DC_LEVELS_H
#define DC_LEVELS_H

#include "error.h"
#include "statistics.h"

#include <diagconv/plugin.h>

struct dc_level_search {
    enum dc_worse worse;
    double least_percent; /* of a step */
    size_t series_count;  /* that share the rate of false alarms */
    bool is_in_decibels;
};

/* Gives each build the level that it stands on: the median of the builds that share it. That is NaN
 * for a build with no run, and for an odd one, which stands on no level. */
void dc_find_levels(double *levels, struct dc_error *error, const struct dc_estimate *builds,
                    size_t count, struct dc_level_search search);

#endif
