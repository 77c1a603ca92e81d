/* Software thread ids (STIDs), by which the counters can be told to count some threads only. */
#ifndef PMU_STIDS_H
#define PMU_STIDS_H

#include "capture.h"
#include "plugin_support.h"

enum { STIDS = 256 };

struct stids {
    struct dc_table *table; /* `stid_threads` */
    struct dc_map listed;   /* a capture may repeat its thread table */
    char names[STIDS][128]; /* of the threads that bear it, as many as fit */
};

void stids_open(struct stids *stids, struct dc_host *host);
void stids_take_thread_table(struct stids *stids, struct dc_host *host,
                             const struct dc_record *record);

#endif
