/* Finds long stretches in which the serving cell's signal is weak.
 *
 * Single measurements swing by several dB, so each second is judged by its mean RSRP. A stretch is
 * a run of weak seconds. An idle phone measures only every few seconds, so a stretch goes on across
 * a short pause in the measurements, but not across a long one. With the limit at -110 dBm:
 *
 *   second   0     1     2     5     6     30
 *   mean   -105  -112  -115  -113  -111  -114      one stretch from 1 to 6, and another at 30
 */
#ifndef MODEM_WEAK_SIGNAL_H
#define MODEM_WEAK_SIGNAL_H

#include "observation.h"

/* Measurements that are taken together. */
struct stretch {
    int64_t first_ns, last_ns;
    struct cell cell; /* of the first */
    double rsrp_sum;
    uint64_t count;
};

/* Of one technology and one SIM. */
struct weak_signal {
    struct stretch second, weak, first, longest;
    uint64_t long_stretches;
    double total_s;
};

void follow_signal(struct dc_host *host, struct weak_signal *self, int64_t time_ns,
                   struct cell cell, double rsrp_dbm);
void emit_weak_signal(struct dc_host *host, struct weak_signal *self);

#endif
