/* Programs that use the POSIX port, built from the library's sources as a user would. */
#include "program.h"

#include <stdlib.h>

#define INCLUDES "-I '" SOURCE_FOLDER "/marker/include' -I '" SOURCE_FOLDER "/formats'"
#define LIBRARY                                                                                    \
    "-D_GNU_SOURCE -pthread '" SOURCE_FOLDER "'/marker/m*.c '" SOURCE_FOLDER                       \
    "'/marker/opening.c '" SOURCE_FOLDER "'/marker/sending.c '" SOURCE_FOLDER "'/marker/posix/*.c"
#define PROGRAM(name) "'" SOURCE_FOLDER "/tests/programs/" name "'"
#define STRICTLY "-Wall -Wextra -Wpedantic -Werror "
/* ThreadSanitizer cannot work with all of the addresses that newer kernels may choose. */
#define WITH_FIXED_ADDRESSES "$(setarch -R true 2>/dev/null && echo setarch -R) "

static void run_threads(const char *flags, const char *arguments)
{
    output_of("cc -O2 -g %s " INCLUDES " " LIBRARY " " PROGRAM("threads.c") " -o threads", flags);
    output_of(WITH_FIXED_ADDRESSES "./threads %s", arguments);
}

static uint64_t rows_with(const char *text)
{
    return strtoull(run("cat run-*.dlf | diagconv table - markers | grep -c -- '%s'", text).out,
                    NULL, 10);
}

static uint64_t dropped_markers(void)
{
    const char *info = output_of("cat run-*.dlf | diagconv info -");
    const char *tally = strstr(info, "dropped_markers: ");
    assert_lacks(info, "marker_packet");
    assert_lacks(info, "damaged");
    return tally ? strtoull(tally + strlen("dropped_markers: "), NULL, 10) : 0;
}

TEST(eight_threads_write_or_count_a_million_markers_each)
{
    enum { MARKERS = IS_SANITIZED ? 100000 : 1000000 }; /* the program is the same in both builds */
    run_threads("-fsanitize=thread", text_of("8 %d 16000000 by-hand", MARKERS));
    uint64_t dropped = dropped_markers();
    assert_true(dropped > 0);
    assert_int_equal(rows_with(",work,") + dropped, 8 * MARKERS);
}

TEST(threads_that_flush_when_full_drop_nothing_while_files_rotate)
{
    run_threads("-fsanitize=thread", "8 100000 1000000 join");
    assert_int_equal(dropped_markers(), 0);
    assert_int_equal(rows_with(",work,"), 800000);
    /* 24 bytes a marker */
    assert_in_range(count_of(output_of("ls run-*T*Z-*-00[0-9][0-9].dlf"), "\n"), 5, 22);
}

TEST(later_file_has_the_names_and_keeps_its_size)
{
    run_threads("", "1 20000 200000 join");
    assert_contains(output_of("diagconv table run-*-0002.dlf thread_summary"), ",worker,");
    assert_contains(output_of("diagconv table run-*-0002.dlf span_summary"), ",work,");
    assert_string_equal(output_of("find . -name '*.dlf' -size +201000c"), "");
    assert_contains(output_of("diagconv info run-*-0001.dlf"), "from 20");
}

TEST(threads_that_still_run_are_written_at_exit)
{
    run_threads("-fsanitize=thread", "3 1000 0 leave-running");
    assert_int_equal(rows_with(",work,"), 3000);
    assert_int_equal(rows_with(",3,3,instant,"), 1);
}

TEST(forked_child_does_not_repeat_its_parents_markers)
{
    run_threads("", "1 10 0 fork");
    assert_int_equal(rows_with(",3,3,instant,"), 1);
}

TEST(log_of_a_killed_program_converts_up_to_its_last_whole_record)
{
    run_threads("", "1 10000 0 kill; test $? = 137");
    /* The first record holds a buffer of 64 KiB, which is 2728 markers. */
    output_of("truncate -s 100000 run-*.dlf");
    assert_contains(output_of("diagconv info run-*.dlf"), "truncated_record: 1,");
    assert_int_equal(rows_with(",work,"), 2728);
}

TEST(only_the_last_file_of_a_killed_program_is_unclosed)
{
    run_threads("", "1 20000 200000 kill; test $? = 137");
    assert_string_equal(
        output_of("for part in run-*.dlf; do diagconv info $part | grep -c unclosed; done | xargs"),
        "0 0 1\n");
    assert_contains(output_of("diagconv info --merge run-*.dlf"), "unclosed_marker_run: 1,");
}

TEST(example_has_nested_stages_and_no_imitated_packets)
{
    output_of("marker_workload mine");
    struct sheet summary = parse_csv(output_of("diagconv table mine-*.dlf span_summary --strict"));
    assert_string_equal(rows_of(where(summary, "event", "FFT"), "count,total_packets"), "100,");
    assert_refused(run("marker_workload absent/mine"), 1, "No such file");
}

TEST(library_is_usable_from_cpp)
{
    output_of("cc -c " INCLUDES " " LIBRARY " && c++ " STRICTLY INCLUDES
              " -pthread *.o -x c++ " PROGRAM("every_call.c"));
    assert_string_equal(output_of("./a.out"), "5");
    assert_contains(output_of("diagconv table markers-*.dlf spans --strict"), ",work,ok,");
}

TEST(one_macro_leaves_nothing_to_link_or_run)
{
    static const char *const compilers[] = {"cc -std=c99", "c++ -x c++"};
    for (size_t index = 0; index < DC_COUNT(compilers); index++) {
        output_of("%s -O2 -DDIAGCONV_NO_MARKERS " STRICTLY INCLUDES " " PROGRAM("every_call.c"),
                  compilers[index]);
        assert_string_equal(output_of("./a.out && ls"), "0a.out\n");
        assert_lacks(output_of("nm a.out"), "dcm_");
    }
}

RUN_TESTS(CASE(eight_threads_write_or_count_a_million_markers_each),
          CASE(threads_that_flush_when_full_drop_nothing_while_files_rotate),
          CASE(later_file_has_the_names_and_keeps_its_size),
          CASE(threads_that_still_run_are_written_at_exit),
          CASE(forked_child_does_not_repeat_its_parents_markers),
          CASE(log_of_a_killed_program_converts_up_to_its_last_whole_record),
          CASE(only_the_last_file_of_a_killed_program_is_unclosed),
          CASE(example_has_nested_stages_and_no_imitated_packets), CASE(library_is_usable_from_cpp),
          CASE(one_macro_leaves_nothing_to_link_or_run))
