/* Finds long times in which the log says nothing of the modem.
 *
 * A paused capture looks the same as an idle phone in a quiet cell. So states are drawn across a
 * silence, and a finding warns of that. But a registered phone reports to the network every 54
 * minutes by default, so after an hour the capture is taken to have paused, and the states end. */
#ifndef MODEM_SILENCES_H
#define MODEM_SILENCES_H

#include "moment.h"

#include <diagconv/rows.h>

struct silences {
    bool has_heard;
    int64_t latest_ns;
    uint64_t count;
    struct dc_interval first, longest;
};

/* Takes the time of every row, or DC_NO_TIME. Returns whether it ends a silence, and which. */
bool hear(struct dc_host *host, struct silences *self, int64_t time_ns,
          struct dc_interval *silence);
bool silence_ends_states(struct dc_host *host, struct dc_interval silence);
void emit_silences(struct dc_host *host, const struct silences *self);

#endif
