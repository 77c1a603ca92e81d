/* Depth, self figures, the call tree and a thread's load. Logs tick 1000 times a second. */
#include "logs.h"
#include "program.h"

/* At this millisecond, with 10 packets and 30 cycles in each. */
static struct marker at(uint64_t ms, int event, int type)
{
    return (struct marker){event, type, ms, 10 * ms, 30 * ms, 25 * ms};
}

static struct bytes log_of(const struct marker *markers, size_t count)
{
    enum { PER_PACKET = 1000 };
    struct bytes log = {0};
    for (size_t first = 0; first < count; first += PER_PACKET)
        put_markers(&log, PACKET(.sequence = (uint32_t)(first / PER_PACKET), .counter_mask = 7),
                    markers + first, count - first < PER_PACKET ? count - first : PER_PACKET);
    return log;
}

#define LOG(...) log_of((struct marker[]){__VA_ARGS__}, DC_COUNT(((struct marker[]){__VA_ARGS__})))

static uint64_t sum_of(struct sheet sheet, const char *column)
{
    uint64_t sum = 0;
    for (size_t row = 0; row < sheet.rows; row++)
        sum += number(sheet, row, column);
    return sum;
}

TEST(same_event_has_a_row_under_each_caller_and_rows_come_depth_first)
{
    struct bytes log =
        LOG(at(0, 1, START), at(1, 3, START), at(3, 3, END), at(10, 1, END), at(20, 3, START),
            at(24, 3, END), at(30, 1, START), at(31, 2, START), at(32, 3, START), at(35, 3, END),
            at(36, 2, END), at(37, 3, START), at(38, 3, END), at(40, 1, END));
    assert_string_equal(
        rows_of(table_of(log, "call_tree"),
                "path,depth,count,total_packets,self_packets,self_cycles"),
        "1,0,2,200,120,360 1;3,1,2,30,30,90 1;2,1,1,50,20,60 1;2;3,2,1,30,30,90 3,0,1,40,40,120");
    assert_string_equal(row_of(table_of(log, "call_tree"), 0, "total_time_s,self_time_s"),
                        "0.020000000,0.012000000");
    assert_string_equal(rows_of(table_of(log, "spans"), "depth,self_packets"),
                        "0,80 1,20 0,40 0,40 1,20 2,30 1,10");
}

TEST(span_that_outlasts_another_is_not_inside_it_but_takes_their_shared_time)
{
    struct bytes log = LOG(at(0, 1, START), at(2, 2, START), at(5, 2, END), at(8, 3, START),
                           at(10, 1, END), at(12, 3, END));
    assert_string_equal(rows_of(table_of(log, "spans"), "depth,self_time_s"),
                        "0,0.005000000 1,0.003000000 0,0.004000000");
    assert_string_equal(rows_of(table_of(log, "call_tree"), "path"), "1 1;2 3");
}

TEST(span_with_one_end_encloses_nothing_and_one_with_a_gap_has_no_figures)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), at(0, 1, START), at(1, 2, START));
    PUT_MARKERS(&log, PACKET(.sequence = 2), at(2, 3, START), at(4, 3, END), at(5, 2, END));
    assert_string_equal(rows_of(table_of(log, "spans"), "status,depth,self_packets"),
                        "no_end,, gap,0, ok,1,20");
    assert_string_equal(rows_of(table_of(log, "call_tree"), "path,count,total_packets"),
                        "2,0, 2;3,1,20");
}

TEST(inner_span_without_counters_leaves_the_outer_ones_own_share_unknown)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), at(0, 1, START));
    PUT_MARKERS(&log, PACKET(.sequence = 1, .counter_mask = 2), at(2, 2, START), at(4, 2, END));
    PUT_MARKERS(&log, PACKET(.sequence = 2), at(9, 1, END));
    assert_string_equal(row_of(table_of(log, "spans"), 0, "packets,self_packets,self_cycles"),
                        "90,,210");
    assert_string_equal(cell(table_of(log, "span_summary"), 0, "self_packets"), "");
}

/* Each packet holds one call of 10 ms, and inside it another of 2 ms. */
static struct bytes calls_in_order(const uint32_t *sequences, size_t count)
{
    struct bytes log = {0};
    for (size_t index = 0; index < count; index++) {
        uint64_t ms = 20 * (uint64_t)sequences[index];
        PUT_MARKERS(&log, PACKET(.sequence = sequences[index]), at(ms, 1, START),
                    at(ms + 3, 2, START), at(ms + 5, 2, END), at(ms + 10, 1, END));
    }
    return log;
}

TEST(packets_that_are_swapped_or_repeated_keep_their_own_nesting)
{
    const char *columns = "start_packets,depth,self_packets";
    struct bytes swapped = calls_in_order((uint32_t[]){2, 1, 0}, 3);
    assert_string_equal(rows_of(table_of(swapped, "spans"), columns),
                        "0,0,80 30,1,20 200,0,80 230,1,20 400,0,80 430,1,20");
    assert_string_equal(rows_of(table_of(swapped, "thread_summary"), "self_packets,elapsed_mpps"),
                        "300,0.006000");
    struct bytes repeated = calls_in_order((uint32_t[]){0, 0}, 2);
    assert_string_equal(rows_of(table_of(repeated, "spans"), columns),
                        "0,0,80 0,0,80 30,1,20 30,1,20");
    assert_string_equal(rows_of(table_of(repeated, "call_tree"), "path,count,self_packets"),
                        "1,2,160 1;2,2,40");
}

TEST(garbled_time_of_an_inner_span_costs_the_outer_one_only_its_self_time)
{
    const uint64_t garbled_ms[] = {1, 9000};
    for (size_t index = 0; index < DC_COUNT(garbled_ms); index++) {
        struct marker start = at(13, 2, START);
        start.ticks = garbled_ms[index];
        struct bytes log = LOG(at(10, 1, START), start, at(15, 2, END), at(20, 1, END));
        assert_string_equal(rows_of(table_of(log, "call_tree"), "path,self_packets"),
                            "1,80 1;2,20");
        assert_string_equal(cell(table_of(log, "call_tree"), 0, "self_time_s"), "");
    }
}

TEST(span_that_ends_past_the_range_of_times_is_in_a_window_after_its_start)
{
    const struct marker start = {1, START, 2000000000000, 1, 1};
    const struct marker end = {1, END, 10000000000000, 2, 2};
    struct bytes log = LOG(at(0, 2, START), at(0, 2, END), start, end);
    assert_string_equal(rows_of(table_of(log, "spans --window 3000000000:"), "event_id"), "1");
}

TEST(semicolon_in_a_name_does_not_split_its_path)
{
    struct bytes log = LOG(at(0, 1, START), at(1, 1, END));
    put_name(&log, PACKET(.sequence = 1), EVENT_NAME, 1, "a;b");
    assert_string_equal(cell(table_of(log, "call_tree"), 0, "path"), "a,b");
}

TEST(deep_recursion_is_summed_up_in_one_row_and_nothing_counts_twice)
{
    enum { DEPTH = 1000 };
    struct marker *markers = scratch(2 * DEPTH * sizeof *markers);
    for (uint64_t ms = 0; ms < 2 * DEPTH; ms++)
        markers[ms] = at(ms, 1, ms < DEPTH ? START : END);
    struct bytes log = log_of(markers, 2 * DEPTH);
    struct sheet tree = table_of(log, "call_tree");
    assert_int_equal(tree.rows, 129);
    assert_contains(cell(tree, 128, "path"), ";1;(further calls)");
    assert_string_equal(row_of(tree, 128, "count,total_packets"),
                        text_of("872,%d", 10 * (1999 - 2 * 128)));
    assert_int_equal(sum_of(tree, "self_packets"), 19990);
    assert_int_equal(number(table_of(log, "spans"), DEPTH - 1, "depth"), DEPTH - 1);
}

TEST(paths_beyond_the_limit_share_a_row_and_a_window_makes_room_for_them)
{
    enum { EVENTS = 17000 };
    struct marker *markers = scratch(2 * EVENTS * sizeof *markers);
    for (int ms = 0; ms < 2 * EVENTS; ms++)
        markers[ms] = at((uint64_t)ms, ms / 2, START + ms % 2);
    struct bytes log = log_of(markers, 2 * EVENTS);
    assert_string_equal(row_of(table_of(log, "call_tree"), 16384, "path,count"),
                        "(further calls),616");
    assert_string_equal(rows_of(table_of(log, "call_tree --window 33.998:"), "path"), "16999");
}

/* Each millisecond is given to the latest open span, and callers are counted one by one. */
TEST(tangled_spans_agree_with_a_plain_count)
{
    enum { MARKERS = 2000, EVENTS = 12 };
    struct marker *markers = scratch(MARKERS * sizeof *markers);
    uint64_t seed = 5;
    bool is_open[EVENTS] = {0};
    for (uint64_t ms = 0; ms < MARKERS; ms++) {
        uint32_t event = random_below(&seed, EVENTS);
        markers[ms] = at(ms, (int)event, is_open[event] ? END : START);
        is_open[event] = !is_open[event];
    }
    struct sheet spans = where(table_of(log_of(markers, MARKERS), "spans"), "status", "ok");
    size_t *owners = scratch(MARKERS * sizeof *owners);
    uint64_t *ends = scratch(spans.rows * sizeof *ends);
    uint64_t *depths = scratch(spans.rows * sizeof *depths);
    for (size_t row = 0; row < spans.rows; row++) {
        ends[row] = number(spans, row, "end_packets") / 10;
        for (uint64_t ms = number(spans, row, "start_packets") / 10; ms < ends[row]; ms++)
            owners[ms] = row + 1;
        for (size_t earlier = 0; earlier < row; earlier++)
            depths[row] = ends[earlier] > ends[row] ? depths[earlier] + 1 : depths[row];
    }
    for (size_t row = 0; row < spans.rows; row++) {
        uint64_t owned = 0;
        for (size_t ms = 0; ms < MARKERS; ms++)
            owned += owners[ms] == row + 1;
        assert_int_equal(number(spans, row, "self_packets"), 10 * owned);
        assert_int_equal(number(spans, row, "depth"), depths[row]);
    }
}

TEST(load_counts_only_the_work_inside_the_window_over_all_its_time)
{
    struct bytes log = LOG(at(0, 1, START), at(400, 1, END), at(900, 1, START), at(1000, 1, END));
    const char *columns = "mpps,elapsed_s,elapsed_mpps,elapsed_mips";
    assert_string_equal(rows_of(table_of(log, "thread_summary"), columns),
                        "0.010000,1.000000000,0.005000,0.012500");
    assert_string_equal(rows_of(table_of(log, "thread_summary --window 0.3:0.7"), columns),
                        "0.010000,0.400000000,0.002500,0.006250");
    assert_string_equal(rows_of(table_of(log, "thread_summary --window 0.8:60"), columns),
                        "0.010000,0.200000000,0.005000,0.012500");
}

TEST(load_is_empty_without_time_or_without_the_counter)
{
    assert_string_equal(rows_of(table_of(read_file(FIXTURE("workload.dlf")), "thread_summary"),
                                "elapsed_s,elapsed_mpps"),
                        ",");
    assert_string_equal(
        cell(table_of(read_file(FIXTURE("pipeline.dlf")), "thread_summary"), 0, "elapsed_mips"),
        "");
}

RUN_TESTS(CASE(same_event_has_a_row_under_each_caller_and_rows_come_depth_first),
          CASE(span_that_outlasts_another_is_not_inside_it_but_takes_their_shared_time),
          CASE(span_with_one_end_encloses_nothing_and_one_with_a_gap_has_no_figures),
          CASE(inner_span_without_counters_leaves_the_outer_ones_own_share_unknown),
          CASE(packets_that_are_swapped_or_repeated_keep_their_own_nesting),
          CASE(garbled_time_of_an_inner_span_costs_the_outer_one_only_its_self_time),
          CASE(span_that_ends_past_the_range_of_times_is_in_a_window_after_its_start),
          CASE(semicolon_in_a_name_does_not_split_its_path),
          CASE(deep_recursion_is_summed_up_in_one_row_and_nothing_counts_twice),
          CASE(paths_beyond_the_limit_share_a_row_and_a_window_makes_room_for_them),
          CASE(tangled_spans_agree_with_a_plain_count),
          CASE(load_counts_only_the_work_inside_the_window_over_all_its_time),
          CASE(load_is_empty_without_time_or_without_the_counter))
