#include "study_reading.h"

#include "feed.h"
#include "file_facts.h"
#include "log_search.h"
#include "result_file.h"
#include "snapshot_sink.h"
#include "stop_signal.h"

#define NOTHING_TO_COMPARE "it has no whole spans and no samples to compare"

enum { MOST_MB_HELD = 1000 };

struct reading {
    struct dc_study *study;
    struct dc_error error; /* that has not been told yet */
    const struct dc_call *call;
    struct dc_job job;
    size_t bytes_held;       /* by all snapshots so far */
    struct dc_log_list logs; /* of the side that is being read */
};

/* ---- Runs ---- */

static void note_log(struct reading *self, const char *name)
{
    dc_check_not_a_result(&self->error, self->call, name);
    dc_log_list_add(&self->logs, &self->error, name, NULL, false);
}

/* A merged run is named after its folder, unless the operand lies within that. */
static struct dc_study_run *add_run(struct reading *self, const char *operand,
                                    const struct dc_result *result)
{
    const struct dc_job_input *input = &result->input;
    const char *name = strlen(input->name) < strlen(operand) ? operand : input->name;
    const char *cause = result->outcome.kind == DC_STREAM ? NULL : result->model.error.cause;
    struct dc_study_run *run = dc_study_add_run(self->study, &self->error, name, cause);
    if (!input->parts.count)
        note_log(self, name);
    for (size_t index = 0; run && index < input->parts.count; index++) {
        const struct dc_part *part = &input->parts.items[index];
        dc_log_list_add(&run->merged, &self->error, part->name, NULL, false);
        if (part->reader)
            note_log(self, part->name);
    }
    return self->error.failed ? NULL : run;
}

/* Tells the run's damage or failure, and returns false for the latter. `page` may be NULL. */
static bool take_run(struct reading *self, struct dc_study_run *run, struct dc_result *result,
                     struct dc_page *page)
{
    struct dc_error *error = &result->model.error;
    struct dc_sink *const sinks[] = {dc_snapshot_sink(error, &run->snapshot, &self->study->rules),
                                     page ? dc_page_run_sink(page) : NULL};
    dc_feed_sinks(self->call->runner, result, sinks, DC_COUNT(sinks));
    self->bytes_held += dc_snapshot_bytes(&run->snapshot);
    if (self->bytes_held > (size_t)MOST_MB_HELD << 20)
        dc_fail(error, "with it, the figures of all runs exceed the limit of %d MB", MOST_MB_HELD);
    result->model.input = run->input;
    return dc_conclude(&result->model, self->call->options.is_strict) == DC_EXIT_DONE;
}

/* ---- Sides ---- */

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

static void add_spoilt_runs(struct reading *self, char *operand)
{
    struct dc_log_list files = {0};
    dc_list_files(&files, &self->error, &operand, 1);
    for (size_t index = 0; index < files.count && !self->error.failed; index++) {
        if (is_spoilt_run(files.entries[index].name, &self->logs))
            dc_study_add_run(self->study, &self->error, files.entries[index].name, "it is no log");
    }
    dc_log_list_free(&files);
}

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

/* Makes a side of the runs that were added since the side before. */
static bool end_side(struct reading *self)
{
    struct dc_study *study = self->study;
    size_t number = study->side_count++;
    struct dc_side *side = &study->sides[number];
    side->operand = self->call->operands[number];
    side->first_run = number ? side[-1].first_run + side[-1].run_count : 0;
    add_spoilt_runs(self, self->call->operands[number]);
    side->run_count = study->run_count - side->first_run;
    dc_log_list_free(&self->logs);
    return !self->error.failed &&
           settle_side(study, &self->error, number, self->call->options.is_strict);
}

/* Reads the next `count` operands, of which each has at least one result. */
static bool read_sides(struct reading *self, size_t count)
{
    struct dc_study *study = self->study;
    size_t first = study->side_count;
    struct dc_log_search search = {{.goes_on = dc_until_stop_signal},
                                   self->call->runner,
                                   &self->error,
                                   self->call->operands + first,
                                   count,
                                   .repeats_files = true,
                                   .merges_folders = self->call->options.wants_merge};
    bool goes_on = true;
    dc_log_search_begin(&search, &self->job);
    for (struct dc_result *result; goes_on && (result = dc_log_search_next(&search));) {
        goes_on = first + search.operand == study->side_count || end_side(self);
        struct dc_study_run *run =
            goes_on ? add_run(self, search.operands[search.operand], result) : NULL;
        goes_on = run && (run->left_out || take_run(self, run, result, NULL));
    }
    dc_log_search_close(&search);
    return goes_on && search.operand == count && end_side(self);
}

/* ---- The page ---- */

static struct dc_result *read_all_tables(const struct reading *self, const char *input,
                                         const struct dc_log_list *merged)
{
    struct dc_job job = self->job;
    job.selection.traits |= DC_ANY_TABLE;
    job.selection.counts_all_tables = true;
    job.merged_files = merged && merged->count ? merged : NULL;
    return dc_run_on(self->call->runner, &job, input);
}

/* A pipe can be read only once, so it gives its figures and its part of the page together. */
static bool read_stream_for_page(struct reading *self, const char *operand, struct dc_page *page)
{
    struct dc_result *result = read_all_tables(self, operand, NULL);
    struct dc_study_run *run = result ? add_run(self, operand, result) : NULL;
    return run && take_run(self, run, result, page) && end_side(self);
}

static bool read_again_for_page(const struct reading *self, const struct dc_side *side,
                                struct dc_page *page)
{
    const struct dc_study_run *run = self->study->runs + side->first_run;
    while (run->left_out)
        run++;
    struct dc_result *result = read_all_tables(self, run->input, &run->merged);
    if (!result)
        return false;
    if (!dc_feed_sinks(self->call->runner, result, &(struct dc_sink *){dc_page_run_sink(page)}, 1))
        dc_tell_failure(run->input, &result->model.error);
    return !result->model.error.failed;
}

/* From the page's opening on, a stop signal waits until the caller has closed the page. */
static bool read_with_page(struct reading *self, struct dc_page *page)
{
    const struct dc_call *call = self->call;
    dc_defer_stop_signals();
    bool goes_on = dc_page_open(page, call);
    for (size_t number = 0; number < call->operand_count && goes_on; number++) {
        if (number)
            dc_write_char(page->writer, ',');
        if (dc_is_stream(call->operands[number]))
            goes_on = read_stream_for_page(self, call->operands[number], page);
        else
            goes_on =
                read_sides(self, 1) && read_again_for_page(self, &self->study->sides[number], page);
    }
    return goes_on;
}

bool dc_study_read(struct dc_study *study, const struct dc_call *call, const struct dc_job *job,
                   struct dc_page *page)
{
    struct reading self = {study, .call = call, .job = *job};
    struct dc_error *error = &self.error;
    if (dc_check_result_paths(error, call) &&
        dc_rules_read(&study->rules, error, call->rules_path, call->options.encoding))
        study->sides = dc_allocate(error, call->operand_count * sizeof *study->sides);
    self.job.merged_files = NULL; /* each run has merged files of its own */
    self.job.streams_rows = true;
    dc_select_for_snapshot(&self.job.selection, &study->rules);
    bool is_read = !error->failed &&
                   (page ? read_with_page(&self, page) : read_sides(&self, call->operand_count)) &&
                   dc_study_match(study, error);
    if (error->failed)
        dc_print_line(stderr, "diagconv: %s", error->cause);
    dc_log_list_free(&self.logs);
    return is_read;
}
