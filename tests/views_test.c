/* The chart and the traces, of merged runs and of tables that lie on time alone. */
#include "logs.h"
#include "program.h"

#define VIEWS " -o out --to gantt,perfetto,paje,mspdi"
#define CAMERA                                                                                     \
    "'" FIXTURE("camera.dlf") "' '" FIXTURE("camera_sysmon.bin") "' '" FIXTURE("camera_tlp.bin") "'"

static const char *const views[] = {"gantt.svg", "trace.json", "trace.paje", "project.xml"};

static size_t views_with(const char *folder, const char *text)
{
    size_t count = 0;
    for (size_t index = 0; index < DC_COUNT(views); index++)
        count += count_of(read_text(text_of("out/%s/%s", folder, views[index])), text) > 0;
    return count;
}

/* One span of the run, in a packet that is stamped this many seconds after noon. */
static struct bytes span_at(uint32_t run, uint64_t seconds)
{
    enum { STAMP_OFFSET = 4 };
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.run = run), {1, START, 0, 1, 1}, {1, END, 500, 9, 9});
    memcpy(log.data + STAMP_OFFSET, &(uint64_t){STAMP(800 * seconds)}, sizeof(uint64_t));
    return log;
}

TEST(merged_run_lies_on_time_unless_another_axis_is_chosen_and_shows_its_peak)
{
    output_of("diagconv convert --merge " CAMERA VIEWS);
    struct sheet rows = read_csv("out/merged/gantt.csv");
    assert_int_equal(where(rows, "axis", "time").rows, rows.rows);
    assert_string_equal(cell(where(rows, "table", "spans"), 0, "input"), FIXTURE("camera.dlf"));
    assert_int_equal(views_with("merged", cell(where(rows, "table", "peaks"), 0, "label")), 4);
    assert_int_equal(views_with("merged", "--merge"), 0);
    output_of("diagconv convert --merge --axis cycles " CAMERA VIEWS);
    assert_string_equal(cell(where(read_csv("out/merged/gantt.csv"), "table", "spans"), 0, "axis"),
                        "cycles");
}

TEST(same_thread_of_two_inputs_has_two_tracks_on_one_scale)
{
    output_of("mkdir a b");
    write_file("a/log", span_at(1, 0));
    write_file("b/log", span_at(2, 3));
    output_of("diagconv convert --merge a/log b/log --offset a/log=0 --offset b/log=3" VIEWS);
    assert_int_equal(views_with("merged", "a/log"), 4);
    assert_int_equal(views_with("merged", "b/log"), 4);
    assert_string_equal(
        xpath("out/merged/gantt.svg",
              "round((//*[@class='ok'][*])[2]/@x div (//*[@class='ok'][*])[1]/@width)"),
        "6");
}

TEST(every_view_warns_of_a_run_that_no_clock_ties)
{
    struct bytes log = span_at(1, 0);
    output_of("diagconv convert %s" VIEWS, write_file("one", log));
    assert_int_equal(views_with("one", "--merge"), 0);
    put_bytes(&log, span_at(2, 60));
    output_of("diagconv convert %s" VIEWS, write_file("two", log));
    assert_int_equal(views_with("two", "--merge"), 0);
    struct bytes unstamped = span_at(3, 0);
    memset(unstamped.data + 4, 0, sizeof(uint64_t));
    put_bytes(&log, unstamped);
    output_of("diagconv convert %s" VIEWS, write_file("three", log));
    assert_int_equal(views_with("three", "--merge"), 4);
}

TEST(many_threads_do_not_crowd_a_later_table_out_of_the_chart)
{
    enum { FLOW_START = 4, FLOW_END = 5 };
    struct bytes log = {0};
    put_name(&log, PACKET(.thread = 999), EVENT_NAME, 99, "late one");
    for (uint32_t packet = 0; packet < 700; packet++) {
        int event = (int)packet / 70;
        PUT_MARKERS(&log, PACKET(.thread = packet % 70, .sequence = packet / 70),
                    {event, START, 2 * packet, 2 * packet},
                    {event, END, 2 * packet + 1, 2 * packet + 1});
    }
    PUT_MARKERS(&log, PACKET(.thread = 100), {99, FLOW_START, 1}, {99, FLOW_END, 9});
    output_of("diagconv convert %s -o out --to gantt", write_file("log", log));
    assert_contains(read_text("out/log/gantt.svg"), "60 more spans");
    assert_contains(read_text("out/log/gantt.svg"), "late one");
}

TEST(modem_states_and_procedures_show_with_no_option)
{
    output_of("cp '%s' log && diagconv convert log" VIEWS, capture("diag/attach_sample.mi2log"));
    assert_int_equal(views_with("log", "registered"), 4);
    assert_int_equal(views_with("log", "rrc_setup"), 4);
}

RUN_TESTS(CASE(merged_run_lies_on_time_unless_another_axis_is_chosen_and_shows_its_peak),
          CASE(same_thread_of_two_inputs_has_two_tracks_on_one_scale),
          CASE(every_view_warns_of_a_run_that_no_clock_ties),
          CASE(many_threads_do_not_crowd_a_later_table_out_of_the_chart),
          CASE(modem_states_and_procedures_show_with_no_option))
