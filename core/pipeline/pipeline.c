#include "pipeline.h"

#include "dated_window.h"
#include "probing.h"
#include "read_ahead.h"
#include "session.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_plugins(struct dc_session *session, const struct dc_plugin *reader)
{
    const struct dc_job *job = session->job;
    const struct dc_library *libraries = job->plugins->libraries;
    dc_session_add_exporters(session);
    for (size_t index = 0; index < job->plugins->count; index++) {
        const struct dc_plugin *plugin = &libraries[index].plugin;
        bool runs_elsewhere = plugin->takes_whole_run && session->model->is_in_merged_run;
        if (plugin->kind == DC_ANALYSIS && !runs_elsewhere && !job->skips_analyses &&
            (!plugin->family || !strcmp(plugin->family, reader->family)))
            dc_session_add(session, plugin);
    }
    dc_session_add(session, reader);
    for (size_t index = 0; index < job->plugins->count; index++) {
        const struct dc_plugin *plugin = &libraries[index].plugin;
        if (plugin->kind == DC_DECODER && strcmp(plugin->family, reader->family) == 0)
            dc_session_add(session, plugin);
    }
}

static bool found_anything(const struct dc_session *session)
{
    bool found = session->reading.records > 0;
    for (size_t index = 0; index < session->model->table_count; index++)
        found |= session->model->tables[index]->rows > 0;
    return found;
}

static void note_separate_origins(const struct dc_job *job, struct dc_model *model)
{
    static const struct dc_problem separate_origins = {
        "separate_origins",
        "a run of markers counts time_s from its own start, and not from the log's first packet",
        .harmless = true};
    if (model->is_in_merged_run || !dc_clocks_lie_apart(&model->clocks))
        return;
    dc_problems_add(&model->problems, &model->error, &separate_origins, 0, 1, 0);
    if (!dc_is_all_time(model->window) && job->advise)
        job->advise(model->input,
                    "--window keeps different moments of its tables, as a run of markers counts "
                    "time_s from its own start; --merge lines up all that a clock ties");
}

static void run(struct dc_session *session, const struct dc_plugin *reader)
{
    struct dc_model *model = session->model;
    model->format = reader->name;
    if (session->job->follows && !reader->can_follow)
        dc_fail(&session->reading.error,
                "a %s log cannot be followed: its tables need the whole log", reader->name);
    add_plugins(session, reader);
    dc_session_read(session);
    dc_session_complete(session);
    model->is_no_log = !model->error.failed && !found_anything(session);
    if (model->is_no_log)
        dc_fail(&model->error, "no %s record in the %" PRIu64 " bytes from offset 0", reader->name,
                model->input_bytes);
    note_separate_origins(session->job, model);
    if (!model->is_in_merged_run)
        dc_clocks_cover(&model->clocks, &model->time_ns);
    dc_session_export(session);
}

bool dc_convert(const struct dc_job *job, struct dc_input *input, struct dc_model *model)
{
    struct dc_lead_in lead_in = {0};
    struct dc_input *log = input;
    const struct dc_plugin *reader = dc_choose_reader(job, model, &log, &lead_in);
    bool needs_date = reader && job->is_window_dated && !model->is_in_merged_run;
    int64_t zero_utc_ns =
        needs_date ? dc_place_dated_window_in_log(dc_convert, job, reader, log, model) : 0;
    struct dc_input *ahead = reader ? dc_read_ahead_open(log) : NULL;
    struct dc_session *session = reader ? dc_session_open(job, ahead ? ahead : log, model) : NULL;
    if (session)
        run(session, reader);
    dc_session_close(session);
    if (needs_date)
        dc_check_dated_window(model, zero_utc_ns);
    dc_read_ahead_close(ahead);
    if (model->is_no_log && input->damage.failed)
        dc_blame(&model->error, "%s", input->damage.cause);
    dc_input_close(&lead_in.whole);
    dc_model_finish(model);
    return !model->error.failed;
}

void dc_list_tables(const struct dc_job *job, const struct dc_plugin *reader,
                    struct dc_model *model)
{
    struct dc_job listing = *job;
    listing.lists_tables = true;
    struct dc_input no_input = {.buffer = (uint8_t[1]){0}, .exhausted = true};
    struct dc_session *session = dc_session_open(&listing, &no_input, model);
    model->format = reader->name;
    if (session) {
        add_plugins(session, reader);
        dc_session_complete(session);
    }
    dc_session_close(session);
    dc_model_finish(model);
}

bool dc_is_log(const struct dc_job *job, struct dc_input *input, const char *name)
{
    struct dc_model model;
    struct dc_lead_in lead_in = {0};
    dc_model_init(&model, name, DC_ALL_TIME);
    bool is_log = dc_choose_reader(job, &model, &input, &lead_in);
    dc_input_close(&lead_in.whole);
    dc_model_free(&model);
    return is_log;
}

bool dc_job_prepare(struct dc_job *job, struct dc_error *error)
{
    job->preparations = dc_allocate(error, job->plugins->count * sizeof *job->preparations);
    return job->preparations != NULL;
}

void dc_job_discard_preparations(struct dc_job *job)
{
    for (size_t index = 0; job->preparations && index < job->plugins->count; index++)
        dc_preparation_discard(&job->preparations[index]);
    free(job->preparations);
    job->preparations = NULL;
}
