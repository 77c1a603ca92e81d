/* The calls of diagconv.h, which are all that the shared library exports. */
#pragma GCC visibility push(default)
#include <diagconv/diagconv.h>
#pragma GCC visibility pop

#include "file_facts.h"
#include "file_status.h"
#include "habits.h"
#include "log_answer.h"
#include "log_list.h"
#include "log_tables.h"

#include <errno.h>
#include <stdlib.h>

static size_t count_of(const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

/* Unlike dc_log_text, it keeps each byte, as a path needs. */
static char *keep(struct dc_log *log, const char *text)
{
    char *kept = dc_map_find(&log->texts, text, strlen(text) + 1);
    return kept ? kept
                : dc_allocated(&log->error, dc_map_add(&log->texts, text, strlen(text) + 1, 0));
}

static void take_options(struct dc_log *log, const char *const *words)
{
    struct dc_error *error = &log->error;
    dc_log_options_open(&log->options, error, count_of(words));
    while (words && *words && !error->failed) {
        const char *word = *words++;
        int length = (int)strcspn(word, "=");
        const struct dc_log_option *option =
            strncmp(word, "--", 2) == 0 ? dc_log_option(dc_path("%.*s", length - 2, word + 2).text)
                                        : NULL;
        const char *value = word[length] ? word + length + 1 : NULL;
        if (option && option->take && !value && *words)
            value = *words++;
        if (!option)
            dc_fail(error, "unknown option %.*s", length, word);
        else if (!option->take != !value)
            dc_fail(error, "--%s %s", option->name, value ? "takes no value" : "needs a value");
        else if (!value || (value = keep(log, value)))
            dc_log_options_take(&log->options, error, option, value);
    }
    if (log->options.offset_count && !log->options.wants_merge)
        dc_fail(error, "--offset needs --merge");
    if (!error->failed)
        dc_log_options_finish(&log->options);
}

static void take_inputs(struct dc_log *log, const char *const *inputs)
{
    size_t count = count_of(inputs);
    if (!count)
        dc_fail(&log->error, "no input is given");
    log->inputs = dc_allocate(&log->error, (count + 1) * sizeof *log->inputs);
    for (size_t index = 0; index < count && !log->error.failed; index++) {
        struct dc_path typed = dc_path("%s", inputs[index]);
        const char *input = dc_typed_path(typed.text);
        log->inputs[log->input_count++] = keep(log, input);
        if (dc_is_stream(input))
            dc_fail(&log->error, "%s: a pipe can be read only once: save it as a file", input);
    }
}

static void list_tables(struct dc_log *log)
{
    const struct diagconv_table **tables =
        dc_allocate(&log->error, (dc_map_count(&log->tables) + 1) * sizeof(void *));
    log->shown.tables = tables;
    for (const struct dc_log_table *table = NULL;
         !log->error.failed && (table = dc_map_next(&log->tables, table));)
        tables[log->shown.table_count++] = &table->shown;
}

static void refuse_empty_log(struct dc_log *log)
{
    for (size_t index = 0; index < log->shown.problem_count; index++) {
        const struct diagconv_problem *problem = &log->problems[index];
        if (problem->input[0])
            dc_fail(&log->error, "%s: %s", problem->input, problem->meaning);
    }
    dc_fail(&log->error, "%s: it holds no log", log->inputs[0]);
}

static const struct diagconv_log *finish_opening(struct dc_log *log)
{
    const struct dc_error *error = &log->error;
    if (!error->failed && !log->read_count)
        refuse_empty_log(log);
    list_tables(log);
    if (error->failed) {
        const char *cause = dc_log_text(log, error->cause);
        log->shown.error = cause[0] ? cause : DC_OUT_OF_MEMORY;
    }
    return &log->shown;
}

static const struct diagconv_log *open_log(const struct diagconv_request *request, const char *sql)
{
    struct dc_log *log = calloc(1, sizeof *log);
    if (!log)
        return NULL;
    struct dc_error *error = &log->error;
    atomic_init(&log->user_count, 1);
    log->request = (struct diagconv_request){NULL, NULL, request->goes_on, request->context};
    log->working_folder = dc_resolved_path(".");
    take_options(log, request->options);
    take_inputs(log, request->inputs);
    log->request.is_quick = request->is_quick && !log->options.is_strict;
    if (!error->failed && dc_log_options_load_names(&log->options, error, &log->names) &&
        dc_list_files(&log->files, error, log->inputs, log->input_count)) {
        if (sql)
            dc_answer_query(log, sql);
        else
            dc_survey_tables(log);
    }
    return finish_opening(log);
}

const struct diagconv_log *diagconv_open(const struct diagconv_request *request)
{
    return open_log(request, NULL);
}

const struct diagconv_log *diagconv_query(const struct diagconv_request *request, const char *sql)
{
    return open_log(request, sql ? sql : "");
}

const struct diagconv_log *diagconv_complete(const struct diagconv_log *log)
{
    struct dc_log *quick = (struct dc_log *)log;
    bool is_complete = log->error || quick->answer_lock || !quick->request.is_quick;
    struct dc_log *self = is_complete ? quick : malloc(sizeof *self);
    if (!self)
        return NULL;
    atomic_fetch_add(&quick->user_count, 1);
    if (is_complete)
        return log;
    *self = (struct dc_log){.user_count = 1,
                            .quick = quick,
                            .request = quick->request,
                            .inputs = quick->inputs,
                            .input_count = quick->input_count,
                            .options = quick->options,
                            .names = quick->names,
                            .working_folder = quick->working_folder,
                            .files = quick->files};
    self->request.is_quick = false;
    dc_survey_tables(self);
    return finish_opening(self);
}

int diagconv_read(const struct diagconv_log *log, const char *table, struct ArrowArrayStream *out)
{
    struct dc_log *self = (struct dc_log *)log;
    const struct dc_log_table *found = dc_map_find(&self->tables, table, strlen(table));
    if (!found || log->error)
        return ENOENT;
    struct dc_stream *stream =
        self->answer_lock ? dc_answer_stream(self, found) : dc_table_stream(self, found);
    if (!stream)
        return ENOMEM;
    atomic_fetch_add(&self->user_count, 1);
    dc_stream_export(stream, out);
    return 0;
}

void diagconv_close(const struct diagconv_log *log)
{
    dc_log_release((struct dc_log *)log);
}
