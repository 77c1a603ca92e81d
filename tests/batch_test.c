/* Folders, jobs, shards, the index, and what the user sees of them. */
#include "campaign.h"
#include "logs.h"
#include "program.h"

#include <stdlib.h>

TEST(folder_keeps_its_paths_and_lists_what_is_no_log)
{
    output_of("mkdir -p in/a/b in/empty && mkfifo in/pipe && ln -s .. in/a/loop && : >in/zero");
    write_file("in/a/b/.run", plain_records(3));
    write_file("in/cut", spliced(plain_records(10), 197, 3, LITERAL("")));
    write_text("in/notes.txt", "Drove along the river.\n");
    const char *told = output_of("ln -s cut in/link && diagconv convert in/ -o out");
    assert_contains(told, "out/in/a/b/_run: dlf, 4 rows");
    assert_contains(told,
                    ": 1 converted, 2 damaged, 4 not a log. The totals leave out 2 inputs, and "
                    "the index says why. See out/index.html\n");
    assert_string_equal(index_of("input,status,format,rows,problems,report"),
                        "in/a/b/.run,converted,dlf,4,0,in/a/b/_run/report.html "
                        "in/a/loop,not a log,,,, in/cut,damaged,dlf,10,1,in/cut/report.html "
                        "in/link,damaged,dlf,10,1,in/link/report.html in/notes.txt,not a log,,,, "
                        "in/pipe,not a log,,,, in/zero,not a log,,,,");
    assert_string_equal(
        row_of(read_csv("out/index.csv"), 2, "first_utc,last_utc,duration_s,bytes,note"),
        "2025-03-04T12:00:00.000000Z,2025-03-04T12:00:08.000000Z,8.000000,197,"
        "truncated_record: 1");
}

TEST(output_is_the_same_for_any_number_of_jobs)
{
    write_campaign();
    output_of("diagconv convert in -o out -j 1");
    assert_int_equal(read_csv("out/index.csv").rows, CAMPAIGN_INPUTS);
    output_of(
        "for n in 2 3 16; do diagconv convert in -o j$n -j $n && diff -r out j$n || exit; done");
}

TEST(members_of_one_archive_are_converted_side_by_side)
{
    build_faulty("SLEEPS");
    write_file("1", plain_records(10));
    write_file("2", plain_records(3));
    output_of("tar czf x 1 2; diagconv convert x -o out -j 2 --plugin-dir mine & "
              "timeout 50 sh -c 'until test -e out/x/2; do sleep 0.05; done'; status=$?; "
              "kill $!; wait; exit $status");
    assert_string_equal(outputs_in("out/x"), "2");
}

TEST(output_folder_may_lie_in_the_input_folder_or_be_it)
{
    output_of("mkdir -p in/out");
    write_file("in/a", plain_records(3));
    write_file("in/out/b", plain_records(4));
    output_of("cd in && for round in 1 2; do diagconv convert . -o out --force || exit; done");
    assert_string_equal(rows_of(read_csv("in/out/index.csv"), "folder"), "in/a in/out/b");
    output_of("for round in 1 2; do diagconv convert in -o in --force || exit; done");
    assert_string_equal(rows_of(read_csv("in/index.csv"), "folder"), "in/a in/out/b");
    assert_refused(run("diagconv convert in -o ."), 1, "its own output folder");
}

TEST(namesake_of_a_later_run_replaces_nothing)
{
    output_of("mkdir a b");
    write_file("a/log", plain_records(3));
    write_file("b/log", plain_records(4));
    write_file("b/INDEX.csv", plain_records(5));
    output_of("diagconv convert a/log -o out && diagconv convert b/* ./b/log $PWD/a/log -o out");
    assert_string_equal(index_of("folder,rows"), "INDEX.csv-2,6 log,4 log-2,5");
}

TEST(runs_may_share_an_output_folder_at_the_same_time)
{
    write_file("log", plain_records(3));
    output_of("for n in $(seq 12); do mkdir $n && cp log $n; done; "
              "ls */log | xargs -P 12 -n 1 diagconv convert -o out");
    assert_int_equal(where(read_csv("out/index.csv"), "status", "converted").rows, 12);
}

static void write_spans(const char *path, uint64_t first_packets, uint64_t second_packets,
                        uint64_t ticks)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {7, START, 0, 0, 0}, {7, END, ticks, first_packets, 10},
                {7, START, 100, 1000, 100}, {7, END, 101, 1000 + second_packets, 130},
                {8, START, 200, 5000, 200}, {8, END, 201, 5001, 201});
    write_file(path, log);
}

TEST(summary_over_all_logs_names_the_log_of_the_worst_case)
{
    write_spans("a", 10, 20, 50);
    write_spans("b", 5, 900, 2);
    write_spans("c", 30, 35, 3);
    output_of("diagconv convert a b c -o out");
    assert_string_equal(
        rows_of(read_csv("out/span_summary.csv"),
                "event,logs,count,total_packets,min_packets,mean_packets,max_packets,worst_input,"
                "total_cycles,max_cycles,total_time_s,max_time_s,longest_report"),
        "7,3,6,1000,5,166.667,900,b,120,30,0.058000000,0.050000000,a/report.html "
        "8,3,3,3,1,1.000,1,a,3,1,0.003000000,0.001000000,a/report.html");
    assert_contains(read_text("out/index.html"), "b/report.html");
}

TEST(names_stay_text_in_the_index)
{
    output_of("mkdir in");
    write_file("in/<img src=x>\"#?.dlf", plain_records(3));
    write_file("=javascript:1+1", plain_records(3));
    output_of("diagconv convert in =* -o out");
    assert_lacks(read_text("out/index.html"), "<img");
    assert_string_equal(cell(read_csv("out/index.csv"), 0, "input"), "'=javascript:1+1");
}

TEST(shards_share_out_the_inputs_and_join_to_the_same_output)
{
    write_campaign();
    output_of("diagconv convert in -o whole");
    size_t inputs = 0;
    for (int shard = 1; shard <= 3; shard++) {
        if (shard == 3)
            assert_refused(run("diagconv index out"), 1,
                           "did not finish, the first of them --shard 3/3");
        const char *told = output_of("diagconv convert in -o out --shard %d/3 | tail -n 1", shard);
        assert_lacks(told, "unchanged");
        assert_in_range(strtoul(told, NULL, 10), 1, CAMPAIGN_INPUTS - 2);
        inputs += strtoul(told, NULL, 10);
    }
    assert_int_equal(inputs, CAMPAIGN_INPUTS);
    output_of("diagconv index out && diff -r -x .diagconv whole out");
    assert_refused(run("diagconv index in"), 1, "no output folder");
}

TEST(terminal_gets_a_bar_and_a_pipe_plain_lines)
{
    write_campaign();
    const char *seen = output_of("TERM=xterm script -qec 'diagconv convert in -o one' /dev/null");
    /* How far the first bar is depends on the machine. */
    write_text("seen", seen);
    output_of("grep -aqP '\\r\\e\\[K\\[[#-]{20}\\] \\d+%%, \\d+ inputs?, ' seen");
    assert_contains(seen, " MB/s, ");
    struct run piped = run("diagconv convert in -o two");
    assert_int_equal(count_of(piped.out, "\n"), 10 + 1);
    assert_null(strpbrk(text_of("%s%s", piped.out, piped.err), "\r\033"));
    struct run quiet = run("diagconv convert in -o three --quiet");
    assert_string_equal(quiet.out, "");
    assert_contains(quiet.err, "in/cut.tar: the tar archive is cut off at offset 2000");
}

TEST(refused_run_hides_no_file_from_a_later_one)
{
    output_of("mkdir -p in/day1");
    write_file("in/run.dlf", plain_records(3));
    write_file("in/day1/a", plain_records(4));
    assert_int_equal(
        count_of(run("cd in && diagconv convert run.dlf day1 -o .").err, "its own output folder"),
        2);
    output_of("cd in && diagconv convert . -o ../out");
    assert_string_equal(index_of("folder,rows"), "in/day1/a,5 in/run.dlf,4");
}

TEST(log_that_is_kept_among_outputs_gets_a_row)
{
    write_file("a", plain_records(3));
    output_of("diagconv convert a -o old");
    write_file("old/a/kept", plain_records(4));
    output_of("diagconv convert old -o out");
    assert_string_equal(index_of("input,rows"), "old/a/kept,5");
}

TEST(every_input_that_is_no_log_says_why)
{
    output_of("mkdir in && cd in && : >empty && head -c 5000000 /dev/zero >zeros && "
              "echo Drove along the river. >notes && mkfifo pipe && tar cf x notes empty");
    output_of("diagconv convert in -o out");
    static const char *const causes[] = {
        "it is empty", "no reader knows the 23 bytes", "no ordinary file",
        "it is empty", "no reader knows the 23 bytes", "all of its 5000000 bytes are 0x00"};
    struct sheet index = where(read_csv("out/index.csv"), "status", "not a log");
    assert_int_equal(index.rows, DC_COUNT(causes));
    for (size_t row = 0; row < index.rows; row++)
        assert_contains(cell(index, row, "note"), causes[row]);
}

TEST(more_jobs_than_open_files_allow_still_finish_and_stop)
{
    write_campaign();
    output_of("for files in 1024 48; do (ulimit -n $files; "
              "timeout -s KILL 50 diagconv convert in -o out -j 512 --force) || exit; done");
    assert_int_equal(read_csv("out/index.csv").rows, CAMPAIGN_INPUTS);
    assert_string_equal(
        output_of(
            "mkfifo never; ulimit -n 1024; "
            "timeout --preserve-status -k 20 0.5 diagconv convert never -o out -j 512 -q; echo $?"),
        "143\n");
}

TEST(slurm_allotment_bounds_the_default_number_of_jobs)
{
    write_file("b", plain_records(3));
    output_of("mkfifo a"); /* it keeps the only job waiting */
    run("SLURM_CPUS_PER_TASK=1 timeout 1 diagconv convert a b -o out");
    assert_false(exists("out/b"));
    output_of("SLURM_CPUS_PER_TASK=1 diagconv convert b -o out");
    assert_true(exists("out/b"));
}

TEST(summary_over_all_logs_has_no_figure_that_a_broken_counter_spoils)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {7, START, 0, 900, 0}, {7, END, 70, 100, 10});
    write_file("fell", log);
    write_spans("sound", 10, 20, 50);
    log = (struct bytes){0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {8, START, 0, 0, 0}, {9, START, 5, 5, 5});
    write_file("endless", log);
    output_of("diagconv convert endless fell sound -o out");
    struct sheet summary = read_csv("out/span_summary.csv");
    const char *columns = "count,total_packets,mean_packets,max_packets,total_time_s";
    assert_string_equal(rows_of(where(summary, "event", "7"), columns), "3,,,,0.121000000");
    assert_string_equal(rows_of(where(summary, "event", "8"), columns), "1,1,1.000,1,0.001000000");
    assert_string_equal(rows_of(where(summary, "event", "9"), columns), "0,,,,");
    assert_string_equal(rows_of(where(summary, "event", "8"), "min_packets,incomplete_count"),
                        "1,1");
}

/* Linux counts for a process all the bytes that its children have read. */
static uint64_t bytes_read_by(const char *command)
{
    return strtoull(output_of("diagconv %s >printed; sed -n 's/^rchar: //p' /proc/$$/io", command),
                    NULL, 10);
}

TEST(summary_and_compare_read_an_archive_a_few_times_however_many_logs_it_has)
{
    enum { LOGS = 40, LOG_BYTES = 20000, MOST_PASSES = 6 };
    static const char *const commands[] = {"summary all.tgz", "compare all.tgz all.tgz"};
    uint64_t seed = 1;
    uint64_t read[2][2];
    for (int half = 0; half < 2; half++) {
        for (int number = 0; number < LOGS; number++) {
            struct bytes log = {0};
            PUT_MARKERS(&log, PACKET(.thread = 1), {7, START}, {7, END, 1, 10, 1});
            for (int index = 0; index < 4; index++) {
                struct bytes noise = {0};
                put_noise(&noise, &seed, LOG_BYTES / 4);
                put_bytes(&log, record(0x1100, STAMP(0), noise));
            }
            write_file(text_of("log%d-%d", half, number), log);
        }
        output_of("tar czf all.tgz log*");
        for (size_t index = 0; index < DC_COUNT(commands); index++) {
            read[index][half] = bytes_read_by(commands[index]);
            assert_contains(read_text("printed"), index ? text_of("%d", (half + 1) * LOGS)
                                                        : text_of("log%d-%d", half, LOGS - 1));
        }
    }
    for (size_t index = 0; index < DC_COUNT(commands); index++)
        assert_in_range(read[index][1] - read[index][0], LOGS * LOG_BYTES,
                        (index + 1) * MOST_PASSES * LOGS * LOG_BYTES);
}

RUN_TESTS(CASE(summary_and_compare_read_an_archive_a_few_times_however_many_logs_it_has),
          CASE(refused_run_hides_no_file_from_a_later_one),
          CASE(log_that_is_kept_among_outputs_gets_a_row),
          CASE(every_input_that_is_no_log_says_why),
          CASE(more_jobs_than_open_files_allow_still_finish_and_stop),
          CASE(slurm_allotment_bounds_the_default_number_of_jobs),
          CASE(summary_over_all_logs_has_no_figure_that_a_broken_counter_spoils),
          CASE(folder_keeps_its_paths_and_lists_what_is_no_log),
          CASE(output_is_the_same_for_any_number_of_jobs),
          CASE(members_of_one_archive_are_converted_side_by_side),
          CASE(output_folder_may_lie_in_the_input_folder_or_be_it),
          CASE(namesake_of_a_later_run_replaces_nothing),
          CASE(runs_may_share_an_output_folder_at_the_same_time),
          CASE(summary_over_all_logs_names_the_log_of_the_worst_case),
          CASE(names_stay_text_in_the_index),
          CASE(shards_share_out_the_inputs_and_join_to_the_same_output),
          CASE(terminal_gets_a_bar_and_a_pipe_plain_lines))
