/* libdiagconv, as a program in C uses it. tests/data_readers/package.py checks each cell. */
#include "program.h"

#include <diagconv/diagconv.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* See tests/plugins/recipes.c. Row N has `number` N, and 10 N in its last column. */
static void write_recipe(const char *path, const char *recipe)
{
    if (!exists("mine"))
        build_plugin("tests/plugins/recipes.c", "");
    write_text(path, text_of("RECIPE %s", recipe));
}

static const struct diagconv_log *open_with_plugin(const char *const *inputs)
{
    return diagconv_open(&(struct diagconv_request){inputs, LIST("--plugin-dir", "mine")});
}

struct total {
    int64_t rows, empty_count, sum;
    char error[200];
};

/* It asserts nothing, so that any thread can call it. Releases the stream. */
static struct total add_up(struct ArrowArrayStream *stream, size_t column)
{
    struct total total = {0};
    struct ArrowArray batch;
    int failure = 0;
    for (; !(failure = stream->get_next(stream, &batch)) && batch.release; batch.release(&batch)) {
        const int64_t *values = batch.children[column]->buffers[1];
        for (int64_t row = 0; row < batch.length; row++)
            total.sum += values[row];
        total.rows += batch.length;
        total.empty_count += batch.children[column]->null_count;
    }
    if (failure)
        snprintf(total.error, sizeof total.error, "%s", stream->get_last_error(stream));
    stream->release(stream);
    return total;
}

static struct total total_of(const struct diagconv_log *log, const char *table, const char *column)
{
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    if (diagconv_read(log, table, &stream) != 0 || stream.get_schema(&stream, &schema) != 0)
        return (struct total){.rows = -1};
    size_t at = 0;
    while (strcmp(schema.children[at]->name, column) != 0)
        at++;
    schema.release(&schema);
    return add_up(&stream, at);
}

static void assert_not_opened(const struct diagconv_log *log, const char *cause)
{
    assert_non_null(log->error);
    assert_contains(log->error, cause);
    diagconv_close(log);
}

TEST(the_example_adds_up_a_column)
{
    assert_string_equal(
        output_of(TEST_FOLDER "/total " FIXTURE("pipeline.dlf") " spans cycles"),
        output_of("awk -F, 'NR > 1 {sum += $9} END {print sum}' " FIXTURE("pipeline.spans.csv")));
}

TEST(logs_are_united_by_column_and_a_stream_has_many_batches)
{
    write_recipe("a", "jobs 70000 cost ms good");
    write_recipe("b", "jobs 3 weight kg good");
    const struct diagconv_log *log = open_with_plugin(LIST("a", "b"));
    assert_null(log->error);
    assert_int_equal(log->tables[0]->row_count, 70003);
    assert_string_equal(log->tables[0]->columns[0].name, "input");
    struct total cost = total_of(log, "jobs", "cost");
    assert_int_equal(cost.sum, 10 * (70000LL * 69999 / 2));
    assert_int_equal(cost.empty_count, 3);
    assert_int_equal(diagconv_read(log, "none", &(struct ArrowArrayStream){0}), ENOENT);
    diagconv_close(log);
}

TEST(a_log_is_read_after_a_change_of_folder_and_a_stream_outlives_it)
{
    output_of("mkdir logs elsewhere");
    write_recipe("logs/a", "jobs 4 cost ms good");
    const struct diagconv_log *log = open_with_plugin(LIST("logs"));
    struct ArrowArrayStream stream;
    assert_int_equal(chdir("elsewhere"), 0);
    assert_int_equal(diagconv_read(log, "jobs", &stream), 0);
    diagconv_close(log);
    struct total number = add_up(&stream, 1);
    assert_int_equal(chdir(".."), 0);
    assert_string_equal(number.error, "");
    assert_int_equal(number.sum, 0 + 1 + 2 + 3);
}

TEST(a_crash_costs_one_log_of_a_folder_but_fails_a_log_that_is_named)
{
    output_of("mkdir logs");
    write_recipe("logs/a", "jobs 9000 cost ms crash");
    write_recipe("logs/b", "jobs 2 cost ms good");
    const struct diagconv_log *log = open_with_plugin(LIST("logs"));
    assert_null(log->error);
    assert_string_equal(log->problems[0].input, "logs/a");
    assert_string_equal(log->problems[0].kind, "unreadable");
    struct total cost = total_of(log, "jobs", "cost");
    assert_string_equal(cost.error, "");
    assert_int_equal(cost.rows, 2);
    diagconv_close(log);
    assert_not_opened(open_with_plugin(LIST("logs/b", "logs/a")), "logs/a: ");
}

TEST(units_are_never_mixed_and_a_changed_log_is_noticed)
{
    write_recipe("a", "jobs 2 cost ms good");
    write_recipe("b", "jobs 2 cost s good");
    const struct diagconv_log *log = open_with_plugin(LIST("a", "b"));
    struct ArrowArrayStream stream;
    assert_int_equal(diagconv_read(log, "jobs", &stream), 0);
    assert_contains(add_up(&stream, 1).error, "b: its jobs.cost has another type or unit");
    diagconv_close(log);

    log = open_with_plugin(LIST("a"));
    write_recipe("a", "jobs 2 weight kg good");
    assert_contains(total_of(log, "jobs", "cost").error, "a: it has changed");
    write_recipe("a", "jobs 3 cost ms good");
    assert_contains(total_of(log, "jobs", "cost").error, "a: it has changed");
    diagconv_close(log);
}

TEST(a_quick_log_refuses_what_it_has_missed_and_is_completed_from_any_folder)
{
    output_of("mkdir elsewhere");
    write_recipe("a", "jobs 2 cost ms good"); /* its second row has a counter of 2^64 - 1 */
    const struct diagconv_log *quick = diagconv_open(
        &(struct diagconv_request){LIST("a"), LIST("--plugin-dir=mine"), .is_quick = true});
    assert_contains(total_of(quick, "jobs", "cost").error, "a quick opening did not find");
    assert_int_equal(chdir("elsewhere"), 0);
    const struct diagconv_log *log = diagconv_complete(quick);
    diagconv_close(quick);
    assert_int_equal(chdir(".."), 0);
    assert_null(log->error);
    assert_int_equal(log->tables[0]->row_count, 2);
    assert_string_equal(log->tables[0]->columns[1].format, "L");
    assert_int_equal(total_of(log, "jobs", "cost").sum, 10);
    diagconv_close(log);
}

TEST(a_forked_process_takes_no_rows_from_the_stream_of_its_parent)
{
    write_recipe("a", "jobs 150000 cost ms good");
    const struct diagconv_log *log = open_with_plugin(LIST("a"));
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    assert_int_equal(diagconv_read(log, "jobs", &stream), 0);
    assert_int_equal(stream.get_next(&stream, &batch), 0);
    pid_t child = fork();
    if (!child)
        _exit(!strstr(add_up(&stream, 0).error, "belongs to the parent"));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(batch.length + add_up(&stream, 0).rows, 150000);
    batch.release(&batch);
    diagconv_close(log);
}

TEST(merged_logs_that_do_not_overlap_are_worth_a_warning)
{
    const struct diagconv_log *log = diagconv_open(&(struct diagconv_request){
        LIST(FIXTURE("pipeline.dlf"), FIXTURE("sysmontlp.bin")), LIST("--merge")});
    const char *warned = "";
    for (size_t index = 0; index < log->problem_count; index++) {
        if (!log->problems[index].is_harmless)
            warned = text_of("%s%s", warned, log->problems[index].kind);
    }
    assert_string_equal(warned, "inputs_do_not_overlap");
    diagconv_close(log);
}

TEST(a_wrong_request_gets_its_cause)
{
    const struct {
        struct diagconv_request request;
        const char *cause;
    } cases[] = {
        {{NULL}, "no input"},
        {{LIST("missing.dlf")}, "missing.dlf: cannot open"},
        {{LIST(".")}, "holds no log"},
        {{LIST("-")}, "pipe"},
        {{LIST("a"), LIST("--to=csv")}, "unknown option --to"},
        {{LIST("a"), LIST("--window")}, "--window needs a value"},
        {{LIST("a"), LIST("--merge=1")}, "--merge takes no value"},
        {{LIST("a"), LIST("--format=none")}, "is no reader"},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++)
        assert_not_opened(diagconv_open(&cases[index].request), cases[index].cause);
    assert_not_opened(diagconv_query(&(struct diagconv_request){LIST(FIXTURE("pipeline.dlf"))},
                                     "SELECT nothing_ FROM spans"),
                      "no such column: nothing_");
}

static bool goes_on_for_a_while(void *count)
{
    return (*(int *)count)-- > 0;
}

TEST(the_program_can_stop_an_endless_query)
{
    const struct diagconv_request request = {LIST(FIXTURE("pipeline.dlf")), NULL,
                                             goes_on_for_a_while, &(int){5}};
    assert_not_opened(diagconv_query(&request, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL "
                                               "SELECT i + 1 FROM n) SELECT max(i) FROM n"),
                      "interrupted");
}

struct reader {
    pthread_t thread;
    const struct diagconv_log *shared[2];
    int64_t sums[4];
};

static void *read_in_every_way(void *context)
{
    struct reader *self = context;
    const struct diagconv_request request = {LIST(FIXTURE("pipeline.dlf"))};
    const struct diagconv_log *own[] = {diagconv_open(&request),
                                        diagconv_query(&request, "SELECT cycles FROM spans")};
    for (size_t index = 0; index < 2; index++) {
        const char *table = index ? "answer" : "spans";
        self->sums[index] = total_of(own[index], table, "cycles").sum;
        self->sums[2 + index] = total_of(self->shared[index], table, "cycles").sum;
        diagconv_close(own[index]);
    }
    return NULL;
}

TEST(threads_read_their_own_logs_and_shared_ones)
{
    const char *sum =
        output_of("awk -F, 'NR > 1 {sum += $9} END {printf sum}' " FIXTURE("pipeline.spans.csv"));
    const struct diagconv_request request = {LIST(FIXTURE("pipeline.dlf"))};
    const struct reader first = {
        .shared = {diagconv_open(&request), diagconv_query(&request, "SELECT cycles FROM spans")}};
    struct reader readers[] = {first, first, first};
    for (struct reader *each = readers; each < readers + DC_COUNT(readers); each++)
        assert_int_equal(pthread_create(&each->thread, NULL, read_in_every_way, each), 0);
    for (struct reader *each = readers; each < readers + DC_COUNT(readers); each++) {
        pthread_join(each->thread, NULL);
        for (size_t index = 0; index < DC_COUNT(each->sums); index++)
            assert_string_equal(text_of("%lld", (long long)each->sums[index]), sum);
    }
    diagconv_close(first.shared[0]);
    diagconv_close(first.shared[1]);
}

RUN_TESTS(CASE(the_example_adds_up_a_column),
          CASE(logs_are_united_by_column_and_a_stream_has_many_batches),
          CASE(a_log_is_read_after_a_change_of_folder_and_a_stream_outlives_it),
          CASE(a_crash_costs_one_log_of_a_folder_but_fails_a_log_that_is_named),
          CASE(units_are_never_mixed_and_a_changed_log_is_noticed),
          CASE(a_quick_log_refuses_what_it_has_missed_and_is_completed_from_any_folder),
          CASE(a_forked_process_takes_no_rows_from_the_stream_of_its_parent),
          CASE(merged_logs_that_do_not_overlap_are_worth_a_warning),
          CASE(a_wrong_request_gets_its_cause), CASE(the_program_can_stop_an_endless_query),
          CASE(threads_read_their_own_logs_and_shared_ones))
