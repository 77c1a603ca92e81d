/* A spool sorts the peaks by cause and thread, so that series which run side by side come apart.
 * A series begins with eight peaks of a like length, whose distances are one period or, where a
 * frame was lighter, a few. Later peaks of that length join it, until three in a row miss the beat
 * or it pauses for long. Eight peaks of a single sample each make a series without any beat, as
 * such samples catch only some bursts. */
#include "recurrence.h"

#include <math.h>

enum { FIRST_PEAKS = 8, MOST_MISSES = 3, MOST_PERIODS_APART = 4 };
#define LONGEST_PERIOD_NS 1e9
#define LONGEST_PAUSE_NS 0.5e9
/* By this share of a period, a peak may come early or late. */
#define MOST_JITTER (1 / 3.0)

/* Boyer and Moore's vote, which finds the value that most have, if there is one. */
struct vote {
    const void *leader;
    double lead;
};

struct ballot {
    struct vote thread, event, event_thread;
    double event_self_ns;
};

struct series {
    struct peak all, latest; /* `all.count` is 0 if there is no series */
    struct ballot culprits, suspects;
    double beats, beats_ns;   /* the distances of one period, and their sum */
    struct progress in_beats; /* what the core did in them */
    double steps, steps_ns;   /* likewise, with those that are off the beat */
    double mean_step_ns;      /* up to the latest beat, as later steps may be of another period */
    double lateness;          /* of the latest peak, in periods */
    unsigned misses;
    bool has_long_peak; /* of more than one sample */
};

void recurrence_add(struct recurrence *self, const struct peak *peak)
{
    /* A peak that is too short to show its cause or its thread is sorted like the one before,
     * or else like the first that shows a thread. */
    if (peak->cause && is_fully_watched(&peak->totals, peak->capture->watched))
        self->latest_cause = cause_of(&peak->totals, self->latest_cause);
    const struct thread **worker = &self->latest_workers[self->latest_cause];
    *worker = worker_of(&peak->culprits) ? worker_of(&peak->culprits) : *worker;
    const struct thread **first = &self->first_workers[self->latest_cause];
    *first = *first ? *first : *worker;
    const struct dc_key key = {
        {peak->capture->number, self->latest_cause, *worker == *first ? 0 : (*worker)->rank}};
    self->host->spool_append(self->peaks, &key, peak, sizeof *peak);
}

static double length_of(const struct peak *peak)
{
    return ns_between(peak->time_ns.first, peak->time_ns.last);
}

static bool is_one_sample(const struct peak *peak)
{
    return length_of(peak) < 1.5 * peak->sample_ns;
}

static bool are_alike(double length_ns, double other_ns)
{
    return length_ns <= 3 * other_ns && other_ns <= 3 * length_ns;
}

/* How many periods make this distance, or 0 if no whole number of them does. It may be off by a
 * fifth of a period, or up to a third where that is one sample. */
static double periods_in(double distance_ns, double period_ns, double sample_ns)
{
    double periods = round(distance_ns / period_ns);
    double slack_ns = fmax(period_ns / 5, fmin(1.1 * sample_ns, 0.35 * period_ns));
    return periods <= MOST_PERIODS_APART && fabs(distance_ns - periods * period_ns) <= slack_ns
               ? periods
               : 0;
}

static void cast(struct vote *vote, const void *value)
{
    vote->leader = vote->lead > 0 ? vote->leader : value;
    vote->lead += value == vote->leader ? 1 : -1;
}

static void cast_ballot(struct ballot *ballot, const struct culprits *culprits)
{
    cast(&ballot->thread, culprits->thread);
    cast(&ballot->event, culprits->event);
    cast(&ballot->event_thread, culprits->event_thread);
    ballot->event_self_ns += culprits->event_self_ns;
}

static struct culprits winners_of(const struct ballot *ballot, const struct series *series)
{
    double needed = (double)series->all.count / 4;
    return (struct culprits){ballot->thread.lead >= needed ? ballot->thread.leader : NULL,
                             ballot->event_thread.lead >= needed ? ballot->event_thread.leader
                                                                 : NULL,
                             ballot->event.lead >= needed ? ballot->event.leader : NULL,
                             .event_self_ns = ballot->event_self_ns};
}

static void join(struct series *series, const struct peak *peak)
{
    struct peak *all = &series->all;
    double distance_ns = ns_between(series->latest.time_ns.first, peak->time_ns.first);
    bool has_beat = all->period_ns > 0;
    double periods = has_beat ? periods_in(distance_ns, all->period_ns, peak->sample_ns) : 0;
    double lateness = has_beat ? distance_ns / all->period_ns - 1 : 0;
    /* An early peak after a late one, or the reverse, is jitter and no other period. */
    bool swings_back = lateness * series->lateness < 0 && fabs(lateness) <= MOST_JITTER;
    series->lateness = lateness;
    /* The samples move a start to and fro. That evens out only if the far ones count too. */
    if (all->count++ && has_beat && fabs(lateness) <= 0.4) {
        series->steps++;
        series->steps_ns += distance_ns;
    }
    if (all->count > 1 && periods == 1) {
        series->beats++;
        series->beats_ns += distance_ns;
        series->mean_step_ns = series->steps_ns / series->steps;
        series->in_beats.awake_ns += peak->progress.awake_ns - series->latest.progress.awake_ns;
        series->in_beats.cycles += peak->progress.cycles - series->latest.progress.cycles;
    }
    series->misses = periods > 0 || !has_beat || swings_back ? 0 : series->misses + 1;
    series->has_long_peak |= !is_one_sample(peak);
    series->latest = *peak;
    all->time_ns.last = peak->time_ns.last;
    all->busy_ns += length_of(peak);
    all->suspects_rate += peak->suspects_rate;
    all->awake_calm_rate += peak->awake_calm_rate;
    totals_add_all(&all->totals, &peak->totals, 1);
    cast_ballot(&series->culprits, &peak->culprits);
    cast_ballot(&series->suspects, &peak->suspects);
}

static double mean_length_of(const struct series *series)
{
    return series->all.busy_ns / (double)series->all.count;
}

/* The core's cycles for each nanosecond between the peaks. */
static double calm_rate_of(const struct series *series)
{
    double busy_ns = series->beats * mean_length_of(series);
    return (series->in_beats.cycles - busy_ns * cycles_per_ns(&series->all.totals)) /
           (series->beats_ns - busy_ns);
}

/* TLP's samples may be too long to show any one peak. But if a thread has more cycles in them than
 * the whole core has between the peaks, it had the rest within the peaks. That must be more than
 * the core has in its calm time awake, or the thread may be one that runs whenever the core does.
 */
static bool is_busiest_to_blame(const struct series *series, double tlp_sample_ns)
{
    const struct peak *all = &series->all;
    double length_ns = mean_length_of(series);
    double around_ns = fmax(length_ns, fmin(all->period_ns, tlp_sample_ns));
    double core = cycles_per_ns(&all->totals);
    double calm = calm_rate_of(series);
    double least =
        (all->suspects_rate / (double)all->count * around_ns - calm * (around_ns - length_ns)) /
        length_ns;
    double awake_calm = fmax(calm, all->awake_calm_rate / (double)all->count);
    return core > awake_calm && least - awake_calm >= (core - awake_calm) / 2;
}

/* Two loads in turn fit a common beat, but leave many of its places empty. Samples about as long as
 * the bursts catch only some of them, at a beat of their own. Then each peak is one sample, or it
 * is a few and the samples between are nearly as full. */
static bool is_period_sure(const struct series *series)
{
    double sample_ns = series->latest.sample_ns;
    bool is_resolved = mean_length_of(series) >= 8 * sample_ns ||
                       (series->has_long_peak &&
                        calm_rate_of(series) <= 0.75 * cycles_per_ns(&series->all.totals));
    return is_resolved && series->all.period_ns >= 2.9 * sample_ns &&
           series->beats >= 0.6 * (double)(series->all.count - 1);
}

static void end_series(struct recurrence *self, struct series *series, struct peak_table *table)
{
    struct peak *all = &series->all;
    if (!all->count)
        return;
    bool has_beat = series->beats > 0;
    all->period_ns = series->mean_step_ns;
    all->cause = cause_of(&all->totals, UNKNOWN_CAUSE);
    all->culprits = winners_of(&series->culprits, series);
    if (has_beat && !worker_of(&all->culprits) && is_busiest_to_blame(series, self->tlp_sample_ns))
        all->culprits = winners_of(&series->suspects, series);
    if (has_beat && !is_period_sure(series))
        all->period_ns = 0;
    peak_table_add(table, all);
    *series = (struct series){0};
}

/* Short bursts matter only if they stand out, and fill much of the time. Working at full speed and
 * then sleeping is how a core saves power, so there they must fill far more. */
static bool is_worth_telling(const struct series *series, double shortest_ns)
{
    double length_ns = mean_length_of(series);
    double busy = length_ns / series->all.period_ns;
    bool sleeps = series->in_beats.awake_ns / series->beats_ns < (1 + busy) / 2;
    bool stands_out = series->beats == FIRST_PEAKS - 1 &&
                      calm_rate_of(series) <= 0.8 * cycles_per_ns(&series->all.totals);
    return length_ns >= shortest_ns || (stands_out && busy >= (sleeps ? 0.4 : 0.1));
}

/* Tries each distance between the first peaks as their period, and then none. */
static bool begin_series(struct series *series, const struct peak *peaks, double shortest_ns)
{
    for (size_t tried = 1; tried < FIRST_PEAKS; tried++) {
        double period_ns = ns_between(peaks[tried - 1].time_ns.first, peaks[tried].time_ns.first);
        *series = (struct series){
            {peaks->capture, peaks->time_ns, .period_ns = period_ns, .first_ns = length_of(peaks)}};
        bool fits = period_ns <= LONGEST_PERIOD_NS;
        for (size_t index = 0; index < FIRST_PEAKS && fits; index++) {
            join(series, &peaks[index]);
            fits = are_alike(length_of(&peaks[index]), length_of(&peaks[tried])) &&
                   (!index || !series->misses || fabs(series->lateness) <= MOST_JITTER);
        }
        if (fits && 2 * series->beats >= FIRST_PEAKS && is_worth_telling(series, shortest_ns)) {
            series->all.period_ns = series->steps_ns / series->steps;
            return true;
        }
    }
    *series = (struct series){{peaks->capture, peaks->time_ns, .first_ns = length_of(peaks)}};
    bool fits = true;
    for (const struct peak *peak = peaks; peak < peaks + FIRST_PEAKS && fits; peak++) {
        fits = is_one_sample(peak) && length_of(peak) >= shortest_ns &&
               (peak == peaks ||
                ns_between(peak[-1].time_ns.last, peak->time_ns.first) <= LONGEST_PAUSE_NS);
        join(series, peak);
    }
    if (!fits)
        *series = (struct series){0};
    return fits;
}

void recurrence_end(struct recurrence *self, struct peak_table *table)
{
    struct peak waiting[FIRST_PEAKS];
    size_t count = 0;
    struct series series = {0};
    struct dc_key group = {{0}};
    self->host->spool_replay(self->peaks);
    for (bool has_next = true; has_next;) {
        struct dc_item item = {0};
        has_next = self->host->spool_next(self->peaks, &item);
        const struct peak *peak = item.data;
        bool is_new_group = !has_next || memcmp(&item.key, &group, sizeof group) != 0;
        group = item.key;
        if (is_new_group || series.misses == MOST_MISSES ||
            ns_between(series.all.time_ns.last, peak->time_ns.first) >
                fmax(LONGEST_PAUSE_NS, MOST_PERIODS_APART * series.all.period_ns))
            end_series(self, &series, table);
        /* The oldest peak that waits is alone once no series can begin with it. */
        while (count && (is_new_group || count == FIRST_PEAKS || series.all.count)) {
            if (length_of(waiting) >= self->shortest_ns)
                peak_table_add(table, waiting);
            memmove(waiting, waiting + 1, --count * sizeof *waiting);
        }
        if (series.all.count && are_alike(length_of(peak), mean_length_of(&series))) {
            join(&series, peak);
        } else if (has_next) {
            waiting[count++] = *peak;
            if (count == FIRST_PEAKS && begin_series(&series, waiting, self->shortest_ns))
                count = 0;
        }
    }
}
