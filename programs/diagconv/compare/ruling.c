#include "ruling.h"

#include "hang.h"

#include <math.h>

/* Captures whose lengths differ by less than this are equally long. */
#define NEGLIGIBLE_SHARE 0.01
/* A core that is awake for this long is under a steady load, and in no single burst. */
enum { LONGEST_BURST_S = 10 };

/* ---- Sleep that no capture shows ---- */

static double mean_of(const struct dc_study *study, size_t side, size_t subject,
                      const char *measure)
{
    return dc_side_estimate(study, side, subject, measure).centre;
}

/* NaN for all but a thread of TLP. */
static double watched_s(const struct dc_study *study, size_t side, size_t subject)
{
    return mean_of(study, side, subject, "active_s") + mean_of(study, side, subject, "idle_s");
}

/* The factor by which a side's rate falls if it slept on, at most until the other side ended. A
 * capture with no sleep in it is steady, unless it is short and the other is far longer. */
static double share_seen(const struct dc_study *study, size_t subject, size_t side, size_t other)
{
    double elapsed = mean_of(study, side, subject, "elapsed_s");
    double longest = mean_of(study, side, subject, "longest_elapsed_s");
    double others = mean_of(study, other, subject, "elapsed_s");
    bool may_be_one_burst = elapsed > longest * (1 - NEGLIGIBLE_SHARE) &&
                            elapsed < LONGEST_BURST_S &&
                            dc_percent_change(elapsed, others) >= DC_FAR_PERCENT;
    double share = elapsed / (may_be_one_burst ? others : fmin(longest, others));
    return share < 1 - NEGLIGIBLE_SHARE ? share : 1;
}

/* A capture does not show sleep after its last sample, so a rate over its time may be too high.
 * True if the limit gives the other verdict once the shorter side has slept as long as it may. */
static bool rests_on_unseen_sleep(const struct dc_study *study, const struct dc_check *check,
                                  const struct dc_difference *difference)
{
    size_t last = study->side_count - 1;
    double from = difference->a.centre;
    double to = difference->b.centre;
    bool is_broken = difference->finding == DC_OVER_LIMIT;
    if (strcmp(check->judged.name, "average") != 0 || !dc_has_limit(check))
        return false;
    double rested_from = from * share_seen(study, check->subject, 0, last);
    double rested_to = to * share_seen(study, check->subject, last, 0);
    if (is_broken)
        return !dc_exceeds_limit(check, rested_from, rested_to);
    /* What was put down to noise excuses no further rise. */
    const struct dc_check beyond =
        dc_with_limit_from(check, dc_exceeds_limit(check, from, to) ? DC_LARGE_PERCENT : 0);
    return dc_exceeds_limit(&beyond, rested_from, rested_to);
}

/* True if on both sides TLP watched a thread for as long as the longer sysMon capture lasts. */
static bool is_covered_by_tlp(const struct dc_study *study, size_t metric)
{
    size_t last = study->side_count - 1;
    double needed = (1 - NEGLIGIBLE_SHARE) * fmax(mean_of(study, 0, metric, "elapsed_s"),
                                                  mean_of(study, last, metric, "elapsed_s"));
    for (size_t subject = 0; subject < study->subject_count; subject++) {
        if (watched_s(study, 0, subject) >= needed && watched_s(study, last, subject) >= needed)
            return true;
    }
    return false;
}

/* ---- Rulings ---- */

static struct dc_judged_check ruled(struct dc_judged_check judged, enum dc_ruling ruling,
                                    const char *reason)
{
    judged.ruling = ruling;
    judged.reason = reason;
    return judged;
}

static struct dc_judged_check rule_on_limit(const struct dc_study *study,
                                            struct dc_judged_check judged)
{
    const struct dc_check *check = judged.check;
    const struct dc_difference *difference = &judged.difference;
    if (rests_on_unseen_sleep(study, check, difference))
        return !check->rule && is_covered_by_tlp(study, check->subject)
                   ? ruled(judged, DC_NOT_ASKED, "the captures differ in length, so TLP decides")
                   : ruled(
                         judged, DC_UNDECIDED,
                         "the captures differ in length, and the shorter may have ended in sleep");
    if (difference->finding == DC_OVER_LIMIT)
        return ruled(judged, DC_BROKEN, "over the limit");
    if (difference->finding == DC_CANNOT_TELL)
        return ruled(judged, DC_UNDECIDED,
                     "the runs neither show a large slowdown nor rule it out, so record more");
    if (!check->limits_only_companions &&
        dc_exceeds_limit(check, difference->a.centre, difference->b.centre))
        return ruled(judged, DC_KEPT, "over the limit, but within the noise");
    return ruled(judged, DC_KEPT, dc_has_limit(check) ? "within the limit" : "within budget");
}

static struct dc_difference difference_of_hang(struct dc_hang hang)
{
    size_t whole_count = isnan(hang.longest_whole) ? 0U : 1U;
    return (struct dc_difference){hang.of,
                                  dc_estimate_of(&hang.longest_whole, whole_count, false, false),
                                  dc_estimate_of(&hang.open, 1, false, false),
                                  dc_percent_change(hang.longest_whole, hang.open),
                                  DC_NOISE_IS_ABSENT,
                                  NAN,
                                  .is_real = true,
                                  DC_OVER_LIMIT};
}

/* True for a statistic of the rarest cases, which a mean over the runs would dilute. */
static bool is_extreme(const char *measure)
{
    return strcspn(measure, "_") == strlen("max") &&
           (dc_starts_with(measure, "max") || dc_starts_with(measure, "min") ||
            dc_starts_with(measure, "p99"));
}

static struct dc_judged_check rule_on_budget_and_limit(const struct dc_study *study,
                                                       struct dc_judged_check judged)
{
    const struct dc_check *check = judged.check;
    /* A budget holds in disturbed runs too. */
    struct dc_estimate all =
        dc_side_estimate(study, study->side_count - 1, check->subject, check->judged.name);
    bool takes_worst = all.runs > 1 && is_extreme(check->judged.name);
    if (takes_worst)
        all.centre = check->judged.worse == DC_LOWER_IS_WORSE ? all.least : all.most;
    if (!dc_exceeds_budget(check, all.centre))
        return rule_on_limit(study, judged);
    judged.difference.b = all;
    judged.difference.percent =
        dc_percent_change_in(check->judged.unit, judged.difference.a.centre, all.centre);
    return ruled(judged, DC_BROKEN, takes_worst ? "over budget in the worst run" : "over budget");
}

struct dc_judged_check dc_rule_on(const struct dc_study *study, const struct dc_check *check,
                                  struct dc_difference difference)
{
    struct dc_judged_check judged = {check, difference};
    const struct dc_hang hang = dc_find_hang(study, check);
    size_t last = study->side_count - 1;
    bool has_budget = !isnan(check->budget);
    bool is_in_a = false;
    for (size_t side = 0; side < last; side++)
        is_in_a |= dc_side_has(study, side, check->subject);
    if (hang.reason)
        return (struct dc_judged_check){check, difference_of_hang(hang), DC_BROKEN, hang.reason};
    if (!dc_side_has(study, last, check->subject))
        return ruled(judged, check->fails_if_vanished && is_in_a ? DC_BROKEN : DC_NOT_ASKED,
                     last == 1 ? "only in A" : "the last build lacks it");
    if (!is_in_a && !has_budget && difference.finding != DC_OVER_LIMIT)
        return ruled(judged, DC_NOT_ASKED, last == 1 ? "only in B" : "only the last build has it");
    if (!dc_has_limit(check) && !has_budget)
        return check->fails_if_vanished ? ruled(judged, DC_KEPT, "still there")
                                        : ruled(judged, DC_NOT_ASKED, "no limit applies");
    if (!difference.b.runs || (dc_has_limit(check) && is_in_a && !difference.a.runs))
        return ruled(judged, check->rule ? DC_UNDECIDED : DC_NOT_ASKED, "a side lacks the measure");
    return rule_on_budget_and_limit(study, judged);
}
