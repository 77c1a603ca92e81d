#include "profiles.h"
#include "program.h"

#define SYSMON FIXTURE("sysmon.bin")
#define TLP FIXTURE("sysmontlp.bin")
#define MPPS "MPPS (MPackets/sec) (Commited packets[0x03]/sampling_period(in sec))"

static const char *files_in(const char *folder)
{
    return output_of("LC_ALL=C ls -A -I .diagconv-written %s | xargs", folder);
}

TEST(sysmon_parser_writes_the_sdks_file_names)
{
    output_of("sysmon_parser --LPI --outdir a/b '%s' --tlp '%s'", SYSMON, TLP);
    assert_string_equal(files_in("a/b"),
                        "MarkerID_1_PP_Metrics.csv MarkerID_2_PP_Metrics.csv STID_5_Metrics.csv "
                        "SysMonMarkerID_STID.html SysMontlp_rawdata.csv SysMontlp_report.html "
                        "SysMontlp_summary_report.csv dcvs_metric.txt hvx_invokes.csv pmuStats.csv "
                        "post_processed_metrics.csv post_processed_metrics_Island.csv "
                        "post_processed_metrics_island.csv raw_pmu.csv "
                        "raw_pmu_Island.csv raw_pmu_island.csv sysmon_report.html\n");
    assert_int_equal(read_csv("a/b/raw_pmu_island.csv").rows, 12);
}

TEST(summary_writes_only_pages_into_the_current_folder)
{
    output_of("mkdir here && cd here && sysmon_parser '%s' --summary --tlp '%s'", SYSMON, TLP);
    assert_string_equal(files_in("here"),
                        "SysMonMarkerID_STID.html SysMontlp_report.html sysmon_report.html\n");
    assert_contains(read_text("here/sysmon_report.html"), "\"name\":\"samples\"");
    assert_contains(read_text("here/SysMonMarkerID_STID.html"), "\"name\":\"stid_threads\"");
}

TEST(tname_picks_the_threads_of_the_page)
{
    assert_refused(run("sysmon_parser --tlp '%s' --tname 'front end,nobody'", TLP), 0,
                   "no thread is named \"nobody\"");
    assert_contains(read_text("SysMontlp_report.html"), "\"laneNames\":[\"front end\",\"nobody\"]");
    assert_contains(read_text("SysMontlp_summary_report.csv"), "keyword model");
}

TEST(older_program_writes_only_csv_and_warns_of_another_mode)
{
    write_file("log", plain_capture(3));
    assert_string_equal(run("SysmonParser log out user").err, "");
    assert_string_equal(files_in("out"), "pmuStats.csv post_processed_metrics.csv raw_pmu.csv\n");
    assert_refused(run("SysmonParser log out default"), 0, "captured in user mode");
}

TEST(file_that_is_no_capture_is_exit_1_and_leaves_nothing)
{
    write_text("notes", "These are notes, not a capture.\n");
    assert_refused(run("sysmon_parser notes --outdir out"), 1, "unknown format");
    assert_refused(run("sysmon_parser --tlp absent --outdir out"), 1, "No such file");
    assert_refused(run("SysmonParser '%s' out user", FIXTURE("modem.dlf")), 1,
                   "not a sysMon or TLP");
    assert_refused(run("ulimit -f 2; sysmon_parser '%s' --outdir out", SYSMON), 1,
                   "File too large");
    assert_string_equal(files_in("out"), "\n");
}

TEST(input_is_never_replaced)
{
    struct bytes capture = plain_capture(3);
    assert_refused(run("sysmon_parser %s", write_file("raw_pmu.csv", capture)), 1, "is the input");
    assert_memory_equal(read_file("raw_pmu.csv").data, capture.data, capture.length);
}

TEST(edited_file_is_kept_and_an_unchanged_one_is_replaced)
{
    output_of("sysmon_parser %s --outdir out", write_file("first", plain_capture(3)));
    output_of("sysmon_parser --tlp '%s' --outdir out && echo mine >> out/raw_pmu.csv", TLP);
    struct run result = run("sysmon_parser %s --outdir out", write_file("next", plain_capture(4)));
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "kept as raw_pmu.edited.csv");
    assert_contains(read_text("out/raw_pmu.edited.csv"), "mine");
    assert_lacks(read_text("out/raw_pmu.csv"), "mine");
    assert_int_equal(count_of(files_in("out"), "edited"), 1);
}

TEST(wrong_calls_exit_with_2)
{
    static const char *const calls[] = {
        "sysmon_parser",       "sysmon_parser a b", "sysmon_parser a --fast",
        "sysmon_parser --tlp", "SysmonParser a b",  "SysmonParser a b other",
    };
    for (size_t index = 0; index < DC_COUNT(calls); index++) {
        struct run result = run("%s", calls[index]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "Usage: ");
    }
}

TEST(raw_line_has_sorted_counters_and_the_columns_of_its_extras)
{
    struct bytes capture = sysmon_header(0x68, ADSP);
    put_core_clock(&capture, 0, 500);
    put_sample(&capture, SAMPLE(0, 2, 900, {0x2A, 0x03}, {7, 4}, 0x0C, .flags = 0x9));
    PUT_WORDS(&capture, 100, 5000);
    output_of("sysmon_parser %s", write_file("log", capture));
    assert_contains(read_text("raw_pmu.csv"),
                    "\n1:0:0:2,0x1017e01600,2, 2.00, 900,1,0x0,0,0x0,0,0x0,0,0x0,0,0x0,0,0x0,0,"
                    "0x3,4,0x2a,7,500.00,0.00,0.00,0x0,0.00,0.00,0.00,0.00,0.00,100,5000,100.00,"
                    "0xC,2: 3,0,0\n");
    assert_string_equal(rows_of(read_csv("post_processed_metrics.csv"), "Island"), "1");
}

TEST(marker_files_hold_every_marker_of_a_sample)
{
    static const uint32_t markers[] = {0, 0x02, 0x82, 0x82, 0x80};
    struct bytes capture = sysmon_header(0x68, CDSP);
    for (uint32_t ms = 0; ms < DC_COUNT(markers); ms++)
        put_sample(&capture, SAMPLE(ms, ms + 1, 1, {0x03}, {1000 * ms}, markers[ms]));
    output_of("sysmon_parser %s", write_file("log", capture));
    assert_string_equal(
        rows_of(read_csv("MarkerID_7_PP_Metrics.csv"), "Sample Count,MarkerID,MPPS"),
        "1,7,2.00 2,7,3.00 3,7,4.00");
    assert_int_equal(read_csv("MarkerID_1_PP_Metrics.csv").rows, 3);
    assert_string_equal(rows_of(read_csv("raw_pmu.csv"), "MarkerID_values"),
                        "++en 1 ++en 7 1: 7 --dis 1 7");
}

TEST(stid_files_hold_the_rates_of_their_own_counters)
{
    struct bytes capture = sysmon_header(0x66, CDSP);
    put_sample(&capture, SAMPLE(0, 1, 1, {0x03}, {1000}, .stids = {5, 5}));
    put_sample(&capture, SAMPLE(1, 2, 1, {0x03, [4] = 0x03}, {3000, [4] = 8000}, .stids = {5, 9}));
    put_sample(&capture, SAMPLE(2, 3, 1, {0x03}, {4000}, .stids = {9, 0}));
    output_of("sysmon_parser %s", write_file("log", capture));
    assert_string_equal(rows_of(read_csv("STID_5_Metrics.csv"), MPPS), "1.00 3.00");
    assert_string_equal(rows_of(read_csv("STID_9_Metrics.csv"), MPPS), "8.00 4.00");
}

/* Sample n has n MPPS. Every third is split, and the marker changes after each. */
TEST(lines_of_a_long_capture_have_the_figures_of_their_own_sample)
{
    enum { COUNT = 900 };
    struct bytes capture = sysmon_header(0x66, CDSP);
    for (uint32_t ms = 0; ms < COUNT; ms++)
        put_sample(&capture, SAMPLE(ms, ms + 1, 1, {0x03, [4] = 0x03}, {1000 * ms, [4] = 7000},
                                    ms % 2 * 2, .stids = {5, ms % 3 ? 5 : 9}));
    output_of("sysmon_parser %s", write_file("log", capture));
    struct sheet processed = read_csv("post_processed_metrics.csv");
    struct sheet of_stid = read_csv("STID_5_Metrics.csv");
    struct sheet of_marker = read_csv("MarkerID_1_PP_Metrics.csv");
    for (size_t ms = 0; ms + 1 < COUNT; ms++) {
        assert_string_equal(row_of(processed, ms, "MarkerID_values," MPPS),
                            text_of("%s 1,%zu.00", ms % 2 ? "--dis" : "++en", ms));
        assert_string_equal(cell(of_stid, ms, MPPS), text_of("%zu.00", ms));
        assert_string_equal(row_of(of_marker, ms / 2, "Sample Count,MPPS"),
                            text_of("%zu,%zu.00", ms / 2 + 1, ms | 1));
    }
    assert_int_equal(where(read_csv("STID_9_Metrics.csv"), MPPS, "7.00").rows, COUNT / 3);
}

/* In sample n, each thread gains n times 50,000 cycles, and one sample in seven has the timestamp
 * of the one before. */
static void assert_lines_of_tlp(uint32_t thread_count, uint64_t sample_count)
{
    struct entry *entries = scratch(thread_count * sizeof *entries);
    struct bytes capture = {0};
    for (uint64_t sample = 0; sample <= sample_count; sample++) {
        for (uint32_t index = 0; index < thread_count; index++)
            entries[index] =
                (struct entry){index + 1, 25000 * sample * (sample + 1), 50000 * sample};
        put_tlp(&capture, UNNAMED, 50 * (sample - sample / 7), entries, thread_count);
    }
    output_of("sysmon_parser --tlp %s", write_file("log", capture));
    const char *expected = "";
    for (uint64_t sample = 1; sample <= sample_count; sample++)
        expected = text_of("%s%d.00,%d.00\n", expected, (int)sample, (int)sample);
    assert_string_equal(
        output_of("tail -n +3 SysMontlp_rawdata.csv | cut -d, -f7,%u", 3 + 4 * thread_count),
        expected);
}

TEST(lines_of_a_long_or_wide_tlp_capture_have_the_figures_of_their_own_sample)
{
    assert_lines_of_tlp(200, 100);
    assert_lines_of_tlp(7000, 8);
}

TEST(ordinary_samples_after_the_island_keep_their_metrics)
{
    output_of("sysmon_parser '%s'", SYSMON);
    struct sheet processed = read_csv("post_processed_metrics.csv");
    assert_int_equal(processed.rows, 36);
    assert_int_equal(where(processed, MPPS, "0.00").rows, 0);
    assert_int_equal(where(read_csv("raw_pmu_Island.csv"), " SysClock Time(ms)", "1.00").rows, 12);
}

TEST(thread_names_stay_text)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {1, 0, 0, "=a,\"<b>\x1B"}, {2, 0, 0, "gone"});
    PUT_TLP(&capture, UNNAMED, 50, {1, 1000000, 500000});
    output_of("sysmon_parser --tlp %s", write_file("log", capture));
    assert_string_equal(read_text("SysMontlp_rawdata.csv"),
                        "ThreadName(Prio),,,,\"'=a,\"\"<b>\\x1B(7)\",,,,gone(7),,,,\n"
                        "TIMESTAMP,SamplingPeriod,TotalPCycle,CoreClockinMHz,MCPS,MPPS,CPP,"
                        "Time(us),MCPS,MPPS,CPP,Time(us),\n"
                        "01:00:00:050,50.00,20000000,500.00,20.00,10.00,2.00,2000.000,,,,,\n");
    assert_contains(read_text("SysMontlp_summary_report.csv"),
                    "\n\"'=a,\"\"<b>\\x1B\",20.00,10.00,2.00,2000.00,2000.000\n");
    assert_lacks(read_text("SysMontlp_report.html"), "\"<b>");
}

RUN_TESTS(CASE(sysmon_parser_writes_the_sdks_file_names),
          CASE(summary_writes_only_pages_into_the_current_folder),
          CASE(tname_picks_the_threads_of_the_page),
          CASE(older_program_writes_only_csv_and_warns_of_another_mode),
          CASE(file_that_is_no_capture_is_exit_1_and_leaves_nothing), CASE(input_is_never_replaced),
          CASE(edited_file_is_kept_and_an_unchanged_one_is_replaced), CASE(wrong_calls_exit_with_2),
          CASE(raw_line_has_sorted_counters_and_the_columns_of_its_extras),
          CASE(marker_files_hold_every_marker_of_a_sample),
          CASE(stid_files_hold_the_rates_of_their_own_counters),
          CASE(lines_of_a_long_capture_have_the_figures_of_their_own_sample),
          CASE(lines_of_a_long_or_wide_tlp_capture_have_the_figures_of_their_own_sample),
          CASE(ordinary_samples_after_the_island_keep_their_metrics), CASE(thread_names_stay_text))
