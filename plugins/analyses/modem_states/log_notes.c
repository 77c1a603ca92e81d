#include "log_notes.h"

#include "findings.h"
#include "phrases.h"
#include "plugin_support.h"

#include <inttypes.h>

void note_repeated_row(struct dc_host *host, struct log_notes *self, int64_t time_ns)
{
    if (!dc_is_in_window(host, time_ns, time_ns))
        return;
    if (!self->repeated_rows++)
        self->first_repeat_ns = time_ns;
    self->repeats += !self->is_repeat_counted;
    self->is_repeat_counted = true;
}

void note_time(struct dc_host *host, struct log_notes *self, int64_t time_ns)
{
    if (time_ns == DC_NO_TIME)
        return;
    const struct moment before = self->has_time ? self->clock : NO_MOMENT;
    self->has_time = true;
    self->clock = before;
    advance_clock(&self->clock, time_ns, DC_NO_TIME);
    if (self->clock.set_back_ns < before.set_back_ns) {
        self->steps -= dc_is_in_window(host, before.time_ns, time_ns) && self->steps;
    } else if (self->clock.set_back_ns > before.set_back_ns &&
               dc_is_in_window(host, time_ns, before.time_ns) && !self->steps++) {
        self->step_from_ns = before.time_ns;
        self->step_to_ns = time_ns;
    }
}

void emit_log_notes(struct dc_host *host, const struct log_notes *self)
{
    if (self->repeats)
        dc_emit_finding(host,
                        (struct dc_finding){"The log holds a stretch twice", DC_FINDING_NOTE,
                                            self->repeats, dc_time(self->first_repeat_ns)},
                        "It happened %s, first %s. The analyses count these %" PRIu64
                        " messages, states and measurements once.",
                        times_phrase(self->repeats).text,
                        place_phrase((struct moment){self->first_repeat_ns}, (struct cell){0}).text,
                        self->repeated_rows);
    if (self->steps)
        dc_emit_finding(host,
                        (struct dc_finding){"The log's clock steps back", DC_FINDING_NOTE,
                                            self->steps, dc_time(self->step_from_ns)},
                        "It happened %s, first from %.1f s to %.1f s. A state or procedure across "
                        "a step has no duration, and a stay on a cell adds the time on both "
                        "sides.",
                        times_phrase(self->steps).text, (double)self->step_from_ns / 1e9,
                        (double)self->step_to_ns / 1e9);
}
