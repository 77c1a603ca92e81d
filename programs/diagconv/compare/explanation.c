#include "explanation.h"

#include <math.h>

enum { LARGE_PERCENT = 10, MOST_SUSPECTS = 1000 };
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
    static const char *const subjects[TOTALS] = {"it", "each call", "each packet",
                                                 "each instruction"};
    return (struct dc_factor){link->name,
                              link->words,
                              link->unit,
                              is_clock ? 1e-6 / a : a,
                              is_clock ? 1e-6 / b : b,
                              b / a,
                              subjects[per],
                              links[total][NOTHING].words};
}

/* The runs that an explanation is of: those in which the subject's last total is not disturbed. All
 * figures are taken from the same runs, or a quotient of two would show a change that no run has.
 */
struct basis {
    const struct dc_study *study;
    size_t subject;
    const char *last_total; /* NULL if the sides have none in common */
    struct dc_estimate sides[2];
};

static struct basis basis_of(const struct dc_study *study, size_t subject)
{
    for (enum total total = TIME; total > NOTHING; total--) {
        const struct dc_measure *measure = total_of(&study->subjects[subject], total);
        if (!measure)
            continue;
        struct dc_quantity quantity = dc_quantity_of(&study->subjects[subject], measure);
        quantity.worse = DC_HIGHER_IS_WORSE;
        const struct dc_difference difference = dc_difference_of(study, subject, quantity, 1);
        if (difference.a.centre > 0 && difference.b.centre > 0)
            return (struct basis){study, subject, measure->name, {difference.a, difference.b}};
    }
    return (struct basis){study, subject};
}

static double mean_on(const struct basis *basis, size_t side, size_t subject, const char *measure)
{
    const struct dc_run_choice runs = {side, basis->subject, basis->last_total,
                                       basis->sides[side].worst_kept};
    return dc_mean_over(basis->study, runs, subject, measure);
}

/* By how much a subject's own code changed, without the events nested in it. NaN if unknown. */
static double own_change(const struct basis *basis, size_t subject, const char *measure)
{
    return mean_on(basis, DC_SIDE_B, subject, measure) -
           mean_on(basis, DC_SIDE_A, subject, measure);
}

/* What a subject's own code leaves of its change lies in the events within it. The cause is named
 * only if just one event's own code changed by as much, to within a tenth. */
static void look_within(struct dc_explanation *explanation, const struct basis *basis,
                        enum total total)
{
    const struct dc_study *study = basis->study;
    size_t subject = basis->subject;
    static const char *const measures[TOTALS] = {
        [PACKETS] = "self_packets", "self_instructions", "self_cycles", "self_time_s"};
    double change = explanation->total.b - explanation->total.a;
    double within = measures[total] ? change - own_change(basis, subject, measures[total]) : NAN;
    explanation->lies_within = within / change >= 0.8;
    size_t matches = 0;
    for (size_t other = 0; explanation->lies_within && study->subject_count <= MOST_SUSPECTS &&
                           other < study->subject_count;
         other++) {
        if (other != subject &&
            !strcmp(study->subjects[other].table->name, study->subjects[subject].table->name) &&
            fabs(own_change(basis, other, measures[total]) / within - 1) <= 0.1)
            explanation->cause = matches++ ? NULL : study->subjects[other].name;
    }
}

struct dc_explanation dc_explain(const struct dc_study *study, size_t subject)
{
    const struct basis basis = basis_of(study, subject);
    struct dc_explanation explanation = {.spread_percent =
                                             fmax(dc_spread_percent(&basis.sides[DC_SIDE_A], ""),
                                                  dc_spread_percent(&basis.sides[DC_SIDE_B], ""))};
    enum total previous = NOTHING;
    double previous_a = 1;
    double previous_b = 1;
    for (enum total total = CALLS; total < TOTALS && basis.last_total; total++) {
        const struct dc_measure *measure = total_of(&study->subjects[subject], total);
        if (!measure || !links[total][previous].name)
            continue;
        double a = mean_on(&basis, DC_SIDE_A, subject, measure->name);
        double b = mean_on(&basis, DC_SIDE_B, subject, measure->name);
        if (!(a > 0 && b > 0))
            continue;
        explanation.factors[explanation.count++] =
            factor_of(total, previous, a / previous_a, b / previous_b);
        explanation.total = factor_of(total, NOTHING, a, b);
        previous = total;
        previous_a = a;
        previous_b = b;
    }
    explanation.count = explanation.count > 1 ? explanation.count : 0;
    if (explanation.count && fabs(explanation.total.factor - 1) >= 0.01)
        look_within(&explanation, &basis, previous);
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

/* Such as "each call takes 35% fewer packets". */
static struct dc_path spell_clause(const struct dc_factor *factor)
{
    double percent = fabs(100 * (factor->b / factor->a - 1));
    int decimals = percent < 9.95 || (percent > 99 && percent < 100);
    bool rose = factor->b > factor->a;
    if (!factor->subject)
        return dc_path("the clock is %.*f%% %s", decimals, percent, rose ? "faster" : "slower");
    const char *less = factor->noun == links[TIME][NOTHING].words ? "less" : "fewer";
    const char *verb = factor->noun == links[CALLS][NOTHING].words ? "has" : "takes";
    return dc_path("%s %s %.*f%% %s %s", factor->subject, verb, decimals, percent,
                   rose ? "more" : less, factor->noun);
}

struct dc_path dc_explain_in_words(const struct dc_explanation *explanation)
{
    if (!explanation->count || fabs(explanation->total.factor - 1) < 0.01)
        return (struct dc_path){""};
    struct dc_path reasons[2] = {{""}, {""}}; /* that work for the change, and against it */
    for (size_t index = 0; index < explanation->count; index++) {
        const struct dc_factor *factor = &explanation->factors[index];
        double share = log(factor->factor) / log(explanation->total.factor);
        struct dc_path *list = &reasons[share < 0];
        const char *first_word = share < 0 ? ", though" : ", because";
        if (fabs(share) >= 0.2)
            *list = dc_path("%s%s %s", list->text, list->text[0] ? " and" : first_word,
                            spell_clause(factor).text);
    }
    struct dc_path sentence = dc_path("In all, %s%s%s.", spell_clause(&explanation->total).text,
                                      reasons[0].text, reasons[1].text);
    if (explanation->cause)
        return dc_path(
            "%s The change lies in the events within it, and theirs matches that of %.200s.",
            sentence.text, explanation->cause);
    return dc_path("%s%s", sentence.text,
                   explanation->lies_within ? " The change lies in the events within it." : "");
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
        struct dc_figure forms[DC_MOST_FIGURES];
        dc_figures_of(forms, study,
                      &(struct dc_check){check->subject, .judged = dc_quantity_of(subject, measure),
                                         measure->name != check->judged.name, NAN});
        const struct dc_difference change =
            dc_difference_of(study, check->subject, forms[0].of, study->subject_count);
        if (change.of.name != judged->of.name && change.is_real &&
            fabs(change.percent) >= LARGE_PERCENT)
            changes[count++] = change;
    }
    return count;
}
