/* Finds the times in which the phone had lost its LTE cell, and found no other. */
#ifndef MODEM_OUTAGES_H
#define MODEM_OUTAGES_H

#include "observation.h"

struct outage {
    struct moment start;
    struct cell lost; /* has no technology if there is no outage */
    double length_s;
};

/* Of one SIM. */
struct outages {
    struct outage current, longest;
    struct outage first;
    uint64_t count;
    double total_s;
};

void begin_outage(struct outages *self, struct moment now, struct cell lost);
/* Does nothing if none has begun. */
void end_outage(struct dc_host *host, struct outages *self, struct moment now);
void emit_outages(struct dc_host *host, const struct outages *self);

#endif
