/* Real load is noisy, so a peak cannot simply be a run of samples above the threshold: one dip
 * would cut it in two. Nor may a moving average find it, as that blurs its edges.
 *
 * So a level rises and falls with each sample, by its usage less the threshold, times its length.
 * Time without a trusted sample counts as idle. A peak is a stretch over which the level gains more
 * than over any part of it, and that lies in no other such stretch. It starts and ends with a
 * sample at or above the threshold, and bridges a dip only if the load on both sides makes up for
 * it. These are the maximal scoring subsequences of Ruzzo and Tompa, found in one pass:
 *
 *   - Each run of samples at or above the threshold is a new stretch.
 *   - Look back for the latest stretch that began at or below the level where the new one began.
 *   - If there is none, those before can never grow again, and are peaks if they are long enough.
 *   - If there is one, and the new one ends at least as high, the two join with all between them.
 *     Then look back again.
 *
 * A fall that is worth LONGEST_IDLE_NS of idling also settles all stretches. That keeps two long
 * peaks with a pause between them apart.
 *
 * For example, with a threshold of 85 and samples of 1 ms:
 *
 *     usage    20   95   95   75   95   95   20   90   20
 *     level     0   10   20   10   20   30  -35  -30  -95
 *                   [--A--]        [--B--]       [C]
 *
 * A began at 0 and B at 10, and B ends higher, so they join to a peak of 5 ms. C began at -35,
 * below all before it, so it stays a stretch of its own. */
#include "search.h"

#include <math.h>

#define LONGEST_IDLE_NS 5e6

/* Only a load that hovers at the threshold leaves so many undecided. They are then settled. */
enum { MOST_STRETCHES = 256 };

struct moment {
    int64_t time_ns;
    double level;
};

struct stretch {
    struct moment start, end;
};

struct search {
    struct dc_host *host;
    double usage_percent, shortest_ns;
    struct dc_spool *overloads;
    const struct source *capture;
    struct moment now; /* its level counts from the start of the first stretch */
    double highest_level;
    bool is_rising; /* a new stretch has begun, in the place after the last one */
    size_t count;
    struct stretch stretches[MOST_STRETCHES];
};

static void settle(struct search *search)
{
    const struct stretch *end = search->stretches + search->count;
    for (const struct stretch *stretch = search->stretches; stretch < end; stretch++) {
        if (ns_between(stretch->start.time_ns, stretch->end.time_ns) < search->shortest_ns)
            continue;
        const struct overload found = {search->capture,
                                       {stretch->start.time_ns, stretch->end.time_ns}};
        search->host->spool_append(search->overloads, &(struct dc_key){{0}}, &found, sizeof found);
    }
    search->count = 0;
}

static void begin_stretch(struct search *search)
{
    bool could_join = search->count && search->stretches[0].start.level <= search->now.level;
    if (!could_join || search->count == MOST_STRETCHES) {
        settle(search);
        search->now = (struct moment){search->now.time_ns};
        search->highest_level = 0;
    }
    search->stretches[search->count].start = search->now;
    search->is_rising = true;
}

static void end_stretch(struct search *search)
{
    if (!search->is_rising)
        return;
    struct stretch *stretches = search->stretches;
    size_t newest = search->count;
    for (size_t earlier = newest; earlier-- > 0;) {
        if (stretches[earlier].start.level > stretches[newest].start.level)
            continue;
        if (stretches[earlier].end.level > search->now.level)
            break;
        newest = earlier;
    }
    stretches[newest].end = search->now;
    search->count = newest + 1;
    search->highest_level = fmax(search->highest_level, search->now.level);
    search->is_rising = false;
}

/* `metrics` is NULL for time that no sample covers. */
static void move_on(struct search *search, int64_t until_ns, const struct metrics *metrics)
{
    double threshold = search->usage_percent;
    double usage = metrics ? usage_of(metrics) : NAN;
    /* A sample seems to have used more than all of its clock if a change was not logged. */
    usage = isnan(usage) ? 0 : usage > 100 ? 100 : usage;
    if (usage < threshold)
        end_stretch(search);
    else if (!search->is_rising)
        begin_stretch(search);

    double ns = ns_between(search->now.time_ns, until_ns);
    search->now.time_ns = until_ns;
    if (!search->is_rising && !search->count)
        return;
    search->now.level += (usage - threshold) * ns;
    if (!search->is_rising &&
        search->highest_level - search->now.level >= threshold * LONGEST_IDLE_NS)
        settle(search);
}

void search_overloads(struct load *load, double usage_percent, double shortest_ns,
                      struct dc_spool *overloads)
{
    struct search *search = &(struct search){load->host, usage_percent, shortest_ns, overloads};
    for (struct load_sample sample = load_replay(load); load_next(load, &sample);) {
        if (sample.capture != search->capture) {
            end_stretch(search);
            settle(search);
            search->capture = sample.capture;
            search->now.time_ns = sample.start_ns;
        }
        if (sample.start_ns > search->now.time_ns)
            move_on(search, sample.start_ns, NULL);
        move_on(search, sample.end_ns, &sample.metrics);
    }
    end_stretch(search);
    settle(search);
}
