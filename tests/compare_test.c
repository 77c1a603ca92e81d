#include "logs.h"
#include "profiles.h"
#include "program.h"

#include <jansson.h>

struct work {
    int event;
    const char *name;
    uint64_t packets, cycles, ms;
};

static void write_run(const char *path, uint8_t counter_mask, const struct work *works,
                      size_t count)
{
    struct bytes log = {0};
    for (uint32_t index = 0; index < count; index++) {
        const struct work *work = &works[index];
        /* The instant shows that the counters move, even if the span takes nothing. */
        PUT_MARKERS(&log, PACKET(.thread = index, .counter_mask = counter_mask),
                    {work->event, START}, {work->event, END, work->ms, work->packets, work->cycles},
                    {work->event, INSTANT, work->ms + 1, work->packets + 1, work->cycles + 1});
        if (work->name)
            put_name(&log, PACKET(.thread = index, .sequence = 1), EVENT_NAME,
                     (uint32_t)work->event, work->name);
    }
    write_file(path, log);
}
#define WRITE_RUN(path, mask, ...)                                                                 \
    write_run(path, mask, (const struct work[]){__VA_ARGS__},                                      \
              DC_COUNT(((const struct work[]){__VA_ARGS__})))

/* Each as name:measure:percent, or with the side that alone has it. */
static const char *changes(void)
{
    json_t *result = json_loads(output_of("diagconv compare a b --json"), 0, NULL);
    json_t *list = json_object_get(result, "changes");
    const char *text = "";
    for (size_t index = 0; index < json_array_size(list); index++) {
        json_t *change = json_array_get(list, index);
        const char *only_in = json_string_value(json_object_get(change, "only_in"));
        json_t *percent = json_object_get(change, "change_percent");
        text = text_of("%s%s%s:%s:%s", text, index ? " " : "",
                       json_string_value(json_object_get(change, "name")),
                       json_string_value(json_object_get(change, "measure")),
                       only_in                 ? only_in
                       : json_is_null(percent) ? "none"
                                               : text_of("%g", json_number_value(percent)));
    }
    json_decref(result);
    return text;
}

static int gate(const char *percent)
{
    return run("diagconv compare a b --fail-above %s", percent).status;
}

TEST(largest_change_comes_first_and_one_sided_events_last)
{
    WRITE_RUN("a", 3, {1, "fft", 1000}, {2, "mel", 1000}, {3, "old", 5}, {4, "same", 7});
    WRITE_RUN("b", 3, {1, "fft", 1100}, {2, "mel", 500}, {3, "new", 9000}, {4, "same", 7});
    assert_string_equal(changes(), "mel:mean_packets:-50 fft:mean_packets:10 same:mean_packets:0 "
                                   "old:mean_packets:a new:mean_packets:b");
    assert_contains(
        run("diagconv compare a b --fail-above 5").out,
        "+10.00%       1000.000       1100.000  mean_packets  event fft  << regression");
    assert_int_equal(gate("9.99"), 1);
    assert_int_equal(gate("10%"), 0);
}

TEST(events_match_by_name_and_else_by_id)
{
    WRITE_RUN("a", 3, {1, "fft", 100}, {2, "mel", 100}, {3, "dma", 100});
    WRITE_RUN("b", 3, {2, "fft", 130}, {1, "mel", 120}, {3, NULL, 110});
    assert_string_equal(changes(), "fft:mean_packets:30 mel:mean_packets:20 dma:mean_packets:10");
}

TEST(cycles_and_then_time_stand_in_for_packets)
{
    WRITE_RUN("a", 3, {1, "fft", 100, 100, 100});
    WRITE_RUN("b", 2, {1, "fft", 0, 120, 150});
    assert_string_equal(changes(), "fft:mean_cycles:20");
    WRITE_RUN("b", 4, {1, "fft", 0, 0, 150});
    assert_string_equal(changes(), "fft:mean_time_us:50");
    assert_int_equal(gate("49"), 1);
}

TEST(rise_from_zero_is_a_regression)
{
    WRITE_RUN("a", 3, {1, "fft", 0});
    WRITE_RUN("b", 3, {1, "fft", 1});
    assert_string_equal(changes(), "fft:mean_packets:none");
    assert_int_equal(gate("1000"), 1);
}

static void write_capture(const char *path, uint32_t packets, uint32_t stalls)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_sample(&capture, SAMPLE(0, 1, 5000, {0x03, 0xE8}, {packets, stalls}));
    write_file(path, capture);
}

TEST(only_the_load_of_a_sysmon_capture_gates)
{
    write_capture("a", 1000, 100);
    write_capture("b", 1250, 300);
    assert_string_equal(changes(), "iu_stall_mcps:average:200 mpps:average:25 pcpp:average:-20 "
                                   "effective_clock_mhz:average:0");
    assert_int_equal(gate("24"), 1);
    assert_int_equal(gate("26"), 0);
}

static void write_profile(const char *path, uint32_t thread, uint64_t cycles, uint64_t packets)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {thread, 0, 0, "audio"});
    PUT_TLP(&capture, UNNAMED, 50, {thread, cycles, packets});
    write_file(path, capture);
}

TEST(threads_are_compared_by_name)
{
    write_profile("a", 1, 2000, 1000);
    write_profile("b", 2, 3000, 1000);
    assert_string_equal(changes(), "audio:mcps:50 all threads:mcps:0 audio:mpps:0");
    assert_int_equal(gate("40"), 1);
}

TEST(broken_rule_marks_the_figure_that_broke_it)
{
    write_profile("a", 1, 2000, 1000);
    write_profile("b", 1, 2000, 1500);
    write_text("rules.csv", "name,limit\naudio,5\n");
    const char *printed = run("diagconv compare a b --rules rules.csv").out;
    assert_non_null(strstr(printed, "mpps          thread audio  << regression\n"));
    assert_non_null(strstr(printed, "mcps          thread audio\n"));
}

TEST(names_stay_text)
{
    WRITE_RUN("a", 3, {1, "\x1B[2J\n\"", 100});
    assert_contains(output_of("diagconv compare a a"), "event \\x1B[2J \"\n");
    assert_contains(output_of("diagconv compare a a --json"), "\"\\\\x1B[2J\\n\\\"\"");
}

/* The generator lets an attach take 520 ms on phone 1, and 800 ms on phone 4. */
TEST(modem_logs_are_compared_by_the_headlines_of_their_summaries)
{
    struct run result = run("diagconv compare '%s' '%s' --fail-above 50",
                            FIXTURE("field.zip/phone-1/modem.qmdl"), FIXTURE("journey.qmdl"));
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "+53.85%         520000         800000  mean_duration_us");
    assert_contains(result.out, "failures      procedure_summary lte attach  << regression");
}

TEST(any_trouble_is_exit_2)
{
    WRITE_RUN("a", 3, {1, "fft", 100});
    WRITE_RUN("other", 3, {2, "mel", 100});
    write_capture("capture", 1, 1);
    write_file("modem", plain_records(3));
    assert_refused(run("diagconv compare a absent"), 2, "No such file");
    assert_refused(run("diagconv compare a capture"), 2,
                   "a has event figures, but capture has metric figures");
    assert_refused(run("diagconv compare modem a"), 2, "no whole spans");
    assert_refused(run("diagconv compare a other --fail-above 5"), 2, "nothing in common");
    assert_refused(run("diagconv compare a a --fail-above much"), 2, "takes a percentage");
    assert_refused(run("diagconv compare a a >/dev/full"), 2, "No space left");
}

RUN_TESTS(CASE(largest_change_comes_first_and_one_sided_events_last),
          CASE(events_match_by_name_and_else_by_id),
          CASE(cycles_and_then_time_stand_in_for_packets), CASE(rise_from_zero_is_a_regression),
          CASE(only_the_load_of_a_sysmon_capture_gates), CASE(threads_are_compared_by_name),
          CASE(broken_rule_marks_the_figure_that_broke_it), CASE(names_stay_text),
          CASE(modem_logs_are_compared_by_the_headlines_of_their_summaries),
          CASE(any_trouble_is_exit_2))
