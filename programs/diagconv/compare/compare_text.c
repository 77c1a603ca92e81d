#include "aligned_line.h"
#include "compare_output.h"
#include "explanation.h"

#include <math.h>

#define INDENT "             "

static struct dc_phrase spell_figure(double value)
{
    struct dc_phrase phrase = {"-"};
    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text, "%.*f", fabs(value) < 1e5 ? 3 : 0, value);
    return phrase;
}

static struct dc_phrase spell_change(const struct dc_change *change, const char *unit, double from,
                                     double to)
{
    if (change->only_in)
        return change->only_in[0] == 'a' ? (struct dc_phrase){"only in A"}
                                         : (struct dc_phrase){"only in B"};
    return isnan(to - from) ? (struct dc_phrase){"not shared"} : dc_spell_change(unit, from, to);
}

/* Such as "sd 3.2%, n=7", or "n=7-1" if a disturbed run is left out. */
static struct dc_phrase spell_spread(const struct dc_estimate *estimate, const char *unit)
{
    struct dc_phrase phrase = {""};
    double spread = dc_spread_percent(estimate, unit);
    if (!isnan(spread))
        snprintf(phrase.text, sizeof phrase.text,
                 estimate->disturbed ? "sd %.1f%%, n=%zu-%zu" : "sd %.1f%%, n=%zu", spread,
                 estimate->runs, estimate->disturbed);
    else if (estimate->runs > 1)
        snprintf(phrase.text, sizeof phrase.text, "sd %.2g%s, n=%zu", estimate->deviation,
                 dc_is_in_decibels(unit) ? " dB" : "", estimate->runs);
    else if (estimate->runs)
        snprintf(phrase.text, sizeof phrase.text, "n=%zu", estimate->runs);
    return phrase;
}

static struct dc_path spell_difference(const struct dc_difference *difference)
{
    return dc_path(
        "%s %s (%s to %s)", difference->of.name ? difference->of.name : "-",
        dc_spell_change(difference->of.unit, difference->a.centre, difference->b.centre).text,
        dc_spell_amount(difference->a.centre, difference->of.unit).text,
        dc_spell_amount(difference->b.centre, difference->of.unit).text);
}

static struct dc_path spell_reason(const struct dc_judged_check *judged)
{
    const struct dc_difference *difference = &judged->difference;
    struct dc_phrase demands = dc_spell_demands(judged->check);
    struct dc_path reason =
        dc_path(demands.text[0] ? "%s (%s)" : "%s%s", judged->reason, demands.text);
    if (difference->noise != DC_NOISE_IS_TESTED)
        return reason;
    return dc_path("%s; %sp=%.2g with %s and %s", reason.text,
                   difference->lies_apart ? "the runs lie apart, " : "", difference->p,
                   spell_spread(&difference->a, difference->of.unit).text,
                   spell_spread(&difference->b, difference->of.unit).text);
}

static struct dc_path spell_other_changes(const struct dc_study *study,
                                          const struct dc_judged_check *judged)
{
    struct dc_difference others[DC_MOST_OTHER_CHANGES];
    struct dc_path text = {""};
    size_t count = dc_other_changes(others, study, judged->check, &judged->difference);
    for (size_t index = 0; index < count; index++)
        text = dc_path(
            "%s%s%s %s", text.text, index ? ", " : "also: ", others[index].of.name,
            dc_spell_change(others[index].of.unit, others[index].a.centre, others[index].b.centre)
                .text);
    return text;
}

/* Where noise is all that changed, the factors would only explain the noise. */
static struct dc_explanation explain(const struct dc_study *study,
                                     const struct dc_judged_check *judged, bool has_other_changes)
{
    const struct dc_difference *difference = &judged->difference;
    bool is_noise = difference->noise == DC_NOISE_IS_TESTED &&
                    (!difference->is_real || fabs(difference->percent) < 1);
    return is_noise && !has_other_changes ? (struct dc_explanation){0}
                                          : dc_explain(study, judged->check->subject);
}

static bool is_first_of_subject(const struct dc_comparison *comparison,
                                const struct dc_judged_check *judged)
{
    return judged == comparison->judged || judged[-1].check->subject != judged->check->subject;
}

static void print_details(const struct dc_comparison *comparison, const struct dc_change *change)
{
    const struct dc_judged_check *own = change->own;
    const struct dc_check *check = own->check;
    bool is_judged_as_shown = comparison->has_repeats ||
                              own->difference.of.name == check->listed.name ||
                              own->difference.percent == change->percent;
    if (!check->rule && own->ruling == DC_BROKEN &&
        dc_starts_with(own->difference.of.name, DC_OPEN_PREFIX))
        dc_print_line(stdout, INDENT "%s: %s", own->reason,
                      spell_difference(&own->difference).text);
    else if (!is_judged_as_shown && !change->only_in)
        dc_print_line(stdout, INDENT "judged: %s", spell_difference(&own->difference).text);
    for (const struct dc_judged_check *judged = change->by_rules; judged;
         judged = judged->next_rule) {
        if (dc_spell_demands(judged->check).text[0])
            dc_print_line(stdout, INDENT "%s: %s: %s", dc_ruling_name(judged->ruling),
                          spell_difference(&judged->difference).text, spell_reason(judged).text);
    }
    /* A subject with several lines is explained on its first. */
    if (!is_first_of_subject(comparison, own))
        return;
    const struct dc_path others = spell_other_changes(comparison->study, own);
    const struct dc_explanation explanation = explain(comparison->study, own, others.text[0]);
    const struct dc_path sentence = dc_explain_in_words(&explanation);
    const struct dc_phrase cause = dc_spell_explanation(&explanation);
    if (sentence.text[0])
        dc_print_line(stdout, INDENT "%s", sentence.text);
    if (cause.text[0])
        dc_print_line(stdout, INDENT "%s", cause.text);
    if (others.text[0])
        dc_print_line(stdout, INDENT "%s", others.text);
}

static const char *remark_on(const struct dc_change *change)
{
    const struct dc_difference *difference = &change->own->difference;
    if (change->is_regression)
        return "  << regression";
    if (change->own->ruling == DC_UNDECIDED)
        return "  (no verdict)";
    if (dc_is_within_noise(difference))
        return "  (within noise)";
    return difference->noise == DC_NOISE_IS_TESTED && !difference->is_real ? "  (too noisy to tell)"
                                                                           : "";
}

struct printed_column {
    const char *heading;
    int gap, width;
    enum dc_alignment alignment;
};

/* These two end with one that has no heading. */
static const struct printed_column single_columns[] = {{"change", 0, 11, DC_TO_THE_RIGHT},
                                                       {"A", 1, 14, DC_TO_THE_RIGHT},
                                                       {"B", 1, 14, DC_TO_THE_RIGHT},
                                                       {"measure", 2, 12},
                                                       {"of", 2},
                                                       {NULL}};
static const struct printed_column repeated_columns[] = {{"change", 0, 11, DC_TO_THE_RIGHT},
                                                         {"A", 1, 12, DC_TO_THE_RIGHT},
                                                         {"", 1, 14},
                                                         {"B", 1, 12, DC_TO_THE_RIGHT},
                                                         {"", 1, 14},
                                                         {"measure", 1, 18},
                                                         {"of", 2},
                                                         {NULL}};

/* Without fields, it prints the headings. */
static void print_fields(const struct printed_column *columns, const char *const *fields)
{
    struct dc_aligned_line line = {0};
    for (const struct printed_column *column = columns; column->heading; column++)
        dc_line_add(&line, column->gap, dc_text(fields ? *fields++ : column->heading),
                    column->width, column->alignment);
    dc_print_line(stdout, "%s", dc_line_end(&line));
    dc_line_free(&line);
}

static struct dc_path spell_subject(const struct dc_change *change)
{
    return dc_path("%s %.2000s%s", change->subject->table->kind, change->subject->name,
                   remark_on(change));
}

static void print_single(const struct dc_change *change)
{
    const char *unit = change->own->check->listed.unit;
    print_fields(single_columns, (const char *const[]){
                                     spell_change(change, unit, change->from, change->to).text,
                                     spell_figure(change->from).text, spell_figure(change->to).text,
                                     change->measure.text[0] ? change->measure.text : "-",
                                     spell_subject(change).text});
}

static void print_repeated(const struct dc_change *change)
{
    const struct dc_difference *difference = &change->own->difference;
    const struct dc_estimate *a = &difference->a;
    const struct dc_estimate *b = &difference->b;
    const char *unit = difference->of.unit;
    const char *shown_unit = strcmp(unit, "s") == 0 ? "s" : "";
    print_fields(repeated_columns,
                 (const char *const[]){
                     spell_change(change, unit, a->centre, b->centre).text,
                     dc_spell_amount(a->centre, shown_unit).text, spell_spread(a, unit).text,
                     dc_spell_amount(b->centre, shown_unit).text, spell_spread(b, unit).text,
                     difference->of.name ? difference->of.name : "-", spell_subject(change).text});
}

void dc_print_comparison(const struct dc_comparison *comparison)
{
    for (size_t side = DC_SIDE_A; side <= DC_SIDE_B; side++) {
        size_t runs = dc_runs_taken(comparison->study, side);
        dc_print_line(stdout, "%c: %s%s", "AB"[side], comparison -> study -> sides[side].operand,
                      comparison->has_repeats ? dc_path(" (%zu run%s)", runs, DC_PLURAL(runs)).text
                                              : "");
    }
    putchar('\n');
    print_fields(comparison->has_repeats ? repeated_columns : single_columns, NULL);
    for (size_t index = 0; index < comparison->change_count; index++) {
        const struct dc_change *change = &comparison->changes[index];
        if (!change->own->difference.of.name && !is_first_of_subject(comparison, change->own))
            continue;
        (comparison->has_repeats ? print_repeated : print_single)(change);
        print_details(comparison, change);
    }
    if (comparison->lacks_noise_test)
        puts("\n" DC_NOISE_CAVEAT);
}

static void add_verdict(struct dc_verdicts *verdicts, struct dc_error *error,
                        const struct dc_judged_check *judged, bool is_wordy)
{
    const struct dc_difference *difference = &judged->difference;
    struct dc_path reason = {""};
    if (is_wordy || judged->ruling == DC_UNDECIDED) {
        const struct dc_path others = spell_other_changes(verdicts->study, judged);
        const struct dc_explanation explanation = explain(verdicts->study, judged, others.text[0]);
        const struct dc_phrase cause = dc_spell_explanation(&explanation);
        const struct dc_path sentence = dc_explain_in_words(&explanation);
        reason = dc_path("%s%s%s%s%s%s%s", spell_reason(judged).text, cause.text[0] ? "; " : "",
                         cause.text, others.text[0] ? "; " : "", others.text,
                         sentence.text[0] ? ". " : "", sentence.text);
    }
    dc_verdicts_add(verdicts, error,
                    (struct dc_verdict_line){judged->check, judged->ruling, difference->of,
                                             difference->a.centre, difference->b.centre,
                                             dc_copy_text(error, reason.text)});
}

void dc_list_verdicts(struct dc_verdicts *verdicts, struct dc_error *error,
                      const struct dc_comparison *comparison, bool is_wordy)
{
    verdicts->caveat = comparison->lacks_noise_test ? DC_NOISE_CAVEAT : NULL;
    for (size_t index = 0; index < comparison->change_count; index++) {
        const struct dc_change *change = &comparison->changes[index];
        const struct dc_judged_check *own = change->own;
        if (!own->check->rule && (own->ruling != DC_NOT_ASKED || !change->by_rules))
            add_verdict(verdicts, error, own, is_wordy);
        for (const struct dc_judged_check *rule = change->by_rules; rule; rule = rule->next_rule) {
            if (dc_spell_demands(rule->check).text[0])
                add_verdict(verdicts, error, rule, is_wordy);
        }
    }
}
