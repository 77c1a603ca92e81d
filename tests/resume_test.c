/* Running a batch again. */
#include "campaign.h"
#include "logs.h"
#include "program.h"

#include <stdlib.h>
#include <time.h>

/* The folders that this run writes. */
static const char *converted_by(const char *arguments)
{
    return output_of(
        "diagconv convert -o out %s >told && sed -n 's/^out.\\(.*\\): .*/\\1/p' told | "
        "sort | paste -s -d ' ' | tr -d '\\n'",
        arguments);
}

static void write_logs(void)
{
    output_of("mkdir in");
    write_file("in/a", plain_records(3));
    write_file("b", plain_records(4));
    write_file("c", plain_records(5));
    output_of("echo notes >notes && tar czf in/x b c notes");
}

#define ALL "in/a in/x/b in/x/c"

TEST(only_what_is_new_changed_or_missing_is_converted_again)
{
    write_logs();
    assert_string_equal(converted_by("in"), ALL);
    assert_string_equal(converted_by("in"), "");
    assert_contains(read_text("told"), "3 converted, 1 not a log (4 unchanged");
    assert_string_equal(converted_by("$PWD/in -j 5 --strict"), "");

    write_file("in/new", plain_records(6));
    write_file("c", plain_records(7));
    output_of("tar czf in/x b c");
    assert_string_equal(converted_by("in"), "in/new in/x/c");
    assert_string_equal(index_of("input,rows"), "in/a,4 in/new,7 in/x/b,5 in/x/c,8");

    output_of("rm -r out/in/a out/in/x/b/report.html");
    assert_string_equal(converted_by("in"), "in/a in/x/b");
    assert_string_equal(converted_by("in --force"), "in/a in/new in/x/b in/x/c");
}

TEST(change_that_keeps_size_and_time_is_seen)
{
    write_logs();
    converted_by("in");
    output_of("cp -p in/a old && sleep 0.02 && printf X | dd of=in/a bs=1 seek=15 conv=notrunc && "
              "touch -r old in/a");
    assert_string_equal(converted_by("in"), "in/a");
}

TEST(other_options_files_or_plugins_convert_all_again)
{
    static const char *const changes[][2] = {
        {"true", "--to csv"},
        {"true", "--axis time"},
        {"true", "--window 0:9"},
        {"true", "--set marker.code=7"},
        {"echo 0xB0C0,one >names", "--names names"},
        {"echo 0xB0C0,two >names", "--names names"},
        {"cp '" SOURCE_FOLDER "'/layouts/lte_serving_cell.xml layout", "--layout layout"},
        {"echo >>layout", "--layout layout"},
    };
    write_logs();
    converted_by("in");
    for (size_t index = 0; index < DC_COUNT(changes); index++) {
        output_of("%s", changes[index][0]);
        assert_string_equal(converted_by(text_of("in %s", changes[index][1])), ALL);
        assert_string_equal(converted_by(text_of("in %s", changes[index][1])), "");
    }
    build_faulty("NONE");
    assert_string_equal(converted_by("in --plugin-dir mine"), ALL);
    build_faulty("CLAIMS_NOTHING");
    assert_string_equal(converted_by("in --plugin-dir mine"), ALL);
}

TEST(failed_input_is_tried_again_and_a_mended_archive_loses_its_row)
{
    write_logs();
    write_file("c", plain_records(3000));
    output_of("tar cf in/x b c && cp in/x whole && truncate -s 30000 in/x");
    assert_int_equal(run("ulimit -f 100; diagconv convert in -o out --to csv").status, 1);
    assert_string_equal(index_of("status"), "converted damaged converted failed");
    assert_string_equal(converted_by("in --to csv"), "in/x/c");
    output_of("cp whole in/x");
    assert_string_equal(converted_by("in --to csv"), "in/x/c");
    assert_string_equal(index_of("status"), "converted converted converted");
}

TEST(files_of_others_are_never_replaced)
{
    write_logs();
    output_of(
        "mkdir -p out/in/a out/in/x/b && for file in index.html in/a/log_packets.csv in/x/b/mine; "
        "do echo mine >out/$file; done");
    struct run result = run("diagconv convert in -o out --force");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "out/in/a/log_packets.csv is in the way");
    assert_contains(result.err, "index.html is in the way");
    assert_string_equal(index_of("status"), "failed converted converted not a log");
    assert_string_equal(output_of("cd out && cat index.html in/a/* in/x/b/mine"),
                        "mine\nmine\nmine\n");
}

static double seconds_of(const char *command)
{
    struct timespec times[2];
    clock_gettime(CLOCK_MONOTONIC, &times[0]);
    output_of("%s", command);
    clock_gettime(CLOCK_MONOTONIC, &times[1]);
    return (double)(times[1].tv_sec - times[0].tv_sec) +
           (double)(times[1].tv_nsec - times[0].tv_nsec) / 1e9;
}

/* The moments are seeded shares of the time that an undisturbed run takes. */
TEST(second_run_after_a_kill_ends_as_an_undisturbed_one)
{
    uint64_t seed = 6;
    write_campaign();
    output_of("diagconv convert in -o earlier --to xml,paje --window 0:1");
    double whole_s = seconds_of("diagconv convert in -o whole");
    for (int round = 0; round < 16; round++) {
        output_of("rm -rf out; test %d = 0 || cp -r earlier out", round / 2 % 2);
        run("timeout %s %.4f diagconv convert in -o out",
            round % 2 ? "-s INT" : "--foreground -s KILL",
            whole_s * (1 + random_below(&seed, 1000)) / 1000);
        output_of("diagconv convert in -o out && diff -r -x work -x written whole out >&2");
    }
}

/* Between any two renames, which is where the output changes. The state's record of what was
 * written differs, as it also knows the files that were replaced. */
static void kill_at_each_step(const char *earlier_options, bool adds_up)
{
    write_logs();
    build_plugin("tests/programs/kill_at_rename.c", "-D_GNU_SOURCE");
    output_of("diagconv convert in -o earlier %s", earlier_options);
    if (adds_up)
        output_of("cp -r earlier whole");
    output_of("diagconv convert in -o whole --to gantt");
    for (int step = 1;; step++) {
        struct run killed =
            run("rm -rf out count; cp -r earlier out; KILL_AT=%d LD_PRELOAD=mine/plugin.so "
                "ASAN_OPTIONS=verify_asan_link_order=0 diagconv convert in -o out -j 1 --to gantt; "
                "exit $?",
                step);
        output_of(
            "diagconv convert in -o out --to gantt && diff -r -x work -x written whole out >&2");
        if (killed.status == 0) {
            assert_in_range(step, 20, 40);
            break;
        }
        assert_int_equal(killed.status, 128 + 9);
    }
    assert_string_equal(outputs_in("out/.diagconv/work"), "");
}

TEST(kill_at_each_step_of_replacing_an_output_is_survived)
{
    kill_at_each_step("--to xml,gantt --window 0:0", false);
}

TEST(kill_at_each_step_of_adding_to_an_output_is_survived)
{
    kill_at_each_step("--to xml", true);
}

/* The rows of the index, and how many logs the summary counts for their one event. */
static const char *counted_in(const char *output)
{
    return text_of("%s: %s", rows_of(read_csv(text_of("%s/index.csv", output)), "folder"),
                   rows_of(read_csv(text_of("%s/span_summary.csv", output)), "logs"));
}

static void write_span(const char *path, uint64_t packets)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {7, START, 0, 0, 0}, {7, END, 1, packets, 10});
    write_file(path, log);
}

static void write_day(void)
{
    output_of("mkdir -p here/day1");
    write_span("here/day1/a", 1);
    write_span("b", 2);
    output_of("tar cf here/day1/x b");
}

TEST(logs_count_once_after_their_folder_has_moved)
{
    write_day();
    output_of("cd here && diagconv convert day1 day1/a day1/x/b -o o");
    output_of("mv here there && cd there && diagconv convert day1 -o o");
    assert_string_equal(counted_in("there/o"), "day1/a day1/x/b: 2");
    output_of("cp -r there copy && cd copy && diagconv convert day1 -o o");
    assert_string_equal(counted_in("copy/o"), "day1/a day1/x/b: 2");
    output_of("cd there && mv day1 monday && diagconv convert monday -o o");
    assert_string_equal(counted_in("there/o"), "monday/a monday/x/b: 2");
    assert_string_equal(outputs_in("there/o"), "monday");
}

TEST(log_counts_once_in_whichever_ways_it_is_reached)
{
    static const char *const runs[][2] = {{"day1", "day1/a"},
                                          {"day1/a", "day1"},
                                          {"day1", "day1/x"},
                                          {"day1/x/b", "day1"},
                                          {"day1", "day1/x/b day1/a day1"}};
    write_day();
    for (size_t index = 0; index < DC_COUNT(runs); index++) {
        output_of(
            "rm -rf out; cd here && diagconv convert %s -o ../out && diagconv convert %s -o ../out",
            runs[index][0], runs[index][1]);
        assert_string_equal(counted_in("out"), "day1/a day1/x/b: 2");
    }
    output_of(
        "cd here && ln -s a day1/latest && cp day1/a day1/copy && diagconv convert day1 -o ../out");
    assert_string_equal(counted_in("out"), "day1/a day1/copy day1/latest day1/x/b: 2");
    assert_contains(index_of("note"), "counted once, as day1/a");
}

TEST(output_of_a_deleted_log_outlasts_a_namesake)
{
    output_of("mkdir 1 2");
    write_span("1/log", 1);
    write_span("2/log", 2);
    output_of("diagconv convert 1 -o out && rm -r 1 && diagconv convert 2 -o out");
    assert_string_equal(counted_in("out"), "1/log 2/log: 2");
}

TEST(log_that_is_no_longer_one_loses_its_tables)
{
    write_logs();
    converted_by("in");
    output_of("echo mine >out/in/a/mine && : >in/a && echo notes >b && tar czf in/x b c");
    converted_by("in");
    assert_string_equal(index_of("input,status"),
                        "in/a,not a log in/x/b,not a log in/x/c,converted");
    assert_string_equal(outputs_in("out/in/a"), "mine");
    assert_string_equal(outputs_in("out/in/x"), "c");
    output_of("sleep 0.02 && : >in/x");
    converted_by("in");
    assert_string_equal(index_of("input,status"), "in/a,not a log in/x,not a log");
    assert_string_equal(outputs_in("out/in"), "a");
}

TEST(files_of_options_may_be_pipes)
{
    static const char *const cases[][3] = {
        {"--metrics ", FIXTURE("metrics.csv"), FIXTURE("sysmon.bin")},
        {"--set *.metrics=", FIXTURE("metrics.csv"), FIXTURE("sysmon.bin")},
        {"--names ", FIXTURE("names.csv"), FIXTURE("pipeline.dlf")},
        {"--layout ", FIXTURE("released/0.1/layout.xml"), FIXTURE("modem.dlf")},
    };
    output_of("mkdir in && mkfifo fifo");
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        const char *option = cases[index][0];
        output_of("rm -rf out plain; cp '%s' file && cp '%s' in/a && cp in/a in/b", cases[index][1],
                  cases[index][2]);
        output_of("diagconv convert in -o plain %sfile", option);
        const char *piped = text_of("bash -c 'diagconv convert in -o out %s<(cat file)'", option);
        output_of("%s && diff -r -x .diagconv plain out >&2", piped);
        assert_contains(output_of("%s", piped), "2 unchanged");
        assert_string_equal(output_of("cat file >fifo & diagconv info in/a %sfifo", option),
                            output_of("diagconv info in/a %sfile", option));
    }
    assert_lacks(output_of("bash -c 'diagconv convert in -o out --layout <(cat file; echo)'"),
                 "unchanged");
    assert_contains(output_of("cat '%s' | DIAGCONV_METRICS=/dev/stdin diagconv table '%s' metrics",
                              FIXTURE("released/0.1/metrics.csv"), FIXTURE("sysmon.bin")),
                    "instructions_per_packet");
    assert_refused(run("yes | diagconv info in/a --layout /dev/stdin"), 2, "limit of 256 MiB");
}

RUN_TESTS(CASE(logs_count_once_after_their_folder_has_moved),
          CASE(log_counts_once_in_whichever_ways_it_is_reached),
          CASE(output_of_a_deleted_log_outlasts_a_namesake),
          CASE(log_that_is_no_longer_one_loses_its_tables), CASE(files_of_options_may_be_pipes),
          CASE(only_what_is_new_changed_or_missing_is_converted_again),
          CASE(change_that_keeps_size_and_time_is_seen),
          CASE(other_options_files_or_plugins_convert_all_again),
          CASE(failed_input_is_tried_again_and_a_mended_archive_loses_its_row),
          CASE(files_of_others_are_never_replaced),
          CASE(second_run_after_a_kill_ends_as_an_undisturbed_one),
          CASE(kill_at_each_step_of_replacing_an_output_is_survived),
          CASE(kill_at_each_step_of_adding_to_an_output_is_survived))
