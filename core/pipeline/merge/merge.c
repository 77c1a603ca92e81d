#include "merge.h"

#include "dated_window.h"
#include "input_problems.h"
#include "map.h"
#include "path.h"
#include "pipeline.h"
#include "rotation.h"
#include "session.h"
#include "timeline.h"
#include "uniting.h"

#include <stdlib.h>

static const struct dc_problem missing_part = {"missing_part",
                                               "a part of the rotated log is missing here"};
static const struct dc_problem repeated_input = {
    "repeated_input", "a file repeats bytes of another, which count once", .harmless = true};
static const struct dc_problem untimed_log = {
    "untimed_log", "nothing ties the stamps of this log to the run, so it gets no time_s",
    .harmless = true};
static const struct dc_problem untied_clocks = {
    "separate_origins", "a log has clocks that nothing ties together: each counts from its start",
    .harmless = true};

struct run {
    struct dc_job job; /* with its plugins prepared */
    const struct dc_parts *parts;
    struct dc_model *model;
    struct dc_log_files list;

    struct dc_timed_log *timed; /* one for each log that could be surveyed */
    size_t count;
    struct dc_draft *drafts; /* of the tables that the surveys have shown */
    struct dc_map logs_of_parts;
};

static struct dc_merged_log *list_log(struct run *run, const char *name)
{
    struct dc_merged_log *listed = &run->model->logs[run->model->log_count++];
    *listed =
        (struct dc_merged_log){dc_copy_text(&run->model->error, name), .time_ns = DC_NO_INTERVAL};
    return listed;
}

static void leave_out(struct run *run, const char *name, const char *cause)
{
    const struct dc_path meaning = dc_path("a log is left out of the run, such as %s", name);
    list_log(run, name)->failure = dc_copy_text(&run->model->error, cause);
    dc_problems_add(&run->model->problems, &run->model->error,
                    &(struct dc_problem){"unreadable_input", meaning.text}, 0, 1, 0);
}

static void leave_out_chain(struct run *run, const struct dc_log_file *file)
{
    for (; file; file = file->next) {
        const struct dc_part *part = file->part;
        const struct dc_path meaning = dc_path("a file is no log, such as %s", part->name);
        if (part->is_named || part->is_unreadable)
            leave_out(run, part->name, part->cause ? part->cause : "it holds no whole record");
        else
            dc_problems_add(&run->model->problems, &run->model->error,
                            &(struct dc_problem){"not_a_log", meaning.text, true}, 0, 1,
                            part->size);
    }
}

static void read_log(struct dc_job job, const struct dc_parts *parts,
                     const struct dc_log_file *first, struct dc_model *model)
{
    struct dc_sliced_input bytes;
    job.reader = first->reader;
    model->is_in_merged_run = true;
    model->delivery.queue.depth = DC_LOG_ANALYSES_DEPTH;
    dc_sliced_input_open(&bytes, parts, &first->slice);
    dc_convert(&job, &bytes.input, model);
    dc_sliced_input_close(&bytes);
}

/* ---- The first reading ---- */

static void free_survey(struct dc_model *survey)
{
    if (survey)
        dc_model_free(survey);
    free(survey);
}

/* A model is large, so of most logs only the clocks are kept. */
static void survey_log(struct run *run, const struct dc_log_file *first)
{
    struct dc_model *survey = dc_allocate(&run->model->error, sizeof *survey);
    if (!survey)
        return;
    const char *name = first->part->name;
    struct dc_job job = run->job;
    job.advise = NULL; /* the second reading gives the same advice */
    dc_model_init(survey, name, DC_ALL_TIME);
    survey->counts_all_tables = false;
    read_log(job, run->parts, first, survey);
    if (survey->error.failed) {
        leave_out(run, survey->input, survey->error.cause);
        free_survey(survey);
        return;
    }
    struct dc_timed_log *timed = &run->timed[run->count++];
    *timed = (struct dc_timed_log){first, name, first->offset, .time_ns = survey->time_ns};
    dc_clocks_move(&timed->clocks, &survey->clocks);
    if (dc_draft_tables(&run->drafts, &run->model->error, survey))
        timed->survey = survey;
    else
        free_survey(survey);
}

static int compare_ranks(const void *first, const void *second)
{
    const struct dc_timed_log *a = first;
    const struct dc_timed_log *b = second;
    if (a->rank_ns != b->rank_ns)
        return a->rank_ns < b->rank_ns ? -1 : 1;
    return dc_compare_places(a->file, b->file);
}

/* Logs go by their starts, but none comes before an earlier one of its series. */
static void sort_logs(struct run *run)
{
    qsort(run->timed, run->count, sizeof *run->timed, compare_ranks); /* no ranks yet: by series */
    for (struct dc_timed_log *log = run->timed; log < run->timed + run->count; log++) {
        bool has_earlier = log > run->timed && log[-1].file->series == log->file->series;
        log->rank_ns =
            has_earlier && log[-1].rank_ns > log->start_ns ? log[-1].rank_ns : log->start_ns;
    }
    qsort(run->timed, run->count, sizeof *run->timed, compare_ranks);
}

static bool are_of_one_kind(const struct dc_timed_log *a, const struct dc_timed_log *b)
{
    return a->file->reader == b->file->reader && a->scale == b->scale &&
           dc_timed_log_has_timer(a) == dc_timed_log_has_timer(b);
}

/* A run is told of each kind of doubt once. */
static void warn(const struct run *run, const char *kind, const char *warning)
{
    struct dc_model *model = run->model;
    size_t kinds = model->problems.count;
    dc_problems_add(&model->problems, &model->error, &(struct dc_problem){kind, warning, true}, 0,
                    1, 0);
    if (model->problems.count > kinds && run->job.advise)
        run->job.advise(model->input, warning);
}

static void warn_of_doubts(const struct run *run, const struct dc_log_file *log)
{
    if (log->guessed_part)
        warn(run, "joined_by_guess",
             dc_path("%s is read as a further part of %s, as only their times suggest; if it is "
                     "another log, say where it starts with --offset",
                     log->guessed_part->name, log->part->name)
                 .text);
    if (log->skips_number)
        warn(run, "skipped_number",
             dc_path("the numbers skip before %s; nothing shows that the files are parts of "
                     "one log, but if they are, one is missing",
                     log->part->name)
                 .text);
    if (log->unfitting_part)
        warn(run, "unordered_parts",
             dc_path("names and stamps do not tell whether %s continues %s; if the files are "
                     "parts of one log, number them in their order, as log.1, log.2 and so on",
                     log->part->name, log->unfitting_part->name)
                 .text);
}

static void warn_if_apart(const struct run *run, const struct dc_timed_log *log)
{
    const struct dc_timed_log *other = NULL;
    for (const struct dc_timed_log *each = run->timed; each < run->timed + run->count; each++) {
        if (!log->scale || !each->scale || are_of_one_kind(log, each))
            continue;
        if (each->time_ns.first <= log->time_ns.last && log->time_ns.first <= each->time_ns.last)
            return;
        other = each;
    }
    if (!other)
        return;
    const struct dc_path warning =
        dc_path("%s (%.3f to %.3f s) and %s (%.3f to %.3f s) do not overlap at all, so they are "
                "probably not of one run",
                log->name, (double)log->time_ns.first / 1e9, (double)log->time_ns.last / 1e9,
                other->name, (double)other->time_ns.first / 1e9, (double)other->time_ns.last / 1e9);
    warn(run, "inputs_do_not_overlap", warning.text);
}

static void line_up(struct run *run)
{
    struct dc_model *model = run->model;
    int64_t zero_utc_ns = dc_timeline_place(run->timed, run->count, &model->error);
    dc_place_dated_window(&run->job, model, zero_utc_ns);
    sort_logs(run);
    for (size_t index = 0; index < run->count && !model->error.failed; index++) {
        const struct dc_timed_log *log = &run->timed[index];
        warn_if_apart(run, log);
        warn_of_doubts(run, log->file);
        dc_interval_unite(&model->time_ns, log->time_ns);
    }
    if (zero_utc_ns != DC_NO_TIME && model->time_ns.first <= model->time_ns.last) {
        struct dc_interval utc_ns = dc_interval_shifted(model->time_ns, zero_utc_ns);
        model->utc_us = (struct dc_interval){utc_ns.first / 1000, utc_ns.last / 1000};
    }
}

/* ---- The second reading ---- */

/* The gap of a missing part, on the run's clock. */
static void add_gap(struct dc_model *model, const struct dc_timed_log *log,
                    const struct dc_seam *seam)
{
    const struct dc_clock *clock = dc_readers_clock(&log->clocks);
    const int64_t origin_ns = clock ? dc_clock_ns_between(clock, 0, clock->origin) : DC_NO_TIME;
    struct dc_interval gap = {seam->time.first_ns, seam->time.first_ns};
    gap.last = seam->time.last_ns > gap.last ? seam->time.last_ns : gap.last;
    if (seam->lacks_part && seam->time.count && origin_ns != DC_NO_TIME)
        model->gaps[model->gap_count++] = dc_interval_shifted(gap, clock->shift_ns - origin_ns);
}

static void list_parts(struct dc_merged_log *listed, struct dc_model *model,
                       const struct dc_timed_log *log)
{
    struct dc_error *error = &model->error;
    size_t count = 0;
    uint64_t offset = 0;
    for (const struct dc_log_file *file = log->file; file; file = file->next)
        count++;
    listed->parts = dc_allocate(error, count * sizeof *listed->parts);
    model->gaps = dc_allocate(error, count * sizeof *model->gaps);
    for (const struct dc_log_file *file = log->file; file && !error->failed; file = file->next) {
        const struct dc_part *part = file->part;
        listed->parts[listed->part_count++] = (struct dc_log_part){
            dc_copy_text(error, part->name), offset, file->seam.lacks_part, file->slice.from};
        dc_problems_add(&model->problems, error, &missing_part, offset, file->seam.lacks_part, 0);
        add_gap(model, log, file->next ? &file->next->seam : &file->seam_after);
        offset += file->slice.to - file->slice.from;
        dc_problems_add(&model->problems, error,
                        &(struct dc_problem){"damaged_container", part->damage}, offset,
                        part->damage != NULL, 0);
    }
}

static void convert_log(struct run *run, const struct dc_timed_log *timed)
{
    const struct dc_placement placement = {&timed->clocks, timed->start_ns, timed->is_untimed};
    struct dc_model *whole = run->model;
    struct dc_merged_log *listed = list_log(run, timed->name);
    struct dc_model model;
    struct dc_forwarder forwarder;
    dc_model_init(&model, timed->name, whole->window);
    model.placement = &placement;
    list_parts(listed, &model, timed);
    dc_problems_add(&model.problems, &model.error, &untied_clocks, 0, timed->has_untied_clock, 0);
    dc_problems_add(&model.problems, &model.error, &untimed_log, 0, timed->is_untimed, 0);
    dc_forwarder_open(&forwarder, whole, &model);
    forwarder.parts = listed->parts;
    forwarder.part_count = listed->part_count;
    read_log(run->job, run->parts, timed->file, &model);
    dc_forwarder_close(&forwarder);
    if (model.error.failed)
        dc_fail(&whole->error, "%s: %s", model.input, model.error.cause);

    listed->format = model.format;
    listed->clock = dc_timed_log_clock_name(timed);
    listed->bytes = model.input_bytes;
    listed->start_ns = timed->start_ns;
    listed->time_ns = timed->time_ns;
    listed->problems = model.problems;
    model.problems = (struct dc_problems){0};
    whole->input_bytes += model.input_bytes;
    dc_model_free(&model);
}

/* The tables are drafted anew, so that they and their columns stand in the order of the logs. */
static void unite_tables(struct run *run)
{
    struct dc_error *error = &run->model->error;
    dc_drafts_free(&run->drafts);
    for (const struct dc_timed_log *log = run->timed; log < run->timed + run->count; log++) {
        if (log->survey)
            dc_draft_tables(&run->drafts, error, log->survey);
        for (const struct dc_log_file *file = log->file->next; file; file = file->next) {
            const char *part = file->part->name;
            const char **name = dc_map_get(&run->logs_of_parts, part, strlen(part), sizeof *name);
            if (dc_allocated(error, (void *)name))
                *name = log->name;
        }
    }
    dc_declare_drafts(run->model, run->drafts, &run->logs_of_parts);
}

static void convert_logs(struct run *run)
{
    const struct dc_job *job = &run->job;
    struct dc_model *model = run->model;
    /* The run's analyses fill a model of their own, so that their rows get an input like all. */
    struct dc_model findings;
    struct dc_forwarder forwarder;
    struct dc_input no_input = {.buffer = (uint8_t[1]){0}, .exhausted = true};
    struct dc_session *session = dc_session_open(job, &no_input, model);
    if (!session)
        return;
    dc_model_init(&findings, model->input, model->window);
    findings.keeps_identities = job->wants_identities;
    findings.delivery.is_immediate = true; /* it is a step within the run's own delivery */
    dc_forwarder_open(&forwarder, model, &findings);
    session->analyses_model = &findings;
    dc_session_add_exporters(session);
    unite_tables(run);
    for (size_t index = 0; index < job->plugins->count; index++) {
        const struct dc_plugin *plugin = &job->plugins->libraries[index].plugin;
        if (plugin->kind == DC_ANALYSIS && plugin->takes_whole_run)
            dc_session_add(session, plugin);
    }
    for (size_t index = 0; index < run->count && dc_session_is_well(session); index++)
        convert_log(run, &run->timed[index]);
    session->reading.stage.most_products = DC_MOST_PRODUCTS_A_BYTE * (model->input_bytes + 1);
    dc_session_complete(session);
    dc_forwarder_close(&forwarder);
    dc_list_input_problems(model);
    dc_session_export(session);
    dc_session_close(session);
    dc_model_free(&findings);
}

static void fail_for_lack_of_logs(struct dc_model *model)
{
    model->is_no_log = !model->log_count && !model->error.failed;
    if (model->log_count)
        dc_fail(&model->error, "%s: %s", model->logs->name, model->logs->failure);
    dc_fail(&model->error, "it holds no log");
}

static void convert_run(struct run *run)
{
    struct dc_model *model = run->model;
    struct dc_error *error = &model->error;
    model->logs = dc_allocate(error, run->list.count * sizeof *model->logs);
    run->timed = dc_allocate(error, run->list.count * sizeof *run->timed);
    if (error->failed)
        return;
    dc_problems_add(&model->problems, error, &repeated_input, 0, run->list.repeats, 0);
    for (size_t index = 0; index < run->list.count && !error->failed; index++) {
        const struct dc_log_file *file = &run->list.files[index];
        if (!file->previous)
            (file->has_records ? survey_log : leave_out_chain)(run, file);
    }
    if (!run->count)
        fail_for_lack_of_logs(model);
    if (!error->failed)
        line_up(run);
    if (!error->failed)
        convert_logs(run);
}

bool dc_convert_parts(const struct dc_job *job, const struct dc_parts *parts,
                      struct dc_model *model)
{
    struct run run = {*job, parts, model};
    model->format = DC_MERGED_NAME;
    if (dc_rotation_find(&run.list, &(struct dc_previewer){&model->error, job, parts}))
        convert_run(&run);
    dc_model_finish(model);

    for (size_t index = 0; index < run.count; index++) {
        free_survey(run.timed[index].survey);
        dc_clocks_free(&run.timed[index].clocks);
    }
    free(run.timed);
    dc_drafts_free(&run.drafts);
    dc_map_clear(&run.logs_of_parts);
    dc_log_files_free(&run.list);
    return !model->error.failed;
}
