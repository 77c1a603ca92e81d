#include "silences.h"

#include "findings.h"
#include "phrases.h"
#include "plugin_support.h"

#include <inttypes.h>

enum { SHORTEST_TOLD_MINUTES = 10 };

static uint64_t length_ns(struct dc_interval silence)
{
    return (uint64_t)silence.last - (uint64_t)silence.first;
}

/* No state is drawn across a missing file, and that is reported elsewhere. */
static bool holds_gap(const struct dc_overview *log, struct dc_interval silence)
{
    for (size_t index = 0; index < log->gap_count; index++) {
        if (log->gaps[index].first < silence.last && log->gaps[index].last > silence.first)
            return true;
    }
    return false;
}

bool hear(struct dc_host *host, struct silences *self, int64_t time_ns, struct dc_interval *silence)
{
    if (time_ns == DC_NO_TIME)
        return false;
    *silence = (struct dc_interval){self->has_heard ? self->latest_ns : time_ns, time_ns};
    self->has_heard = true;
    self->latest_ns = time_ns; /* also if it steps back, as where logs were joined out of order */
    if (silence->last < silence->first ||
        length_ns(*silence) < SECONDS(60) * SHORTEST_TOLD_MINUTES ||
        holds_gap(host->rows->overview, *silence))
        return false;
    if (dc_is_in_window(host, silence->first, silence->last)) {
        if (!self->count++)
            self->first = *silence;
        if (length_ns(*silence) > length_ns(self->longest))
            self->longest = *silence;
    }
    return true;
}

static uint64_t assumed_minutes(struct dc_host *host)
{
    return host->option(host, "assumed_for_minutes").as.u;
}

bool silence_ends_states(struct dc_host *host, struct dc_interval silence)
{
    return length_ns(silence) > assumed_minutes(host) * SECONDS(60);
}

void emit_silences(struct dc_host *host, const struct silences *self)
{
    if (self->count)
        dc_emit_finding(host,
                        (struct dc_finding){"The log is silent for a long time", DC_FINDING_NOTE,
                                            self->count, dc_time(self->first.first),
                                            dc_time((int64_t)length_ns(self->first))},
                        "It has no signalling for %d minutes or more %s. The longest silence began "
                        "%s, and lasted %.0f s. States are assumed to last through a silence of "
                        "up to %" PRIu64 " minutes.",
                        SHORTEST_TOLD_MINUTES, times_phrase(self->count).text,
                        place_phrase((struct moment){self->longest.first}, (struct cell){0}).text,
                        (double)length_ns(self->longest) / 1e9, assumed_minutes(host));
}
