/* `diagconv trend`. gate_statistics_test.c has the search for steps under noise. */
#include "gate_runs.h"

/* Builds n00, n01 and so on, in which `fft` takes these packets and `mel` always 50. */
static void write_builds(const uint64_t *packets, size_t count)
{
    output_of("rm -rf n??");
    for (size_t build = 0; build < count; build++)
        WRITE_CALLS(text_of("n%02zu", build), WITH_COUNTERS, {"fft<&>", packets[build], 1, 1},
                    {"mel", 50, 1, 1});
}
#define WRITE_BUILDS(...)                                                                          \
    write_builds((const uint64_t[]){__VA_ARGS__}, DC_COUNT(((const uint64_t[]){__VA_ARGS__})))

static int gate(void)
{
    return run("diagconv trend n?? --fail-above 5").status;
}

TEST(step_is_found_at_the_build_where_it_began)
{
    WRITE_BUILDS(473, 473, 473, 473, 900, 473, 473, 473, 473, 473, 473, 473, 641, 641, 641, 641,
                 641, 641, 641, 641);
    const char *json = output_of("diagconv trend n?? --json --html page.html");
    assert_json(json, "steps/0/name", "fft<&>");
    assert_json(json, "steps/0/measure", "mean_net_packets");
    assert_json(json, "steps/0/build", "n12");
    assert_json(json, "steps/0/change_percent", text_of("%g", 100.0 * (641 - 473) / 473));
    assert_json(json, "steps/1", "absent");
    assert_json(json, "series/0/values/4", "900");
    assert_json(json, "series/0/levels/4", "null");

    const char *page = read_text("page.html");
    assert_int_equal(count_of(page, "<circle"), 40);
    assert_int_equal(count_of(page, "<circle class=\"odd\""), 1);
    assert_contains(page, "+35.52% at n12");
    assert_lacks(page, "fft<");
    assert_lacks(page, "mean_");

    struct run result = run("diagconv trend n?? --fail-above 35 --junit gate.xml");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, " 900 ? ");
    assert_contains(result.out, " 641 ^ ");
    assert_contains(xpath("gate.xml", "//failure"), "began at n12");
    assert_int_equal(run("diagconv trend n?? --fail-above 36").status, 0);
}

TEST(gate_fails_only_while_the_last_build_is_worse)
{
    WRITE_BUILDS(100, 100, 100, 130);
    assert_int_equal(gate(), 1);
    assert_contains(output_of("diagconv trend n??"), "The last build is odd for event fft");
    WRITE_BUILDS(100, 100, 100, 104);
    assert_int_equal(gate(), 0);
    WRITE_BUILDS(100, 100, 100, 25);
    assert_int_equal(gate(), 0);
    WRITE_BUILDS(100, 110, 400);
    assert_int_equal(gate(), 1);
    WRITE_BUILDS(100, 400);
    assert_int_equal(gate(), 1);
    WRITE_BUILDS(100, 100, 130, 130, 200);
    assert_int_equal(gate(), 1);
    WRITE_BUILDS(100, 100, 130, 130, 100);
    assert_int_equal(gate(), 0);
    WRITE_BUILDS(100, 100, 130, 130, 100, 100);
    assert_int_equal(gate(), 0);
    WRITE_BUILDS(100, 100, 130, 130, 120, 120);
    assert_int_equal(gate(), 1);
    WRITE_BUILDS(130, 130, 100, 100);
    assert_int_equal(gate(), 0);
}

TEST(builds_are_taken_in_the_order_given_and_may_be_folders)
{
    for (uint64_t build = 0; build < 4; build++) {
        output_of("mkdir b%d", (int)build);
        for (uint64_t number = 0; number < 5; number++)
            WRITE_CALLS(text_of("b%d/%d", (int)build, (int)number), TIME_ONLY,
                        {"fft", .us = (build < 2 ? 980 : 1280) + 10 * number});
    }
    const char *json = output_of("diagconv trend b3 b2 b1 b0/ --json --fail-above 5");
    assert_json(json, "steps/0/build", "b1");
    assert_json(json, "steps/0/measure", "median_time_s");
    assert_json(json, "steps/0/from", "0.0013");
    assert_json(json, "steps/0/direction", "better");
}

TEST(rules_choose_the_series_and_their_limits)
{
    for (uint64_t build = 0; build < 4; build++)
        WRITE_CALLS(text_of("n0%d", (int)build), WITH_COUNTERS,
                    {"fft", 100, 1, 1, build < 2 ? 1 : 3});
    assert_int_equal(gate(), 0);
    assert_int_equal(
        run("diagconv trend n?? --rules %s", write_text("rules", "name,measure,limit\n*,calls,5\n"))
            .status,
        1);
    assert_int_equal(run("diagconv trend n?? --rules %s",
                         write_text("rules", "name,measure,budget\n*,calls,3\n"))
                         .status,
                     0);
}

TEST(measure_that_a_rule_judges_is_not_also_listed_as_not_judged)
{
    WRITE_BUILDS(100, 100, 130, 130);
    const char *rules = write_text("rules", "name,limit\n*,5\n");
    const char *table = run("diagconv trend n?? --rules %s --markdown -", rules).out;
    assert_int_equal(count_of(table, "a step of +30.00%"), 1);
    assert_lacks(table, "no limit applies");
}

TEST(metric_is_one_series_with_its_unit_whatever_names_it)
{
    write_text("rules.csv", "name,limit\nmpps,5\n");
    const char *capture = FIXTURE("camera_sysmon.bin");
    const char *table =
        output_of("diagconv trend %s %s --rules rules.csv --html page.html", capture, capture);
    assert_int_equal(count_of(table, " mpps"), 1);
    const char *page = output_of("cat page.html");
    assert_contains(page, "DSP usage of run");
    assert_lacks(page, "run percent");
}

TEST(any_trouble_is_exit_2)
{
    WRITE_BUILDS(100, 100);
    WRITE_CALLS("other", WITH_COUNTERS, {"dma", 1, 1, 1});
    assert_refused(run("diagconv trend n00 absent n01"), 2, "No such file");
    assert_refused(run("mkdir empty; diagconv trend n00 empty"), 2, "it holds no log");
    assert_refused(run("diagconv trend n00 other"), 2, "no measure in common");
    assert_refused(run("diagconv trend n00 n01 --html n00"), 2, "it is an input");
    assert_contains(output_of("diagconv trend n00 n01"), "It takes 3 builds");
}

RUN_TESTS(CASE(step_is_found_at_the_build_where_it_began),
          CASE(gate_fails_only_while_the_last_build_is_worse),
          CASE(builds_are_taken_in_the_order_given_and_may_be_folders),
          CASE(rules_choose_the_series_and_their_limits),
          CASE(measure_that_a_rule_judges_is_not_also_listed_as_not_judged),
          CASE(metric_is_one_series_with_its_unit_whatever_names_it), CASE(any_trouble_is_exit_2))
