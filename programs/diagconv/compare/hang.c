#include "hang.h"

#include <math.h>

/* Of two programs that were stopped by hand, one may well have run this many times as long. */
enum { STOPPED_RUN_FACTOR = 10 };
/* An event with no whole span has no length to go by. Below this, it was merely cut off. */
#define LEAST_LONE_HANG_S 0.1

static bool is_about(const struct dc_check *check, const struct dc_measure *open)
{
    if (!check->rule || (!check->rule->measure[0] && !check->rule->statistic[0]))
        return true;
    return !strcmp(check->judged.unit, open->unit) && check->judged.worse == open->worse &&
           !dc_starts_with(check->judged.name, "min_") &&
           !dc_starts_with(check->judged.name, "self_");
}

/* Over all runs of the side, where one with no open span counts as 0. */
static struct dc_estimate open_lengths(const struct dc_study *study, size_t side, size_t subject,
                                       const char *name)
{
    size_t count = dc_gather_values(study, dc_one_side(side), subject, name);
    while (count < dc_runs_taken(study, side))
        study->scratch[count++] = 0;
    return dc_estimate_of(study->scratch, count, false, false);
}

/* True if an earlier side leaves no such span open: in none of its runs, or in few where the last
 * side does so as a rule. Of the sides that lack the event, only the first counts. */
static bool is_new(const struct dc_study *study, const struct dc_check *far, size_t subject,
                   double longest_whole)
{
    size_t last = study->side_count - 1;
    const struct dc_estimate now = open_lengths(study, last, subject, far->judged.name);
    bool is_the_rule = dc_exceeds_limit(far, longest_whole, now.median);
    for (size_t side = 0; side < last; side++) {
        const struct dc_estimate then = open_lengths(study, side, subject, far->judged.name);
        if ((!side || dc_side_mentions(study, side, subject)) &&
            (now.most > STOPPED_RUN_FACTOR * then.most ||
             (is_the_rule && now.median > STOPPED_RUN_FACTOR * then.median)))
            return true;
    }
    return false;
}

static struct dc_hang hang_in(const struct dc_study *study, const struct dc_check *check,
                              const struct dc_measure *open)
{
    const struct dc_row_figures *subject = &study->subjects[check->subject];
    const struct dc_measure *whole =
        dc_find_measure(subject, "max_%s", open->name + strlen(DC_OPEN_PREFIX));
    size_t last = study->side_count - 1;
    struct dc_hang hang = {dc_quantity_of(subject, open), NAN,
                           dc_side_estimate(study, last, check->subject, open->name).most};
    if (isnan(hang.open))
        return hang;
    struct dc_check far = dc_with_limit_from(check, DC_FAR_PERCENT);
    far.judged = hang.of;
    /* It is that of a usual run, of the latest side that has whole spans. */
    for (size_t side = last + 1; side-- > 0 && whole && isnan(hang.longest_whole);)
        hang.longest_whole = dc_side_estimate(study, side, check->subject, whole->name).median;
    bool is_lone = isnan(hang.longest_whole);
    bool is_long = is_lone ? !strcmp(hang.of.unit, "s") && hang.open > LEAST_LONE_HANG_S &&
                                 !dc_side_mentions(study, 0, check->subject)
                           : dc_exceeds_limit(&far, hang.longest_whole, hang.open);
    if (dc_exceeds_budget(&far, hang.open))
        hang.reason = "a span never ended, and is over budget";
    else if (dc_has_limit(check) && is_long &&
             is_new(study, &far, check->subject, hang.longest_whole))
        hang.reason = is_lone ? "a span never ended, in an event that is new"
                              : "a span never ended, and outlasts those that did";
    return hang;
}

/* The columns are tried from the last, as time tells a reader most. */
struct dc_hang dc_find_hang(const struct dc_study *study, const struct dc_check *check)
{
    const struct dc_row_figures *subject = &study->subjects[check->subject];
    for (size_t index = subject->table->measure_count; index-- > 0;) {
        const struct dc_measure *open = &subject->measures[index];
        if (!dc_starts_with(open->name, DC_OPEN_PREFIX) || !is_about(check, open))
            continue;
        const struct dc_hang hang = hang_in(study, check, open);
        if (hang.reason)
            return hang;
    }
    return (struct dc_hang){0};
}
