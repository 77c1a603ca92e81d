#include "activity.h"

void activity_absorb(struct dc_host *host, struct activity *activity, struct activity *later)
{
    if (later->totals.sampled_ns <= 0)
        return;
    if (activity->totals.sampled_ns <= 0)
        activity->time_ns.first = later->time_ns.first;
    activity->time_ns.last = later->time_ns.last;
    totals_add_all(&activity->totals, &later->totals, 1);
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
        activity->seen_ns[kind] += later->seen_ns[kind];
        for (struct share *share = NULL; (share = dc_map_next(&later->shares[kind], share));)
            add_share(host, &activity->shares[kind], *share);
    }
    activity_clear(later);
}

void activity_scale(struct activity *activity, double factor)
{
    totals_add_all(&activity->totals, &activity->totals, factor - 1);
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
        activity->seen_ns[kind] *= factor;
        for (struct share *share = NULL; (share = dc_map_next(&activity->shares[kind], share));)
            for (enum measure measure = 0; measure < MEASURES; measure++)
                share->amounts[measure] *= factor;
    }
}

void activity_clear(struct activity *activity)
{
    dc_map_clear(&activity->shares[TLP]);
    dc_map_clear(&activity->shares[MARKERS]);
    *activity = (struct activity){0};
}

double rate_in(const struct activity *activity, enum log_kind kind, const struct share *like,
               enum measure measure)
{
    const struct share *share = dc_map_find(&activity->shares[kind], like, SHARE_KEY_BYTES);
    double ns = activity->seen_ns[kind];
    return share && ns > 0 ? share->amounts[measure] / ns : 0;
}
