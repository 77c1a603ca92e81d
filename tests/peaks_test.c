#include "logs.h"
#include "profiles.h"
#include "program.h"

#include <stdlib.h>

#define CAMERA "'" SOURCE_FOLDER "'/fixtures/camera*"
#define TIMES "start_s,duration_s"

enum { PACKETS = 0x03, DATA_MISS = 0xE9, UNCACHED = 0xEE, NO_CODE = 0xE8, HVX = 0x112 };

/* At 1000 MHz, a sample of 1 ms has 10,000 cycles for each percent of usage. */
static struct bytes new_capture(void)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, 1000);
    return capture;
}

/* Two cycles a packet, and no stalls. */
static void put_load(struct bytes *capture, uint64_t from_ms, uint64_t to_ms, uint32_t percent)
{
    for (uint64_t ms = from_ms; ms < to_ms; ms++)
        put_sample(capture, SAMPLE(ms, ms + 1, percent * 10000, {PACKETS, DATA_MISS, NO_CODE},
                                   {percent * 5000}));
}

/* A letter for each millisecond: # is 95%, + is 80%, . is 20%, and a blank is sleep. */
static struct bytes capture_like(const char *picture)
{
    struct bytes capture = new_capture();
    for (uint64_t ms = 0; picture[ms]; ms++) {
        if (picture[ms] != ' ')
            put_load(&capture, ms, ms + 1, picture[ms] == '#' ? 95 : picture[ms] == '+' ? 80 : 20);
    }
    return capture;
}

/* Each as FIRST-LAST in milliseconds. */
static const char *peaks_in(struct bytes capture, const char *options)
{
    struct sheet peaks = table_of(capture, text_of("peaks %s", options));
    const char *text = "";
    for (size_t row = 0; row < peaks.rows; row++) {
        double start = 1000 * strtod(cell(peaks, row, "start_s"), NULL);
        double length = 1000 * strtod(cell(peaks, row, "duration_s"), NULL);
        text = text_of("%s%s%g-%g", text, row ? " " : "", start, start + length);
    }
    return text;
}

#define ASSERT_PEAKS(picture, expected)                                                            \
    assert_string_equal(peaks_in(capture_like(picture), ""), expected)

TEST(peak_has_the_edges_of_its_samples_and_the_longest_comes_first)
{
    ASSERT_PEAKS("##########......++############++...", "18-30 0-10");
    ASSERT_PEAKS("..#########..+++++++++++++++..", "");
}

TEST(dip_is_bridged_only_if_both_sides_make_up_for_it)
{
    ASSERT_PEAKS(".########.########.", "1-18");
    ASSERT_PEAKS(".#.############.#.", "3-15");
    ASSERT_PEAKS(".######+++#+++######.", "1-20");
}

TEST(pause_of_five_idle_milliseconds_parts_even_long_peaks)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, 100, 100);
    put_load(&capture, 100, 105, 0);
    put_load(&capture, 105, 200, 100);
    put_load(&capture, 200, 204, 0);
    put_load(&capture, 204, 300, 100);
    assert_string_equal(peaks_in(capture, ""), "105-300 0-100");
}

TEST(noise_neither_splits_a_peak_nor_moves_its_edges)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        uint64_t noise = seed;
        struct bytes capture = new_capture();
        for (uint64_t ms = 0; ms < 900; ms++) {
            bool is_edge = (ms >= 300 && ms < 303) || (ms >= 597 && ms < 600);
            uint32_t in_peak = is_edge ? 95 : 80 + random_below(&noise, 21);
            uint32_t outside = ms % 50 == 48 ? 99 : 10 + random_below(&noise, 40);
            put_load(&capture, ms, ms + 1, ms >= 300 && ms < 600 ? in_peak : outside);
        }
        assert_string_equal(peaks_in(capture, ""), "300-600");
    }
}

TEST(sample_of_many_seconds_keeps_its_length)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, 100);
    put_sample(&capture, SAMPLE(0, 1000, 10000000));
    put_sample(&capture, SAMPLE(1000, 11000, 950000000));
    put_sample(&capture, SAMPLE(11000, 12000, 10000000));
    assert_string_equal(peaks_in(capture, ""), "1000-11000");
}

TEST(sleep_is_never_load)
{
    ASSERT_PEAKS("#####     #####     #####", "");
    struct sheet bridged = table_of(capture_like("########## #########"), "peaks");
    assert_string_equal(rows_of(bridged, "duration_s,sampled_percent,dsp_usage_percent"),
                        "0.020000000,95.0,95.000");
}

/* Usage is always 70%. The last sample is awake for 4 ms at 1000 MHz before its sleep, and for 6 ms
 * at 500 MHz after it, which would be 98% of 500 MHz. */
TEST(sample_that_may_span_a_sleep_and_a_clock_step_gives_no_peak)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, 10, 70);
    put_core_clock(&capture, 14, 500);
    put_sample(&capture, SAMPLE(60, 70, 700000 * 4 + 350000 * 6));
    assert_string_equal(peaks_in(capture, ""), "");
    assert_contains(rows_of(table_of(capture, "findings"), "evidence"), "unknown for 0.010 s");
}

TEST(samples_that_are_not_trusted_are_never_load)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, 5, 20);
    put_load(&capture, 5, 25, 900);
    put_load(&capture, 25, 30, 20);
    put_sample(&capture, SAMPLE(30, 50, 19000000));
    put(&capture, "damage!", 7);
    put_load(&capture, 50, 70, 95);
    assert_string_equal(peaks_in(capture, ""), "");
    assert_contains(output_of("diagconv table log findings"), "clock is unknown for 0.020 s");
}

TEST(capture_without_a_clock_claims_no_table_of_peaks)
{
    assert_refused(run("diagconv table %s peaks", write_file("log", plain_capture(20))), 1,
                   "no table \"peaks\"");
}

TEST(island_samples_are_load_too)
{
    struct bytes capture = capture_like("..######");
    put_island_setup(&capture, SAMPLE(8, 8, 0, {PACKETS}));
    put_island_sample(&capture, SAMPLE(8, 14, 5700000, {PACKETS}, {2850000}));
    put_load(&capture, 14, 16, 20);
    assert_string_equal(peaks_in(capture, ""), "2-14");
}

TEST(options_set_the_threshold_and_the_shortest_peak)
{
    struct bytes capture = capture_like("..##......++++++++++..");
    assert_string_equal(peaks_in(capture, "--set peaks.shortest_ms=2"), "2-4");
    assert_string_equal(peaks_in(capture, "--set peaks.usage_percent=80"), "10-20");
    assert_refused(run("diagconv info log --set peaks.usage_percent=0"), 1, "at least 1");
}

/* Ten samples of 900,000 cycles, which take turns with these two sets of events. */
static const char *peak_of(struct sample first, struct sample second, const char *columns)
{
    struct bytes capture = new_capture();
    for (uint64_t ms = 0; ms < 10; ms++) {
        struct sample sample = ms % 2 ? second : first;
        sample.start_ms = ms;
        sample.end_ms = ms + 1;
        sample.pcycles = 900000;
        put_sample(&capture, sample);
    }
    return rows_of(table_of(capture, "peaks"), columns);
}

static const char *cause_with(uint32_t packets, uint32_t data, uint32_t code, uint32_t hvx)
{
    const struct sample sample = {.events = {PACKETS, DATA_MISS, NO_CODE, HVX},
                                  .counts = {packets, data, code, hvx}};
    return peak_of(sample, sample, "cause");
}

TEST(cause_is_the_greatest_share_that_explains_the_load)
{
    assert_string_equal(cause_with(150000, 450000, 300000, 0), "data stalls");
    assert_string_equal(cause_with(150000, 300000, 450000, 0), "instruction stalls");
    assert_string_equal(cause_with(450000, 9000, 9000, 225000), "HVX");
    assert_string_equal(cause_with(450000, 9000, 9000, 9000), "plain work");
}

TEST(cause_is_unknown_where_nothing_that_was_watched_explains_it)
{
    const struct sample packets_only = {.events = {PACKETS}, .counts = {450000}};
    assert_string_equal(peak_of(packets_only, packets_only, "cause,data_stall_percent"),
                        "unknown,");
    assert_string_equal(cause_with(100000, 9000, 9000, 0), "unknown");
}

TEST(rotating_events_count_over_the_time_in_which_each_was_watched)
{
    const struct sample first = {.events = {PACKETS, DATA_MISS, 0x3F},
                                 .counts = {100000, 180000, 1000}};
    const struct sample second = {.events = {PACKETS, UNCACHED, 0xCE},
                                  .counts = {500000, 225000, 1000}};
    /* 1,800,000 cycles over 600,000 packets; 20% and 25%; 128 and 64 MB/s. */
    assert_string_equal(peak_of(first, second, "pcpp,data_stall_percent,axi_read_mbps,cause"),
                        "3.000,45.000,192.00,data stalls");
}

TEST(events_counted_for_one_stid_are_not_taken_for_the_whole_cores)
{
    const struct sample filtered = {.events = {PACKETS}, .counts = {1000}, .stids = {5, 5}};
    const struct sample whole = {.events = {PACKETS}, .counts = {450000}};
    assert_string_equal(peak_of(filtered, whole, "dsp_usage_percent,pcpp"), "90.000,2.000");
}

TEST(peak_in_a_quiet_run_is_a_finding_unless_the_window_leaves_it_out)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, 1000, 20);
    put_load(&capture, 1000, 1300, 95);
    put_load(&capture, 1300, 2000, 20);
    assert_string_equal(rows_of(table_of(capture, "findings"), "finding,evidence"),
                        "The load peaks for 0.300 s at 1.000 s,The core used 95% of its clock of "
                        "1000 MHz, at 2.00 cycles a packet. Cause: plain work.");
    assert_int_equal(table_of(capture, "findings --window 1.5:").rows, 0);
    assert_string_equal(peaks_in(capture, "--window 1.1:1.11"), "1000-1300");
}

TEST(finding_has_its_time_on_the_clock_of_a_merged_run)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, 50, 20);
    write_file("first", capture);
    capture = new_capture();
    put_load(&capture, 100, 130, 20);
    put_load(&capture, 130, 150, 95);
    write_file("second", capture);
    struct sheet findings =
        parse_csv(output_of("diagconv table --merge first second findings --window 0.1:0.14"));
    assert_string_equal(rows_of(findings, "count," TIMES), "1,0.130000000,0.020000000");
}

TEST(many_peaks_make_few_findings)
{
    struct bytes capture = new_capture();
    for (uint64_t ms = 0; ms < 500; ms += 100) {
        put_load(&capture, ms, ms + 20, 95);
        put_load(&capture, ms + 20, ms + 100, 20);
    }
    struct sheet findings = table_of(capture, "findings");
    assert_int_equal(findings.rows, 4);
    assert_contains(cell(findings, 3, "evidence"), "5 in all, of 0.100 s together");
    assert_string_equal(row_of(findings, 3, "severity,count," TIMES),
                        "warning,2,0.300000000,0.020000000");
}

/* ---- With TLP and markers ---- */

#define ON_TIMER(thread) PACKET(1, thread, .ticks_per_second = DC_CHIP_TIMER_HZ)

static struct sheet merged_table(const char *arguments)
{
    return parse_csv(output_of("diagconv table --merge %s", arguments));
}

/* 200 ms of 20% with a peak of 95% in them. */
static void write_peak(const char *path, uint64_t from_ms, uint64_t to_ms)
{
    struct bytes capture = new_capture();
    put_load(&capture, 0, from_ms, 20);
    put_load(&capture, from_ms, to_ms, 95);
    put_load(&capture, to_ms, 200, 20);
    write_file(path, capture);
}

/* Samples of 40 ms. Thread 1 has 5,000,000 cycles in each, and thread 2 three times that from 80 to
 * 120 ms only. */
static void write_threads(const char *path, uint64_t from_ms)
{
    struct bytes capture = {0};
    for (uint64_t ms = from_ms; ms <= 200; ms += 40)
        PUT_TLP(&capture, NAMED, ms, {1, ms * 125000, ms, "steady"},
                {2, ms >= 120 ? 15000000 : 0, 0, "burst"});
    write_file(path, capture);
}

TEST(thread_comes_with_its_share_of_the_cycles_in_the_peak)
{
    write_peak("sysmon", 80, 120);
    write_threads("tlp", 40);
    assert_string_equal(rows_of(merged_table("tlp sysmon peaks"), "thread,thread_percent,event"),
                        "burst,75.0,");
}

TEST(thread_is_not_guessed_from_samples_that_are_too_long_or_too_few)
{
    write_peak("sysmon", 90, 105);
    write_threads("tlp", 0);
    assert_string_equal(rows_of(merged_table("tlp sysmon peaks"), "thread"), "");
    write_peak("sysmon", 50, 140);
    write_threads("tlp", 120);
    assert_string_equal(rows_of(merged_table("tlp sysmon peaks"), "start_s,thread"),
                        "0.050000000,");
}

TEST(event_is_the_one_whose_self_time_rose_most_if_markers_count_nothing)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, ON_TIMER(1), {1, START, MS(0)}, {2, START, MS(10)}, {2, END, MS(85)},
                {3, START, MS(90)}, {3, END, MS(101)}, {3, START, MS(104)}, {3, END, MS(114)},
                {1, END, MS(190)});
    write_file("markers", log);
    write_peak("sysmon", 80, 120);
    assert_string_equal(rows_of(merged_table("markers sysmon peaks"), "event,event_self_s,thread"),
                        "3,0.021000000,");
}

TEST(span_that_outlasts_a_peak_counts_for_the_next_too)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, ON_TIMER(1), {1, START, MS(0)}, {2, START, MS(3)}, {2, END, MS(13)},
                {3, START, MS(14)}, {3, END, MS(24)}, {3, START, MS(34)}, {3, END, MS(36)},
                {1, END, MS(40)});
    write_file("markers", log);
    write_file("sysmon", capture_like("..############..........##########.."));
    assert_string_equal(rows_of(merged_table("markers sysmon peaks"), "event,event_self_s"),
                        "2,0.010000000 1,0.010000000");
}

TEST(event_of_a_thread_that_tlp_rules_out_is_not_blamed)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, ON_TIMER(1), {7, START, MS(80)}, {7, END, MS(120)});
    write_file("markers", log);
    write_peak("sysmon", 80, 120);
    write_threads("tlp", 0);
    assert_string_equal(rows_of(merged_table("markers sysmon peaks"), "event"), "7");
    assert_string_equal(rows_of(merged_table("markers sysmon tlp peaks"), "thread,event"),
                        "burst,");
}

TEST(event_may_be_of_a_thread_that_tlp_knows_by_neither_id_nor_name)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, ON_TIMER(9), {7, START, MS(80)}, {7, END, MS(120)});
    write_file("markers", log);
    write_peak("sysmon", 80, 120);
    write_threads("tlp", 0);
    assert_string_equal(
        rows_of(merged_table("markers sysmon tlp peaks"), "thread,event,event_thread"),
        "burst,7,9");
}

TEST(captures_of_two_cores_give_their_own_peaks_and_no_blame)
{
    write_peak("adsp", 20, 50);
    write_peak("cdsp", 80, 120);
    write_threads("tlp", 0);
    assert_string_equal(rows_of(merged_table("adsp cdsp tlp peaks"), "capture,start_s,thread"),
                        "cdsp,0.080000000, adsp,0.020000000,");
    assert_contains(output_of("diagconv table --merge adsp cdsp tlp findings"), "different cores");
}

TEST(events_figures_are_weighted_by_the_time_in_which_it_ran)
{
    struct bytes capture = new_capture();
    put_sample(&capture, SAMPLE(0, 10, 2000000, {PACKETS}, {1000000}));
    put_core_clock(&capture, 10, 400);
    put_sample(&capture, SAMPLE(10, 20, 4000000, {PACKETS}, {500000}));
    write_file("sysmon", capture);
    struct bytes log = {0};
    PUT_MARKERS(&log, ON_TIMER(1), {1, START, MS(5)}, {1, END, MS(15)}, {2, START, MS(30)},
                {2, END, MS(31)}, {3, START, MS(32)});
    PUT_MARKERS(&log, ON_TIMER(2), {1, START, MS(12)}, {1, END, MS(25)});
    write_file("markers", log);

    /* Event 1 ran from 5 to 25 ms: half of the first sample, all of the second, and 5 ms more. That
     * is 5,000,000 cycles of the 9,000,000 on offer, and 1,000,000 packets. */
    const char *columns = "event,running_s,sampled_percent,core_clock_mhz,dsp_usage_percent,pcpp";
    assert_string_equal(rows_of(merged_table("sysmon markers span_metrics"), columns),
                        "1,0.020000000,75.0,600.000,55.556,5.000 2,0.001000000,0.0,,,");
    assert_string_equal(
        rows_of(merged_table("sysmon markers span_metrics --window 0.011:0.013"), columns),
        "1,0.002000000,100.0,400.000,100.000,8.000");
}

TEST(run_with_too_many_events_keeps_its_peaks_and_says_what_is_left_out)
{
    struct bytes log = {0};
    for (uint32_t event = 0; event <= 16384; event++) {
        struct marker_packet packet = ON_TIMER(1);
        packet.sequence = event;
        uint64_t ticks = MS(80) + 40ULL * event;
        PUT_MARKERS(&log, packet, {(int)event, START, ticks}, {(int)event, END, ticks + 30});
    }
    write_file("markers", log);
    write_peak("sysmon", 80, 120);
    assert_string_equal(rows_of(merged_table("markers sysmon peaks"), "start_s,event"),
                        "0.080000000,");
    assert_contains(output_of("diagconv table --merge markers sysmon findings"), "16384 events");
}

TEST(markers_alone_get_no_table_of_ours)
{
    const char *info = output_of("diagconv info --merge '%s' '%s'", FIXTURE("camera.dlf"),
                                 FIXTURE("camera_tlp.bin"));
    assert_lacks(info, "peaks ");
    assert_lacks(info, "span_metrics");
}

/* The values are those of fixtures/generator/camera.py. */
TEST(camera_run_gives_its_two_peaks_with_their_causes)
{
    assert_string_equal(
        rows_of(merged_table(CAMERA " peaks"), TIMES ",core_clock_mhz,cause,thread,event"),
        "0.500000000,0.120000000,1200.000,data stalls,denoise,temporal filter "
        "0.800000000,0.060000000,1200.000,HVX,detector,conv");
}

TEST(reference_run_gives_its_true_peak_in_any_order)
{
    const char *const logs[] = {capture("run/markers.dlf"), capture("run/sysmon.bin"),
                                capture("run/sysmontlp.bin")};
    for (size_t order = 0; order < 6; order++) {
        size_t first = order % 3;
        size_t second = (first + 1 + order / 3) % 3;
        struct sheet peaks = merged_table(
            text_of("'%s' '%s' '%s' peaks", logs[first], logs[second], logs[3 - first - second]));
        assert_string_equal(
            rows_of(peaks, TIMES ",core_clock_mhz,data_stall_percent,cause,thread,event"),
            "4.800000000,0.300000000,1171.200,70.000,data stalls,nn_worker,conv");
    }
}

RUN_TESTS(CASE(peak_has_the_edges_of_its_samples_and_the_longest_comes_first),
          CASE(dip_is_bridged_only_if_both_sides_make_up_for_it),
          CASE(pause_of_five_idle_milliseconds_parts_even_long_peaks),
          CASE(noise_neither_splits_a_peak_nor_moves_its_edges),
          CASE(sample_of_many_seconds_keeps_its_length), CASE(sleep_is_never_load),
          CASE(sample_that_may_span_a_sleep_and_a_clock_step_gives_no_peak),
          CASE(samples_that_are_not_trusted_are_never_load),
          CASE(capture_without_a_clock_claims_no_table_of_peaks), CASE(island_samples_are_load_too),
          CASE(options_set_the_threshold_and_the_shortest_peak),
          CASE(cause_is_the_greatest_share_that_explains_the_load),
          CASE(cause_is_unknown_where_nothing_that_was_watched_explains_it),
          CASE(rotating_events_count_over_the_time_in_which_each_was_watched),
          CASE(events_counted_for_one_stid_are_not_taken_for_the_whole_cores),
          CASE(peak_in_a_quiet_run_is_a_finding_unless_the_window_leaves_it_out),
          CASE(finding_has_its_time_on_the_clock_of_a_merged_run),
          CASE(many_peaks_make_few_findings),
          CASE(thread_comes_with_its_share_of_the_cycles_in_the_peak),
          CASE(thread_is_not_guessed_from_samples_that_are_too_long_or_too_few),
          CASE(event_is_the_one_whose_self_time_rose_most_if_markers_count_nothing),
          CASE(span_that_outlasts_a_peak_counts_for_the_next_too),
          CASE(event_of_a_thread_that_tlp_rules_out_is_not_blamed),
          CASE(event_may_be_of_a_thread_that_tlp_knows_by_neither_id_nor_name),
          CASE(captures_of_two_cores_give_their_own_peaks_and_no_blame),
          CASE(events_figures_are_weighted_by_the_time_in_which_it_ran),
          CASE(run_with_too_many_events_keeps_its_peaks_and_says_what_is_left_out),
          CASE(markers_alone_get_no_table_of_ours),
          CASE(camera_run_gives_its_two_peaks_with_their_causes),
          CASE(reference_run_gives_its_true_peak_in_any_order))
