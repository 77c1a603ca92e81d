/* The verdicts as Markdown, short enough for a review comment. */
#include "verdicts.h"

#include <ctype.h>

/* GitHub takes comments of up to 65,536 characters, so only failures go on past MOST_ROWS. */
enum { MOST_ROWS = 50, MOST_NAME_BYTES = 120, MOST_NAMED_SIDES = 2 };

/* An underscore inside a word is plain. All else that can mean something is escaped. */
static bool needs_escape(const char *text, size_t at, size_t length)
{
    bool is_inside_word = at && at + 1 < length && isalnum((unsigned char)text[at - 1]) &&
                          isalnum((unsigned char)text[at + 1]);
    return text[at] == '_' ? !is_inside_word : strchr("\\`*[]|~#!$", text[at]) != NULL;
}

/* Review sites turn @name, #12, :smile: and addresses into links and pictures even when they are
 * escaped. A word joiner, which is invisible, keeps them from it. */
static bool starts_link(const char *text, size_t at, size_t length)
{
    bool goes_on = at + 1 < length && text[at + 1] != ' ';
    bool is_address = text[at] == '.' && at >= 3 && strncmp(text + at - 3, "www", 3) == 0;
    bool is_scope =
        text[at] == ':' && ((goes_on && text[at + 1] == ':') || (at && text[at - 1] == ':'));
    return goes_on && !is_scope && (strchr("@#!:", text[at]) || is_address);
}

static void write_within(struct dc_writer *writer, const char *raw, size_t limit)
{
    static const char *const entities[128] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['\n'] = " ", ['\t'] = " "};
    char text[PATH_MAX * DC_ESCAPE_GROWTH];
    size_t raw_length = dc_text_within(dc_text(raw), limit).length;
    size_t length = dc_text_escape(text, raw, raw_length);
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];
        if (needs_escape(text, at, length))
            dc_write_char(writer, '\\');
        if (byte < DC_COUNT(entities) && entities[byte])
            dc_write_text(writer, entities[byte]);
        else
            dc_write_char(writer, text[at]);
        dc_write_text(writer, starts_link(text, at, length) ? "&#8288;" : "");
    }
    dc_write_text(writer, raw[raw_length] ? "..." : "");
}

static void write_cell(struct dc_writer *writer, const char *text)
{
    write_within(writer, text, PATH_MAX);
    dc_write_text(writer, " | ");
}

static void write_row(struct dc_writer *writer, const struct dc_verdicts *verdicts,
                      const struct dc_verdict_line *line)
{
    const struct dc_row_figures *subject = &verdicts->study->subjects[line->check->subject];
    const char *emphasis = line->ruling < DC_KEPT ? "**" : "";
    const char *unit = line->of.unit;
    dc_write_format(writer, "| %s%s%s | %s ", emphasis, dc_ruling_name(line->ruling), emphasis,
                    subject->table->kind);
    write_within(writer, subject->name, MOST_NAME_BYTES);
    dc_write_text(writer, " | ");
    write_cell(writer, line->of.name ? line->of.name : "-");
    if (verdicts->study->side_count > 1)
        write_cell(writer, dc_spell_amount(line->from, unit).text);
    write_cell(writer, dc_spell_amount(line->to, unit).text);
    if (verdicts->study->side_count > 1)
        write_cell(writer, dc_spell_change(unit, line->from, line->to).text);
    write_within(writer, line->reason, PATH_MAX);
    dc_write_text(writer, " |\n");
}

static void write_sides(struct dc_writer *writer, const struct dc_study *study)
{
    size_t last = study->side_count - 1;
    for (size_t side = 0; side <= last; side += last ? last : 1) {
        size_t runs = dc_runs_taken(study, side);
        dc_write_text(writer, side ? " to " : (last ? "From " : "Of "));
        write_within(writer, study->sides[side].operand, PATH_MAX);
        dc_write_format(writer, " (%zu run%s)", runs, DC_PLURAL(runs));
    }
    if (study->side_count > MOST_NAMED_SIDES)
        dc_write_format(writer, ", over %zu builds", study->side_count);
    dc_write_text(writer, ".\n\n");
}

static void write_note(struct dc_writer *writer, const char *sentence)
{
    dc_write_text(writer, "\nNote: ");
    write_within(writer, sentence, PATH_MAX);
    dc_write_char(writer, '\n');
}

void dc_write_markdown(struct dc_writer *writer, const void *content)
{
    const struct dc_verdicts *verdicts = content;
    const size_t *counts = verdicts->counts;
    enum dc_ruling overall = DC_BROKEN;
    while (overall < DC_NOT_ASKED && !counts[overall])
        overall++;
    dc_write_format(writer, "### diagconv %s: %s", verdicts->command, dc_ruling_name(overall));
    if (overall != DC_NOT_ASKED)
        dc_write_format(writer, " (%zu of %zu checks)", counts[overall],
                        verdicts->count - counts[DC_NOT_ASKED]);
    dc_write_text(writer, "\n\n");
    write_sides(writer, verdicts->study);
    dc_write_text(writer, verdicts->study->side_count > 1
                              ? "| verdict | of | measure | before | after | change | why |\n"
                                "| --- | --- | --- | ---: | ---: | ---: | --- |\n"
                              : "| verdict | of | measure | value | why |\n"
                                "| --- | --- | --- | ---: | --- |\n");
    size_t rows = 0;
    for (enum dc_ruling ruling = 0; ruling < DC_RULINGS; ruling++) {
        for (size_t index = 0; index < verdicts->count; index++) {
            if (verdicts->lines[index].ruling != ruling || (rows >= MOST_ROWS && ruling >= DC_KEPT))
                continue;
            write_row(writer, verdicts, &verdicts->lines[index]);
            rows++;
        }
    }
    if (rows < verdicts->count)
        dc_write_format(writer, "\nThe %zu further rows are left out. None of them failed.\n",
                        verdicts->count - rows);
    if (verdicts->caveat)
        write_note(writer, verdicts->caveat);
    dc_for_each_mishap(verdicts->study, write_note, writer);
}
