#include "merge.h"

#include "dated_window.h"
#include "input_problems.h"
#include "map.h"
#include "offsets.h"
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
    struct dc_rotation rotation;

    struct dc_timed_log *timed; /* one for each log that could be surveyed */
    size_t count;
    struct dc_map table_shapes; /* that the surveys have shown */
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

static void tell_strays(struct run *run)
{
    struct dc_model *model = run->model;
    for (size_t index = 0; index < run->rotation.stray_count; index++) {
        const struct dc_part *part = run->rotation.strays[index];
        const struct dc_path meaning = dc_path("a file is no log, such as %s", part->name);
        if (part->is_named || part->is_unreadable)
            leave_out(run, part->name, part->cause ? part->cause : "it holds no whole record");
        else
            dc_problems_add(&model->problems, &model->error,
                            &(struct dc_problem){"not_a_log", meaning.text, true}, 0, 1,
                            part->size);
    }
    dc_problems_add(&model->problems, &model->error, &repeated_input, 0, run->rotation.repeats, 0);
}

static void read_log(const struct run *run, const struct dc_joined_log *log, struct dc_model *model)
{
    struct dc_job job = run->job;
    struct dc_sliced_input bytes;
    job.reader = log->reader;
    model->is_in_merged_run = true;
    model->delivery.queue.depth = DC_LOG_ANALYSES_DEPTH;
    dc_sliced_input_open(&bytes, run->parts, log->slices, log->count);
    dc_convert(&job, &bytes.input, model);
    dc_sliced_input_close(&bytes);
}

/* ---- The first reading ---- */

static const char *name_of(const struct dc_joined_log *log)
{
    return log->slices->part->name;
}

static void free_survey(struct dc_model *survey)
{
    if (survey)
        dc_model_free(survey);
    free(survey);
}

/* A model is large, so of most logs only the clocks are kept. */
static void survey_log(struct run *run, const struct dc_joined_log *log)
{
    struct dc_model *survey = dc_allocate(&run->model->error, sizeof *survey);
    if (!survey)
        return;
    struct dc_job job = run->job;
    run->job.advise = NULL; /* the second reading gives the same advice */
    dc_model_init(survey, name_of(log), DC_ALL_TIME);
    survey->counts_all_tables = false;
    read_log(run, log, survey);
    run->job = job;
    if (survey->error.failed) {
        leave_out(run, survey->input, survey->error.cause);
        free_survey(survey);
        return;
    }
    struct dc_timed_log *timed = &run->timed[run->count++];
    *timed = (struct dc_timed_log){log, name_of(log), dc_offset_for(&job, name_of(log)),
                                   .time_ns = survey->time_ns};
    dc_clocks_move(&timed->clocks, &survey->clocks);
    if (dc_add_table_shapes(&run->table_shapes, &run->model->error, survey))
        timed->survey = survey;
    else
        free_survey(survey);
}

static void check_offsets(const struct run *run)
{
    for (size_t index = 0; index < run->job.offset_count; index++) {
        const struct dc_offset *offset = &run->job.offsets[index];
        size_t named = 0;
        for (size_t log = 0; log < run->rotation.log_count; log++)
            named += dc_offset_names(offset, name_of(&run->rotation.logs[log]));
        /* With the logs of each folder as a run, most offsets are for other runs. */
        if (named > 1 || (!named && run->job.merged_files))
            dc_fail(&run->model->error, "--offset %s names %s", offset->input,
                    named ? "several logs: give more of its path"
                          : "neither a log of the run nor the first part of one");
    }
}

static int compare_ranks(const void *first, const void *second)
{
    const struct dc_timed_log *a = first;
    const struct dc_timed_log *b = second;
    if (a->rank_ns != b->rank_ns)
        return a->rank_ns < b->rank_ns ? -1 : 1;
    return (a->joined > b->joined) - (a->joined < b->joined);
}

/* Logs go by their starts, but none comes before an earlier one of its series. */
static void sort_logs(struct run *run)
{
    for (struct dc_timed_log *log = run->timed; log < run->timed + run->count; log++) {
        bool has_earlier = log > run->timed && log[-1].joined->series == log->joined->series;
        log->rank_ns =
            has_earlier && log[-1].rank_ns > log->start_ns ? log[-1].rank_ns : log->start_ns;
    }
    qsort(run->timed, run->count, sizeof *run->timed, compare_ranks);
}

static bool are_of_one_kind(const struct dc_timed_log *a, const struct dc_timed_log *b)
{
    return a->joined->reader == b->joined->reader && a->scale == b->scale &&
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

static void warn_of_doubts(const struct run *run, const struct dc_joined_log *log)
{
    if (log->doubts.guessed_part)
        warn(run, "joined_by_guess",
             dc_path("%s is read as a further part of %s, as only their times suggest; if it is "
                     "another log, say where it starts with --offset",
                     log->doubts.guessed_part->name, name_of(log))
                 .text);
    if (log->doubts.skips_number)
        warn(run, "skipped_number",
             dc_path(
                 "the numbers skip before %s; nothing shows that the files are parts of one log, "
                 "but if they are, one is missing",
                 name_of(log))
                 .text);
    if (log->doubts.unfitting_part)
        warn(run, "unordered_parts",
             dc_path("names and stamps do not tell whether %s continues %s; if the files are "
                     "parts of one log, number them in their order, as log.1, log.2 and so on",
                     name_of(log), log->doubts.unfitting_part->name)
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
        warn_of_doubts(run, log->joined);
        if (log->time_ns.first > log->time_ns.last)
            continue;
        dc_interval_cover(&model->time_ns, log->time_ns.first);
        dc_interval_cover(&model->time_ns, log->time_ns.last);
    }
    if (zero_utc_ns != DC_NO_TIME && model->time_ns.first <= model->time_ns.last) {
        struct dc_interval utc_ns = dc_interval_shifted(model->time_ns, zero_utc_ns);
        model->utc_us = (struct dc_interval){utc_ns.first / 1000, utc_ns.last / 1000};
    }
}

/* ---- The second reading ---- */

static void add_gaps(struct dc_model *model, const struct dc_timed_log *log)
{
    const struct dc_joined_log *joined = log->joined;
    const struct dc_clock *clock = dc_readers_clock(&log->clocks);
    int64_t origin_ns = clock ? dc_clock_ns_between(clock, 0, clock->origin) : DC_NO_TIME;
    if (origin_ns == DC_NO_TIME || !joined->gap_count)
        return;
    model->gaps = dc_allocate(&model->error, joined->gap_count * sizeof *model->gaps);
    for (size_t index = 0; model->gaps && index < joined->gap_count; index++) {
        struct dc_interval gap = joined->gaps[index].time_ns;
        if (gap.first <= gap.last)
            model->gaps[model->gap_count++] = dc_interval_shifted(gap, clock->shift_ns - origin_ns);
    }
}

static void list_parts(struct dc_merged_log *listed, struct dc_model *model,
                       const struct dc_joined_log *joined)
{
    struct dc_error *error = &model->error;
    const struct dc_gap *gap = joined->gaps;
    uint64_t offset = 0;
    listed->parts = dc_allocate(error, joined->count * sizeof *listed->parts);
    for (size_t index = 0; listed->parts && index < joined->count; index++) {
        const struct dc_slice *slice = &joined->slices[index];
        bool follows_gap = gap < joined->gaps + joined->gap_count && gap->before_slice == index;
        listed->parts[listed->part_count++] = (struct dc_log_part){
            dc_copy_text(error, slice->part->name), offset, follows_gap, slice->from};
        dc_problems_add(&model->problems, error, &missing_part, offset, follows_gap, 0);
        gap += follows_gap;
        offset += slice->to - slice->from;
        dc_problems_add(&model->problems, error,
                        &(struct dc_problem){"damaged_container", slice->part->damage}, offset,
                        slice->part->damage != NULL, 0);
    }
}

static void convert_log(struct run *run, const struct dc_timed_log *timed)
{
    const struct dc_joined_log *joined = timed->joined;
    const struct dc_placement placement = {&timed->clocks, timed->start_ns, timed->is_untimed};
    struct dc_model *whole = run->model;
    struct dc_merged_log *listed = list_log(run, name_of(joined));
    struct dc_model model;
    struct dc_forwarder forwarder;
    dc_model_init(&model, name_of(joined), whole->window);
    model.placement = &placement;
    add_gaps(&model, timed);
    list_parts(listed, &model, joined);
    dc_problems_add(&model.problems, &model.error, &untied_clocks, 0, timed->has_untied_clock, 0);
    dc_problems_add(&model.problems, &model.error, &untimed_log, 0, timed->is_untimed, 0);
    dc_forwarder_open(&forwarder, whole, &model);
    forwarder.parts = listed->parts;
    forwarder.part_count = listed->part_count;
    read_log(run, joined, &model);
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

static void map_parts(struct run *run, const struct dc_joined_log *log)
{
    for (size_t index = 1; index < log->count; index++) {
        const char *part = log->slices[index].part->name;
        struct dc_map *map = &run->logs_of_parts;
        const char **name = dc_map_find(map, part, strlen(part));
        if (name || (name = dc_allocated(&run->model->error,
                                         dc_map_add(map, part, strlen(part), sizeof *name))))
            *name = name_of(log);
    }
}

static void unite_tables(struct run *run)
{
    struct dc_model **surveys = dc_allocate(&run->model->error, run->count * sizeof(void *));
    size_t count = 0;
    for (size_t index = 0; surveys && index < run->count; index++) {
        map_parts(run, run->timed[index].joined);
        if (run->timed[index].survey)
            surveys[count++] = run->timed[index].survey;
    }
    if (surveys)
        dc_unite_tables(run->model, surveys, count, &run->logs_of_parts);
    free((void *)surveys);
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

static void convert_run(struct run *run, size_t part_count)
{
    struct dc_model *model = run->model;
    struct dc_error *error = &model->error;
    model->logs = dc_allocate(error, part_count * sizeof *model->logs);
    run->timed = dc_allocate(error, part_count * sizeof *run->timed);
    if (!model->logs || !run->timed)
        return;
    tell_strays(run);
    check_offsets(run);
    for (size_t index = 0; index < run->rotation.log_count && !error->failed; index++)
        survey_log(run, &run->rotation.logs[index]);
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
    if (!model->error.failed && (job->preparations || dc_job_prepare(&run.job, &model->error)) &&
        dc_rotation_find(&run.rotation, &model->error, &run.job, parts))
        convert_run(&run, parts->count);
    dc_model_finish(model);

    for (size_t index = 0; index < run.count; index++) {
        free_survey(run.timed[index].survey);
        dc_clocks_free(&run.timed[index].clocks);
    }
    free(run.timed);
    dc_map_clear(&run.table_shapes);
    dc_map_clear(&run.logs_of_parts);
    dc_rotation_free(&run.rotation);
    if (!job->preparations)
        dc_job_discard_preparations(&run.job);
    return !model->error.failed;
}

void dc_gather_merged_files(struct dc_parts *parts, struct dc_error *error,
                            const struct dc_job *job)
{
    for (size_t index = 0; index < job->merged_files->count && !error->failed; index++)
        dc_parts_add(parts, error, job, &job->merged_files->entries[index], DC_MERGED_NAME);
}

bool dc_convert_merged(const struct dc_job *job, struct dc_model *model)
{
    struct dc_parts parts = DC_NO_PARTS;
    dc_gather_merged_files(&parts, &model->error, job);
    dc_convert_parts(job, &parts, model);
    dc_parts_free(&parts);
    return !model->error.failed;
}
