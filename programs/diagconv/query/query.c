/* diagconv query: prints the answer to SQL about any number of logs. */
#include "answer.h"
#include "command.h"
#include "console.h"
#include "sql_query.h"

#include <stdlib.h>

enum { HEAP_MB = 128 };

struct printed_query {
    struct dc_query query;
    const struct dc_call *call;
    bool falls_short;
};

static void tell(const char *news)
{
    dc_print_line(stderr, "diagconv: %s", news);
}

static void tell_news(struct dc_query *query, const char *news)
{
    (void)query;
    tell(news);
}

static void tell_of_log(struct dc_query *query, const struct dc_result *result)
{
    struct printed_query *self = (struct printed_query *)query;
    self->falls_short |= dc_conclude(&result->model, self->call->options.is_strict) != DC_EXIT_DONE;
}

static void print_answer(struct dc_query *self, const struct dc_call *call)
{
    sqlite3_stmt *statement = dc_query_prepare(self);
    struct dc_writer *out = statement ? dc_writer_of_standard_output(&self->error) : NULL;
    struct dc_answer answer = {.result = SQLITE_DONE};
    if (out && dc_answer_open(&answer, &self->database, statement)) {
        if (call->wants_json)
            dc_print_answer_as_json(&answer, out);
        else if (call->wants_csv || !dc_standard_output_is_terminal())
            dc_print_answer_as_csv(&answer, out);
        else
            dc_print_answer_aligned(&answer, out);
    }
    dc_writer_close(out);
    if (dc_answer_has_failed(&answer))
        dc_query_explain(self, answer.result);
    dc_answer_close(&answer);
    sqlite3_finalize(statement);
}

static enum dc_exit conclude(struct dc_query *self, bool falls_short)
{
    if (dc_runner_has_failed(self->search.runner))
        return DC_EXIT_FAILED;
    if (self->error.failed) {
        if (!self->error.is_closed_pipe)
            tell(self->error.cause);
        return DC_EXIT_FAILED;
    }
    if (self->fault.failed) {
        dc_print_line(stderr, "diagconv: the query is faulty: %s", self->fault.cause);
        dc_query_tell_tables(self);
        return DC_EXIT_WRONG_CALL;
    }
    dc_query_tell_doubts(self);
    if (!self->read_count)
        tell("there is no result, as no input could be read");
    else if (self->failed_count)
        dc_print_line(stderr, "diagconv: the result is partial: it lacks %zu of %zu inputs",
                      self->failed_count, self->failed_count + self->read_count);
    return falls_short ? DC_EXIT_FAILED : DC_EXIT_DONE;
}

static const char *fault_of_call(const struct dc_call *call)
{
    if (call->wants_csv && call->wants_json)
        return "query takes --csv or --json, not both";
    if (!call->wants_schema && call->operand_count < 2)
        return "usage: diagconv query SQL INPUT..., or diagconv query --schema INPUT...";
    return NULL;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    if (fault_of_call(call)) {
        tell(fault_of_call(call));
        return DC_EXIT_WRONG_CALL;
    }
    size_t first = !call->wants_schema;
    struct printed_query self = {{.search = {.runner = call->runner,
                                             .operands = call->operands + first,
                                             .operand_count = call->operand_count - first},
                                  .sql = call->wants_schema ? NULL : call->operands[0],
                                  .tell_of_log = tell_of_log,
                                  .tell = tell_news},
                                 call};
    sqlite3_hard_heap_limit64((sqlite3_int64)HEAP_MB << 20);
    if (dc_query_load(&self.query, job))
        print_answer(&self.query, call);
    enum dc_exit status = conclude(&self.query, self.falls_short);
    dc_query_close(&self.query);
    return status;
}

const struct dc_subcommand dc_query_command = {
    .name = "query",
    .operands = "SQL INPUT...",
    .purpose = "Answer an SQL query about the tables of the logs",
    .examples =
        "  diagconv query 'SELECT event, median(cycles) FROM spans GROUP BY event' run.dlf\n"
        "  diagconv query --schema campaign/\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_QUERYING | DC_MERGING | DC_PARALLEL,
    .leading_operands = 1,
    .run = run,
};
