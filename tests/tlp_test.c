#include "profiles.h"
#include "program.h"

#define MILLION 1000000ULL

TEST(first_sample_is_the_baseline_and_rates_follow_from_gains)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 1ULL << 40, 50, "sixteen letters!"});
    PUT_TLP(&capture, UNNAMED, 50, {1, (1ULL << 40) + 5 * MILLION, 50 + 2 * MILLION});
    PUT_TLP(&capture, UNNAMED, 150, {1, (1ULL << 40) + 25 * MILLION, 50 + 2 * MILLION});
    assert_string_equal(rows_of(table_of(capture, "thread_samples --strict"),
                                "time_s,thread_name,mcps,mpps,cpp,active_s"),
                        "0.000000000,sixteen letters!,100.000000,40.000000,2.500000,0.010000000 "
                        "0.050000000,sixteen letters!,200.000000,0.000000,,0.040000000");
    assert_string_equal(rows_of(table_of(capture, "thread_summary"),
                                "mcps,mpps,cpp,active_s,idle_s,mean_active_s,max_active_s"),
                        "150.000000,20.000000,7.500000,0.050000000,0.100000000,0.025000000,"
                        "0.040000000");
    assert_string_equal(rows_of(table_of(capture, "time_summary"), "duration_s,active_s,idle_s"),
                        "0.150000000,0.080000000,0.070000000");
}

TEST(process_is_the_sum_of_its_threads_even_of_one_name)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, WITH_PROCESSES, 0, {1, 0, 0, "w", 2}, {2, 0, 0, "w", 9}, {3, 0, 0, "w", 2});
    PUT_TLP(&capture, UNNAMED, 1, {1, 1000, 500}, {2, 2000, 500}, {3, 4000, 500});
    assert_string_equal(
        rows_of(table_of(capture, "process_summary"), "process,process_name,threads,mcps,mpps"),
        "2,audioPD,2,5.000000,1.000000 9,,1,2.000000,0.500000");
}

TEST(late_missing_and_unnamed_threads_are_kept)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 0, 0, "a"});
    PUT_TLP(&capture, UNNAMED, 1, {2, 1000, 1}, {3, 2000, 1});
    PUT_TLP(&capture, NAMED, 2, {1, 6000, 1, "a"}, {2, 1000, 1, "late"}, {4, 7000, 1, "new"});
    assert_string_equal(
        rows_of(table_of(capture, "thread_samples --strict"), "thread_name,duration_s,mcps"),
        "late,0.001000000,1.000000 3,0.001000000,2.000000 a,0.002000000,3.000000 "
        "late,0.001000000,0.000000 new,0.001000000,7.000000");
}

TEST(total_that_falls_sets_a_new_baseline_and_one_too_high_is_kept)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 9000, 9000, "a"});
    PUT_TLP(&capture, UNNAMED, 1, {1, 1000, 1000});
    PUT_TLP(&capture, UNNAMED, 2, {1, 1000 + 30 * MILLION, 2000});
    assert_string_equal(rows_of(table_of(capture, "thread_samples"), "time_s,cycles"),
                        "0.001000000,30000000");
    assert_string_equal(problems_of(capture),
                        "thread_total_fell:1@88+0 thread_above_sample:1@132+0");
}

TEST(count_that_looks_like_an_opcode_is_a_count)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, UNNAMED - 5, 0, "a"}, {2, 0, 0, "b"});
    PUT_TLP(&capture, UNNAMED, 1, {1, UNNAMED, 1000}, {2, 7, 0});
    assert_string_equal(rows_of(table_of(capture, "thread_samples --strict"), "cycles"), "5 7");
}

TEST(busy_periods_are_charted_on_time)
{
    output_of("diagconv convert '%s' -o out --strict", FIXTURE("sysmontlp.bin"));
    struct sheet spans = read_csv("out/sysmontlp.bin/gantt.csv");
    assert_string_equal(rows_of(where(spans, "label", "audio (64)"), "axis,start,length"),
                        "time,0.000000000,1.000000000");
    assert_string_equal(row_of(where(spans, "label", "keyword model (66)"), 1, "start,length"),
                        "0.200000000,0.100000000");
}

TEST(zero_padding_and_garbled_entries_invent_no_thread)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 0, 0, "a"}, {2, 0, 0, "b"}, {3, 0, 0, "c"});
    PUT_TLP(&capture, UNNAMED, 1, {1, 10, 5}, {2, 10, 5}, {3, 10, 5});
    PUT_TLP(&capture, UNNAMED, 2, {1, 20, 9}, {2, 20, 9}, {3, 20, 9});
    put_zeros(&capture, 40);
    capture = spliced(capture, 144 + 24 + 20, 1, LITERAL(""));
    assert_string_equal(rows_of(table_of(capture, "thread_samples"), "thread,cycles,status"),
                        "1,10,doubtful 1,20,doubtful 2,20,doubtful 3,20,doubtful");
    assert_string_equal(problems_of(capture),
                        "damaged_thread_entries:2@188+60 doubtful_sample:2@144+0 "
                        "damaged_bytes:1@208+19");
}

TEST(sample_of_thousands_of_threads_is_whole)
{
    enum { THREADS = 20000, SAMPLES = 3 };
    struct entry *entries = scratch(THREADS * sizeof *entries);
    struct bytes capture = {0};
    for (uint32_t ms = 0; ms < SAMPLES; ms++) {
        for (uint32_t index = 0; index < THREADS; index++)
            entries[index] = (struct entry){index + 1, 100 + ms * index, ms, "worker"};
        entries[THREADS - 1].cycles *= ms < 2;
        put_tlp(&capture, ms ? UNNAMED : NAMED, ms, entries, THREADS);
    }
    struct sheet gains = table_of(capture, "thread_samples");
    assert_int_equal(gains.rows, 2 * THREADS - 1);
    assert_string_equal(rows_of(where(gains, "thread", "19999"), "time_s,cycles"),
                        "0.000000000,19998 0.001000000,19998");
    assert_int_equal(table_of(capture, "core_samples").rows, 2);
    assert_string_equal(problems_of(capture),
                        text_of("thread_total_fell:1@%zu+0", capture.length - 20));
}

TEST(window_takes_no_sample_that_only_touches_it)
{
    struct bytes capture = {0};
    for (uint64_t index = 0; index <= 100; index++) {
        /* The thread works at 100 MCPS from 4 s to 4.3 s, and not at all outside. */
        uint64_t busy_samples = index < 80 ? 0 : index - 80;
        PUT_TLP(&capture, NAMED, 50 * index,
                {1, (busy_samples < 6 ? busy_samples : 6) * 5 * MILLION, 0, "a"});
    }
    assert_string_equal(rows_of(table_of(capture, "thread_summary --window 4:4.3"), "samples,mcps"),
                        "6,100.000000");
    assert_string_equal(rows_of(table_of(capture, "time_summary --window 4:4.3"), "duration_s"),
                        "0.300000000");
    assert_int_equal(table_of(capture, "findings").rows, 0);
}

TEST(reboot_sets_a_new_baseline_and_adds_no_time)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 9000, {1, 0, 0, "a"});
    PUT_TLP(&capture, UNNAMED, 9050, {1, 1000, 1});
    PUT_TLP(&capture, NAMED, 0, {1, 5000, 5, "a"});
    PUT_TLP(&capture, UNNAMED, 50, {1, 7000, 6});
    assert_string_equal(problems_of(capture), "timer_restarted:1@108+0");
    assert_string_equal(rows_of(table_of(capture, "thread_samples"), "time_s,cycles"),
                        "0.000000000,1000 0.050000000,2000");
    assert_string_equal(rows_of(table_of(capture, "time_summary"), "duration_s"), "0.100000000");
}

TEST(gain_above_any_clock_is_flagged_and_left_out)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 0, 0, "a"});
    PUT_TLP(&capture, UNNAMED, 50, {1, 5 * MILLION, 1});
    PUT_TLP(&capture, UNNAMED, 100, {1, 5000 * MILLION, 2});
    assert_string_equal(rows_of(table_of(capture, "thread_samples"), "status"), "ok impossible");
    assert_string_equal(rows_of(table_of(capture, "thread_summary"), "mcps"), "100.000000");
    assert_contains(problems_of(capture), "impossible_sample:1@132+0");
}

TEST(gains_beyond_32_bits_are_exact)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 0, 0, "a"}, {2, 0, 0, "b"});
    PUT_TLP(&capture, UNNAMED, 9000, {1, 9000 * MILLION + 1, 5000 * MILLION + 2}, {2, 4, 3});
    assert_string_equal(rows_of(table_of(capture, "thread_samples"), "thread,cycles,packets"),
                        "1,9000000001,5000000002 2,4,3");
}

RUN_TESTS(CASE(gains_beyond_32_bits_are_exact), CASE(window_takes_no_sample_that_only_touches_it),
          CASE(reboot_sets_a_new_baseline_and_adds_no_time),
          CASE(gain_above_any_clock_is_flagged_and_left_out),
          CASE(first_sample_is_the_baseline_and_rates_follow_from_gains),
          CASE(process_is_the_sum_of_its_threads_even_of_one_name),
          CASE(late_missing_and_unnamed_threads_are_kept),
          CASE(total_that_falls_sets_a_new_baseline_and_one_too_high_is_kept),
          CASE(count_that_looks_like_an_opcode_is_a_count), CASE(busy_periods_are_charted_on_time),
          CASE(zero_padding_and_garbled_entries_invent_no_thread),
          CASE(sample_of_thousands_of_threads_is_whole))
