#include "index_row.h"

#include "cache_entry.h"
#include "messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

static const struct dc_column columns[] = {
    {"input", DC_TEXT, .description = "The path of the log, or of a merged run's folder."},
    {"status", DC_TEXT, .description = "Converted, damaged, not a log, or failed."},
    {"format", DC_TEXT, .description = "The reader that read it."},
    {"first_utc", DC_TEXT, .description = "Its first time of day."},
    {"last_utc", DC_TEXT, .description = "Its last time of day."},
    {"duration_s", DC_REAL, .decimals = 6, .unit = "s",
     .description = "The time from its first record to its last."},
    {"bytes", DC_UINT, .unit = "bytes", .description = "Its size, after unpacking."},
    {"rows", DC_UINT, .description = "The rows of all its tables."},
    {"problems", DC_UINT, .description = "How often damage of any kind was found."},
    {"note", DC_TEXT, .description = "The kinds of damage, or why it has no output."},
    {"folder", DC_TEXT, .description = "Its output, within the output folder."},
    {"report", DC_TEXT, .description = "Its report, within the output folder."},
    {"lost_bytes", DC_UINT, .unit = "bytes", .worse = DC_HIGHER_IS_WORSE,
     .description = "The bytes that damage made unreadable."},
    {"lost_percent", DC_REAL, .decimals = 6, .unit = "%", .worse = DC_HIGHER_IS_WORSE,
     .description = "Their share of its size."},
    {"unmeasured_problems", DC_UINT, .worse = DC_HIGHER_IS_WORSE,
     .description = "The problems whose cost in bytes is not known, such as a missing part."},
    {"explanation", DC_TEXT, .description = "What is wrong with it, in sentences."},
    {"failures", DC_UINT, .worse = DC_HIGHER_IS_WORSE,
     .description = "How many cases its findings of the severity failure have."},
    {"what_failed", DC_TEXT, .description = "Those findings."},
    {"in_totals", DC_UINT, .description = "1 if it counts in the roll-ups, and 0 if not."},
};

const struct dc_schema dc_index_schema =
    DC_SCHEMA_WITH("index", DC_SUMMARY, columns, .description = "One input of the batch.");

struct damage {
    uint64_t problems, lost_bytes, unmeasured_problems;
};

static struct damage damage_in(const json_t *problems)
{
    struct damage damage = {0};
    for (size_t index = 0; index < json_array_size(problems); index++) {
        uint64_t count = dc_count_in(json_array_get(problems, index), "count");
        uint64_t bytes = dc_count_in(json_array_get(problems, index), "bytes");
        damage.problems += count;
        damage.lost_bytes += bytes;
        damage.unmeasured_problems += bytes ? 0 : count;
    }
    return damage;
}

/* Returns where the new part starts. The separator stands only between parts. */
__attribute__((format(printf, 3, 4))) static char *
append(struct dc_path *list, const char *separator, const char *format, ...)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s", used ? separator : "");
    used = strlen(list->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(list->text + used, sizeof list->text - used, format, arguments);
    va_end(arguments);
    return list->text + used;
}

/* Why an output is in no total: the words before and behind the input that counts in its place. */
static const char *const why_left_out[DC_HAS_NO_ROW][2] = {
    [DC_COUNTED_ELSEWHERE] = {"", " counts in its place"},
    [DC_SHARES_A_PART] = {"it shares a part with ", ", and a log cannot count in part"},
    [DC_MAY_BE_A_COPY] = {"it is taken for a copy of ",
                          ", with which it can no longer be compared"},
    [DC_IS_AN_EXCERPT] = {"it was converted with --window, and other logs whole", ""},
};

/* Lists the findings that are failures, and returns the sum of their counts. */
static uint64_t list_failures(struct dc_path *list, const json_t *findings)
{
    uint64_t sum = 0;
    for (size_t index = 0; index < json_array_size(findings); index++) {
        const json_t *finding = json_array_get(findings, index);
        const uint64_t count = dc_count_in(finding, "count");
        if (!dc_has_text(finding, "severity", "failure"))
            continue;
        sum += count;
        append(list, " ", count > 1 ? "%s (%" PRIu64 " times)." : "%s.",
               dc_text_in(finding, "finding"), count);
    }
    return sum;
}

static struct dc_path note_of(const struct dc_listed_output *entry, const json_t *cached)
{
    const json_t *problems = json_object_get(json_object_get(cached, "manifest"), "problems");
    struct dc_path note = dc_path("%s", dc_text_in(cached, "note"));
    for (size_t index = 0; index < json_array_size(problems); index++) {
        const json_t *problem = json_array_get(problems, index);
        append(&note, ", ", "%s: %" PRIu64, dc_text_in(problem, "kind"),
               dc_count_in(problem, "count"));
    }
    if (dc_is_excerpt(json_object_get(cached, "manifest")))
        append(&note, ", ", "only a window");
    if (entry->counted_as)
        append(&note, ", ",
               entry->standing == DC_SHARES_A_PART ? "shares a part with %s"
                                                   : "counted once, as %s",
               entry->counted_as);
    return note;
}

/* ---- The explanation ---- */

/* A first word that is not of plain letters may be a name, and keeps its case. */
static void capitalise(char *sentence)
{
    if (sentence[strspn(sentence, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        sentence[0] = (char)toupper((unsigned char)sentence[0]);
}

static void explain_problem(struct dc_path *words, const json_t *problem)
{
    const char *meaning = dc_text_in(problem, "meaning");
    uint64_t count = dc_count_in(problem, "count");
    uint64_t bytes = dc_count_in(problem, "bytes");
    struct dc_path extent = dc_path("%s", "");
    if (count > 1)
        append(&extent, ", ", "%" PRIu64 " times", count);
    if (bytes)
        append(&extent, ", ", "%" PRIu64 " byte%s", bytes, DC_PLURAL(bytes));
    capitalise(append(words, " ", extent.text[0] ? "%s (%s)." : "%s%s.",
                      meaning[0] ? meaning : dc_text_in(problem, "kind"), extent.text));
}

static bool is_note_of_a_log(const json_t *logs, const char *kind)
{
    for (size_t log = 0; log < json_array_size(logs); log++) {
        if (dc_has_kind(json_object_get(json_array_get(logs, log), "notes"), kind))
            return true;
    }
    return false;
}

/* The files of a merged run have no rows, so its row tells of those that it passed over. */
static void explain_run(struct dc_path *words, const json_t *manifest)
{
    const json_t *logs = json_object_get(manifest, "inputs");
    const json_t *notes = json_object_get(manifest, "notes");
    for (size_t index = 0; logs && index < json_array_size(notes); index++) {
        if (!is_note_of_a_log(logs, dc_text_in(json_array_get(notes, index), "kind")))
            explain_problem(words, json_array_get(notes, index));
    }
    for (size_t index = 0; index < json_array_size(logs); index++) {
        const json_t *log = json_array_get(logs, index);
        if (json_object_get(log, "left_out"))
            append(words, " ", "Left out %s: %s.", basename(dc_text_in(log, "input")),
                   dc_text_in(log, "left_out"));
    }
}

static struct dc_path explanation_of(const struct dc_listed_output *entry, const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *problems = json_object_get(manifest, "problems");
    struct dc_path words = dc_path("%s", "");
    if (dc_text_in(cached, "note")[0])
        capitalise(append(&words, " ", "%s.", dc_text_in(cached, "note")));
    for (size_t index = 0; index < json_array_size(problems); index++)
        explain_problem(&words, json_array_get(problems, index));
    explain_run(&words, manifest);
    const char *const *why = why_left_out[entry->standing];
    if (why[0])
        append(&words, " ", "%s, as %s%s%s.",
               entry->counted_logs ? "Some of its logs count, but one is in no roll-up"
                                   : "It is in no roll-up",
               why[0], entry->counted_as ? entry->counted_as : "", why[1]);
    else if (dc_is_excerpt(manifest))
        append(&words, " ", "Only what lies in its --window was converted.");
    if (entry->same_times_as)
        append(&words, " ", "It starts and ends just as %s does, so its packets may count twice.",
               entry->same_times_as);
    return words;
}

void dc_index_row_emit(struct dc_model *model, struct dc_table *table,
                       const struct dc_listed_output *entry, const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *time = json_object_get(manifest, "time_range");
    const struct damage damage = damage_in(json_object_get(manifest, "problems"));
    const struct dc_path note = note_of(entry, cached);
    const struct dc_path explanation = explanation_of(entry, cached);
    const json_t *findings = json_object_get(cached, "findings");
    struct dc_path what_failed = {""};
    const uint64_t failures = list_failures(&what_failed, findings);
    const bool has_output = manifest != NULL;
    uint64_t bytes = dc_count_in(manifest, "bytes");
    /* If no problem has a size, the loss is unknown rather than zero. */
    bool has_loss = has_output && (damage.lost_bytes || !damage.problems);
    double lost_share = bytes ? fmin(1, (double)damage.lost_bytes / (double)bytes) : 0;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_text(entry->input),
        dc_text(dc_text_in(cached, "status")),
        dc_text(dc_text_in(manifest, "format")),
        dc_text(dc_text_in(time, "first_utc")),
        dc_text(dc_text_in(time, "last_utc")),
        dc_real_if(json_is_object(time), json_number_value(json_object_get(time, "duration_s"))),
        dc_uint_if(has_output, bytes),
        dc_uint_if(has_output, dc_count_in(manifest, "rows")),
        dc_uint_if(has_output, damage.problems),
        dc_text(note.text),
        dc_text(has_output ? entry->folder : NULL),
        dc_text(entry->report),
        dc_uint_if(has_loss, damage.lost_bytes),
        dc_real_if(has_loss, 100 * lost_share),
        dc_uint_if(has_output, damage.unmeasured_problems),
        dc_text(explanation.text),
        dc_uint_if(findings, failures),
        dc_text(what_failed.text),
        dc_uint(entry->counted_logs != NULL),
    };
    dc_model_emit(model, table, row);
}
