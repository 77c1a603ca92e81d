/* Builds that are plainly worse, in ways that one figure of each event would hide. */
#include "gate_runs.h"
#include "modem_packets.h"
#include "profiles.h"

static struct run gate(const char *arguments)
{
    return run("diagconv %s --fail-above 5", arguments);
}

static void assert_fails(const char *arguments, const char *words)
{
    struct run result = gate(arguments);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, words);
}
#define assert_passes(arguments) succeeded(gate(arguments))

/* Each run has 200 spans of 1000 us, or a little more in later runs. Every `period`-th span takes
 * `factor` times as long. */
static void write_blocks(const char *folder, uint64_t runs, uint64_t period, uint64_t factor)
{
    output_of("rm -rf %s && mkdir %s", folder, folder);
    for (uint64_t number = 0; number < runs; number++) {
        struct marker markers[400];
        struct bytes log = {0};
        for (uint64_t span = 0, at = 0; span < DC_COUNT(markers) / 2; span++) {
            markers[2 * span] = (struct marker){1, START, at};
            at += (1000 + 5 * number) * (span % period ? 1 : factor);
            markers[2 * span + 1] = (struct marker){1, END, at};
        }
        put_markers(&log, PACKET(.ticks_per_second = 1000000, .counter_mask = TIME_ONLY), markers,
                    DC_COUNT(markers));
        write_file(text_of("%s/%d.dlf", folder, (int)number), log);
    }
}

TEST(slow_minority_of_spans_fails)
{
    for (uint64_t runs = 3; runs <= 7; runs += 4) {
        write_blocks("a", runs, 1, 1);
        write_blocks("b", runs, 4, 11); /* (3 + 11) / 4 = 3.5 times the total */
        assert_fails("compare a b", "+250.00%");
        assert_lacks(output_of("diagconv compare a b"), "within noise");
        assert_fails("trend a a a b", "capped_mean_time_s");
        write_blocks("b", runs, 100, 101); /* too few for the capped mean, but twice the total */
        assert_fails("compare a b", "+100.00%");
        assert_fails("trend a a b b", "+100.00%");
        assert_passes("compare b a");
        write_blocks("b", runs, 50, 21); /* (49 + 21) / 50 = 1.4 times */
        assert_fails("trend a a a a b", "+40.00%");
    }
}

TEST(runs_that_are_far_slower_fail_if_b_has_too_many_for_chance)
{
    output_of("mkdir a all some");
    for (uint64_t index = 0; index < 6; index++) {
        const uint64_t us = 1000 + 10 * index;
        WRITE_CALLS(text_of("a/%d", (int)index), TIME_ONLY, {"fft", .us = index ? us : 4 * us});
        WRITE_CALLS(text_of("all/%d", (int)index), TIME_ONLY, {"fft", .us = 3 * us});
        WRITE_CALLS(text_of("some/%d", (int)index), TIME_ONLY,
                    {"fft", .us = index < 2 ? us : 10 * us});
    }
    assert_fails("compare a all", "<< regression"); /* 1 and 6 of 6, by chance 7 times in 924 */
    assert_passes("compare a some");                /* 1 and 4 of 6, 112 times */
    output_of("cp a/1 a/0");
    assert_fails("compare a some", "<< regression"); /* 0 and 4 of 6, 28 times */
    output_of("cp a/1 a/6; cp a/1 some/6; cp a/1 some/5");
    assert_fails("compare a some", "<< regression"); /* 0 and 3 of 7: half of 35 times in 364 */
    output_of("cp -r a few; cp all/[1-3] few");
    assert_passes("compare a few"); /* the same split, but a busy machine may triple a run */
    output_of("rm a/[4-6] all/[45]; cp some/2 a/0");
    assert_fails("compare a all", "<< regression"); /* 1 and 4 of 4: half of 5 times in 70 */
    assert_passes("compare all a");
}

TEST(runs_of_one_side_show_the_noise_of_both)
{
    output_of("mkdir a two");
    for (uint64_t index = 0; index < 7; index++)
        WRITE_CALLS(text_of("a/%d", (int)index), WITH_COUNTERS,
                    {"fft", 100, 970 + 10 * index, 1000, 5});
    WRITE_CALLS("two/0", WITH_COUNTERS, {"fft", 100, 1400, 1000, 5});
    WRITE_CALLS("two/1", WITH_COUNTERS, {"fft", 100, 1400, 1000, 5});
    WRITE_CALLS("near", WITH_COUNTERS, {"fft", 100, 1060, 1000, 5});
    WRITE_CALLS("fast", WITH_COUNTERS, {"fft", 100, 800, 1000, 5});
    assert_fails("compare a two", "+40.00%");
    assert_fails("compare a two/0", "+40.00%");
    assert_fails("compare fast a", "+25.00%");
    assert_passes("compare a near");
    assert_passes("compare two a");
}

TEST(long_warm_up_does_not_hide_that_all_other_spans_got_slower)
{
    for (uint64_t us = 1000; us <= 2000; us += 1000) {
        struct marker markers[200];
        struct bytes log = {0};
        for (uint64_t span = 0, at = 0; span < DC_COUNT(markers) / 2; span++) {
            markers[2 * span] = (struct marker){1, START, at};
            at += span ? us : 5000000;
            markers[2 * span + 1] = (struct marker){1, END, at};
        }
        put_markers(&log, PACKET(.ticks_per_second = 1000000, .counter_mask = TIME_ONLY), markers,
                    DC_COUNT(markers));
        write_file(us == 1000 ? "a" : "b", log);
    }
    assert_fails("compare a b", "capped_mean_time_s +100.00%");
    assert_passes("compare b a");
}

TEST(builds_that_creep_up_fail_though_none_is_a_step)
{
    static const uint64_t us[] = {1000, 1200, 1400, 1700, 2000, 2400, 2900, 3500, 3520};
    for (size_t build = 0; build < DC_COUNT(us); build++)
        WRITE_CALLS(text_of("n%zu", build), TIME_ONLY, {"fft", .us = us[build]});
    assert_fails("trend n[0-7]", "+250.00%");
    assert_fails("trend n0 n7 n8", "+252.00%");
    assert_passes("trend n7 n6 n5 n4 n3 n2 n1 n0");
    for (uint64_t build = 0; build < 5; build++)
        WRITE_CALLS(text_of("n%d", (int)build), TIME_ONLY,
                    {"fft", .us = 1000 + 100 * build + 3 * build * build});
    assert_fails("trend n[0-4]", "+44.80%");
}

TEST(three_runs_that_lie_apart_fail_however_they_scatter)
{
    static const uint64_t a[] = {900, 1000, 1100}, b[] = {1200, 2700, 5000};
    output_of("mkdir a b");
    for (int index = 0; index < 3; index++) {
        WRITE_CALLS(text_of("a/%d", index), TIME_ONLY, {"fft", .us = a[index]});
        WRITE_CALLS(text_of("b/%d", index), TIME_ONLY, {"fft", .us = b[index]});
    }
    assert_fails("compare a b", "+196.67%");
    output_of("diagconv compare a b --fail-above 10"); /* 1200 is only 9.1% above 1100 */
}

TEST(twice_the_cycles_or_time_for_the_same_packets_fails_and_a_tenth_more_does_not)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"fft", 100, 1000, 1000, 5});
    WRITE_CALLS("cycles", WITH_COUNTERS, {"fft", 100, 2000, 1000, 5});
    WRITE_CALLS("time", WITH_COUNTERS, {"fft", 100, 1000, 2000, 5});
    WRITE_CALLS("tenth", WITH_COUNTERS, {"fft", 100, 1100, 1100, 5});
    assert_fails("compare a cycles", "mean_cycles +100.00%");
    assert_fails("compare a time", "mean_time_s +100.00%");
    assert_fails("trend a a cycles cycles", "mean_cycles");
    assert_passes("compare a tenth");
    output_of("mkdir as tenths; for n in 1 2 3; do cp a as/$n; cp tenth tenths/$n; done");
    assert_fails("compare as tenths", "+10.00%");

    write_text("rules", "name,measure,limit\nfft,time,200\n");
    assert_passes("compare a time --rules rules");
    assert_fails("compare a cycles --rules rules", "mean_cycles +100.00%");
    write_text("rules", "name,measure,limit\nfft,net packets,200\n");
    assert_fails("compare a cycles --rules rules", "mean_cycles +100.00%");
}

/* `main` never ends. Inside it are `frames` whole frames of 5 ms, and one more that is still open
 * `open_ms` later, when another thread makes the run's last marker. */
static void write_stopped(const char *path, uint32_t frames, uint64_t open_ms)
{
    struct bytes log = {0};
    struct marker_packet packet = {.counter_mask = TIME_ONLY};
    put_name(&log, packet, EVENT_NAME, 1, "frame");
    packet.sequence++;
    PUT_MARKERS(&log, packet, {2, START, 0});
    for (uint64_t frame = 0; frame <= frames; frame++) {
        packet.sequence++;
        put_markers(&log, packet,
                    (struct marker[]){{1, START, 20 * frame}, {1, END, 20 * frame + 5}},
                    frame < frames ? 2 : 1);
    }
    PUT_MARKERS(&log, PACKET(.thread = 1, .counter_mask = TIME_ONLY),
                {3, INSTANT, 20ULL * frames + open_ms});
    write_file(path, log);
}

TEST(span_that_hangs_fails_and_the_spans_of_a_stopped_program_do_not)
{
    write_stopped("a", 10, 1);
    write_stopped("longer", 500, 4);
    write_stopped("hung", 10, 5000);
    write_stopped("hung_at_once", 0, 5000);
    assert_passes("compare a longer");
    assert_passes("trend a a longer");
    assert_passes("compare hung hung");
    assert_fails("compare a hung", "(5 ms to 5 s)");
    assert_fails("compare a hung_at_once", "(5 ms to 5 s)");
    assert_fails("trend a a hung hung", "a span never ended");
    output_of("mkdir once always; for n in 1 2 3 4 5; do cp a once/$n; cp hung always/$n; done");
    output_of("cp hung once/1");
    assert_fails("compare once always", "a span never ended");
    assert_passes("compare always once");
    output_of("diagconv compare a longer --rules %s",
              write_text("rules", "name,measure,limit\n*,,5\n*,time,5\n"));

    write_text("rules", "name,measure,statistic,budget\nframe,time,p99,10 ms\n");
    output_of("diagconv summary longer --rules rules");
    assert_contains(run("diagconv summary hung --rules rules").out,
                    "failed: event frame: open_time_s is 5 s");
    assert_int_equal(run("diagconv summary hung_at_once --rules rules").status, 1);
    assert_int_equal(run("diagconv compare hung hung --rules rules").status, 1);
}

/* The phone detaches. An attach may then be rejected. */
static void write_modem(const char *path, bool is_rejected)
{
    struct bytes log = {0};
    put_packet(&log, 0, 0, 0xB0ED, lte_nas("07 45 01"));
    put_packet(&log, 0, 50, 0xB0EC, lte_nas("07 46"));
    if (is_rejected) {
        put_packet(&log, 0, 1000, 0xB0ED, lte_nas("07 41 71"));
        put_packet(&log, 0, 1100, 0xB0EC, lte_nas("07 44 0b"));
    }
    write_file(path, log);
}

TEST(failure_that_only_b_has_is_a_rise_from_zero)
{
    write_modem("a", false);
    write_modem("b", true);
    assert_fails("compare a b", "from zero");
    assert_fails("trend a a a b", "from zero");
    assert_passes("compare b a");
    output_of("mkdir as bs; for n in 1 2 3 4 5 6 7; do cp a as/$n; cp a bs/$n; done; cp b bs/4");
    assert_fails("compare as bs", "lte attach  << regression");
    /* Nor does another failure of A hide it. */
    struct bytes log = read_file("a");
    put_packet(&log, 0, 1000, 0xB0ED, lte_nas("07 41 71"));
    put_packet(&log, 0, 1100, 0xB0EC, lte_nas("07 44 0f"));
    write_file("other", log);
    assert_fails("compare other b", "from zero");
    /* Markers beside it do not hide it. */
    output_of("cp '%s' as/1; cp as/1 bs/1", FIXTURE("pipeline.dlf"));
    assert_fails("compare --merge as bs", "lte attach  << regression");
}

#define LAYOUT "--layout sensor.xml"

/* Two samples, whose means are these figures. */
static void write_sensor(const char *path, int level_dbm, uint64_t depth)
{
    write_text("sensor.xml",
               "<layout table='sensor' code='0x0D30' kind='samples'>"
               "<field name='level_dbm' type='i16' unit='dBm' role='counter' worse='lower'/>"
               "<field name='depth' type='u16' role='counter' worse='higher'/></layout>");
    struct bytes log = {0};
    for (int step = -1; step <= 1; step += 2) {
        struct bytes payload = {0};
        put_number(&payload, (uint16_t)(level_dbm + step), 2);
        put_number(&payload, depth + (uint64_t)step, 2);
        put_bytes(&log, record(0x0D30, STAMP(step < 0 ? 0U : 2U), payload));
    }
    write_file(path, log);
}

TEST(samples_of_a_layout_are_summed_up_and_compared)
{
    write_sensor("a", -100, 10);
    write_sensor("b", -100, 20);
    assert_string_equal(
        rows_of(table_of(read_file("a"), "sample_summary " LAYOUT), "metric,average,min,max"),
        "level_dbm,-100.000000,-101.000000,-99.000000 depth,10.000000,9.000000,11.000000");
    assert_contains(output_of("diagconv summary a " LAYOUT), "depth");
    assert_fails("compare a b " LAYOUT, "+100.00%");
    assert_passes("compare b a " LAYOUT);
}

TEST(level_is_compared_in_decibels_wherever_its_zero_lies)
{
    for (int level = -120; level <= 40; level += 40) {
        write_sensor("a", level, 10);
        write_sensor("b", level - 4, 10);
        assert_fails("compare a b " LAYOUT, "-4.00 dB");
        assert_fails("trend a a b b " LAYOUT, "-4.00 dB");
        assert_passes("compare b a " LAYOUT);
        output_of("diagconv compare a b " LAYOUT " --rules %s",
                  write_text("rules", "name,least\n*dbm,5 dB\n"));
    }
}

static void write_jobs(const char *path, uint64_t packets)
{
    struct bytes log = {0};
    for (uint64_t job = 1; job <= 3; job++) {
        struct bytes payload = {0};
        put_number(&payload, 1000 * job, 8);
        put_number(&payload, 1000 * job + packets * job, 8);
        put_bytes(&payload, LITERAL("fft"));
        put_bytes(&log, record(0x0D20, STAMP(job), payload));
    }
    write_file(path, log);
}

TEST(spans_of_a_plugin_are_summed_up_and_compared)
{
    build_plugin("examples/jobs.c", "");
    write_jobs("a", 100);
    write_jobs("b", 150);
    assert_string_equal(rows_of(table_of(read_file("a"), "label_summary --plugin-dir mine"),
                                "table,span,count,mean_packets,max_packets"),
                        "jobs,fft,3,200.000,300.000");
    assert_contains(output_of("diagconv summary a --plugin-dir mine"), "fft");
    assert_fails("compare a b --plugin-dir mine", "+50.00%");
    assert_passes("compare b a --plugin-dir mine");
}

/* In each of 100 frames of 20 ms, the core is awake for `awake_ms` and then sleeps. */
static void write_frames(const char *path, uint64_t awake_ms, uint32_t mhz)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, mhz);
    for (uint64_t frame = 0; frame < 100; frame++) {
        for (uint64_t ms = 20 * frame; ms < 20 * frame + awake_ms; ms++)
            put_sample(&capture, SAMPLE(ms, ms + 1, 500 * mhz, {0x03}, {250 * mhz}));
    }
    write_file(path, capture);
}

TEST(load_is_judged_over_the_elapsed_time)
{
    write_frames("a", 4, 400);
    write_frames("twice_the_work", 8, 400);
    write_frames("twice_the_clock", 2, 800);
    assert_fails("compare a twice_the_work", "metric mpps  << regression");
    assert_passes("compare a twice_the_clock");
    /* 400 samples of 100,000 packets, in 1984 ms. */
    assert_string_equal(rows_of(where(table_of(read_file("a"), "metric_summary"), "metric", "mpps"),
                                "average,average_with_sleep"),
                        text_of("100.000000,%.6f", 40000.0 / 1984));
}

/* The core wakes once a second. */
static void write_bursts(const char *path, uint64_t count, uint64_t awake_ms, uint32_t mhz)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, mhz);
    for (uint64_t start = 0; start < 1000 * count; start += 1000) {
        for (uint64_t ms = start; ms < start + awake_ms; ms += 10)
            put_sample(&capture, SAMPLE(ms, ms + 10, 5000 * mhz, {0x03}, {2500 * mhz}));
    }
    write_file(path, capture);
}

static void assert_no_verdict(const char *arguments)
{
    struct run result = gate(arguments);
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "metric mpps could not be judged: the captures differ in length");
    assert_lacks(result.out, "<< regression");
}

TEST(verdict_that_rests_on_sleep_after_the_last_sample_is_not_given)
{
    write_bursts("one", 1, 200, 400);
    write_bursts("one_long", 1, 400, 400);
    write_bursts("one_fast", 1, 200, 800);
    assert_no_verdict("compare one one_long");
    assert_no_verdict("compare one_long one_fast");
    assert_no_verdict("trend one one one_long");
    assert_fails("compare one one_fast", "+100.00%");
    assert_passes("compare one_long one");

    write_bursts("three", 3, 400, 400);
    write_bursts("three_fast", 3, 200, 800);
    write_bursts("three_long", 3, 600, 400);
    assert_no_verdict("compare three three_fast");
    assert_fails("compare three three_long", "metric mpps  << regression");

    write_bursts("steady", 2, 1000, 400);
    write_bursts("steady_for_longer", 5, 1000, 400);
    assert_passes("compare steady steady_for_longer");
}

TEST(logs_of_one_folder_are_one_run_with_merge)
{
    output_of("mkdir -p a b/1 b/2; for run in a b/1 b/2; do cp '%s'* $run; done; tar czf b.tgz b",
              FIXTURE("camera"));
    const char *text =
        output_of("diagconv compare --merge a b.tgz --fail-above 0 --html page.html");
    assert_contains(text, "A: a (1 run)\nB: b.tgz (2 runs)");
    assert_contains(text, "metric mpps");
    assert_contains(text, "event frame");
    assert_contains(text, "thread preview");
    assert_refused(run("diagconv compare --merge a/*"), 2, "two sides");
}

TEST(one_wild_run_does_not_make_a_wild_spread)
{
    output_of("mkdir a");
    for (uint64_t index = 1; index <= 7; index++)
        WRITE_CALLS(text_of("a/%d", (int)index), TIME_ONLY,
                    {"fft", .us = index < 7 ? 10 * index : 900000});
    /* The runs count as 20 20 30 40 50 60 60, whose squares around 40 add up to 1800. */
    assert_contains(output_of("diagconv compare a a"),
                    text_of("sd %.1f%%", 100 * sqrt(1800.0 / 6) / 40));
}

RUN_TESTS(CASE(slow_minority_of_spans_fails),
          CASE(runs_that_are_far_slower_fail_if_b_has_too_many_for_chance),
          CASE(runs_of_one_side_show_the_noise_of_both),
          CASE(long_warm_up_does_not_hide_that_all_other_spans_got_slower),
          CASE(builds_that_creep_up_fail_though_none_is_a_step),
          CASE(three_runs_that_lie_apart_fail_however_they_scatter),
          CASE(twice_the_cycles_or_time_for_the_same_packets_fails_and_a_tenth_more_does_not),
          CASE(span_that_hangs_fails_and_the_spans_of_a_stopped_program_do_not),
          CASE(failure_that_only_b_has_is_a_rise_from_zero),
          CASE(samples_of_a_layout_are_summed_up_and_compared),
          CASE(level_is_compared_in_decibels_wherever_its_zero_lies),
          CASE(spans_of_a_plugin_are_summed_up_and_compared),
          CASE(load_is_judged_over_the_elapsed_time),
          CASE(verdict_that_rests_on_sleep_after_the_last_sample_is_not_given),
          CASE(logs_of_one_folder_are_one_run_with_merge),
          CASE(one_wild_run_does_not_make_a_wild_spread))
