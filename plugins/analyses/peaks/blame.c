/* A peak is caused by what arrived, and not by what is always there. So the culprit is the thread
 * or event whose cycles rose most above the calm load, if that is a good part of the core's rise.
 *
 * For example, `cam` always takes 55% of the clock, and `nn` takes 43% for a while. The core rose
 * by 43%, nn by 43% and cam by nothing, so nn is named.
 *
 * The rise is first taken above both the load before and the load after. The load before decides
 * alone if the newcomer stays, as when the clock is raised for it. */
#include "blame.h"

#include <math.h>

/* How much of the core's rise each must explain. A thread must outweigh all that its log does not
 * show. Only in a peak of a few TLP samples is less enough, as those spread its cycles thin. */
#define TLP_PORTION 0.6
#define COARSE_TLP_PORTION (1 / 3.0)
#define MARKERS_PORTION 0.5
#define EVENT_OF_THREAD_PORTION 0.2
#define UNCOMPARED_PORTION 0.75
/* The culprit rose this many times as much as all others together. Of two that rose by about as
 * much, the logs cannot tell which came last and filled the core. */
#define CLEAR_LEAD 1.5
/* A span's cycles beyond this many were spent waiting. */
#define MOST_CYCLES_PER_PACKET 8

struct question {
    struct scene scene; /* with NULL for a side that this kind of log did not see */
    enum log_kind kind;
    double portion;
    bool of_threads, of_events;  /* what the shares that are looked at have */
    const struct thread *thread; /* if not NULL, only its shares are looked at */
};

static bool is_seen(struct scene scene, enum log_kind kind, const struct activity *activity)
{
    /* Where a log of markers has no span, none ran, unless it begins or ends within the peak. */
    const double slack_ns = 10e6;
    struct dc_interval log = scene.work[kind].time_ns;
    if ((activity == scene.before &&
         (double)log.first > (double)scene.peak->time_ns.first + slack_ns) ||
        (activity == scene.after && (double)log.last < (double)scene.peak->time_ns.last - slack_ns))
        return false;
    return activity->seen_ns[kind] > 0 &&
           2 * activity->seen_ns[kind] >= activity->totals.sampled_ns;
}

/* A NULL share stands for the whole core. A span that is open all the time has a self time of 1. */
static double rate_of(const struct question *question, const struct activity *activity,
                      const struct share *share, enum measure measure)
{
    if (share &&
        (activity == question->scene.peak || is_seen(question->scene, question->kind, activity)))
        return rate_in(activity, question->kind, share, measure);
    /* Where the log saw nothing, a thread had at most what the whole core had. */
    if (measure == SELF_TIME)
        return 0;
    return measure == CYCLES ? cycles_per_ns(&activity->totals)
                             : figure_of(&activity->totals, MPPS) / 1e3;
}

static double rise_of(const struct question *question, const struct share *share,
                      enum measure measure)
{
    const struct scene *scene = &question->scene;
    const struct activity *sides[] = {scene->before, scene->after};
    double calm = 0;
    for (size_t index = 0; index < DC_COUNT(sides); index++) {
        if (!sides[index])
            continue;
        /* A thread that only grew in step with the clock did not fill the core. */
        double growth =
            figure_of(&scene->peak->totals, CLOCK) / figure_of(&sides[index]->totals, CLOCK);
        calm = fmax(calm, rate_of(question, sides[index], share, measure) *
                              (measure == SELF_TIME ? 1 : fmax(1, growth)));
    }
    return rate_of(question, scene->peak, share, measure) - calm;
}

/* A span's packets are spread evenly, also across a change of the clock. So the markers may show
 * more of them in a peak than the core ran, and a rise of that size proves nothing. */
static double surplus_packets(const struct question *question)
{
    const struct activity *peak = question->scene.peak;
    double marked = 0;
    for (const struct share *share = NULL; (share = dc_map_next(&peak->shares[MARKERS], share));)
        marked += share->event ? 0 : rate_of(question, peak, share, PACKETS);
    return fmax(0, marked - rate_of(question, peak, NULL, PACKETS));
}

/* On Hexagon a span's cycles are the whole core's, also while it waits. Its packets are its own.
 * With neither, a span must at least fill much of the peak, and be rare around it. */
static bool has_worked(const struct question *question, const struct share *share)
{
    const struct work *markers = &question->scene.work[MARKERS];
    if (question->kind == TLP || question->thread)
        return true;
    if (!markers->has_packets)
        return markers->has_cycles ||
               rise_of(question, share, SELF_TIME) >=
                   fmax(0.5, 0.75 * rate_of(question, question->scene.peak, share, SELF_TIME));
    double own = rate_of(question, question->scene.peak, share, PACKETS);
    double rise = rise_of(question, share, PACKETS);
    return rise > fmax(own / 5, rise_of(question, NULL, PACKETS) * 2 / 3) &&
           rise > 1.5 * surplus_packets(question);
}

static bool is_asked(const struct question *question, const struct share *share)
{
    return !!share->thread == question->of_threads && !!share->event == question->of_events &&
           (!question->thread || may_be_same_thread(question->thread, share->thread));
}

static double tlp_samples_in(struct scene scene, const struct activity *activity)
{
    return activity->totals.sampled_ns / usual_stint_ns(&scene.work[TLP]);
}

static bool leads_clearly(const struct question *question, const struct share *riser)
{
    const struct dc_map *shares = &question->scene.peak->shares[question->kind];
    double others = 0;
    for (const struct share *share = NULL; (share = dc_map_next(shares, share));) {
        if (share == riser || !is_asked(question, share))
            continue;
        double worked = question->scene.work[question->kind].has_packets
                            ? MOST_CYCLES_PER_PACKET * rise_of(question, share, PACKETS)
                            : INFINITY;
        others += fmax(0, fmin(worked, rise_of(question, share, CYCLES)));
    }
    /* A short peak may lie across two samples of TLP, and a thread that ran only beside it then has
     * more of their time. */
    double samples =
        question->kind == TLP ? tlp_samples_in(question->scene, question->scene.peak) : 1;
    return rise_of(question, riser, CYCLES) >=
           CLEAR_LEAD * others * fmax(1, (2 - samples) / samples);
}

static const struct share *greatest_riser(const struct question *question, double core_rise)
{
    const struct activity *peak = question->scene.peak;
    bool has_cycles = question->scene.work[question->kind].has_cycles;
    double core = cycles_per_ns(&peak->totals);
    double needed = question->portion * fmax(core_rise, core / 10);
    const struct share *greatest = NULL;
    double most = 0;
    size_t rivals = 0;
    for (struct share *share = NULL; (share = dc_map_next(&peak->shares[question->kind], share));) {
        if (!is_asked(question, share))
            continue;
        double rise = has_cycles ? rise_of(question, share, CYCLES)
                                 : core * rise_of(question, share, SELF_TIME);
        if (rise < needed || !has_worked(question, share))
            continue;
        rivals++;
        greatest = rise > most ? share : greatest;
        most = fmax(most, rise);
    }
    /* Time alone cannot tell the thread that works from one that waits for it. */
    if (!has_cycles || question->thread)
        return question->thread || rivals == 1 ? greatest : NULL;
    /* Another that arrived with the peak is a rival even if it stays after it. */
    struct question by_before = *question;
    by_before.scene.after = question->scene.before ? NULL : question->scene.after;
    return greatest && leads_clearly(question, greatest) && leads_clearly(&by_before, greatest)
               ? greatest
               : NULL;
}

static const struct share *answer(struct question question)
{
    struct scene *scene = &question.scene;
    bool has_before = is_seen(*scene, question.kind, scene->before);
    bool has_after = is_seen(*scene, question.kind, scene->after);
    if (has_before || has_after) {
        scene->before = has_before ? scene->before : NULL;
        scene->after = has_after ? scene->after : NULL;
    } else if (!question.thread) {
        question.portion = UNCOMPARED_PORTION;
    }
    double core_rise = rise_of(&question, NULL, CYCLES);
    if (!has_before || !has_after)
        return greatest_riser(&question, core_rise);
    struct question by_before = question;
    by_before.scene.after = NULL;
    double first_rise = rise_of(&by_before, NULL, CYCLES);
    bool stays_high = core_rise < cycles_per_ns(&scene->peak->totals) / 10;
    const struct share *riser = greatest_riser(&question, stays_high ? first_rise : core_rise);
    /* If the load fell, something left. Only a log that would have seen it can go on. */
    bool can_go_on = question.kind == MARKERS ? stays_high || question.thread
                                              : tlp_samples_in(*scene, scene->peak) >= 2 &&
                                                    tlp_samples_in(*scene, scene->after) >= 1;
    return riser || !can_go_on ? riser : greatest_riser(&by_before, first_rise);
}

/* The share with most of this measure in the peak, among those that are asked for. */
static const struct share *greatest_share(struct question question, const struct event *event,
                                          enum measure measure)
{
    const struct dc_map *shares = &question.scene.peak->shares[question.kind];
    const struct share *greatest = NULL;
    for (const struct share *share = NULL; (share = dc_map_next(shares, share));) {
        if (is_asked(&question, share) && (!event || share->event == event) &&
            (!greatest || share->amounts[measure] > greatest->amounts[measure]))
            greatest = share;
    }
    return greatest;
}

static const struct share *event_of(struct scene scene, const struct thread *thread)
{
    struct question question = {scene, MARKERS, EVENT_OF_THREAD_PORTION, true, true, thread};
    enum measure measure = scene.work[MARKERS].has_cycles ? CYCLES : SELF_TIME;
    const struct share *riser = thread ? answer(question) : NULL;
    if (riser)
        return riser;
    if (thread && thread->twin) {
        /* A long span shows no rise, as its cycles are spread evenly. But if the thread was in it
         * throughout the peak, and it does not just wait, that is where the thread worked. */
        const struct share *most = greatest_share(question, NULL, measure);
        bool fills = most && rate_in(scene.peak, MARKERS, most, SELF_TIME) >= 0.95;
        return fills && (measure == SELF_TIME || rate_in(scene.peak, MARKERS, most, CYCLES) >=
                                                     cycles_per_ns(&scene.peak->totals) / 20)
                   ? most
                   : NULL;
    }
    question.thread = NULL;
    riser = answer((struct question){scene, MARKERS, MARKERS_PORTION, .of_events = true});
    riser = riser ? greatest_share(question, riser->event, measure) : NULL;
    /* A thread that the markers do not know may be any of theirs that TLP does not know. */
    return riser && thread && riser->thread->twin ? NULL : riser;
}

static const struct thread *thread_of(struct scene scene)
{
    /* TLP does not say when in a sample a thread ran, so markers know more of a short peak. */
    double samples = tlp_samples_in(scene, scene.peak);
    const struct share *by_tlp = NULL;
    const struct share *by_markers = NULL;
    if (samples >= (scene.has_neighbours ? 1.5 : 0.5) && is_seen(scene, TLP, scene.peak))
        by_tlp = answer((struct question){
            scene, TLP, samples < 4 ? COARSE_TLP_PORTION : TLP_PORTION, .of_threads = true});
    if ((!by_tlp || samples < 2) && scene.work[MARKERS].has_cycles)
        by_markers = answer((struct question){scene, MARKERS, MARKERS_PORTION, .of_threads = true});
    if (by_markers && by_markers->thread->twin)
        return by_markers->thread->twin;
    return by_tlp ? by_tlp->thread : by_markers ? by_markers->thread : NULL;
}

static double percent_of_cycles(struct scene scene, const struct thread *thread)
{
    const struct dc_map *shares = &scene.peak->shares[TLP];
    double all = 0;
    for (const struct share *share = NULL; (share = dc_map_next(shares, share));)
        all += rate_in(scene.peak, TLP, share, CYCLES);
    bool is_sharp = tlp_samples_in(scene, scene.peak) >= 0.5 && is_seen(scene, TLP, scene.peak);
    return is_sharp && all > 0
               ? 100 * rate_in(scene.peak, TLP, &(struct share){thread}, CYCLES) / all
               : 0;
}

static struct culprits with_event(struct scene scene, const struct thread *thread)
{
    struct culprits culprits = {thread, .thread_percent = percent_of_cycles(scene, thread)};
    const struct share *event = event_of(scene, thread);
    if (event) {
        culprits.event = event->event;
        culprits.event_thread = event->thread->twin ? event->thread->twin : event->thread;
        culprits.event_self_ns = event->amounts[SELF_TIME];
    }
    return culprits;
}

struct culprits suspects_of(struct scene scene, double *rate)
{
    const struct share *busiest =
        greatest_share((struct question){scene, TLP, .of_threads = true}, NULL, CYCLES);
    *rate = busiest ? rate_in(scene.peak, TLP, busiest, CYCLES) : 0;
    return busiest ? with_event(scene, busiest->thread) : (struct culprits){NULL};
}

struct culprits culprits_of(struct scene scene)
{
    double clock_mhz = figure_of(&scene.peak->totals, CLOCK);
    double earlier_mhz = figure_of(&scene.before->totals, CLOCK);
    if (clock_mhz < 0.95 * earlier_mhz &&
        1e3 * cycles_per_ns(&scene.before->totals) >= 0.8 * clock_mhz)
        return (struct culprits){.earlier_clock_mhz = earlier_mhz};
    return with_event(scene, thread_of(scene));
}
