#include "study_reading.h"

#include "log_list.h"
#include "result_file.h"
#include "run_conversion.h"

#define NOTHING_TO_COMPARE "it has no whole spans and no samples to compare"

/* ---- Listing ---- */

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : "";
}

/* A file that is named like the logs beside it, and is none, is probably a run that went wrong. */
static bool is_spoilt_run(const char *file, const struct dc_log_list *logs)
{
    size_t length = strlen(file);
    bool looks_alike = false;
    for (size_t index = 0; index < logs->count; index++) {
        const char *log = logs->entries[index].name;
        if (strncmp(log, file, length) == 0 && (!log[length] || log[length] == '/'))
            return false;
        looks_alike |= extension_of(log)[0] && strcmp(extension_of(log), extension_of(file)) == 0;
    }
    return looks_alike;
}

/* The logs of one folder are one run, also where that folder is in an archive. */
static void merge_into_run(struct dc_study *study, struct dc_error *error, size_t first_run,
                           const char *operand, const char *log)
{
    int length = (int)(basename(log) - log) - 1;
    struct dc_path folder =
        length < (int)strlen(operand) ? dc_path("%s", operand) : dc_path("%.*s", length, log);
    size_t index = first_run;
    while (index < study->run_count && strcmp(study->runs[index].input, folder.text) != 0)
        index++;
    if (index < study->run_count || dc_study_add_run(study, error, folder.text, NULL))
        dc_list_files(&study->runs[index].merged, error, (char *const[]){(char *)log}, 1);
}

static void add_runs(struct dc_study *study, struct dc_error *error, const struct dc_log_list *logs,
                     const struct dc_log_list *files, const char *merged_operand)
{
    size_t first_run = study->run_count;
    for (size_t index = 0; index < logs->count && !error->failed; index++) {
        const struct dc_listed *log = &logs->entries[index];
        if (merged_operand && !log->cause)
            merge_into_run(study, error, first_run, merged_operand, log->name);
        else
            dc_study_add_run(study, error, log->name, log->cause);
    }
    for (size_t index = 0; index < files->count && !error->failed; index++) {
        if (is_spoilt_run(files->entries[index].name, logs))
            dc_study_add_run(study, error, files->entries[index].name, "it is no log");
    }
}

static void list_sides(struct dc_study *study, struct dc_error *error, const struct dc_call *call,
                       const struct dc_job *job)
{
    study->sides = dc_allocate(error, call->operand_count * sizeof *study->sides);
    for (size_t index = 0; index < call->operand_count && !error->failed; index++) {
        struct dc_log_list logs = {0};
        struct dc_log_list files = {0};
        size_t first_run = study->run_count;
        if (dc_list_logs(&logs, error, job, &call->operands[index], 1) &&
            dc_list_files(&files, error, &call->operands[index], 1))
            add_runs(study, error, &logs, &files, call->wants_merge ? call->operands[index] : NULL);
        for (size_t log = 0; log < logs.count && !error->failed; log++)
            dc_check_not_a_result(error, call, logs.entries[log].name);
        study->sides[study->side_count++] =
            (struct dc_side){call->operands[index], first_run, study->run_count - first_run};
        dc_log_list_free(&logs);
        dc_log_list_free(&files);
    }
}

/* ---- Converting ---- */

/* One run that has nothing to give does not spoil a side that has others. */
static bool settle_side(struct dc_study *study, struct dc_error *error, size_t number,
                        bool is_strict)
{
    const struct dc_side *side = &study->sides[number];
    struct dc_study_run *runs = study->runs + side->first_run;
    for (struct dc_study_run *run = runs; run < runs + side->run_count; run++) {
        if (!run->left_out && !run->snapshot.parts[DC_ROWS_PART].count)
            run->left_out = dc_copy_text(error, NOTHING_TO_COMPARE);
    }
    size_t taken = dc_runs_taken(study, number);
    bool goes_on = taken == side->run_count || (taken && !is_strict);
    for (const struct dc_study_run *run = runs; run < runs + side->run_count; run++) {
        if (run->left_out)
            dc_tell(run->input,
                    dc_path("%s%s", run->left_out, goes_on ? "; it is left out" : "").text);
    }
    return goes_on && !error->failed;
}

/* A lone log may be a pipe, so it is converted once, for its figures and the page together. */
static bool convert_for_page(const struct dc_conversions *conversions, struct dc_study *study,
                             size_t number)
{
    const struct dc_side *side = &study->sides[number];
    struct dc_study_run *run = study->runs + side->first_run;
    if (number)
        dc_write_char(conversions->page->writer, ',');
    if (side->run_count == 1)
        return dc_convert_runs(conversions, run, 1);
    while (run->left_out)
        run++;
    struct dc_conversions repetition = *conversions;
    struct dc_study_run again = {run->input, run->merged};
    repetition.is_repetition = true;
    bool is_converted = dc_convert_runs(&repetition, &again, 1);
    dc_snapshot_free(&again.snapshot);
    return is_converted;
}

/* The page is opened as late as it can be, so that a stop before that leaves nothing behind. */
static bool convert_with_page(struct dc_study *study, struct dc_error *error,
                              struct dc_conversions conversions, struct dc_page *page)
{
    bool is_strict = conversions.call->is_strict;
    for (size_t number = 0; number < study->side_count; number++) {
        const struct dc_side *side = &study->sides[number];
        if (side->run_count > 1 &&
            (!dc_convert_runs(&conversions, study->runs + side->first_run, side->run_count) ||
             !settle_side(study, error, number, is_strict)))
            return false;
    }
    conversions.page = page;
    bool goes_on = dc_page_open(page, conversions.call);
    for (size_t number = 0; number < study->side_count && goes_on; number++)
        goes_on =
            convert_for_page(&conversions, study, number) &&
            (study->sides[number].run_count > 1 || settle_side(study, error, number, is_strict));
    return goes_on;
}

static bool convert_all(struct dc_study *study, struct dc_error *error,
                        const struct dc_conversions *conversions)
{
    bool goes_on = dc_convert_runs(conversions, study->runs, study->run_count);
    for (size_t number = 0; number < study->side_count && goes_on; number++)
        goes_on = settle_side(study, error, number, conversions->call->is_strict);
    return goes_on;
}

bool dc_study_read(struct dc_study *study, const struct dc_call *call, const struct dc_job *job,
                   struct dc_page *page)
{
    struct dc_error error = {0};
    size_t bytes_held = 0;
    struct dc_job unmerged = *job; /* each run has merged files of its own */
    unmerged.merged_files = NULL;
    const struct dc_conversions conversions = {call, &unmerged, &study->rules, &bytes_held};
    if (dc_check_result_paths(&error, call) &&
        dc_rules_read(&study->rules, &error, call->rules_path, call->encoding))
        list_sides(study, &error, call, &unmerged);
    bool is_read = !error.failed &&
                   (page ? convert_with_page(study, &error, conversions, page)
                         : convert_all(study, &error, &conversions)) &&
                   dc_study_match(study, &error);
    if (error.failed)
        dc_print_line(stderr, "diagconv: %s", error.cause);
    return is_read;
}
