/* One walk along the samples cuts time into slices: short ones within an overload, which make up
 * its parts, and long ones of the calm load between overloads. The parts of an overload wait for
 * the first calm slice after it, and are then compared with that and with the calm before. */
#include "explanation.h"

#include "parts.h"

#include <math.h>
#include <stdlib.h>

#define CALM_NS 80e6

struct walk {
    struct recurrence *recurrence;
    const struct source *capture;
    struct shares shares[LOG_KINDS];
    struct parts parts;
    struct activity slice, before;
    struct progress progress; /* up to the first part that waits */
    double calm_ns;           /* how long a calm slice is awake */

    bool is_overloaded;
    struct totals recent; /* of the overload, from the latest sample that watched each term */
    enum cause cause;     /* of the slice */
};

static void move_past(struct walk *walk, const struct activity *activity)
{
    walk->progress.awake_ns += activity->totals.sampled_ns;
    walk->progress.cycles += activity->totals.sampled_ns * cycles_per_ns(&activity->totals);
}

/* With no calm load to compare with, what a thread has in every part is taken for its calm load. */
static void find_steady_load(const struct parts *parts, struct activity *steady)
{
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
        for (struct share *share = NULL;
             (share = dc_map_next(&parts->list->shares[kind], share));) {
            struct share least = {share->thread, share->event, {INFINITY, INFINITY, INFINITY}};
            for (size_t index = 0; index < parts->count; index++)
                for (enum measure measure = 0; measure < MEASURES; measure++)
                    least.amounts[measure] = fmin(
                        least.amounts[measure], rate_in(&parts->list[index], kind, share, measure));
            add_share(parts->host, &steady->shares[kind], least);
        }
        steady->seen_ns[kind] = 1;
    }
    /* The core's own steady load is unknown, and is taken to be half of it. */
    totals_add_all(&steady->totals, &parts->list->totals, 0.5 / parts->list->totals.sampled_ns);
    steady->totals.sampled_ns = 1;
}

static struct peak peak_of(const struct walk *walk, const struct activity *part,
                           const struct activity *after, const struct activity *steady)
{
    struct peak peak = {walk->capture, part->time_ns, part->totals,
                        cause_of(&part->totals, UNKNOWN_CAUSE)};
    if (steady->totals.sampled_ns > 0)
        peak.culprits =
            culprits_of((struct scene){walk->parts.work, part, &walk->before, steady, true});
    const struct scene scene = {walk->parts.work, part, &walk->before, after,
                                walk->parts.count > 1};
    if (!worker_of(&peak.culprits))
        peak.culprits = culprits_of(scene);
    peak.suspects = suspects_of(scene, &peak.suspects_rate);
    peak.awake_calm_rate =
        fmax(0, fmax(cycles_per_ns(&walk->before.totals), cycles_per_ns(&after->totals)));
    peak.sample_ns = walk->parts.sample_ns;
    return peak;
}

static bool are_one(const struct peak *first, const struct peak *second, double shortest_ns)
{
    const struct thread *workers[] = {worker_of(&first->culprits), worker_of(&second->culprits)};
    if (fmin(first->totals.sampled_ns, second->totals.sampled_ns) < shortest_ns)
        return true;
    if (first->cause && second->cause && cause_of(&second->totals, first->cause) != first->cause)
        return false;
    if (!workers[0] == !workers[1])
        return workers[0] == workers[1];
    /* A part that shows no thread goes with one that does, unless it is most of the two. */
    return (first->totals.sampled_ns > second->totals.sampled_ns) == (workers[0] != NULL);
}

static void hand_on(struct walk *walk, struct peak *peak, struct activity *part)
{
    peak->progress = walk->progress;
    recurrence_add(walk->recurrence, peak);
    move_past(walk, part);
    activity_clear(part);
}

/* Joins the complete parts that are alike, and hands them on as peaks. If the overload goes on,
 * the last of them stays, as it may join the part that grows. */
static void explain_parts(struct walk *walk, const struct activity *after, bool goes_on)
{
    struct parts *parts = &walk->parts;
    if (!parts->count)
        return;
    struct activity steady = {0};
    if (parts->count > 1 && walk->before.totals.sampled_ns + after->totals.sampled_ns <= 0)
        find_steady_load(parts, &steady);
    struct activity *joined = parts->list;
    struct peak peak = peak_of(walk, joined, after, &steady);
    for (struct activity *part = joined + 1; part < parts->list + parts->count; part++) {
        struct peak next = peak_of(walk, part, after, &steady);
        if (!are_one(&peak, &next, fmax(walk->recurrence->shortest_ns, shortest_part_ns(parts))))
            hand_on(walk, &peak, joined);
        activity_absorb(parts->host, joined, part);
        peak = peak_of(walk, joined, after, &steady);
    }
    if (goes_on)
        activity_absorb(parts->host, joined + 1, &parts->list[parts->count]);
    else
        hand_on(walk, &peak, joined);
    parts->count = goes_on;
    activity_clear(&steady);
}

/* The calm before is always as long as one whole slice, so a shorter one leaves some of the old. */
static void take_calm_slice(struct walk *walk)
{
    explain_parts(walk, &walk->slice, false);
    move_past(walk, &walk->slice);
    double room_ns = walk->calm_ns - walk->slice.totals.sampled_ns;
    if (room_ns <= 0)
        activity_clear(&walk->before);
    else if (room_ns < walk->before.totals.sampled_ns)
        activity_scale(&walk->before, room_ns / walk->before.totals.sampled_ns);
    activity_absorb(walk->parts.host, &walk->before, &walk->slice);
}

static void end_slice(struct walk *walk, int64_t end_ns)
{
    struct activity *slice = &walk->slice;
    slice->time_ns.last = end_ns;
    for (enum log_kind kind = 0; kind < LOG_KINDS && slice->totals.sampled_ns > 0; kind++) {
        shares_tally(&walk->shares[kind], slice->time_ns, &slice->shares[kind]);
        slice->seen_ns[kind] =
            slice->totals.sampled_ns *
            (kind == TLP ? share_covered(&walk->parts.work[TLP], slice->time_ns) : 1);
    }
    if (!walk->is_overloaded)
        take_calm_slice(walk);
    else if (slice->totals.sampled_ns > 0)
        parts_add(&walk->parts, slice, walk->cause);
    if (walk->parts.count == MOST_PARTS)
        explain_parts(walk, slice, true);
    slice->time_ns = (struct dc_interval){end_ns, end_ns};
}

static void take_sample(struct walk *walk, const struct load_sample *sample, bool is_overloaded)
{
    struct activity *slice = &walk->slice;
    enum cause cause = UNKNOWN_CAUSE;
    if (is_overloaded) {
        walk->parts.sample_ns = ns_between(sample->start_ns, sample->end_ns);
        totals_renew(&walk->recent, &sample->metrics);
        cause = cause_of(&walk->recent, walk->cause);
    }
    if (is_overloaded != walk->is_overloaded || cause != walk->cause ||
        slice->totals.sampled_ns >= (is_overloaded ? SLICE_NS : walk->calm_ns))
        end_slice(walk, sample->start_ns);
    walk->is_overloaded = is_overloaded;
    walk->cause = cause;
    totals_add(&slice->totals, &sample->metrics, ns_between(sample->start_ns, sample->end_ns));
    slice->time_ns.last = sample->end_ns;
}

static void end_overload(struct walk *walk)
{
    end_slice(walk, walk->slice.time_ns.last);
    parts_end(&walk->parts);
    walk->is_overloaded = false;
    walk->cause = UNKNOWN_CAUSE;
    walk->recent = (struct totals){0};
}

static void end_capture(struct walk *walk)
{
    end_slice(walk, walk->slice.time_ns.last);
    activity_clear(&walk->before);
}

static struct overload next_overload(struct dc_host *host, struct dc_spool *overloads)
{
    struct dc_item item;
    return host->spool_next(overloads, &item) ? *(const struct overload *)item.data
                                              : (struct overload){NULL};
}

void explain_overloads(struct load *load, struct dc_spool *overloads, struct work *work,
                       struct recurrence *recurrence)
{
    struct dc_host *host = load->host;
    host->spool_replay(overloads);
    struct overload overload = next_overload(host, overloads);
    struct walk *walk = overload.capture ? dc_checked(host, calloc(1, sizeof *walk)) : NULL;
    if (!walk)
        return;
    walk->recurrence = recurrence;
    walk->parts.host = host;
    walk->parts.work = work;
    walk->calm_ns = fmax(CALM_NS, usual_stint_ns(&work[TLP]));
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++)
        shares_open(&walk->shares[kind], &work[kind]);

    for (struct load_sample sample = load_replay(load); load_next(load, &sample);) {
        if (sample.capture != walk->capture) {
            end_capture(walk);
            walk->capture = sample.capture;
            walk->slice.time_ns.first = sample.start_ns;
        }
        take_sample(walk, &sample,
                    sample.capture == overload.capture &&
                        sample.start_ns >= overload.time_ns.first);
        if (walk->is_overloaded && sample.end_ns >= overload.time_ns.last) {
            end_overload(walk);
            overload = next_overload(host, overloads);
        }
        if (!overload.capture && !walk->parts.count)
            break;
    }
    if (walk->is_overloaded) /* the conversion has failed, and the samples broke off */
        end_overload(walk);
    end_capture(walk);
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++)
        shares_free(&walk->shares[kind]);
    free(walk);
}
