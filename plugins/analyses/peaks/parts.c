/* Each slice is compared with the part so far. One that differs begins a turn. If the sign of the
 * turn stays for 50 ms, or to the end of the overload, the turn becomes the next part. If it is
 * absent for longer than a slice, the turn goes back into the part.
 *
 * So does a turn whose sign is followed by a much stronger one, which begins a turn of its own. A
 * cause is stronger than markers, and those than TLP, so that the most exact of them places the
 * cut.
 *
 * A cut too many does no harm: parts with the same cause and thread are joined again later. */
#include "parts.h"

#include <math.h>

#define FOR_GOOD_NS 50e6
#define LEAST_GAIN 0.1 /* of the core's cycles */

/* With fewer than eight samples, noise would cut some frames in two and leave others whole. */
double shortest_part_ns(const struct parts *parts)
{
    return fmin(4 * SLICE_NS, fmax(1.9 * SLICE_NS, 8 * parts->sample_ns));
}

static double gain_of(const struct activity *part, const struct activity *slice, struct sign sign)
{
    const struct share like = {sign.thread};
    double gain =
        rate_in(slice, sign.kind, &like, CYCLES) - rate_in(part, sign.kind, &like, CYCLES);
    return gain / cycles_per_ns(&part->totals);
}

static struct sign strongest_sign(const struct activity *part, const struct activity *slice,
                                  enum cause cause)
{
    struct sign strongest = {0};
    for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
        for (struct share *share = NULL; (share = dc_map_next(&slice->shares[kind], share));) {
            struct sign sign = {.kind = kind, .thread = share->thread};
            double gain = share->event ? 0 : gain_of(part, slice, sign);
            sign.strength = kind == MARKERS ? 2 * gain : gain;
            if (gain >= LEAST_GAIN && sign.strength > strongest.strength)
                strongest = sign;
        }
    }
    if (cause != UNKNOWN_CAUSE && cause != cause_of(&part->totals, cause)) {
        strongest.strength = INFINITY;
        strongest.cause = cause;
    }
    return strongest;
}

static void end_turn(struct parts *parts, bool is_new_part)
{
    parts->count += is_new_part;
    activity_absorb(parts->host, &parts->list[parts->count], &parts->turn);
    parts->sign = (struct sign){0};
    parts->turn_slices = 0;
    parts->absent_ns = 0;
}

void parts_add(struct parts *parts, struct activity *slice, enum cause cause)
{
    const struct activity *part = &parts->list[parts->count];
    struct sign sign = part->totals.sampled_ns < 2 * SLICE_NS ? (struct sign){0}
                                                              : strongest_sign(part, slice, cause);
    if (sign.strength > 1.5 * parts->sign.strength ||
        (sign.cause && sign.cause != parts->sign.cause)) {
        end_turn(parts, false);
        parts->sign = sign;
    }
    sign = parts->sign;
    bool shows = (sign.cause && cause == sign.cause) ||
                 (sign.thread && gain_of(part, slice, sign) >= LEAST_GAIN);
    parts->absent_ns = shows ? 0 : parts->absent_ns + slice->totals.sampled_ns;
    activity_absorb(parts->host, &parts->turn, slice);
    /* One sample in which the load changes may look like neither side, so it takes two. */
    double needed_ns = fmax(
        FOR_GOOD_NS, !sign.cause && sign.kind == TLP ? 2 * usual_stint_ns(&parts->work[TLP]) : 0);
    if (sign.strength <= 0 || parts->absent_ns > SLICE_NS)
        end_turn(parts, false);
    else if (++parts->turn_slices >= 2 && parts->turn.totals.sampled_ns >= needed_ns)
        end_turn(parts, true);
}

void parts_end(struct parts *parts)
{
    end_turn(parts,
             parts->turn_slices >= 2 && parts->turn.totals.sampled_ns >= shortest_part_ns(parts));
    parts->count += parts->list[parts->count].totals.sampled_ns > 0;
}
