/* `compare` as a gate: repeated runs, explanations, rules, and the results for CI. */
#include "gate_runs.h"
#include "profiles.h"

#define HEADINGS "name,measure,statistic,limit,least,budget,vanished,kind,worse\n"

static struct run by_rules(const char *lines)
{
    return run("diagconv compare a b --rules %s",
               write_text("rules.csv", text_of(HEADINGS "%s\n", lines)));
}

/* A folder with a run for each time of the one event. */
static void write_times(const char *folder, const uint64_t *times_us, size_t count)
{
    output_of("rm -rf %s && mkdir %s", folder, folder);
    for (size_t index = 0; index < count; index++)
        WRITE_CALLS(text_of("%s/%zu.dlf", folder, index), TIME_ONLY,
                    {"fft", .us = times_us[index]});
}
#define WRITE_TIMES(folder, ...)                                                                   \
    write_times(folder, (const uint64_t[]){__VA_ARGS__},                                           \
                DC_COUNT(((const uint64_t[]){__VA_ARGS__})))

TEST(change_within_the_noise_of_the_runs_passes)
{
    WRITE_TIMES("a", 900, 1000, 1100);
    WRITE_TIMES("b", 1000, 1100, 1200);
    const char *json = output_of("diagconv compare a b --fail-above 5 --json");
    assert_json(json, "changes/0/measure", "mean_time_us");
    assert_json(json, "changes/0/change_percent", "10");
    assert_json(json, "changes/0/judged/measure", "median_time_s");
    assert_json(json, "changes/0/judged/a/runs", "3");
    assert_json(json, "changes/0/judged/a/spread_percent", "10");
    assert_contains(output_of("diagconv compare a b"), "event fft  (within noise)");

    WRITE_TIMES("b", 1900, 2000, 2100);
    output_of("tar czf b.tgz b");
    assert_int_equal(run("diagconv compare a b --fail-above 5 -j 1").status, 1);
    assert_refused(run("diagconv compare a b.tgz --fail-above 5 --html page.html"), 1,
                   "1 got worse by more than 5%");
    assert_true(exists("page.html"));
}

TEST(too_few_runs_are_judged_by_the_limit_alone_and_say_so)
{
    WRITE_TIMES("a", 900, 1100);
    WRITE_TIMES("b", 1000, 1200);
    struct run result = run("diagconv compare a b --fail-above 5");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "Noise was not judged");
}

TEST(exact_counts_need_no_repeats)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"fft", 1000, 1, 1, 5});
    WRITE_CALLS("b", WITH_COUNTERS, {"fft", 1002, 1, 1, 5});
    struct run result = run("diagconv compare a b --fail-above 0.1");
    assert_int_equal(result.status, 1);
    assert_lacks(result.out, "Noise");
}

TEST(cost_of_marking_is_no_regression)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.call_packets = 10), {1, START}, {1, END, 1, 1010, 1});
    write_file("a", log);
    log = (struct bytes){0};
    /* A small buffer is flushed inside the span, which takes one call and 150 packets. */
    PUT_MARKERS(&log, PACKET(.call_packets = 10), {1, START}, {FLUSH, START, 0, 500},
                {FLUSH, END, 0, 650}, {1, END, 1, 1170, 1});
    write_file("b", log);
    const char *json = output_of("diagconv compare a b --fail-above 5 --json");
    assert_json(json, "changes/0/b", "1170");
    assert_json(json, "changes/0/judged/b/value", "1000");
    assert_json(json, "changes/0/regression", "false");
}

TEST(factors_multiply_to_the_change_in_total_time)
{
    /* Twice the calls, of 35% fewer packets, each of twice the cycles, at 650 MHz for 500. */
    WRITE_CALLS("a", WITH_COUNTERS, {"fft", 100000, 100000, 200, 2});
    WRITE_CALLS("b", WITH_COUNTERS, {"fft", 65000, 130000, 200, 4});
    const char *json = output_of("diagconv compare a b --json");
    assert_json(json, "changes/0/explanation/total/factor", "2");
    assert_json(json, "changes/0/explanation/factors/3/b", "650");
    assert_json(json, "changes/0/explanation/factors/3/factor", text_of("%g", 500.0 / 650));
    assert_contains(output_of("diagconv compare a b"),
                    "total time x2.000 = calls x2.000 * packets/call x0.650 * cycles/packet x2.000 "
                    "/ clock x1.300");
    assert_json(
        json, "changes/0/explanation/sentence",
        "In all, it takes 100% more time, because it has 100% more calls and each packet takes "
        "100% more cycles, though each call takes 35% fewer packets and the clock is 30% faster.");
}

TEST(all_factors_are_of_the_same_runs)
{
    /* The clock is always 100 MHz, and a packet takes one cycle. The last run of B is disturbed by
     * its time, but a count of packets that never varied in A is judged in all runs. */
    output_of("mkdir steady odd");
    for (int number = 0; number < 3; number++) {
        uint64_t us = number < 2 ? 120 : 300;
        WRITE_CALLS(text_of("steady/%d", number), WITH_COUNTERS, {"fft", 10000, 10000, 100});
        WRITE_CALLS(text_of("odd/%d", number), WITH_COUNTERS, {"fft", 100 * us, 100 * us, us});
    }
    assert_contains(output_of("diagconv compare steady odd"),
                    "total time x1.200 = calls x1.000 * packets/call x1.200 * cycles/packet x1.000 "
                    "/ clock x1.000");
}

/* frame holds fft, which holds twiddle. Each runs 100 packets of its own, but for the changes. */
static void write_nest(const char *path, uint64_t more_in_fft, uint64_t more_in_twiddle)
{
    struct bytes log = {0};
    const char *const names[] = {"frame", "fft", "twiddle"};
    for (uint32_t id = 1; id <= 3; id++)
        put_name(&log, PACKET(0), EVENT_NAME, id, names[id - 1]);
    uint64_t inner = 200 + more_in_fft;
    uint64_t end = inner + 100 + more_in_twiddle;
    PUT_MARKERS(&log, PACKET(.sequence = 1), {1, START, 0, 0, 0}, {2, START, 100, 100, 100},
                {3, START, inner, inner, inner}, {3, END, end, end, end}, {2, END, end, end, end},
                {1, END, end, end, end});
    write_file(path, log);
}

TEST(nested_events_that_rose_for_one_cause_name_it)
{
    write_nest("a", 0, 0);
    write_nest("b", 0, 60);
    write_nest("c", 30, 30);
    const char *text = output_of("diagconv compare a b");
    assert_int_equal(count_of(text, "theirs matches that of twiddle."), 2);
    assert_contains(text, "it takes 60% more time, because each call takes 60% more packets.\n");
    text = output_of("diagconv compare a c");
    assert_lacks(text, "matches that of");
    assert_int_equal(count_of(text, "The change lies in the events within it."), 1);
}

TEST(more_calls_and_more_cycles_are_shown_and_fail_by_one_rule)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"often", 100, 100, 10, 2}, {"stalled", 100, 100, 10});
    WRITE_CALLS("b", WITH_COUNTERS, {"often", 100, 100, 10, 6}, {"stalled", 100, 300, 30});
    const char *text = output_of("diagconv compare a b");
    assert_contains(text, "also: count +200.00%");
    assert_contains(text, "mean_cycles +200.00%");
    assert_refused(by_rules("*,cycles,total,5"), 1, "2 of 2 checks failed");
    assert_refused(by_rules("*,calls,,5"), 1, "1 of 2 checks failed");
}

static void write_saturated(const char *path, uint32_t packets)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_sample(&capture, SAMPLE(0, 1, 500000, {0x03}, {packets}));
    write_file(path, capture);
}

TEST(saturated_core_is_judged_by_one_rule_on_its_pcpp)
{
    write_saturated("a", 100000);
    write_saturated("b", 200000);
    assert_int_equal(by_rules("pCPP,,,5").status, 0);
    assert_int_equal(run("diagconv compare b a --rules rules.csv").status, 1);
    assert_int_equal(by_rules("mpps,,max,,,150").status, 1);
    assert_int_equal(by_rules("mpps,,,5,,,,,lower").status, 0);
    assert_int_equal(by_rules("run mpps,,,5,,,,metric_summary").status, 1);
}

TEST(users_metric_can_gate)
{
    write_saturated("a", 100000);
    write_saturated("b", 200000);
    write_text("metrics.csv", "kind,name,definition,worse,gate\nmetric,mpps,E03 / "
                              "us,,no\nmetric,speed,E03 / pcycles,Lower,yes\n");
    assert_int_equal(run("diagconv compare a b --metrics metrics.csv --fail-above 5").status, 0);
    assert_int_equal(run("diagconv compare b a --metrics metrics.csv --fail-above 5").status, 1);
}

TEST(rules_have_limits_least_differences_and_budgets)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"operator[]", 100, 100, 9000}, {"big", 10000, 1, 1},
                {"old", 1, 1, 1});
    WRITE_CALLS("b", WITH_COUNTERS, {"operator[]", 120, 100, 10000}, {"big", 10400, 1, 1});
    static const struct {
        const char *lines;
        int status;
    } cases[] = {
        {"*,,,5", 1},
        {"*,,,20", 0},
        {"*,net packets,,3,21", 1},
        {"*,net packets,,5,21", 0},
        {"big,packets,median,,400", 1},
        {"*r[],,p99,19", 1},
        {"*,,,5\noperator[],,,25", 0},
        {"operator[],,,25\n*,,,5", 0},
        {"big,,,1\n*,,,50", 1},
        {"operator[],time,p99,,,10 ms", 0},
        {"operator[],time,p99,,,9999us", 1},
        {"operator[],mpps,,,,0.013", 1},
        {"*,,,,,,fail", 1},
        {"big,,,,,,fail", 0},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        struct run result = by_rules(cases[index].lines);
        if (result.status != cases[index].status)
            give_up("%s gives %d: %s", cases[index].lines, result.status, result.err);
    }
}

TEST(rules_are_read_as_a_spreadsheet_saves_them)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"fft", 1000, 1, 1000});
    WRITE_CALLS("b", WITH_COUNTERS, {"fft", 1030, 1, 1600});
    write_text(
        "rules.csv",
        "\xEF\xBB\xBFOur gate;;\r\n\r\nLimit;NAME;Measure;Statistic;Budget;Note\r\n"
        "\"2,5 %\";FFT;Net Packets;Average;;see the ticket\r\n;;;;;\r\n; fft ;Time;P99;1,5 ms\r\n");
    assert_refused(run("diagconv compare a b --rules rules.csv"), 1, "2 of 2 checks failed");
}

TEST(faulty_rule_is_refused_with_its_line)
{
    WRITE_CALLS("a", TIME_ONLY, {"fft", .us = 5});
    WRITE_CALLS("b", TIME_ONLY, {"fft", .us = 5});
    static const char *const cases[][2] = {
        {"ftt,,,5", "\"ftt\" matches no event"},
        {"fft,,,5,,,,thread", "\"fft\" matches no thread"},
        {"fft,tiem,,5", "event fft has no measure \"tiem\""},
        {"fft,time,p95,5", "event fft has no measure \"p95 of time\""},
        {"fft,cycles,,5", "no run has \"cycles\""},
        {"fft,time", "the rule judges nothing"},
        {",time,,5", "the rule has no name"},
        {"fft,,,five", "under `limit`, \"five\" is no number"},
        {"fft,,,5 ms", "`limit` is in percent"},
        {"fft,,,-5", "`limit` and `least` cannot be negative"},
        {"fft,time,p99,,,10", "a time needs its unit"},
        {"fft,time,,,,10 ms", "a budget needs a statistic"},
        {"fft,,p99,,,10 ms", "an amount needs a measure"},
        {"fft,calls,,,,10 ms", "count is in no unit"},
        {"fft,calls,,,,\"1,500\"", "under `budget`, \"1,500\" may have thousands or decimals"},
        {"fft,,,,,,maybe", "`vanished` must be fail or pass"},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++)
        assert_refused(by_rules(text_of("*,,,5\n%s", cases[index][0])), 2,
                       text_of("rules.csv: line 3: %s", cases[index][1]));
    write_text("rules.csv", "name,limit,vanishd\nfft,5,fail\n");
    assert_refused(run("diagconv compare a b --rules rules.csv"), 2,
                   "line 2: \"fail\" stands under the heading \"vanishd\"");
    assert_refused(by_rules(""), 2, "it has no rules");
}

TEST(rule_on_a_measure_that_one_side_lost_does_not_pass)
{
    WRITE_CALLS("a", WITH_COUNTERS, {"fft", 100, 100, 5});
    WRITE_CALLS("b", TIME_ONLY, {"fft", .us = 5});
    assert_refused(by_rules("fft,cycles,,5"), 2, "could not be judged");
}

TEST(damaged_run_is_named_and_its_doubtful_spans_stay_out)
{
    WRITE_TIMES("a", 1000, 1000);
    WRITE_TIMES("b", 1000, 1000);
    struct bytes log = read_file("b/1.dlf");
    struct marker_packet packet = {
        .sequence = 2, .ticks_per_second = 1000000, .counter_mask = TIME_ONLY};
    PUT_MARKERS(&log, packet, {1, START, 2000, .instructions = 1});
    packet.sequence = 9;
    PUT_MARKERS(&log, packet, {1, END, 900000, .instructions = 2});
    write_file("b/1.dlf", log);
    write_text("b/2.dlf", "");
    write_text("b/notes.txt", "not a run");
    struct run result = run("diagconv compare a b --fail-above 0 --json --markdown note.md");
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "b/1.dlf: missing_marker_packets");
    assert_contains(result.err, "b/2.dlf: it is no log; it is left out");
    assert_lacks(result.err, "notes");
    assert_json(result.out, "sides/1/runs/1/damage/0/kind", "missing_marker_packets");
    assert_contains(read_text("note.md"), "b/1.dlf is damaged");
    assert_int_equal(run("diagconv compare a b --strict").status, 2);
}

TEST(junit_has_a_case_for_each_check_and_names_stay_text)
{
    const char *name = "<b>\"&|*[x](y) @all\n";
    WRITE_CALLS("a", WITH_COUNTERS, {name, 100, 1, 1}, {"same", 100, 1, 1}, {"same", 9, 1, 1},
                {"old", 1, 1, 1});
    WRITE_CALLS("b", WITH_COUNTERS, {name, 150, 1, 1}, {"same", 100, 1, 1}, {"same", 9, 1, 1});
    struct run result = run("diagconv compare a b --fail-above 5 --junit ci/gate.xml --markdown -");
    assert_int_equal(result.status, 1);
    assert_string_equal(
        xpath("ci/gate.xml",
              "concat(//@tests, ' ', //@failures, ' ', //@skipped, ' ', count(//testcase))"),
        "4 1 1 4");
    assert_string_equal(xpath("ci/gate.xml", "//testcase[failure]/@name"),
                        text_of("%s: mean_net_packets", name));
    assert_contains(xpath("ci/gate.xml", "//failure/@message"),
                    "150 packets, from 100 packets (+50.00%)");
    assert_string_equal(xpath("ci/gate.xml", "//testcase[3]/@name"), "same (3): mean_net_packets");
    assert_true(strstr(result.out, "### diagconv compare: failed (1 of 3 checks)") == result.out);
    assert_contains(
        result.out,
        "| **failed** | event &lt;b&gt;\"&amp;\\|\\*\\[x\\](y) @&#8288;all  | mean_net_packets |");
}

TEST(result_never_replaces_an_input)
{
    WRITE_TIMES("a", 1000);
    write_text("rules.csv", "name,limit\n*,5\n");
    assert_refused(run("diagconv compare a a --junit a/0.dlf"), 2, "it is an input");
    assert_refused(run("diagconv compare a a --html a/0.dlf"), 2, "it is an input");
    assert_refused(run("diagconv compare a a --rules rules.csv --markdown rules.csv"), 2,
                   "it is an input");
    assert_refused(run("diagconv compare a a --junit x --markdown x"), 2,
                   "cannot take two results");
    assert_refused(run("diagconv compare a a --junit x --markdown \"$PWD/x\""), 2,
                   "cannot take two results");
    assert_refused(run("diagconv compare a a --junit new/x --markdown ./new/./y/..//x"), 2,
                   "cannot take two results");
    assert_refused(run("diagconv compare a a --junit x --markdown X"), 2,
                   "cannot take two results");
    assert_refused(run("diagconv compare a a --json --markdown -"), 2,
                   "--json takes standard output");
}

/* 200 frames, 20 ms apart, of 5 ms. The three from the 50th on take 12, 13 and 14 ms. */
static void write_frames(void)
{
    struct bytes log = {0};
    put_name(&log, PACKET(0), EVENT_NAME, 1, "frame");
    for (uint32_t frame = 0; frame < 200; frame++) {
        uint64_t start = 20ULL * frame;
        PUT_MARKERS(&log, PACKET(.sequence = frame + 1, .counter_mask = TIME_ONLY),
                    {1, START, start},
                    {1, END, start + (frame >= 50 && frame < 53 ? frame - 38 : 5)});
    }
    write_file("log", log);
}

TEST(summary_checks_budgets_and_lists_the_spans_over_them)
{
    write_frames();
    write_text("rules.csv", HEADINGS "frame,time,p99,,,10 ms\n*,,,5\n");
    struct run result = run("diagconv summary log --rules rules.csv --junit gate.xml");
    assert_int_equal(result.status, 1);
    assert_contains(
        result.out,
        "failed: event frame: p99_time_s is 12 ms (budget 10 ms, rule in line 2)\n"
        "    3 spans over budget:\n"
        "      at 1.000000 s: 12 ms\n      at 1.020000 s: 13 ms\n      at 1.040000 s: 14 ms\n");
    assert_contains(xpath("gate.xml", "//failure"), "3 spans over it, at 1.000000 s, ");

    write_text("rules.csv", HEADINGS "frame,time,p99,,,12 ms\n");
    assert_contains(output_of("diagconv summary log --rules rules.csv"), "2 spans over budget");
    write_text("rules.csv", HEADINGS "frames,time,p99,,,12 ms\n");
    assert_refused(run("diagconv summary log --rules rules.csv"), 2,
                   "line 2: \"frames\" matches no");
    write_text("rules.csv", HEADINGS "*,,,5\n");
    assert_refused(run("diagconv summary log --rules rules.csv"), 2, "it has no budget");
}

RUN_TESTS(CASE(change_within_the_noise_of_the_runs_passes),
          CASE(too_few_runs_are_judged_by_the_limit_alone_and_say_so),
          CASE(exact_counts_need_no_repeats), CASE(cost_of_marking_is_no_regression),
          CASE(all_factors_are_of_the_same_runs),
          CASE(nested_events_that_rose_for_one_cause_name_it),
          CASE(factors_multiply_to_the_change_in_total_time),
          CASE(more_calls_and_more_cycles_are_shown_and_fail_by_one_rule),
          CASE(saturated_core_is_judged_by_one_rule_on_its_pcpp), CASE(users_metric_can_gate),
          CASE(rules_have_limits_least_differences_and_budgets),
          CASE(rules_are_read_as_a_spreadsheet_saves_them),
          CASE(faulty_rule_is_refused_with_its_line),
          CASE(rule_on_a_measure_that_one_side_lost_does_not_pass),
          CASE(damaged_run_is_named_and_its_doubtful_spans_stay_out),
          CASE(junit_has_a_case_for_each_check_and_names_stay_text),
          CASE(result_never_replaces_an_input),
          CASE(summary_checks_budgets_and_lists_the_spans_over_them))
