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
#define assert_cannot_tell(arguments) assert_refused(gate(arguments), 2, "nor rule it out")

/* A folder with a run for each time, in which every span takes that many microseconds. */
static void write_times(const char *folder, const char *times)
{
    output_of("rm -rf %s && mkdir %s", folder, folder);
    for (char *rest = text_of("%s", times), name = 'a'; *rest; name++)
        WRITE_CALLS(text_of("%s/%c", folder, name), TIME_ONLY,
                    {"fft", .us = strtoull(rest, &rest, 10), .calls = 5});
}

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

TEST(disturbed_run_neither_hides_a_slowdown_nor_feigns_one)
{
    static const struct {
        const char *a, *b;
        int status;
    } cases[] = {
        {"320 101 99", "300 303 297", 1},
        {"990 101 99 100", "300 303 297 301", 1},
        {"250 101 99 100 102 98", "140 141 139 142 138 140", 1},
        {"100 101 99 100 102 98", "100 101 990 991 992 993", 1},
        {"100 101 99", "300 101 99", 0},
        {"300 101 99", "100 101 99", 0},
        {"100 101 99 100 102 98 100", "400 101 99 100 102 98 100", 0},
        {"2000 2000 99 100 102 98 100", "100 101 99 100 102 98 100", 0},
        /* Chance might have given B these runs, and A those. */
        {"100 101 99", "2000 101 99", 2},
        {"100 101 99 100 102 98 100", "10000 101 99 100 102 98 100", 2},
        {"100 101 99 100 102 98 100", "2000 2000 99 100 102 98 100", 2},
        {"100 101 99 100 102 98 100", "200 200 99 100 102 98 100", 2},
        {"100 101 99 100 102 98 100", "990 990 990 100 102 98 100", 2},
        {"300 300 99 100 102 98 100", "140 141 139 142 138 140 140", 2},
        {"100 300 300", "200 201 199", 2},
        {"100 400", "200 201", 2},
        {"60 100 140", "80 130 190", 2},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        write_times("a", cases[index].a);
        write_times("b", cases[index].b);
        struct run result = gate("compare a b");
        if (result.status != cases[index].status || gate("trend a b").status != result.status)
            give_up("%s against %s gives %d", cases[index].a, cases[index].b, result.status);
    }
    assert_cannot_tell("compare a b");
    assert_contains(output_of("diagconv compare a b"), "(too noisy to tell)");
}

/* Each event has 4% of noise of its own. With 200 of them, some lie apart in most trials. */
TEST(many_noisy_events_raise_few_false_alarms)
{
    enum { EVENTS = 200, RUNS = 20, TRIALS = 15 };
    uint64_t seed = 4;
    for (int number = 0; number < RUNS; number++) {
        struct calls events[EVENTS];
        for (int event = 0; event < EVENTS; event++)
            events[event] = (struct calls){text_of("e%d", event),
                                           .us = (uint64_t)(1e4 + 400 * random_normal(&seed))};
        write_calls(text_of("%d", number), TIME_ONLY, events, EVENTS);
    }
    unsigned false_alarms = 0;
    for (int at = 0; at < TRIALS; at++) {
        output_of("rm -rf a b; mkdir a b; cp $(seq %d %d) a; cp $(seq %d %d) b", at, at + 2, at + 3,
                  at + 5);
        false_alarms += gate("compare a b").status != 0;
    }
    assert_in_range(false_alarms, 0, 1);
}

/* Each of four events has 30 spans of about 1 ms. That many spans of the first stall for 3 ms. With
 * `is_busy`, up to one span of each other event does so too. */
static void write_stalls(const char *path, uint64_t number, uint64_t stalls, bool is_busy)
{
    struct bytes log = {0};
    for (int event = 1; event <= 4; event++) {
        struct marker markers[60];
        uint64_t own = event == 1 ? stalls : is_busy && (number + (uint64_t)event) % 2;
        for (uint64_t span = 0, at = 0; span < DC_COUNT(markers) / 2; span++) {
            markers[2 * span] = (struct marker){event, START, at};
            at += 1000 + 5 * (number % 3) + (span < own ? 3000 : 0);
            markers[2 * span + 1] = (struct marker){event, END, at};
        }
        put_markers(&log,
                    PACKET(.thread = (uint32_t)event, .ticks_per_second = 1000000,
                           .counter_mask = TIME_ONLY),
                    markers, DC_COUNT(markers));
    }
    write_file(path, log);
}

TEST(few_slow_spans_of_one_run_fail_only_where_the_machine_does_not_stall)
{
    for (int is_busy = 0; is_busy <= 1; is_busy++) {
        for (uint64_t build = 0; build < 8; build++)
            write_stalls(text_of("n%d", (int)build), build, build == 7 ? 2 : 0, is_busy);
        assert_int_equal(gate("trend n?").status, !is_busy);
    }
    write_stalls("n7", 7, 3, false);
    assert_int_not_equal(gate("trend n?").status, 0);
}

TEST(stalls_that_happen_to_set_three_runs_apart_do_not_fail)
{
    static const uint64_t a[] = {0, 0, 4}, b[] = {2, 3, 2};
    output_of("mkdir a b");
    for (uint64_t number = 0; number < 3; number++) {
        write_stalls(text_of("a/%d", (int)number), number, a[number], true);
        write_stalls(text_of("b/%d", (int)number), number, b[number], true);
    }
    assert_passes("compare a b");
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
    assert_fails("trend a a a b", "capped_mean_time_s");
    assert_fails("trend a a b b", "capped_mean_time_s");
    assert_passes("compare b a");
    assert_passes("trend a b b a");
}

TEST(builds_that_creep_up_fail_though_none_is_a_step)
{
    static const uint64_t us[] = {1000, 1200, 1400, 1700, 2000, 2400, 2900, 3500, 3520};
    for (size_t build = 0; build < DC_COUNT(us); build++)
        WRITE_CALLS(text_of("n%zu", build), TIME_ONLY, {"fft", .us = us[build]});
    assert_fails("trend n[0-7]", "3.2 ms, from 1.6167 ms"); /* the last two, and the rest */
    assert_fails("trend n0 n7 n8", "+251.00%");
    assert_cannot_tell("trend n7 n4 n0 n4");
    assert_passes("trend n7 n6 n5 n4 n3 n2 n1 n0");
    for (uint64_t build = 0; build < 5; build++)
        WRITE_CALLS(text_of("n%d", (int)build), TIME_ONLY,
                    {"fft", .us = 1000 + 100 * build + 3 * build * build});
    assert_fails("trend n[0-4]", "over the limit");
    for (uint64_t build = 0; build < 8; build++)
        WRITE_CALLS(text_of("n%d", (int)build), WITH_COUNTERS, {"fft", 100 + build / 2 * 3, 1, 1});
    assert_fails("trend n[0-7]", "from 103 packets to 106 packets  << regression");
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
    /* 1200 is only 9.1% above 1100. */
    assert_refused(run("diagconv compare a b --fail-above 10"), 2, "could not be judged");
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

/* Ten spans of event 1 take 5 ms, and one more `last_ms`. A span of `open_event` is then still open
 * after `open_ms`. */
static void write_ending(const char *path, uint64_t last_ms, int open_event, uint64_t open_ms)
{
    struct bytes log = {0};
    struct marker_packet packet = {.counter_mask = TIME_ONLY};
    for (uint64_t at = 0; at <= 100; at += 10, packet.sequence++)
        PUT_MARKERS(&log, packet, {1, START, at}, {1, END, at + (at < 100 ? 5 : last_ms)});
    if (open_event)
        PUT_MARKERS(&log, packet, {open_event, START, 100 + last_ms},
                    {9, INSTANT, 100 + last_ms + open_ms});
    write_file(path, log);
}

TEST(hang_fails_in_a_new_event_and_beside_a_long_span_of_a)
{
    write_ending("plain", 5, 0, 0);
    write_ending("stray", 4500, 0, 0);
    write_ending("hung", 5, 1, 5000);
    write_ending("new_hung", 5, 2, 5000);
    write_ending("new_cut_off", 5, 2, 3);
    assert_fails("compare stray hung", "(5 ms to 5 s)");
    assert_fails("compare plain new_hung", "a span never ended, in an event that is new");
    assert_fails("trend plain plain new_hung new_hung", "in an event that is new");
    assert_passes("compare new_hung new_hung");
    assert_passes("compare new_hung plain");
    assert_passes("compare plain new_cut_off");
}

TEST(whole_span_of_seconds_in_one_run_does_not_pass_as_a_stall)
{
    write_ending("plain", 5, 0, 0);
    output_of("mkdir a b; for n in 1 2 3 4 5 6 7; do cp plain a/$n; cp plain b/$n; done");
    write_ending("a/1", 6, 0, 0);
    write_ending("b/1", 6, 0, 0);
    write_ending("b/2", 5000, 0, 0);
    struct run result = gate("compare a b");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "nor rule it out");
    assert_int_equal(gate("trend a a b").status, 2);
    assert_passes("compare b b");
}

TEST(budget_for_the_longest_spans_holds_in_every_run)
{
    write_times("a", "100 101 99 100 102 98 100");
    write_times("b", "100 101 99 380 102 98 100");
    write_text("rules", "name,measure,statistic,budget\nfft,time,max,300 us\n");
    assert_fails("compare a b --rules rules", "380 us): over budget in the worst run");
    assert_int_equal(gate("trend a b --rules rules").status, 1);
    assert_passes("compare b a --rules rules");
    /* The mean of all spans is 140 us. */
    write_text("rules", "name,measure,statistic,budget\nfft,time,mean,300 us\n");
    assert_passes("compare a b --rules rules");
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
    assert_no_verdict("compare steady steady_for_longer"); /* each may be a single burst */
    assert_passes("compare steady steady_for_longer --window 0:2");
    write_bursts("steady", 4, 1000, 400);
    assert_passes("compare steady steady_for_longer");
    write_bursts("steady", 11, 1000, 400);
    write_bursts("steady_for_longer", 30, 1000, 400);
    assert_passes("compare steady steady_for_longer");
}

/* The thread uses `mcycles` in its first 200 ms, and is watched until `end_ms`. */
static void write_tlp(const char *path, uint64_t mcycles, uint64_t end_ms)
{
    struct bytes capture = {0};
    for (uint64_t ms = 0; ms <= end_ms; ms += 200)
        PUT_TLP(&capture, NAMED, ms, {1, ms ? mcycles * 1000000 : 0, ms ? 1000 : 0, "worker"});
    write_file(path, capture);
}

TEST(tlp_that_covers_the_sleep_decides_a_merged_run)
{
    output_of("mkdir a b");
    write_bursts("a/sysmon", 1, 400, 400);
    write_bursts("b/sysmon", 1, 200, 800);
    write_tlp("a/tlp", 80, 1000);
    write_tlp("b/tlp", 80, 1000);
    assert_passes("compare --merge a b");
    write_tlp("b/tlp", 95, 1000);
    assert_fails("compare --merge a b", "thread worker  << regression");
    write_tlp("a/tlp", 80, 200);
    write_tlp("b/tlp", 80, 200);
    assert_no_verdict("compare --merge a b");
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
    /* The squares of the other six around 35 add up to 1750. */
    assert_contains(output_of("diagconv compare a a"),
                    text_of("sd %.1f%%, n=7-1", 100 * sqrt(1750.0 / 5) / 35));
}

RUN_TESTS(
    CASE(slow_minority_of_spans_fails), CASE(disturbed_run_neither_hides_a_slowdown_nor_feigns_one),
    CASE(many_noisy_events_raise_few_false_alarms), CASE(runs_of_one_side_show_the_noise_of_both),
    CASE(few_slow_spans_of_one_run_fail_only_where_the_machine_does_not_stall),
    CASE(stalls_that_happen_to_set_three_runs_apart_do_not_fail),
    CASE(long_warm_up_does_not_hide_that_all_other_spans_got_slower),
    CASE(builds_that_creep_up_fail_though_none_is_a_step),
    CASE(three_runs_that_lie_apart_fail_however_they_scatter),
    CASE(twice_the_cycles_or_time_for_the_same_packets_fails_and_a_tenth_more_does_not),
    CASE(span_that_hangs_fails_and_the_spans_of_a_stopped_program_do_not),
    CASE(hang_fails_in_a_new_event_and_beside_a_long_span_of_a),
    CASE(whole_span_of_seconds_in_one_run_does_not_pass_as_a_stall),
    CASE(budget_for_the_longest_spans_holds_in_every_run),
    CASE(failure_that_only_b_has_is_a_rise_from_zero),
    CASE(samples_of_a_layout_are_summed_up_and_compared),
    CASE(level_is_compared_in_decibels_wherever_its_zero_lies),
    CASE(spans_of_a_plugin_are_summed_up_and_compared), CASE(load_is_judged_over_the_elapsed_time),
    CASE(verdict_that_rests_on_sleep_after_the_last_sample_is_not_given),
    CASE(tlp_that_covers_the_sleep_decides_a_merged_run),
    CASE(logs_of_one_folder_are_one_run_with_merge), CASE(one_wild_run_does_not_make_a_wild_spread))
