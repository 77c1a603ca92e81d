/* Summaries are rolled up and compared by their descriptions alone. */
#include "gate_runs.h"
#include "profiles.h"

static void write_orders(void)
{
    build_plugin("tests/plugins/orders.c", "");
    write_text("monday", "ORDERS\nsoup 1 0 100 100\npie 2 1 30 40\n");
    write_text("tuesday", "ORDERS\nsoup 3 2 200 250\npie 2 0 10 15\ntea 1 0 5 5\n");
}

TEST(strangers_summary_is_rolled_up_with_its_worst_log)
{
    write_orders();
    output_of("diagconv convert monday tuesday -o out --plugin-dir mine");
    assert_string_equal(
        read_text("out/index.orders.csv"),
        "dish,logs,count,sent_back,mean_duration_s,max_duration_s,worst_input,worst_report\n"
        "soup,2,4,2,0.175,0.250,tuesday,tuesday/report.html\n"
        "pie,2,4,1,0.020,0.040,monday,monday/report.html\n"
        "tea,1,1,0,0.005,0.005,tuesday,tuesday/report.html\n");
    /* The state describes the table, so the index needs no plugin. */
    output_of(
        "mv out/index.orders.csv before && diagconv index out && cmp before out/index.orders.csv");
}

TEST(depth_of_a_path_makes_no_log_the_worst)
{
    WRITE_CALLS("light", WITH_COUNTERS, {"fft", 100, 100, 1});
    WRITE_CALLS("weighty", WITH_COUNTERS, {"fft", 900, 900, 9});
    output_of("diagconv convert light weighty -o trees");
    assert_contains(read_text("trees/index.call_tree.csv"), "\nfft,2,0,2,1000,");
    assert_lacks(read_text("trees/index.call_tree.csv"), "light");
}

TEST(long_path_keeps_its_whole_name)
{
    const char *name = text_of("f%0249d", 0);
    write_text("names.csv", text_of("1,%s\n", name));
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {1, START}, {1, START}, {1, START}, {1, START},
                {1, START}, {1, END, 1, 1, 1}, {1, END, 2, 2, 2}, {1, END, 3, 3, 3},
                {1, END, 4, 4, 4}, {1, END, 5, 5, 5});
    write_file("deep", log);
    output_of("diagconv convert deep --names names.csv --to csv -o out");
    assert_string_equal(rows_of(where(read_csv("out/index.call_tree.csv"), "depth", "4"), "path"),
                        text_of("%s;%s;%s;%s;%s", name, name, name, name, name));
}

TEST(metrics_keep_their_units_and_titles_in_the_index)
{
    output_of("diagconv convert '%s' -o loads", FIXTURE("camera_sysmon.bin"));
    assert_contains(read_text("loads/index.metric_summary.csv"), ",mpps,Mpackets/s,1,");
    assert_contains(read_text("loads/index.html"), "[\"effective_clock_mhz\",\"effective clock\"]");
}

TEST(roll_up_goes_with_its_logs_and_spares_a_users_file)
{
    write_orders();
    output_of("diagconv convert monday -o out --plugin-dir mine && rm -r out/monday && diagconv "
              "index out");
    assert_false(exists("out/index.orders.csv"));
    write_text("out/index.orders.csv", "my own");
    assert_contains(run("diagconv convert monday -o out --plugin-dir mine").err,
                    "did not write it");
    assert_string_equal(read_text("out/index.orders.csv"), "my own");
}

TEST(strangers_summary_is_compared_and_judged)
{
    write_orders();
    struct run result =
        run("diagconv compare monday tuesday --plugin-dir mine --json --fail-above 99");
    assert_int_equal(result.status, 1);
    assert_json(result.out, "changes/0/kind", "orders");
    assert_json(result.out, "changes/0/name", "soup");
    assert_json(result.out, "changes/0/change_percent", "100");
    assert_json(result.out, "changes/2/only_in", "b");
    write_text("rules", "name,measure,statistic,budget\npie,duration,max,20 ms\n");
    assert_int_equal(run("diagconv compare monday tuesday --plugin-dir mine --rules rules").status,
                     0);
    assert_int_equal(run("diagconv compare tuesday monday --plugin-dir mine --rules rules").status,
                     1);
}

static void write_profile(const char *path, uint32_t thread, uint64_t cycles)
{
    struct bytes capture = {0};
    PUT_TLP(&capture, NAMED, 0, {thread, 0, 0, "audio"});
    PUT_TLP(&capture, UNNAMED, 50, {thread, cycles, 1000});
    write_file(path, capture);
}

TEST(threads_are_rolled_up_by_name_whatever_their_ids)
{
    write_profile("a", 1, 2000);
    write_profile("b", 2, 3000);
    output_of("diagconv convert a b -o out");
    assert_string_equal(rows_of(read_csv("out/index.tlp_thread_summary.csv"),
                                "thread_name,logs,cycles,packets,worst_input"),
                        "audio,2,5000,2000,b");
}

TEST(state_of_0_1_adds_up_with_new_logs)
{
    output_of("cp -r '%s' out && chmod -R u+w out", FIXTURE("released/0.1/output"));
    /* The stored log has 6 frames, with 64222 packets in all and from 9925 to 14597 in each. */
    WRITE_CALLS("new", WITH_COUNTERS, {"frame", 20000, 1, 1, 2});
    output_of("diagconv convert new -o out");
    assert_string_equal(rows_of(where(read_csv("out/span_summary.csv"), "event", "frame"),
                                "logs,count,total_packets,min_packets,mean_packets,max_packets,"
                                "worst_input,incomplete_count"),
                        "2,8,104222,9925,13027.750,20000,new,");
}

TEST(mean_over_logs_is_of_the_spans_that_counted_packets)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {7, START}, {7, END, 1, 10, 1});
    PUT_MARKERS(&log, PACKET(.thread = 2, .counter_mask = TIME_ONLY), {7, START}, {7, END, 1});
    write_file("mixed", log);
    WRITE_CALLS("whole", WITH_COUNTERS, {"7", 40, 1, 1});
    output_of("diagconv convert mixed whole -o out");
    assert_string_equal(rows_of(read_csv("out/span_summary.csv"), "count,mean_packets"),
                        "3,25.000");
}

TEST(samples_end_in_their_raw_tick)
{
    struct bytes capture = plain_capture(1);
    put_island_setup(&capture, SAMPLE(1, 1, 0, {0x03}));
    put_island_sample(&capture, SAMPLE(1, 3, 100, {0x03}, {50}));
    assert_int_equal(number(table_of(capture, "samples"), 0, "timestamp"), MS(1));
    assert_int_equal(number(table_of(capture, "island_samples"), 0, "timestamp"), MS(3));
    write_profile("profile", 1, 2000);
    assert_int_equal(number(table_of(read_file("profile"), "thread_samples"), 0, "timestamp"),
                     MS(50));
}

/* The phone of journey.qmdl is rejected once, and its link breaks once. */
TEST(findings_are_listed_with_each_log_that_has_them_and_failures_first)
{
    output_of("cp '%s' a && cp '%s' calm", FIXTURE("journey.qmdl"), FIXTURE("workload.dlf"));
    output_of("{ tail -c +2 a; head -c -1 a; } >b && cp a copy && diagconv convert a b calm copy "
              "-o out --to csv");
    const struct sheet index = read_csv("out/index.csv");
    const struct sheet listed = read_csv("out/index.findings.csv");
    assert_string_equal(row_of(index, 0, "input,failures"), "a,2");
    assert_string_equal(row_of(index, 2, "input,failures,what_failed"), "calm,0,");
    assert_string_equal(row_of(index, 3, "input,failures,in_totals"), "copy,2,0");
    assert_contains(cell(index, 0, "what_failed"), "attach was rejected");
    assert_string_equal(row_of(listed, 0, "severity,logs"), "failure,2");
    assert_int_equal(where(listed, "input", "copy").rows, 0);
    for (const char *const *log = (const char *const[]){"a", "b", NULL}; *log; log++) {
        const struct sheet own = read_csv(text_of("out/%s/findings.csv", *log));
        assert_int_equal(where(listed, "input", *log).rows, own.rows);
        for (size_t row = 0; row < own.rows; row++) {
            const char *columns = "severity,count,evidence,start_s";
            assert_string_equal(
                rows_of(where(where(listed, "input", *log), "finding", cell(own, row, "finding")),
                        columns),
                row_of(own, row, columns));
        }
    }
}

static void write_one_span(const char *path, uint64_t packets)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {7, START}, {7, END, 1, packets, 1});
    write_file(path, log);
}

TEST(total_is_exact_up_to_its_limit_and_empty_past_it)
{
    write_one_span("a", (1ULL << 62) + 1);
    write_one_span("b", (1ULL << 62) - 2);
    write_one_span("c", 1);
    output_of("diagconv convert a b -o out --to csv");
    assert_string_equal(rows_of(read_csv("out/span_summary.csv"), "total_packets"),
                        "9223372036854775807");
    output_of("diagconv convert c -o out --to csv");
    assert_string_equal(rows_of(read_csv("out/span_summary.csv"),
                                "total_packets,min_packets,max_packets,worst_input"),
                        ",1,4611686018427387905,a");
}

RUN_TESTS(CASE(findings_are_listed_with_each_log_that_has_them_and_failures_first),
          CASE(total_is_exact_up_to_its_limit_and_empty_past_it),
          CASE(strangers_summary_is_rolled_up_with_its_worst_log),
          CASE(depth_of_a_path_makes_no_log_the_worst), CASE(long_path_keeps_its_whole_name),
          CASE(metrics_keep_their_units_and_titles_in_the_index),
          CASE(roll_up_goes_with_its_logs_and_spares_a_users_file),
          CASE(strangers_summary_is_compared_and_judged),
          CASE(threads_are_rolled_up_by_name_whatever_their_ids),
          CASE(state_of_0_1_adds_up_with_new_logs),
          CASE(mean_over_logs_is_of_the_spans_that_counted_packets),
          CASE(samples_end_in_their_raw_tick))
