#include "outages.h"

#include "findings.h"
#include "phrases.h"
#include "plugin_support.h"

#include <inttypes.h>

static uint64_t shortest_told_s(struct dc_host *host)
{
    return host->option(host, "no_cell_for_s").as.u;
}

void begin_outage(struct outages *self, struct moment now, struct cell lost)
{
    self->current = (struct outage){now, lost};
}

void end_outage(struct dc_host *host, struct outages *self, struct moment now)
{
    if (!self->current.lost.technology)
        return;
    struct outage outage = self->current;
    self->current = (struct outage){0};
    int64_t duration = duration_ns(outage.start, now);
    outage.length_s = (double)duration / 1e9;
    if (duration == DC_NO_TIME || outage.length_s < (double)shortest_told_s(host) ||
        !dc_is_in_window(host, outage.start.time_ns, now.time_ns))
        return;
    if (!self->count)
        self->first = outage;
    if (!self->count++ || outage.length_s > self->longest.length_s)
        self->longest = outage;
    self->total_s += outage.length_s;
}

void emit_outages(struct dc_host *host, const struct outages *self)
{
    if (self->count)
        dc_emit_finding(
            host,
            (struct dc_finding){"The phone lost its LTE cell, and the log shows no other",
                                DC_FINDING_FAILURE, self->count, dc_time(self->first.start.time_ns),
                                dc_time((int64_t)(self->first.length_s * 1e9))},
            "That lasted %" PRIu64 " s or more %s, for %.0f s in all. The longest "
            "time began %s, and lasted %.0f s.",
            shortest_told_s(host), times_phrase(self->count).text, self->total_s,
            place_phrase(self->longest.start, self->longest.lost).text, self->longest.length_s);
}
