#include "activity.h"

void activity_absorb(struct dc_host *host, struct activity *activity, struct activity *later)
{
    if (later->totals.sampled_ns <= 0)
        return;
    if (activity->totals.sampled_ns <= 0)
        activity->time_ns.first = later->time_ns.first;
    activity->time_ns.last = later->time_ns.last;
    totals_add_all(&activity->totals, &later->totals, 1);
    for (enum witness witness = 0; witness < WITNESSES; witness++) {
        activity->seen_ns[witness] += later->seen_ns[witness];
        for (struct share *share = NULL; (share = dc_map_next(&later->shares[witness], share));)
            add_share(host, &activity->shares[witness], *share);
    }
    activity_clear(later);
}

void activity_scale(struct activity *activity, double factor)
{
    totals_add_all(&activity->totals, &activity->totals, factor - 1);
    for (enum witness witness = 0; witness < WITNESSES; witness++) {
        activity->seen_ns[witness] *= factor;
        for (struct share *share = NULL; (share = dc_map_next(&activity->shares[witness], share));)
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

double rate_in(const struct activity *activity, enum witness witness, const struct share *like,
               enum measure measure)
{
    const struct share *share = dc_map_find(&activity->shares[witness], like, SHARE_KEY_BYTES);
    double ns = activity->seen_ns[witness];
    return share && ns > 0 ? share->amounts[measure] / ns : 0;
}
