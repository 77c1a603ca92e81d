#include "verdicts.h"

#include "result_file.h"

#include <inttypes.h>
#include <math.h>

void dc_verdicts_add(struct dc_verdicts *verdicts, struct dc_error *error,
                     struct dc_verdict_line line)
{
    struct dc_verdict_line *lines = line.reason
                                        ? dc_grow(error, verdicts->lines, &verdicts->capacity,
                                                  verdicts->count + 1, sizeof *lines)
                                        : NULL;
    if (!lines) {
        free(line.reason);
        return;
    }
    verdicts->lines = lines;
    lines[verdicts->count++] = line;
    verdicts->counts[line.ruling]++;
}

void dc_verdicts_free(struct dc_verdicts *verdicts)
{
    for (size_t index = 0; index < verdicts->count; index++)
        free(verdicts->lines[index].reason);
    free(verdicts->lines);
}

const char *dc_ruling_name(enum dc_ruling ruling)
{
    static const char *const names[DC_RULINGS] = {"failed", "undecided", "passed", "not judged"};
    return names[ruling];
}

static void add_demand(struct dc_phrase *phrase, const char *label, const char *value)
{
    size_t used = strlen(phrase->text);
    snprintf(phrase->text + used, sizeof phrase->text - used, "%s%s%.40s", used ? ", " : "", label,
             value);
}

struct dc_phrase dc_spell_demands(const struct dc_check *check)
{
    struct dc_phrase phrase = {""};
    if (dc_has_limit(check))
        add_demand(&phrase, "limit ", dc_spell_amount(check->limit_percent, "%").text);
    if (dc_has_limit(check) && check->least > 0)
        add_demand(&phrase, "at least ", dc_spell_amount(check->least, check->judged.unit).text);
    if (!isnan(check->budget))
        add_demand(&phrase, "budget ", dc_spell_amount(check->budget, check->judged.unit).text);
    if (check->fails_if_vanished)
        add_demand(&phrase, "must not vanish", "");
    if (check->rule && phrase.text[0])
        add_demand(&phrase, "rule in line ", dc_spell_amount(check->rule->line, "").text);
    return phrase;
}

struct dc_path dc_spell_verdict(const struct dc_verdict_line *line)
{
    const char *unit = line->of.unit;
    struct dc_path text = dc_path("%s: %s", line->of.name ? line->of.name : "no measure",
                                  dc_spell_amount(line->to, unit).text);
    if (!isnan(line->from))
        text = dc_path("%s, from %s (%s)", text.text, dc_spell_amount(line->from, unit).text,
                       dc_spell_change(unit, line->from, line->to).text);
    return dc_path("%s; %.3000s", text.text, line->reason);
}

void dc_for_each_mishap(const struct dc_study *study,
                        void (*tell)(struct dc_writer *, const char *sentence),
                        struct dc_writer *writer)
{
    for (const struct dc_study_run *run = study->runs; run < study->runs + study->run_count;
         run++) {
        if (run->left_out)
            tell(writer, dc_path("%.2000s is left out: %s.", run->input, run->left_out).text);
        for (size_t index = 0; index < run->snapshot.parts[DC_DAMAGE_PART].count; index++) {
            const struct dc_damage *damage =
                dc_snapshot_item(&run->snapshot, DC_DAMAGE_PART, index);
            tell(writer, dc_path("%.2000s is damaged: %s (%" PRIu64 " time%s).", run->input,
                                 damage->meaning, damage->count, DC_PLURAL(damage->count))
                             .text);
        }
    }
}

bool dc_has_verdict(const struct dc_verdicts *verdicts, const struct dc_call *call)
{
    bool is_gate = call->rules_path || isfinite(call->fail_above_percent);
    if (!is_gate || verdicts->counts[DC_NOT_ASKED] < verdicts->count)
        return true;
    fflush(stdout);
    fputs("diagconv: the runs have nothing in common to judge\n", stderr);
    return false;
}

enum dc_exit dc_verdicts_conclude(const struct dc_verdicts *verdicts, const struct dc_call *call)
{
    const size_t *counts = verdicts->counts;
    if (dc_flush_output(DC_EXIT_DONE) != DC_EXIT_DONE) {
        clearerr(stdout); /* it has been told */
        return DC_GATE_TROUBLE;
    }
    const struct dc_access access = dc_access_of_results(verdicts->study);
    if (!dc_write_result(call->junit_path, access, dc_write_junit, verdicts) ||
        !dc_write_result(call->markdown_path, access, dc_write_markdown, verdicts))
        return DC_GATE_TROUBLE;
    if (counts[DC_BROKEN] && call->rules_path)
        fprintf(stderr, "diagconv: %zu of %zu checks failed\n", counts[DC_BROKEN],
                verdicts->count - counts[DC_NOT_ASKED]);
    else if (counts[DC_BROKEN])
        fprintf(stderr, "diagconv: %zu got worse by more than %g%%\n", counts[DC_BROKEN],
                call->fail_above_percent);
    for (size_t index = 0; index < verdicts->count; index++) {
        const struct dc_verdict_line *line = &verdicts->lines[index];
        const struct dc_row_figures *subject = &verdicts->study->subjects[line->check->subject];
        if (line->ruling == DC_UNDECIDED)
            dc_print_line(stderr, "diagconv: %s %s could not be judged: %s", subject->table->kind,
                          subject->name, line->reason);
    }
    if (counts[DC_BROKEN])
        return DC_GATE_FAILS;
    return counts[DC_UNDECIDED] ? DC_GATE_TROUBLE : DC_GATE_PASSES;
}
