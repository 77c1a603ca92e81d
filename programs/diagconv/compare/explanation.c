#include "explanation.h"

#include <math.h>

enum { LARGE_PERCENT = 10 };
enum total { NOTHING, CALLS, PACKETS, INSTRUCTIONS, CYCLES, TIME, TOTALS };

/* A summary's totals are told by their units. */
static const char *const units[TOTALS] = {[CALLS] = "", "packets", "instructions", "cycles", "s"};

static const struct link {
    const char *name, *words, *unit;
} links[TOTALS][TOTALS] = {
    [CALLS][NOTHING] = {"calls", "calls", ""},
    [PACKETS][NOTHING] = {"packets", "packets", "packets"},
    [PACKETS][CALLS] = {"packets_per_call", "packets/call", "packets"},
    [INSTRUCTIONS][NOTHING] = {"instructions", "instructions", "instructions"},
    [INSTRUCTIONS][CALLS] = {"instructions_per_call", "instructions/call", "instructions"},
    [CYCLES][NOTHING] = {"cycles", "cycles", "cycles"},
    [CYCLES][CALLS] = {"cycles_per_call", "cycles/call", "cycles"},
    [CYCLES][PACKETS] = {"cycles_per_packet", "cycles/packet", "cycles"},
    [CYCLES][INSTRUCTIONS] = {"cycles_per_instruction", "cycles/instruction", "cycles"},
    [TIME][NOTHING] = {"time", "time", "s"},
    [TIME][CALLS] = {"time_per_call", "time/call", "s"},
    [TIME][PACKETS] = {"time_per_packet", "time/packet", "s"},
    [TIME][INSTRUCTIONS] = {"time_per_instruction", "time/instruction", "s"},
    [TIME][CYCLES] = {"clock", "clock", "MHz"},
};

static const struct dc_measure *total_of(const struct dc_row_figures *subject, enum total total)
{
    if (total == CALLS)
        return dc_measure_named(subject, "count");
    for (size_t index = 0; index < subject->table->measure_count; index++) {
        const struct dc_measure *measure = &subject->measures[index];
        if ((measure->roll_up == DC_ROLL_SUM || dc_starts_with(measure->name, "total_")) &&
            strcmp(measure->unit, units[total]) == 0)
            return measure;
    }
    return NULL;
}

static struct dc_factor factor_of(enum total total, enum total per, double a, double b)
{
    const struct link *link = &links[total][per];
    bool is_clock = total == TIME && per == CYCLES;
    return (struct dc_factor){
        link->name, link->words, link->unit, is_clock ? 1e-6 / a : a, is_clock ? 1e-6 / b : b,
        b / a};
}

struct dc_explanation dc_explain(const struct dc_study *study, size_t subject)
{
    struct dc_explanation explanation = {0};
    enum total previous = NOTHING;
    double previous_a = 1;
    double previous_b = 1;
    for (enum total total = CALLS; total < TOTALS; total++) {
        const struct dc_measure *measure = total_of(&study->subjects[subject], total);
        if (!measure || !links[total][previous].name)
            continue;
        const struct dc_difference difference = dc_difference_of(
            study, subject, dc_quantity_of(&study->subjects[subject], measure), false);
        double a = difference.a.centre;
        double b = difference.b.centre;
        if (!(a > 0 && b > 0))
            continue;
        explanation.factors[explanation.count++] =
            factor_of(total, previous, a / previous_a, b / previous_b);
        explanation.total = factor_of(total, NOTHING, a, b);
        explanation.spread_percent =
            fmax(dc_spread_percent(&difference.a, ""), dc_spread_percent(&difference.b, ""));
        previous = total;
        previous_a = a;
        previous_b = b;
    }
    explanation.count = explanation.count > 1 ? explanation.count : 0;
    return explanation;
}

struct dc_phrase dc_spell_explanation(const struct dc_explanation *explanation)
{
    struct dc_phrase phrase = {""};
    bool has_change = false;
    snprintf(phrase.text, sizeof phrase.text, "total %s x%.3f",
             explanation->count ? explanation->total.words : "", explanation->total.factor);
    for (size_t index = 0; index < explanation->count; index++) {
        const struct dc_factor *factor = &explanation->factors[index];
        bool divides = factor->name == links[TIME][CYCLES].name;
        const char *sign = divides ? "/" : "*";
        size_t used = strlen(phrase.text);
        snprintf(phrase.text + used, sizeof phrase.text - used, " %s %s x%.3f", index ? sign : "=",
                 factor->words, factor->b / factor->a);
        has_change |= fabs(factor->factor - 1) >= 0.0005;
    }
    size_t used = strlen(phrase.text);
    if (explanation->spread_percent >= LARGE_PERCENT)
        snprintf(phrase.text + used, sizeof phrase.text - used,
                 ", but it varies by %.0f%% between runs", explanation->spread_percent);
    return has_change ? phrase : (struct dc_phrase){""};
}

/* Totals and extremes would only repeat the means, or their noise. */
static bool is_worth_telling(const struct dc_row_figures *subject, const struct dc_measure *measure,
                             const struct dc_check *check)
{
    if (measure->name == check->listed.name || measure->gate == DC_GATED || !measure->worse)
        return false;
    return dc_starts_with(measure->name, "mean_") || measure == total_of(subject, CALLS) ||
           measure == dc_with_statistic(subject, check->judged.name, "p99") ||
           (measure->is_headline && !measure->roll_up && strchr(measure->unit, '/'));
}

size_t dc_other_changes(struct dc_difference changes[DC_MOST_OTHER_CHANGES],
                        const struct dc_study *study, const struct dc_check *check,
                        const struct dc_difference *judged)
{
    const struct dc_row_figures *subject = &study->subjects[check->subject];
    size_t count = 0;
    for (size_t index = 0; index < subject->table->measure_count && check->judged.name; index++) {
        const struct dc_measure *measure = &subject->measures[index];
        if (count == DC_MOST_OTHER_CHANGES || !is_worth_telling(subject, measure, check))
            continue;
        struct dc_difference change =
            dc_difference_of(study, check->subject, dc_quantity_of(subject, measure),
                             measure->name != check->judged.name);
        if (change.noise == DC_NOISE_IS_TESTED) /* Bonferroni's correction */
            change.p = fmin(1, change.p * (double)study->subject_count);
        if (change.of.name != judged->of.name && dc_is_real(&change) &&
            fabs(change.percent) >= LARGE_PERCENT)
            changes[count++] = change;
    }
    return count;
}
