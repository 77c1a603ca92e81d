#include "result_file.h"

#include "file_status.h"
#include "folder.h"
#include "layout_files.h"
#include "syntax.h"
#include "text.h"

#include <stddef.h>
#include <strings.h>

#define NO_VERDICT "It failed, was stopped or is still running. Its messages say why."

static const struct result_kind {
    size_t place; /* of its path in the call */
    const char *option, *extensions[2];
    const char *sign; /* near the start of every such result */
    const char *without_verdict;
} kinds[] = {
    {offsetof(struct dc_call, junit_path),
     "--junit",
     {".xml", ".xml"},
     "<testsuite name=\"diagconv ",
     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
     "  <testsuite name=\"diagconv gate\" tests=\"1\" failures=\"0\" errors=\"1\" time=\"0\">\n"
     "    <testcase classname=\"gate\" name=\"verdict\" time=\"0\">"
     "<error message=\"diagconv could not judge\">" NO_VERDICT "</error></testcase>\n"
     "  </testsuite>\n</testsuites>\n"},
    {offsetof(struct dc_call, markdown_path),
     "--markdown",
     {".md", ".markdown"},
     "### diagconv ",
     "### diagconv could not judge\n\n" NO_VERDICT "\n"},
    {offsetof(struct dc_call, page_path),
     "--html",
     {".html", ".htm"},
     "<!DOCTYPE html>\n<html lang=\"en\">\n",
     "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>No verdict</title>\n"
     "<h1>diagconv could not judge</h1>\n<p>" NO_VERDICT "</p>\n</html>\n"},
};

static const char *path_of(const struct dc_call *call, const struct result_kind *kind)
{
    return *(const char *const *)((const char *)call + kind->place);
}

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

bool dc_result_is_printed(const struct dc_call *call)
{
    return is_standard_output(call->junit_path) || is_standard_output(call->markdown_path);
}

void dc_check_not_a_result(struct dc_error *error, const struct dc_call *call, const char *input)
{
    int archive_length = (int)dc_archive_in_path(input);
    struct dc_path file =
        dc_path("%.*s", archive_length ? archive_length : (int)strlen(input), input);
    for (size_t index = 0; index < DC_COUNT(kinds); index++) {
        const char *path = path_of(call, &kinds[index]);
        if (path && dc_lead_to_one_file(path, file.text))
            dc_fail(error, "%s: it is an input", path);
    }
}

enum content { NO_CONTENT, EARLIER_RESULT, TEXT_OF_ITS_KIND, STRANGER };

static enum content content_of(const char *path, const struct result_kind *kind)
{
    char start[1024] = "";
    if (!path || is_standard_output(path))
        return NO_CONTENT;
    const struct dc_file_status present = dc_file_status(path);
    if (!present.is_file || !present.size)
        return NO_CONTENT;
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(start, 1, sizeof start - 1, file) : 0;
    if (!file || fclose(file) != 0 || strlen(start) < length)
        return STRANGER;
    if (strstr(start, kind->sign))
        return EARLIER_RESULT;
    const char *dot = strrchr(path, '.');
    return dot && (!strcasecmp(dot, kind->extensions[0]) || !strcasecmp(dot, kind->extensions[1]))
               ? TEXT_OF_ITS_KIND
               : STRANGER;
}

struct guard {
    struct dc_error *error;
    const struct dc_call *call;
};

static void guard_file(void *context, const char *path)
{
    const struct guard *guard = context;
    if (path)
        dc_check_not_a_result(guard->error, guard->call, path);
}

/* Only a plugin knows which of its options name files, so each line of a value is tried. */
static void guard_files_of_options(struct guard guard)
{
    const struct dc_call *call = guard.call;
    guard_file(&guard, call->rules_path);
    guard_file(&guard, call->options.names_path);
    guard_file(&guard, getenv("DIAGCONV_METRICS"));
    for (size_t index = 0; index < call->options.settings.count; index++) {
        for (const char *line = strchr(call->options.settings.assignments[index], '='); line;
             line = strchr(line + 1, '\n'))
            guard_file(&guard, dc_path("%.*s", (int)strcspn(line + 1, "\n"), line + 1).text);
    }
    if (call->junit_path)
        dc_visit_layout_files(guard.error, ".", guard_file, &guard);
}

static struct dc_path folder_of(const char *path)
{
    return dc_path("%.*s.", (int)(basename(path) - path), path);
}

/* The file need not exist, and its folders are made so that they can be compared. To Windows,
 * names that differ only in letter case are one file. */
static bool name_one_file(const char *path, const char *other)
{
    return strcasecmp(path, other) == 0 ||
           (strcasecmp(basename(path), basename(other)) == 0 &&
            dc_make_folders(folder_of(path).text) && dc_make_folders(folder_of(other).text) &&
            dc_lead_to_one_file(folder_of(path).text, folder_of(other).text));
}

bool dc_check_result_paths(struct dc_error *error, const struct dc_call *call)
{
    guard_files_of_options((struct guard){error, call});
    for (size_t index = 0; index < DC_COUNT(kinds); index++) {
        const char *path = path_of(call, &kinds[index]);
        const char *other = path_of(call, &kinds[(index + 1) % DC_COUNT(kinds)]);
        const struct dc_file_status present = dc_file_status(path ? path : "");
        if (path && other && name_one_file(path, other))
            dc_fail(error, "%s cannot take two results", path);
        if (present.exists && !present.is_file)
            dc_fail(error, "%s: a result can only replace an ordinary file", path);
        if (content_of(path, &kinds[index]) == STRANGER)
            dc_fail(error,
                    "%s: it is an input or another file of yours, which %s does not replace: name "
                    "a new file",
                    path, kinds[index].option);
    }
    if (call->wants_json && dc_result_is_printed(call))
        dc_fail(error, "--json takes standard output, so give the other results a file");
    return !error->failed;
}

struct dc_access dc_access_of_results(const struct dc_study *study)
{
    struct dc_access access = {0};
    for (const struct dc_study_run *run = study->runs; run < study->runs + study->run_count;
         run++) {
        dc_access_narrow_to_log(&access, run->input);
        for (size_t index = 0; index < run->merged.count; index++)
            dc_access_narrow_to_log(&access, run->merged.entries[index].name);
    }
    return access;
}

static struct dc_writer *create_staged(struct dc_staging *staging, struct dc_error *error,
                                       const char *path)
{
    return dc_staging_open_flat(staging, error, folder_of(path).text, "")
               ? dc_writer_create(error, staging->folder, basename(path))
               : NULL;
}

bool dc_write_result(const char *path, struct dc_access access,
                     void (*write)(struct dc_writer *, const void *content), const void *content)
{
    if (!path)
        return true;
    struct dc_error error = {0};
    struct dc_staging staging = {0};
    struct dc_writer *writer = is_standard_output(path) ? dc_writer_of_standard_output(&error)
                                                        : create_staged(&staging, &error, path);
    staging.access = access;
    if (writer)
        write(writer, content);
    dc_writer_close(writer);
    if (staging.folder && !error.failed)
        dc_staging_commit(&staging, &error);
    dc_staging_close(&staging);
    if (error.failed)
        dc_tell_failure(is_standard_output(path) ? "standard output" : path, &error);
    return !error.failed;
}

static void write_as_it_is(struct dc_writer *writer, const void *text)
{
    dc_write_text(writer, text);
}

void dc_withdraw_results(const struct dc_call *call)
{
    if (!call->command || !(call->command->option_groups & DC_JUDGING) || call->wants_help ||
        call->wants_version)
        return;
    for (size_t index = 0; index < DC_COUNT(kinds); index++) {
        const char *path = path_of(call, &kinds[index]);
        if (content_of(path, &kinds[index]) == EARLIER_RESULT)
            dc_write_result(path, (struct dc_access){0}, write_as_it_is,
                            kinds[index].without_verdict);
    }
}

void dc_write_raw_as_xml(struct dc_writer *writer, const char *text)
{
    size_t length = strlen(text);
    char *printable = dc_allocate(writer->error, length * DC_ESCAPE_GROWTH + 1);
    if (printable)
        dc_write_xml_text(writer, printable, dc_text_escape(printable, text, length));
    free(printable);
}
