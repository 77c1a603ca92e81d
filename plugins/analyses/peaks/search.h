/* Finds the stretches in which the core is near its limit. */
#ifndef SEARCH_H
#define SEARCH_H

#include "load.h"

struct overload {
    const struct source *capture;
    struct dc_interval time_ns;
};

/* Appends each overload of at least this usage and length: capture by capture, in order. */
void search_overloads(struct load *load, double usage_percent, double shortest_ns,
                      struct dc_spool *overloads);

#endif
