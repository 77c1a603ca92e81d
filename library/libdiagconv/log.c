#include "log.h"

#include "log_list.h"
#include "number.h"
#include "text.h"

#include <stdlib.h>

static void free_log(struct dc_log *log)
{
    for (struct dc_log_table *table = NULL; (table = dc_map_next(&log->tables, table));)
        free(table->columns);
    dc_map_clear(&log->tables);
    dc_map_clear(&log->texts);
    dc_map_clear(&log->left_out);
    dc_database_close(&log->answer);
    sqlite3_mutex_free(log->answer_lock);
    free((void *)log->shown.tables);
    free(log->problems);
    if (!log->quick) {
        dc_log_options_free(&log->options);
        dc_names_free(&log->names);
        dc_log_list_free(&log->files);
        free((void *)log->inputs);
    }
    free(log);
}

void dc_log_release(struct dc_log *log)
{
    while (log && atomic_fetch_sub(&log->user_count, 1) == 1) {
        struct dc_log *quick = log->quick;
        free_log(log);
        log = quick;
    }
}

/* ---- Passes ---- */

bool dc_pass_open(struct dc_pass *pass, const struct dc_log *log, struct dc_log_search *search)
{
    *pass = (struct dc_pass){search,
                             dc_lease_take(search->error, &log->options, log->working_folder.text),
                             dc_log_options_job(&log->options)};
    if (!pass->lease)
        return false;
    search->runner = pass->lease->runner;
    search->operands = log->inputs;
    search->operand_count = log->input_count;
    search->goes_on = log->request.goes_on;
    search->context = log->request.context;
    pass->job.plugins = dc_runner_plugins(search->runner);
    pass->job.names = &log->names;
    pass->job.merged_files = log->options.wants_merge ? &log->files : NULL;
    return dc_log_options_fit_plugins(&log->options, search->error, &pass->job);
}

void dc_pass_close(struct dc_pass *pass, bool is_finished)
{
    if (!pass->lease)
        return;
    dc_pass_on(pass->search->error, &pass->lease->error);
    dc_lease_give_back(pass->lease, is_finished && !pass->search->error->failed);
    dc_log_search_close(pass->search);
    pass->lease = NULL;
}

/* ---- Texts and tables ---- */

const char *dc_log_text(struct dc_log *log, const char *text)
{
    char *escaped = dc_allocate(&log->error, strlen(text) * DC_ESCAPE_GROWTH + 1);
    if (!escaped)
        return "";
    size_t size = dc_text_escape(escaped, text, strlen(text)) + 1;
    escaped[size - 1] = '\0';
    /* A value of no size is followed at once by the map's copy of its key. */
    const char *kept = dc_map_find(&log->texts, escaped, size);
    if (!kept)
        kept = dc_allocated(&log->error, dc_map_add(&log->texts, escaped, size, 0));
    free(escaped);
    return kept ? kept : "";
}

struct dc_log_table *dc_log_table(struct dc_log *log, const char *name)
{
    struct dc_log_table *table = dc_map_find(&log->tables, name, strlen(name));
    if (table)
        return table;
    table = dc_allocated(&log->error, dc_map_add(&log->tables, name, strlen(name), sizeof *table));
    if (table)
        table->shown = (struct diagconv_table){dc_log_text(log, name), "", ""};
    return table;
}

void dc_log_add_column(struct dc_log *log, struct dc_log_table *table,
                       const struct dc_column *column)
{
    struct diagconv_column *columns = dc_grow(&log->error, table->columns, &table->column_capacity,
                                              table->shown.column_count + 1, sizeof *columns);
    if (!columns)
        return;
    table->shown.columns = table->columns = columns;
    columns[table->shown.column_count++] =
        (struct diagconv_column){dc_log_text(log, column->name), dc_log_text(log, column->unit),
                                 dc_log_text(log, column->description), dc_type_name(column->type),
                                 dc_arrow_format(column->type)};
}

/* ---- Problems ---- */

static void add_problem(struct dc_log *log, const char *input, const struct dc_tally *tally)
{
    struct diagconv_problem *problems = dc_grow(&log->error, log->problems, &log->problem_capacity,
                                                log->shown.problem_count + 1, sizeof *problems);
    if (!problems)
        return;
    log->shown.problems = log->problems = problems;
    struct diagconv_problem *added = &problems[log->shown.problem_count++];
    *added = (struct diagconv_problem){dc_log_text(log, input),
                                       dc_log_text(log, tally->kind),
                                       dc_log_text(log, tally->meaning),
                                       tally->count,
                                       tally->bytes,
                                       .offset_count = tally->offset_count,
                                       .is_harmless = tally->harmless};
    _Static_assert(sizeof added->first_offsets == sizeof tally->offsets, "all offsets fit");
    memcpy(added->first_offsets, tally->offsets, sizeof tally->offsets);
}

void dc_log_add_news(struct dc_log *log, const char *input, const char *kind, const char *meaning)
{
    add_problem(log, input, &(struct dc_tally){kind, meaning, .count = 1});
}

void dc_log_add_skipped_plugins(struct dc_log *log, const struct dc_pass *pass)
{
    const struct dc_log_list *skipped = &pass->lease->skipped;
    for (size_t index = 0; index < skipped->count; index++)
        dc_log_add_news(log, "", "skipped_plugin", skipped->entries[index].name);
}

static bool is_named(const struct dc_log *log, const char *input)
{
    for (size_t index = 0; index < log->input_count; index++) {
        if (strcmp(log->inputs[index], input) == 0)
            return true;
    }
    return false;
}

/* One bad file must not lock a whole campaign, but a file that the user named has to be there. */
static void leave_out(struct dc_log *log, const char *input, const char *cause, bool is_fault)
{
    if (is_fault || log->options.is_strict)
        dc_fail(&log->error, "%s: %s", input, cause);
    dc_log_add_news(log, input, "unreadable", cause);
    if (!dc_map_find(&log->left_out, input, strlen(input)))
        dc_allocated(&log->error, dc_map_add(&log->left_out, input, strlen(input), 0));
}

/* A note on a merged run as a whole doubts how its logs were put together, unless it only tells of
 * a file that adds nothing. */
static bool doubts_merged_run(const struct dc_model *model, const struct dc_input_tally *problem)
{
    return model->log_count && strcmp(problem->input, model->input) == 0 &&
           strcmp(problem->tally->kind, "not_a_log") != 0 &&
           strcmp(problem->tally->kind, "repeated_input") != 0;
}

void dc_log_add_outcome(struct dc_log *log, const struct dc_result *result)
{
    const struct dc_model *model = &result->model;
    if (model->error.failed) {
        leave_out(log, model->input, model->error.cause,
                  result->outcome.kind != DC_DAMAGED_ARCHIVE && is_named(log, model->input));
        return;
    }
    log->read_count++;
    for (size_t index = 0; index < model->log_count; index++) {
        const struct dc_merged_log *merged = &model->logs[index];
        if (merged->failure)
            leave_out(log, merged->name, merged->failure, is_named(log, merged->name));
    }
    for (size_t index = 0; index < model->input_problem_count; index++) {
        const struct dc_input_tally *problem = &model->input_problems[index];
        struct dc_tally tally = *problem->tally;
        tally.harmless &= !doubts_merged_run(model, problem);
        add_problem(log, problem->input, &tally);
        if (log->options.is_strict && !problem->tally->harmless)
            dc_fail(&log->error, "%s: it is damaged, and --strict is set: %s", problem->input,
                    problem->tally->meaning);
    }
}
