/* The files that a gate writes for CI: what they may replace, and what they hold. */
#include "gate_runs.h"

#define RESULTS "--junit gate.xml --markdown gate.md --html gate.html"
static const char *const results[] = {"gate.xml", "gate.md", "gate.html"};

static void write_builds(void)
{
    for (int build = 0; build < 4; build++)
        WRITE_CALLS(text_of("n%d.dlf", build), WITH_COUNTERS,
                    {"fft", build < 3 ? 100 : 400, 1, 1000},
                    {"mel", build < 2 ? 100 : 50, 1, 20000});
}

TEST(result_never_replaces_a_log_or_a_file_that_an_option_reads)
{
    write_builds();
    write_text("names.md", "id,name\n1,fft\n");
    write_text("metrics.html", "kind,name,definition\nmetric,twice,2 * E03\n");
    write_text("layout.xml", "<layout table='t' code='0x0D30'/>");
    output_of("gzip -k n1.dlf; cp n1.dlf log.html; ln -s names.md link.md; echo mine >notes.txt; "
              "mkdir layouts; cp layout.xml layouts");
    static const char *const calls[] = {
        "diagconv trend --html n?.dlf",
        "diagconv trend --junit n?.dlf",
        "diagconv compare --markdown n1.dlf.gz n2.dlf n3.dlf",
        "diagconv compare --html log.html n2.dlf n3.dlf",
        "diagconv compare --markdown notes.txt n2.dlf n3.dlf",
        "diagconv compare n2.dlf n3.dlf --names link.md --markdown ./names.md",
        "diagconv compare n2.dlf n3.dlf --metrics metrics.html --html metrics.html",
        "DIAGCONV_METRICS=metrics.html diagconv trend n?.dlf --html metrics.html",
        "diagconv trend n?.dlf --layout layout.xml --junit layout.xml",
        "DIAGCONV_LAYOUT_PATH=layouts diagconv trend n?.dlf --junit layouts/layout.xml",
        "diagconv summary --rules notes.txt --junit n0.dlf n1.dlf",
    };
    const char *sums = "cksum n* l*.* m* layouts/*";
    const char *before = output_of("%s", sums);
    for (size_t index = 0; index < DC_COUNT(calls); index++)
        assert_refused(run("%s", calls[index]), 2, "it is an input");
    assert_string_equal(output_of("%s", sums), before);
}

TEST(call_that_cannot_judge_leaves_no_earlier_pass)
{
    write_builds();
    WRITE_CALLS("other", WITH_COUNTERS, {"dma", 1, 1, 1});
    static const char *const troubles[] = {"compare n0.dlf absent",
                                           "compare n0.dlf other --fail-above 5",
                                           "compare n0.dlf",
                                           "compare n0.dlf n1.dlf --names absent",
                                           "compare n0.dlf n1.dlf --rules absent",
                                           "compare n0.dlf n1.dlf --fail-above much --typo",
                                           "compare n0.dlf n1.dlf --fail-above",
                                           "compare n0.dlf n1.dlf --rules",
                                           "trend n0.dlf absent"};
    for (size_t trouble = 0; trouble < DC_COUNT(troubles); trouble++) {
        output_of("diagconv compare n0.dlf n1.dlf --fail-above 5 " RESULTS);
        assert_int_equal(run("diagconv %s " RESULTS, troubles[trouble]).status, 2);
        for (size_t index = 0; index < DC_COUNT(results); index++)
            assert_contains(read_text(results[index]), "diagconv could not judge");
        assert_string_equal(xpath("gate.xml", "concat(count(//testcase), count(//error))"), "11");
    }
}

TEST(every_result_of_trend_has_each_verdict_of_the_terminal)
{
    write_builds();
    write_text("rules", "name,measure,statistic,budget\nmel,time,max,10 ms\n");
    struct run result = run("diagconv trend n?.dlf --fail-above 5 --rules rules " RESULTS);
    assert_int_equal(result.status, 1);
    static const char *const verdicts[] = {"over budget (budget 10 ms, rule in line 2)", "+300.00%",
                                           "last build is odd", "-50.00%"};
    for (size_t verdict = 0; verdict < DC_COUNT(verdicts); verdict++) {
        assert_contains(result.out, verdicts[verdict]);
        for (size_t index = 0; index < DC_COUNT(results); index++)
            assert_contains(read_text(results[index]), verdicts[verdict]);
    }
}

TEST(odd_packets_are_told_though_time_decides)
{
    for (int build = 0; build < 7; build++)
        WRITE_CALLS(text_of("n%d.dlf", build), WITH_COUNTERS,
                    {"fft", build < 6 ? 1000 : 500, 1, build < 3 ? 1000 : 4000});
    assert_contains(run("diagconv trend n?.dlf --fail-above 5 " RESULTS).out, "last build is odd");
    for (size_t index = 0; index < DC_COUNT(results); index++)
        assert_contains(read_text(results[index]), "last build is odd in its mean net packets");
}

TEST(every_result_of_compare_names_each_of_many_failures)
{
    struct calls events[80];
    for (int side = 1; side <= 2; side++) {
        for (size_t index = 0; index < DC_COUNT(events); index++)
            events[index] = (struct calls){text_of("work%zux", index), side == 1 ? 100 : 200, 1, 1};
        write_calls(side == 1 ? "a" : "b", WITH_COUNTERS, events, DC_COUNT(events));
    }
    struct run result = run("diagconv compare a b --fail-above 5 " RESULTS);
    assert_int_equal(count_of(result.out, "<< regression"), DC_COUNT(events));
    for (size_t index = 0; index < DC_COUNT(results); index++)
        assert_true(count_of(read_text(results[index]), "over the limit") >= DC_COUNT(events));
}

/* Side B is a pipe that nobody writes to, so the page is still open when the signal comes. */
static void stop_compare(const char *signal)
{
    output_of("mkfifo pipe; exec 3<>pipe; diagconv compare n0.dlf pipe --html out/page.html 3>&- & "
              "until ls -A out 2>/dev/null | grep -q partial; do sleep 0.02; done; sleep 0.2; "
              "kill -%s $!; wait; rm pipe",
              signal);
}

TEST(stopped_compare_leaves_no_partial_folder_for_good)
{
    write_builds();
    stop_compare("TERM");
    assert_string_equal(output_of("ls -A out"), "");
    stop_compare("KILL");
    output_of("diagconv compare n0.dlf n1.dlf --html out/page.html");
    assert_string_equal(output_of("ls -A out"), "page.html\n");
}

TEST(results_are_no_more_readable_than_any_run)
{
    write_builds();
    output_of("mkdir a; cp n0.dlf n1.dlf a; chmod 644 n?.dlf a/*; chmod 600 a/n1.dlf");
    static const char *const calls[] = {"compare n2.dlf a", "compare --merge n2.dlf a",
                                        "trend n2.dlf a"};
    const char *modes = "stat -c %a gate.xml gate.md gate.html";
    for (size_t index = 0; index < DC_COUNT(calls); index++)
        assert_string_equal(output_of("umask 022; rm -f gate.*; diagconv %s " RESULTS
                                      " >/dev/null; %s",
                                      calls[index], modes),
                            "600\n600\n600\n");
    const char *open_call = "umask 022; diagconv compare n0.dlf n1.dlf " RESULTS " >/dev/null";
    assert_string_equal(output_of("rm gate.xml; %s; %s", open_call, modes), "644\n600\n600\n");
}

RUN_TESTS(CASE(result_never_replaces_a_log_or_a_file_that_an_option_reads),
          CASE(call_that_cannot_judge_leaves_no_earlier_pass),
          CASE(every_result_of_trend_has_each_verdict_of_the_terminal),
          CASE(odd_packets_are_told_though_time_decides),
          CASE(every_result_of_compare_names_each_of_many_failures),
          CASE(stopped_compare_leaves_no_partial_folder_for_good),
          CASE(results_are_no_more_readable_than_any_run))
