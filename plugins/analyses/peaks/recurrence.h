/* Joins the peaks that come back at a steady period, such as one in every frame, into one. */
#ifndef RECURRENCE_H
#define RECURRENCE_H

#include "peak_table.h"

struct recurrence {
    struct dc_host *host;
    double shortest_ns; /* of a peak that counts by itself */
    double tlp_sample_ns;
    struct dc_spool *peaks;
    enum cause latest_cause;
    const struct thread *first_workers[CAUSES], *latest_workers[CAUSES];
};

/* Takes the peaks in the order of time, also those that are too short. */
void recurrence_add(struct recurrence *self, const struct peak *peak);
/* Adds each series, and each other peak that is long enough, to the table. */
void recurrence_end(struct recurrence *self, struct peak_table *table);

#endif
