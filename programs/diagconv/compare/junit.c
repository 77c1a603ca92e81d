/* The verdicts as JUnit XML: a test case for each check. */
#include "map.h"
#include "result_file.h"
#include "verdicts.h"

static void write_line(struct dc_writer *writer, const char *text)
{
    dc_write_raw_as_xml(writer, text);
    dc_write_char(writer, '\n');
}

/* A CI server follows a case by its name, and shows only one of two that share it. So the name has
 * the measure that was asked for, which noise does not change, and a namesake has its id. */
static void write_name(struct dc_writer *writer, const struct dc_row_figures *subject,
                       const struct dc_check *check, bool has_namesake)
{
    dc_write_raw_as_xml(writer, subject->name);
    if (has_namesake)
        dc_write_format(writer, " (%llu)", (unsigned long long)subject->id);
    if (check->judged.name)
        dc_write_format(writer, ": %s", check->judged.name);
    if (check->rule)
        dc_write_format(writer, " (line %u)", check->rule->line);
}

static void write_case(struct dc_writer *writer, const struct dc_verdicts *verdicts,
                       const struct dc_verdict_line *line, bool has_namesake)
{
    static const char *const elements[DC_RULINGS] = {"failure", "error", NULL, "skipped"};
    const struct dc_row_figures *subject = &verdicts->study->subjects[line->check->subject];
    const struct dc_path message = dc_spell_verdict(line);

    dc_write_format(writer, "    <testcase classname=\"%s.%s\" name=\"", verdicts->command,
                    subject->table->kind);
    write_name(writer, subject, line->check, has_namesake);
    dc_write_text(writer, "\" time=\"0\">");
    const char *element = elements[line->ruling] ? elements[line->ruling] : "system-out";
    dc_write_format(writer, "<%s", element);
    if (elements[line->ruling]) {
        dc_write_text(writer, " message=\"");
        dc_write_raw_as_xml(writer, message.text);
        dc_write_char(writer, '"');
    }
    dc_write_char(writer, '>');
    dc_write_raw_as_xml(writer, message.text);
    dc_write_format(writer, "</%s></testcase>\n", element);
}

static size_t *uses_of_name(struct dc_map *uses, struct dc_error *error, const char *name)
{
    size_t *count = dc_map_find(uses, name, strlen(name) + 1);
    return count ? count
                 : dc_allocated(error, dc_map_add(uses, name, strlen(name) + 1, sizeof *count));
}

void dc_write_junit(struct dc_writer *writer, const void *content)
{
    const struct dc_verdicts *verdicts = content;
    const struct dc_study *study = verdicts->study;
    struct dc_map uses = {0};
    for (size_t index = 0; index < study->subject_count; index++) {
        size_t *count = uses_of_name(&uses, writer->error, study->subjects[index].name);
        if (count)
            ++*count;
    }
    dc_write_format(writer,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                    "  <testsuite name=\"diagconv %s\" ",
                    verdicts->command);
    dc_write_format(writer,
                    "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n",
                    verdicts->count, verdicts->counts[DC_BROKEN], verdicts->counts[DC_UNDECIDED],
                    verdicts->counts[DC_NOT_ASKED]);
    for (size_t index = 0; index < verdicts->count; index++) {
        const struct dc_verdict_line *line = &verdicts->lines[index];
        const size_t *count =
            uses_of_name(&uses, writer->error, study->subjects[line->check->subject].name);
        write_case(writer, verdicts, line, count && *count > 1);
    }
    dc_write_text(writer, "    <system-err>");
    if (verdicts->caveat)
        write_line(writer, verdicts->caveat);
    dc_for_each_mishap(study, write_line, writer);
    dc_write_text(writer, "</system-err>\n  </testsuite>\n</testsuites>\n");
    dc_map_clear(&uses);
}
