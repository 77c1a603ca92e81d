#include "profiles.h"
#include "program.h"

static const char *summed_up(struct bytes capture, const char *scope, const char *metric,
                             const char *columns)
{
    return rows_of(
        where(where(table_of(capture, "metric_summary"), "scope", scope), "metric", metric),
        columns);
}

static struct bytes capture_of(uint8_t core, uint32_t subsystem, struct sample sample)
{
    struct bytes capture = sysmon_header(core, subsystem);
    put_core_clock(&capture, 0, 800);
    put_sample(&capture, sample);
    return capture;
}

TEST(metrics_follow_from_the_counts)
{
    struct bytes capture =
        capture_of(0x68, CDSP,
                   SAMPLE(0, 2, 1200000, {0x03, 0x2A, 0x3B, 0x25, 0x41, 0x08, 0x112, 0x0A},
                          {400000, 1000000, 300000, 100000, 5000, 40000, 50000, 120000}));
    assert_string_equal(
        rows_of(table_of(capture, "samples"),
                "time_s,duration_s,pcycles,core_clock_mhz,mpps,pcpp,mips,effective_clock_mhz,"
                "dsp_usage_percent,threads_1_cpp,threads_1_active_percent,threads_5_active_percent,"
                "axi_read_32_mbps,smt_percent,scalar_mpps"),
        "0.000000000,0.002000000,1200000,800.000,200.000000,3.000000,500.000000,600.000000,"
        "75.000000,3.000000,25.000000,10.000000,80.000000,10.000000,175.000000");
}

TEST(hvx_events_and_cache_lines_depend_on_the_core)
{
    const struct sample sample = {0, 1, 1, {0x111, 0x113, 0x7F, 0x104}, {1000, 2000, 1000, 4000}};
    const char *columns = "hvx_mpps,hvx_stall_mcps,l2fetch_miss_mbps";
    assert_string_equal(rows_of(table_of(capture_of(0x68, CDSP, sample), "samples"), columns),
                        "1.000000,4.000000,128.000000");
    assert_string_equal(rows_of(table_of(capture_of(0x66, ADSP, sample), "samples"), columns),
                        "2.000000,5.000000,64.000000");
    assert_string_equal(rows_of(table_of(capture_of(0x60, CDSP, sample), "samples"), columns),
                        "2.000000,5.000000,64.000000");
}

TEST(sample_of_no_length_or_no_packets_gives_empty_cells)
{
    struct bytes capture = capture_of(0x68, CDSP, SAMPLE(0, 0, 600, {0x03}, {200}));
    put_sample(&capture, SAMPLE(0, 1, 400, {0x03}, {0}));
    assert_string_equal(rows_of(table_of(capture, "samples"), "mpps,pcpp"), ",3.000000 0.000000,");
    assert_string_equal(summed_up(capture, "run", "pcpp", "average"), "5.000000");
    const char *everything =
        output_of("diagconv convert log -o out >/dev/null && sysmon_parser log --outdir out/log "
                  ">/dev/null && cat out/log/*.csv out/log/*.svg | tr -c 'a-zA-Z' ' '");
    assert_lacks(everything, " nan ");
    assert_lacks(everything, " inf ");
}

TEST(average_over_rotating_sets_is_the_count_over_the_time_watched)
{
    struct bytes capture = capture_of(0x68, CDSP, SAMPLE(0, 1, 9000, {0x03, 0x3B}, {1000, 6000}));
    put_sample(&capture, SAMPLE(1, 5, 9000, {0x25, 0x03}, {8000, 16000}));
    put_sample(&capture, SAMPLE(5, 8, 9000, {0x03, 0x3B}, {7000, 6000}));
    assert_string_equal(rows_of(table_of(capture, "samples"), "threads_1_mcps,threads_1_cpp"),
                        "6.000000, , 2.000000,");
    assert_string_equal(summed_up(capture, "run", "threads_1_mcps", "average,min,max,watched_s"),
                        "3.000000,2.000000,6.000000,0.004000000");
    assert_string_equal(summed_up(capture, "run", "mpps", "average"), "3.000000");
    /* Of the 16000 packets that were counted together with it, not of all 24000. */
    assert_string_equal(summed_up(capture, "run", "threads_1_packets_percent", "average"),
                        "50.000000");
    /* 3 cycles and 2 packets a microsecond, though never watched at once. */
    assert_string_equal(summed_up(capture, "run", "threads_1_cpp", "average,basis"),
                        "1.500000,estimated");
    assert_string_equal(rows_of(table_of(capture, "event_summary"), "event,count,watched_s"),
                        "0x0003,24000,0.008000000 0x0025,8000,0.004000000 "
                        "0x003B,12000,0.004000000");
}

TEST(sum_of_causes_adds_each_ones_own_average)
{
    struct bytes capture = capture_of(0x68, CDSP, SAMPLE(0, 1, 1, {0x103}, {2000}));
    put_sample(&capture, SAMPLE(1, 4, 1, {0x104}, {15000}));
    assert_string_equal(summed_up(capture, "run", "hvx_stall_mcps", "average"), "7.000000");
}

TEST(time_is_active_idle_or_asleep)
{
    struct bytes capture = capture_of(0x68, CDSP, SAMPLE(0, 2, 400000));
    put_core_clock(&capture, 5, 100);
    put_sample(&capture, SAMPLE(5, 6, 75000));
    assert_string_equal(
        rows_of(table_of(capture, "time_summary"), "duration_s,active_s,idle_s,sleep_s"),
        "0.006000000,0.001250000,0.001750000,0.003000000");
}

TEST(sample_under_two_markers_counts_for_both)
{
    struct bytes capture = capture_of(0x68, CDSP, SAMPLE(0, 1, 1, {0x03}, {1000}, 0x02));
    put_sample(&capture, SAMPLE(1, 2, 1, {0x03}, {3000}, 0x80000002));
    put_sample(&capture, SAMPLE(2, 3, 1, {0x03}, {9000}));
    put_sample(&capture, SAMPLE(3, 4, 1, {0x03}, {5000}, 0x02));
    assert_string_equal(summed_up(capture, "marker", "mpps", "id,average"),
                        "1,3.000000 31,3.000000");
    write_text("names.csv", "31,decode\n");
    assert_string_equal(
        rows_of(table_of(capture, "activity --names names.csv"),
                "name,start_s,duration_s,start_packets,packets"),
        "marker 1,0.000000000,0.002000000,0,4000 decode,0.001000000,0.001000000,1000,3000 "
        "marker 1,0.003000000,0.001000000,13000,5000");
}

TEST(stid_has_its_threads_names_and_only_its_own_counters)
{
    struct bytes capture = sysmon_header(0x66, CDSP);
    put_bytes(&capture, LITERAL("\x11\x11\xAD\xDE"
                                "A\0\0\0sixteen letters!......\5\0........"
                                "B\0\0\0fft\0\0\0\0\0\0\0\0\0\0\0\0\0......\5\0........"));
    put_sample(&capture, SAMPLE(0, 1, 1, {0x03}, {1000}, .stids = {5, 5}));
    put_sample(&capture, SAMPLE(1, 2, 1, {0x03, [4] = 0x03}, {3000, [4] = 8000}, .stids = {5, 9}));
    assert_string_equal(summed_up(capture, "stid", "mpps", "id,name,average"),
                        "5,sixteen letters!, fft,2.000000 9,,8.000000");
    assert_string_equal(rows_of(table_of(capture, "stid_threads --strict"), "thread,stid"),
                        "65,5 66,5");
}

/* Fifty times: 2 ms at 1 MPPS, 3 ms asleep, and 4 ms in the island at 2 MPPS. */
static struct bytes island_often(void)
{
    struct bytes capture = sysmon_header(0x68, ADSP);
    for (uint64_t ms = 0; ms < 450; ms += 9) {
        put_sample(&capture, SAMPLE(ms, ms + 2, 1, {0x03}, {2000}));
        put_island_setup(&capture, SAMPLE(ms + 5, .events = {0x2A, 0x03}));
        put_island_sample(&capture, SAMPLE(.end_ms = ms + 6, .counts = {5000, 2000}));
        put_island_sample(&capture, SAMPLE(.end_ms = ms + 9, .counts = {15000, 6000}));
    }
    return capture;
}

TEST(island_mode_may_be_entered_many_times)
{
    struct bytes capture = island_often();
    assert_int_equal(where(table_of(capture, "samples --strict"), "mpps", "1.000000").rows, 50);
    assert_int_equal(where(table_of(capture, "island_samples"), "mips", "5.000000").rows, 100);
    struct sheet stays = table_of(capture, "activity");
    assert_int_equal(where(stays, "duration_s", "0.004000000").rows, 50);
    assert_string_equal(row_of(stays, 49, "name,start_s"), "island mode,0.446000000");
    assert_string_equal(summed_up(capture, "mode", "mpps", "name,average,watched_s"),
                        "normal,1.000000,0.100000000 island,2.000000,0.200000000");
    assert_string_equal(row_of(table_of(capture, "time_summary"), 0, "duration_s,sleep_s"),
                        "0.450000000,0.150000000");
}

TEST(island_sample_without_a_setup_gets_no_invented_length)
{
    struct bytes capture = plain_capture(1);
    put_island_sample(&capture, SAMPLE(.end_ms = 7, .counts = {5}));
    put_island_sample(&capture, SAMPLE(.end_ms = 9, .counts = {6}));
    assert_string_equal(
        rows_of(table_of(capture, "raw_island_samples"), "duration_s,event_0,count_0"),
        ",,5 0.002000000,,6");
    assert_string_equal(problems_of(capture), "island_without_setup:2@96+0");
}

TEST(hvx_activity_is_charted_on_time_where_packets_were_not_counted)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    for (uint64_t ms = 0; ms < 6; ms++)
        put_sample(&capture, SAMPLE(ms, ms + 1, 1, {0x111}, {ms % 3 != 0}));
    output_of("diagconv convert %s -o out", write_file("log", capture));
    assert_string_equal(rows_of(read_csv("out/log/gantt.csv"), "label,axis,start,length"),
                        "HVX active,time,0.001000000,0.002000000 "
                        "HVX active,time,0.004000000,0.002000000");
}

TEST(usage_is_a_share_of_the_mean_clock_over_the_sample)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, 1000);
    put_core_clock(&capture, 8, 500);
    put_sample(&capture, SAMPLE(0, 10, 5400000));
    put_core_clock(&capture, 20, 200); /* on waking */
    put_core_clock(&capture, 25, 600);
    put_core_clock(&capture, 32, 100); /* logged before the sample that ends at 30 */
    put_sample(&capture, SAMPLE(20, 30, 2400000));
    put_sample(&capture, SAMPLE(30, 40, 1200000));
    for (uint64_t ms = 40; ms < 140; ms++)
        put_core_clock(&capture, ms, ms % 4 ? 400 : 800);
    put_sample(&capture, SAMPLE(40, 140, 30000000));
    assert_string_equal(rows_of(table_of(capture, "samples"), "core_clock_mhz,dsp_usage_percent"),
                        "900.000,60.000000 400.000,60.000000 200.000,60.000000 500.000,60.000000");
    assert_string_equal(rows_of(table_of(capture, "raw_samples"), "core_clock_mhz"),
                        "500.000 100.000 100.000 400.000");
    assert_string_equal(rows_of(table_of(capture, "time_summary"), "active_s"), "0.078000000");
}

TEST(findings_come_with_their_evidence)
{
    struct sample sample = {0, 1, 720000, {0x03, 0xE9, 0x3B}, {180000, 360000, 684000}};
    assert_string_equal(rows_of(table_of(capture_of(0x68, CDSP, sample), "findings"), "evidence"),
                        "Its DSP usage was 90% of the cycles that its clock gave. "
                        "A packet took 4.00 cycles. Waiting for data took 360.0 million cycles a "
                        "second, of 720.0 million active ones. "
                        "One thread ran alone in 95% of the active cycles.");
    write_file("log",
               capture_of(0x68, CDSP, SAMPLE(0, 1, 400000, {0x03, 0xE9, 0x3B}, {100000, 9, 9})));
    assert_string_equal(output_of("diagconv table log findings"),
                        "finding,evidence,severity,count,start_s,duration_s\n");
}

TEST(window_reaches_the_summaries)
{
    struct sheet time = table_of(island_often(), "time_summary --window 0.0095:0.0145");
    assert_string_equal(rows_of(time, "scope,samples"), "run,2 mode,1 mode,1");
}

TEST(unknown_core_gives_counts_and_common_metrics_and_says_so)
{
    struct bytes capture = capture_of(0x81, CDSP, SAMPLE(0, 1, 1, {0x03, 0x111}, {1000, 7}));
    assert_string_equal(problems_of(capture), "unknown_core:1@0+0");
    assert_string_equal(rows_of(table_of(capture, "raw_samples"), "event_1,count_1"), "0x0111,7");
    assert_string_equal(rows_of(table_of(capture, "samples"), "mpps"), "1.000000");
    assert_lacks(output_of("diagconv table log samples"), "hvx");
}

TEST(cores_up_to_v79_are_taken_for_v68_with_a_note)
{
    static const uint8_t cores[] = {0x69, 0x71, 0x73, 0x75, 0x79};
    for (size_t index = 0; index < DC_COUNT(cores); index++) {
        struct bytes capture = capture_of(cores[index], CDSP, SAMPLE(0, 1, 1, {0x111}, {200000}));
        assert_string_equal(rows_of(table_of(capture, "samples --strict"), "hvx_mpps"),
                            "200.000000");
        assert_contains(output_of("diagconv info log"), "assumed_core");
    }
}

TEST(usage_is_given_while_awake_and_of_the_whole_run)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, 1000);
    put_sample(&capture, SAMPLE(0, 1, 900000));
    put_sample(&capture, SAMPLE(199, 200, 900000));
    struct sheet summary = table_of(capture, "metric_summary");
    assert_string_equal(rows_of(where(summary, "unit", "%"), "metric,average"),
                        "dsp_usage_percent,90.000000 dsp_usage_of_run_percent,0.900000");
    assert_contains(output_of("diagconv table log findings"), "while awake, which is 0.9% of");
}

TEST(sample_that_only_touches_the_window_is_not_summed_up)
{
    struct sheet time = table_of(plain_capture(10), "time_summary --window 0.002:0.005");
    assert_string_equal(rows_of(time, "samples"), "3");
}

RUN_TESTS(CASE(cores_up_to_v79_are_taken_for_v68_with_a_note),
          CASE(usage_is_given_while_awake_and_of_the_whole_run),
          CASE(sample_that_only_touches_the_window_is_not_summed_up),
          CASE(metrics_follow_from_the_counts), CASE(hvx_events_and_cache_lines_depend_on_the_core),
          CASE(sample_of_no_length_or_no_packets_gives_empty_cells),
          CASE(average_over_rotating_sets_is_the_count_over_the_time_watched),
          CASE(sum_of_causes_adds_each_ones_own_average), CASE(time_is_active_idle_or_asleep),
          CASE(sample_under_two_markers_counts_for_both),
          CASE(stid_has_its_threads_names_and_only_its_own_counters),
          CASE(island_mode_may_be_entered_many_times),
          CASE(island_sample_without_a_setup_gets_no_invented_length),
          CASE(hvx_activity_is_charted_on_time_where_packets_were_not_counted),
          CASE(usage_is_a_share_of_the_mean_clock_over_the_sample),
          CASE(findings_come_with_their_evidence), CASE(window_reaches_the_summaries),
          CASE(unknown_core_gives_counts_and_common_metrics_and_says_so))
