#include "weak_signal.h"

#include "findings.h"
#include "phrases.h"

/* An idle phone on LTE measures at least every 2.56 s, and may log only every other time. */
static const double longest_pause_s = 6;

static double seconds_between(int64_t from_ns, int64_t to_ns)
{
    return ((double)to_ns - (double)from_ns) / 1e9;
}

static double length_s(const struct stretch *stretch)
{
    return seconds_between(stretch->first_ns, stretch->last_ns);
}

static double mean_dbm(const struct stretch *stretch)
{
    return stretch->rsrp_sum / (double)stretch->count;
}

static double weak_dbm(struct dc_host *host)
{
    return -(double)host->option(host, "weak_below_minus_dbm").as.u;
}

static void extend(struct stretch *stretch, struct stretch more)
{
    if (!stretch->count) {
        *stretch = more;
        return;
    }
    stretch->last_ns = more.last_ns > stretch->last_ns ? more.last_ns : stretch->last_ns;
    stretch->rsrp_sum += more.rsrp_sum;
    stretch->count += more.count;
}

static void end_stretch(struct dc_host *host, struct weak_signal *self)
{
    double length = length_s(&self->weak);
    if (self->weak.count && length >= (double)host->option(host, "weak_for_s").as.u) {
        if (!self->long_stretches)
            self->first = self->weak;
        if (!self->long_stretches++ || length > length_s(&self->longest))
            self->longest = self->weak;
        self->total_s += length;
    }
    self->weak = (struct stretch){0};
}

static void end_second(struct dc_host *host, struct weak_signal *self)
{
    if (!self->second.count)
        return;
    bool is_weak = mean_dbm(&self->second) < weak_dbm(host);
    double pause = seconds_between(self->weak.last_ns, self->second.first_ns);
    if (!is_weak || pause > longest_pause_s || pause < -longest_pause_s)
        end_stretch(host, self);
    if (is_weak)
        extend(&self->weak, self->second);
    self->second = (struct stretch){0};
}

void follow_signal(struct dc_host *host, struct weak_signal *self, int64_t time_ns,
                   struct cell cell, double rsrp_dbm)
{
    if (time_ns / SECONDS(1) != self->second.first_ns / SECONDS(1))
        end_second(host, self);
    extend(&self->second, (struct stretch){time_ns, time_ns, cell, rsrp_dbm, 1});
}

void emit_weak_signal(struct dc_host *host, struct weak_signal *self)
{
    end_second(host, self);
    end_stretch(host, self);
    if (!self->long_stretches)
        return;
    const struct stretch *longest = &self->longest;
    dc_emit_finding(host,
                    (struct dc_finding){"The signal was weak for a long time", DC_FINDING_WARNING,
                                        self->long_stretches, dc_time(self->first.first_ns),
                                        dc_time(self->first.last_ns - self->first.first_ns)},
                    "The serving cell's RSRP stayed below %.0f dBm %s, for %.0f s in all. The "
                    "longest stretch began %s, and lasted %.0f s with a mean of %.1f dBm.",
                    weak_dbm(host), times_phrase(self->long_stretches).text, self->total_s,
                    place_phrase((struct moment){longest->first_ns}, longest->cell).text,
                    length_s(longest), mean_dbm(longest));
}
